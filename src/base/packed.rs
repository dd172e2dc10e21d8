//! Values that stay serialized until they are needed.

use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;

/// Even a value that has just been made is read back from its bytes, so a clean build can't see
/// anything that a cached one doesn't.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Packed<T> {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    digest: Digest,
    #[serde(skip)]
    shared: OnceLock<Arc<T>>,
}

impl<T: Serialize + DeserializeOwned> Packed<T> {
    pub fn new(value: &T) -> Self {
        let mut bytes = postcard::to_stdvec(value).expect("what we pack is serializable");
        bytes.shrink_to_fit();
        Packed {
            digest: Digest::of_bytes(&bytes),
            bytes,
            shared: OnceLock::new(),
        }
    }

    /// Equal digests mean equal values.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn unpack(&self) -> T {
        postcard::from_bytes(&self.bytes).expect("this compiler wrote the bytes")
    }

    /// Unpacks the value once, and keeps it.
    pub fn shared(&self) -> &Arc<T> {
        self.shared.get_or_init(|| Arc::new(self.unpack()))
    }
}
