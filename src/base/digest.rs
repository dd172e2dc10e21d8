//! Hashes that are strong enough to stand for the values that they were made from.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Digest {
        Digest(blake3::hash(bytes).into())
    }
}

/// Enough digits to name a file.
impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&blake3::Hash::from(self.0).to_hex()[..24])
    }
}

pub fn digest_of(value: &impl Hash) -> Digest {
    let mut hasher = DigestHasher(blake3::Hasher::new());
    value.hash(&mut hasher);
    Digest(hasher.0.finalize().into())
}

/// What [`Hash`] feeds it may differ between builds of the compiler, but so does every cache entry.
struct DigestHasher(blake3::Hasher);

impl Hasher for DigestHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("only the whole digest is used")
    }
}
