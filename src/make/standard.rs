//! The standard libraries, whose sources are inside the compiler and are compiled once for each
//! user. The core is what every program has, in one assembly. All the others are [`Optional`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use backend::{AssemblyName, External, Level, OutputKind, Request};
use base::diagnostic::Diagnostic;
use bind::Externs;
use indexmap::IndexMap;
use ir::{LibraryName, Name, primitives};
use serde_bytes::ByteBuf;

use super::cache::{COMPILER, Cache};
use super::files::{Files, Observations};
use super::graph::Graph;
use super::host::{World, source_name};
use super::library::Library;
use super::optional::Optional;
use super::references::References;
use super::user_cache::{self, Shelf};
use super::{Fallible, binding, linking};
pub(super) use runtime_lib::STANDARD_SOURCES as SOURCES;

pub const ASSEMBLY_NAME: &str = "Feersum.Standard";

/// With `(feersum builtin ...)` and all that they import, these libraries are the core.
///
/// They are in order of rank. `(scheme r5rs)` comes last, since it only repeats the others.
const R7RS_SMALL: &str = "base case-lambda char complex cxr eval file inexact lazy load \
                          process-context read repl time write r5rs";

pub struct Standard {
    /// Each after those that it imports.
    core: IndexMap<LibraryName, Library>,
    optional: BTreeMap<LibraryName, Optional>,
    /// Only the standard libraries' own sources may import the internal ones.
    internals_are_importable: bool,
    cache: Cache,
}

/// An assembly's name, and its bytes.
pub type Image = (String, Vec<u8>);

impl Standard {
    /// Fails only while the standard libraries are being changed.
    pub fn load() -> Result<Standard, Vec<Diagnostic>> {
        let cache = Cache::at(user_cache::folder(Shelf::Standard, *COMPILER));
        let core = by_name(cache.load_or_compute("libraries", bind_core)?);
        let optional = (SOURCES.iter())
            .filter_map(|(path, text)| Optional::new(path, text))
            .filter(|library| !core.contains_key(&library.name))
            .map(|library| (library.name.clone(), library))
            .collect();
        Ok(Standard {
            core,
            optional,
            internals_are_importable: false,
            cache,
        })
    }

    /// The libraries that users can import, the core's first.
    pub fn public_names(&self) -> impl Iterator<Item = &LibraryName> {
        let names = self.core.keys().chain(self.optional.keys());
        names.filter(|name| is_public(name))
    }

    /// Where [`Standard::save_sources`] puts them. `None` if the user has no cache.
    pub fn sources_folder() -> Option<PathBuf> {
        Some(user_cache::folder(Shelf::Standard, *COMPILER)?.join("sources"))
    }

    /// Writes out the sources, for an editor to show, and gives their folder.
    pub fn save_sources() -> Option<PathBuf> {
        let folder = Standard::sources_folder()?;
        let mut written = Observations::default();
        for (path, text) in SOURCES {
            written.write(&folder.join(path), text.as_bytes()).ok()?;
        }
        Some(folder)
    }

    /// The names that a library exports, or none if there is no such library.
    pub fn exports(&self, library: &LibraryName) -> Result<Vec<&Name>, Vec<Diagnostic>> {
        let libraries = self.try_library(library)?.into_iter();
        let names = libraries.flat_map(|library| library.externs.shared().exported_names());
        Ok(names.collect())
    }

    /// What a program with no `import` sees.
    pub fn implicit_libraries(&self) -> Vec<LibraryName> {
        let names = r7rs_small().filter(|name| self.core.contains_key(name));
        names.collect()
    }

    /// Unlike [`Standard::library`], it binds nothing.
    pub(super) fn has(&self, name: &LibraryName) -> bool {
        self.core.contains_key(name) || self.optional.contains_key(name)
    }

    pub(super) fn offers(&self, name: &LibraryName) -> bool {
        self.has(name) && (self.internals_are_importable || is_public(name))
    }

    pub(super) fn library(&self, name: &LibraryName) -> Option<&Library> {
        self.try_library(name).ok()?
    }

