//! A folder of values that can all be computed again, so that no failure here is an error.
//!
//! An entry is replaced atomically, and starts with a checksum. The checksum also covers the
//! compiler's identity, which is a hash of its sources that `build.rs` takes. An entry that is
//! damaged, or that another compiler wrote, is therefore simply absent, and no cached format needs a
//! version.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use base::{Digest, digest_of};
use files::replace_file;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::process::COMPILER;

#[derive(Clone)]
pub struct Cache {
    /// `None` keeps nothing.
    folder: Option<PathBuf>,
}

impl Cache {
    pub(crate) fn at(folder: Option<PathBuf>) -> Cache {
        Cache { folder }
    }

    /// One that keeps nothing.
    pub fn disabled() -> Cache {
        Cache::at(None)
    }

    pub(crate) fn beside_outputs(folder: Option<&Path>) -> Cache {
        Cache::at(folder.map(|folder| folder.join(".feersum-cache")))
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, slot: &str) -> Option<T> {
        let entry = fs::read(self.folder.as_ref()?.join(slot)).ok()?;
        let (stored, payload) = entry.split_first_chunk()?;
        (Digest(*stored) == checksum(slot, payload)).then(|| postcard::from_bytes(payload).ok())?
    }

    pub(crate) fn store<T: Serialize>(&self, slot: &str, value: &T) {
        if let Some(folder) = &self.folder
            && let Ok(payload) = postcard::to_stdvec(value)
        {
            let entry = [&checksum(slot, &payload).0[..], &payload].concat();
            let _ = replace_file(&folder.join(slot), &entry);
        }
    }

    /// Of several processes that miss the same entry, one computes it while the others wait.
    pub(crate) fn load_or_compute<T: Serialize + DeserializeOwned, E>(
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

impl backend::Cache for Cache {
    fn load<T: DeserializeOwned>(&self, slot: &str) -> Option<T> {
        Cache::load(self, slot)
    }

    fn store<T: Serialize>(&self, slot: &str, value: &T) {
        Cache::store(self, slot, value);
    }
}

fn checksum(slot: &str, payload: &[u8]) -> Digest {
    digest_of(&(*COMPILER, slot, Digest::of_bytes(payload)))
}
