//! The table of standard libraries, and what can be asked of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use base::diagnostic::Fallible;
use base::effort;
use indexmap::IndexMap;
use ir::{AssemblyName, LibraryName, Name};

use crate::assembly_names::STANDARD_ASSEMBLY;
use crate::cache::Cache;
use crate::library::Library;

/// With most of `(feersum builtin ...)` and all that they import, these libraries are the core.
///
/// They are in order of rank. `(scheme r5rs)` comes last, since it only repeats the others.
const R7RS_SMALL: &str = "base case-lambda char complex cxr eval file inexact lazy load \
                          process-context read repl time write r5rs";

pub struct Standard {
    /// Each after those that it imports.
    pub(super) core: IndexMap<LibraryName, Library>,
    /// Each is bound when it is first asked for.
    pub(super) optional: BTreeMap<LibraryName, OnceLock<Fallible<Library>>>,
    /// The libraries that scripts see beyond R7RS-small, each with the names that it gives them.
    pub(super) script_names: OnceLock<Vec<(LibraryName, Vec<Name>)>>,
    pub(super) sources: &'static dyn OptionalSources,
    pub(super) cache: Cache,
}

/// Reads the sources of the optional libraries. That takes the whole front end, which itself looks
/// up imports in a [`Standard`], so the table knows it only by this trait.
pub trait OptionalSources: Sync {
    fn bind(&self, library: &LibraryName, standard: &Standard) -> Fallible<Library>;

    /// This is far quicker than binding the library.
    fn exported_names(&self, library: &LibraryName, standard: &Standard) -> Vec<Name>;

    /// Whether the library exports `name`. If it doesn't, this is quicker still.
    fn exports(&self, library: &LibraryName, name: &str, standard: &Standard) -> bool;
}

impl Standard {
    /// The libraries that users can import, the core's first.
    pub fn public_names(&self) -> impl Iterator<Item = &LibraryName> {
        let names = self.core.keys().chain(self.optional.keys());
        names.filter(|name| !name.is_internal())
    }

    /// What every program with no `import` sees. [`Standard::script_imports`] adds to them.
    pub fn implicit_libraries(&self) -> Vec<LibraryName> {
        let names = r7rs_small().filter(|name| self.core.contains_key(name));
        names.collect()
    }

    /// Unlike [`Standard::library`], it binds nothing.
    pub fn has(&self, name: &LibraryName) -> bool {
        self.core.contains_key(name) || self.optional.contains_key(name)
    }

    /// Only R6RS gives its libraries a version.
    pub(crate) fn version_of(&self, name: &LibraryName) -> Option<&'static [u64]> {
        (self.has(name) && &*name.0[0] == "rnrs").then_some(&[6])
    }

    pub fn library(&self, name: &LibraryName) -> Option<&Library> {
        self.try_library(name).ok()?
    }

    /// Fails only while the standard libraries are being changed.
    pub(crate) fn try_library(&self, name: &LibraryName) -> Fallible<Option<&Library>> {
        let Some(cell) = self.optional.get(name) else {
            return Ok(self.core.get(name));
        };
        // No lock is held, since binding loads other libraries. A race only repeats the work.
        let loaded = cell.get().unwrap_or_else(|| {
            let slot = name.0.join(".");
            let bind = || {
                self.sources
                    .bind(name, self)
                    .inspect(|it| self.cache.store(&slot, it))
            };
            let loaded = effort::unsupervised(|| self.cache.load(&slot).map_or_else(bind, Ok));
            cell.get_or_init(|| loaded)
        });
        loaded.as_ref().map(Some).map_err(Vec::clone)
    }

    /// The optional libraries that have been asked for so far.
    pub fn loaded(&self) -> impl Iterator<Item = &LibraryName> {
        let loaded = self
            .optional
            .iter()
            .filter(|(_, cell)| cell.get().is_some());
        loaded.map(|(name, _)| name)
    }

    /// R7RS-small has the first say, then the SRFIs by number, then R6RS, and last the scripts' library.
    pub(crate) fn library_exporting(&self, name: &str) -> Option<LibraryName> {
        let in_core = self.implicit_libraries().into_iter().find(|library| {
            let mut exports = self.core[library].externs.shared().exported_names();
            exports.any(|export| **export == *name)
        });
        in_core.or_else(|| {
            let rank = |library: &LibraryName| match &*library.0 {
                [first, number, ..] if &**first == "srfi" => Some((0, number.parse::<u32>().ok()?)),
                [first, _, ..] if &**first == "rnrs" => Some((1, 0)),
                [first, ..] if &**first == "feersum" && !library.is_internal() => Some((2, 0)),
                _ => None,
            };
            let ranked: BTreeSet<_> = (self.optional.keys())
                .filter_map(|library| Some((rank(library)?, library)))
                .collect();
            let mut libraries = ranked.into_iter().map(|(_, library)| library);
            (libraries.find(|library| self.sources.exports(library, name, self))).cloned()
        })
    }

    /// A SRFI's number is never taken for a slip: `(srfi 19)` is no stand-in for `(srfi 1)`.
    pub(crate) fn library_spelt_like(&self, name: &LibraryName) -> Option<&LibraryName> {
        let text = name.to_string();
        let distance = |other: &LibraryName| strsim::damerau_levenshtein(&text, &other.to_string());
        let may_be_meant =
            |other: &&LibraryName| &*other.0[0] != "srfi" || other.0.last() == name.0.last();
        let nearest = (self.public_names().filter(may_be_meant)).min_by_key(|it| distance(it));
        nearest.filter(|other| distance(other) <= 2)
    }

    pub fn assembly_of(&self, library: &LibraryName) -> AssemblyName {
        if self.optional.contains_key(library) {
            assembly_named(format!("{STANDARD_ASSEMBLY}.{}", library.0.join(".")))
        } else {
            assembly_named(STANDARD_ASSEMBLY.into())
        }
    }
}

pub fn r7rs_small() -> impl Iterator<Item = LibraryName> {
    let names = R7RS_SMALL.split_whitespace();
    names.map(|name| LibraryName::new(["scheme", name]))
}

/// Whether a program that imports this library may have more than one thread.
pub fn starts_fibers(library: &LibraryName) -> bool {
    [&["feersum", "builtin", "fibers"][..], &["srfi", "18"]]
        .iter()
        .any(|name| *library == LibraryName::new(name.iter().copied()))
}

pub fn assembly_named(name: String) -> AssemblyName {
    let number = |text: &str| text.parse().expect("Cargo's version numbers are small");
    let version = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
        "0",
    ];
    AssemblyName {
        name,
        version: version.map(number),
    }
}