    pub(super) fn try_library(&self, name: &LibraryName) -> Fallible<Option<&Library>> {
        let Some(optional) = self.optional.get(name) else {
            return Ok(self.core.get(name));
        };
        let loaded = self.with_world(|world| optional.load(world, &self.cache));
        loaded.as_ref().map(Some).map_err(Vec::clone)
    }

    /// The optional libraries that have been asked for so far.
    pub(super) fn loaded(&self) -> impl Iterator<Item = &LibraryName> {
        let loaded = self.optional.values().filter(|it| it.is_loaded());
        loaded.map(|library| &library.name)
    }

    /// R7RS-small has the first say, and then the SRFIs by number.
    pub(super) fn library_exporting(&self, name: &str) -> Option<LibraryName> {
        let in_core = self.implicit_libraries().into_iter().find(|library| {
            let mut exports = self.core[library].externs.shared().exported_names();
            exports.any(|export| **export == *name)
        });
        in_core.or_else(|| {
            let number = |library: &LibraryName| match &*library.0 {
                [first, number] if &**first == "srfi" => number.parse::<u32>().ok(),
                _ => None,
            };
            let srfis: BTreeMap<_, _> = (self.optional.values())
                .filter_map(|library| Some((number(&library.name)?, library)))
                .collect();
            let found = self.with_world(|world| srfis.values().find(|it| it.exports(name, world)));
            found.map(|library| library.name.clone())
        })
    }

    /// A SRFI's number is never taken for a slip: `(srfi 19)` is no stand-in for `(srfi 1)`.
    pub(super) fn library_spelt_like(&self, name: &LibraryName) -> Option<&LibraryName> {
        let text = name.to_string();
        let distance = |other: &LibraryName| strsim::damerau_levenshtein(&text, &other.to_string());
        let may_be_meant =
            |other: &&LibraryName| &*other.0[0] != "srfi" || other.0.last() == name.0.last();
        let nearest = (self.public_names().filter(may_be_meant)).min_by_key(|it| distance(it));
        nearest.filter(|other| distance(other) <= 2)
    }

    pub(super) fn assembly_of(&self, library: &LibraryName) -> AssemblyName {
        if self.optional.contains_key(library) {
            assembly_named(format!("{ASSEMBLY_NAME}.{}", library.0.join(".")))
        } else {
            assembly_named(ASSEMBLY_NAME.into())
        }
    }

    pub(super) fn core_image(&self) -> Fallible<Image> {
        let assembly = assembly_named(ASSEMBLY_NAME.into());
        self.image(assembly, self.core.values().collect())
    }

