//! A bound library or program, as builds pass it around and the cache keeps it.

use std::sync::{Arc, OnceLock};

use bind::Externs;
use files::Digest;
use ir::{LibraryName, Module};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub name: LibraryName,
    pub imports: Vec<LibraryName>,
    /// Of the externs. Importers are bound again when it changes.
    pub fingerprint: Digest,
    pub externs: Packed<Externs>,
    /// The special forms and the libraries of referenced assemblies have none.
    pub module: Option<Packed<Module>>,
}

impl Library {
    pub fn new(
        name: LibraryName,
        imports: Vec<LibraryName>,
        externs: &Externs,
        module: Option<&Module>,
    ) -> Library {
        Library {
            name,
            imports,
            fingerprint: Digest(externs.fingerprint()),
            externs: Packed::new(externs),
            module: module.map(Packed::new),
        }
    }

    /// Whether it does more than export macros and other libraries' names.
    pub fn has_code(&self) -> bool {
        let mut bodies = self.module.iter().flat_map(|it| &it.shared().bodies);
        bodies.any(|body| !body.forms.is_empty())
    }
}

/// A value kept serialized until it is needed. Even one that has just been made is read back
/// from its bytes, so a clean build can't see anything that a cached one doesn't.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Packed<T> {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    #[serde(skip)]
    shared: OnceLock<Arc<T>>,
}

impl<T: Serialize + DeserializeOwned> Packed<T> {
    fn new(value: &T) -> Self {
        Packed {
            bytes: postcard::to_stdvec(value).expect("modules and externs are serializable"),
            shared: OnceLock::new(),
        }
    }

    pub fn unpack(&self) -> T {
        postcard::from_bytes(&self.bytes).expect("this compiler wrote the bytes")
    }

    pub fn shared(&self) -> &Arc<T> {
        self.shared.get_or_init(|| Arc::new(self.unpack()))
    }
}
