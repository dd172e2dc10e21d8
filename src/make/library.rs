//! A bound library or program, as builds pass it around and the cache keeps it.

use base::{Digest, Packed};
use bind::Externs;
use ir::{LibraryName, Module};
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
