//! A folder of values that can all be computed again, so that no failure here is an error.
//!
//! An entry is replaced atomically, and starts with a checksum that covers the compiler's
//! identity. One that is damaged, or that another compiler wrote, is simply absent.

use std::fmt;
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::replace_file;
use super::process::distribution;

pub struct Cache {
    /// `None` keeps nothing.
    folder: Option<PathBuf>,
}

impl Cache {
    pub fn at(folder: Option<PathBuf>) -> Cache {
        Cache { folder }
    }

    pub fn beside_outputs(folder: Option<&Path>) -> Cache {
        Cache::at(folder.map(|folder| folder.join(".feersum-cache")))
    }

    pub fn load<T: DeserializeOwned>(&self, slot: &str) -> Option<T> {
        let entry = fs::read(self.folder.as_ref()?.join(slot)).ok()?;
        let (stored, payload) = entry.split_first_chunk()?;
        (Digest(*stored) == checksum(slot, payload)).then(|| postcard::from_bytes(payload).ok())?
    }

    pub fn store<T: Serialize>(&self, slot: &str, value: &T) {
        if let (Some(folder), Ok(payload)) = (&self.folder, postcard::to_stdvec(value)) {
            let entry = [&checksum(slot, &payload).0[..], &payload].concat();
            let _ = replace_file(&folder.join(slot), &entry);
        }
    }

    /// Of several processes that miss the same entry, one computes it while the others wait.
    pub fn load_or_compute<T: Serialize + DeserializeOwned, E>(
        &self,
        slot: &str,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some(value) = self.load(slot) {
            return Ok(value);
        }
        let _held_until_return = self.lock();
        match self.load(slot) {
            Some(value) => Ok(value),
            None => compute().inspect(|value| self.store(slot, value)),
        }
    }

    /// The system releases the lock when the file is closed, even by a killed process.
    fn lock(&self) -> Option<File> {
        let file = File::create(self.folder.as_ref()?.join("lock")).ok()?;
        file.lock().ok().map(|()| file)
    }
}

fn checksum(slot: &str, payload: &[u8]) -> Digest {
    digest_of(&(*COMPILER, slot, Digest::of_bytes(payload)))
}

/// Identifies the compiler by all that it was built from, which its version alone doesn't while it
/// is developed.
pub static COMPILER: LazyLock<Digest> = LazyLock::new(|| digest_of(&distribution().identity));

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

/// What [`Hash`] feeds it may differ between builds of the compiler, but so does every entry.
struct DigestHasher(blake3::Hasher);

impl Hasher for DigestHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("only the whole digest is used")
    }
}