    /// The assemblies, other than the core's, that code needs if it imports `libraries`.
    pub(super) fn optional_images<'a>(
        &self,
        libraries: impl IntoIterator<Item = &'a LibraryName>,
    ) -> Fallible<Vec<Image>> {
        let roots = libraries.into_iter();
        let reached = self.reached_from(roots.filter(|it| self.optional.contains_key(it)))?;
        let needs_assembly =
            |library: &&Library| self.optional.contains_key(&library.name) && library.has_code();
        (reached.into_values().filter(needs_assembly))
            .map(|library| self.image(self.assembly_of(&library.name), vec![library]))
            .collect()
    }

    fn image(&self, assembly: AssemblyName, own: Vec<&Library>) -> Fallible<Image> {
        let compile = || {
            let mut imported = self.reached_from(own.iter().flat_map(|it| &it.imports))?;
            imported.retain(|name, _| own.iter().all(|library| library.name != **name));
            let externals = imported.into_values().filter_map(|library| {
                Some(External {
                    library: library.name.clone(),
                    assembly: self.assembly_of(&library.name),
                    standard: Some(library.module.as_ref()?.shared()),
                })
            });
            let modules = own.iter().filter_map(|library| library.module.as_ref());
            let request = Request {
                assembly: assembly.clone(),
                kind: OutputKind::Standard,
                level: Level::O2,
                modules: modules.map(|module| module.unpack()).collect(),
                externals: externals.collect(),
                attachments: Default::default(),
                symbols: None,
                hidden_arity: None,
                is_only_scheme: false,
            };
            let mut unobserved = super::Stopwatch::start(&(), None);
            backend::compile(request, &mut unobserved)
                .map(|output| ByteBuf::from(output.image))
                .map_err(linking::failure)
        };
        let image = self.cache.load_or_compute(&assembly.name, compile)?;
        Ok((assembly.name, image.into_vec()))
    }

    /// `roots`, and all that they import, directly or not.
    fn reached_from<'a>(
        &self,
        roots: impl Iterator<Item = &'a LibraryName>,
    ) -> Fallible<BTreeMap<&LibraryName, &Library>> {
        let (mut reached, mut pending) = (BTreeMap::new(), Vec::from_iter(roots.cloned()));
        while let Some(name) = pending.pop() {
            if let Some(library) = self.try_library(&name)?
                && reached.insert(&library.name, library).is_none()
            {
                pending.extend(library.imports.iter().cloned());
            }
        }
        Ok(reached)
    }

    /// What the standard libraries' own sources see.
    fn with_world<T>(&self, work: impl FnOnce(&mut World) -> T) -> T {
        work(&mut World {
            files: &Files::Embedded(SOURCES),
            standard: self,
            references: &References::default(),
            features: &[],
            library_folders: vec![PathBuf::new()],
            named_libraries: BTreeSet::new(),
        })
    }
}

fn r7rs_small() -> impl Iterator<Item = LibraryName> {
    let names = R7RS_SMALL.split_whitespace();
    names.map(|name| LibraryName::new(["scheme", name]))
}

fn assembly_named(name: String) -> AssemblyName {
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

/// Whether users can import the standard library of this name.
pub fn is_public(name: &LibraryName) -> bool {
    !name.is_internal()
}

fn by_name(libraries: Vec<Library>) -> IndexMap<LibraryName, Library> {
    libraries
        .into_iter()
        .map(|library| (library.name.clone(), library))
        .collect()
}

fn bind_core() -> Fallible<Vec<Library>> {
    let small: Vec<_> = r7rs_small().map(|name| source_name(&name)).collect();
    let is_root =
        |path: &str| path.starts_with("feersum/builtin/") || small.iter().any(|it| it == path);
    let (built_in, libraries) = with_sources(is_root, |graph, world, diagnostics| {
        binding::bind_all(graph, world, &Cache::at(None), &(), diagnostics)
    })?;
    Ok(built_in.core.into_values().chain(libraries).collect())
}

/// The libraries that have no source, and what `bind` makes of the sources whose paths pass
/// `is_root`, with all that those import.
pub(super) fn with_sources<T>(
    is_root: impl Fn(&str) -> bool,
    bind: impl FnOnce(&Graph, &World, &mut Vec<Diagnostic>) -> T,
) -> Fallible<(Standard, T)> {
    let primitives = primitives::library();
    let built_in = Standard {
        optional: BTreeMap::new(),
        core: by_name(vec![
            Library::new(
                bind::syntax_library_name(),
                Vec::new(),
                &Externs::of_special_forms(),
                None,
            ),
            Library::new(
                primitives::library_name(),
                Vec::new(),
                &Externs::of_module(&primitives),
                Some(&primitives),
            ),
        ]),
        internals_are_importable: true,
        cache: Cache::at(None),
    };
    let paths = SOURCES.iter().map(|(path, _)| *path);
    let roots = paths.filter(|path| path.ends_with(".sld") && is_root(path));
    let paths: Vec<_> = roots.map(PathBuf::from).collect();

    let mut diagnostics = Vec::new();
    let bound = built_in.with_world(|world| {
        let graph = Graph::discover(&paths, world, &mut diagnostics)?;
        Fallible::Ok(bind(&graph, world, &mut diagnostics))
    })?;
    if super::has_error(&diagnostics) {
        return Err(diagnostics);
    }
    Ok((built_in, bound))
}
