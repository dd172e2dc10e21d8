//! Binds the standard libraries from their embedded sources.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use base::diagnostic::{Code, Diagnostic, Fallible};
use base::source::Source;
use bind::{Externs, Unit, Units};
use files::without_dots;
use indexmap::IndexMap;
use ir::{LibraryName, Name, primitives};
use runtime_lib::STANDARD_SOURCES;

use super::libraries::{OptionalSources, Standard, r7rs_small, starts_fibers};
use crate::binding::world::{Client, World};
use crate::binding::{Discovered, RecordingHost, Store, bind_all};
use crate::cache::Cache;
use crate::file_system::FileSystem;
use crate::library::Library;
use crate::macros::Macros;
use crate::references::References;
use crate::source_names::source_name;
use crate::user_cache::{self, Folder};

impl Standard {
    /// Fails only while the standard libraries are being changed.
    pub fn load() -> Fallible<Standard> {
        let cache = Cache::at(user_cache::folder(Folder::Standard));
        let core = by_name(cache.load_or_compute("libraries", bind_core)?);
        let optional = library_names().filter(|name| !core.contains_key(name));
        Ok(Standard {
            optional: optional.map(|name| (name, OnceLock::new())).collect(),
            core,
            script_names: OnceLock::new(),
            sources: &Embedded,
            cache,
        })
    }
}

/// Binds the wanted standard libraries and all with a source that they import, each after its imports.
pub fn bind_standard_sources<S: Store>(
    is_wanted: impl Fn(&LibraryName) -> bool,
    store: &S,
) -> Fallible<Vec<S::Kept>> {
    let wanted = library_names().filter(is_wanted);
    let paths: Vec<_> = wanted
        .map(|name| PathBuf::from(source_name(&name)))
        .collect();
    let standard = Standard {
        core: by_name(built_in_libraries()),
        optional: BTreeMap::new(),
        script_names: OnceLock::new(),
        sources: &Embedded,
        cache: Cache::disabled(),
    };
    with_world(&standard, |world| {
        let discovered = Discovered::from_paths(&paths, world, store)?;
        Ok(bind_all(discovered, world, store, &())
            .without_errors()?
            .units)
    })
}

fn bind_core() -> Fallible<Vec<Library>> {
    let is_root = |name: &LibraryName| {
        let is_built_in = source_name(name).starts_with("feersum/builtin/");
        is_built_in && bind::script_libraries().all(|it| it != *name) && !starts_fibers(name)
            || r7rs_small().any(|it| it == *name)
    };
    let mut core = built_in_libraries();
    let units = bind_standard_sources(is_root, &Cache::disabled())?;
    core.extend(units.into_iter().map(|unit| unit.library));
    Ok(core)
}

/// The two libraries that have no source: the special forms and the primitives.
fn built_in_libraries() -> Vec<Library> {
    let primitives = primitives::library();
    vec![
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
    ]
}

/// Those that have a source.
fn library_names() -> impl Iterator<Item = LibraryName> {
    let stems = STANDARD_SOURCES
        .iter()
        .filter_map(|(path, _)| path.strip_suffix(".sld"));
    stems.map(|stem| LibraryName::new(stem.split('/')))
}

fn by_name(libraries: Vec<Library>) -> IndexMap<LibraryName, Library> {
    libraries
        .into_iter()
        .map(|library| (library.name.clone(), library))
        .collect()
}

/// What the standard libraries' own sources see.
fn with_world<T>(standard: &Standard, work: impl FnOnce(&mut World) -> T) -> T {
    work(&mut World {
        client: Client::Standard,
        files: &Embedded,
        standard,
        references: &References::default(),
        features: &[],
        library_folders: vec![PathBuf::new()],
        named_libraries: BTreeSet::new(),
        macros: Macros::in_helper(None),
    })
}

/// The sources inside the compiler.
struct Embedded;

impl FileSystem for Embedded {
    fn read_source(&self, path: &Path, name: &str) -> io::Result<Arc<Source>> {
        let text = text_at(without_dots(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Source::new(path.to_string_lossy(), name, text.as_bytes()))
    }
}

impl OptionalSources for Embedded {
    fn bind(&self, library: &LibraryName, standard: &Standard) -> Fallible<Library> {
        let bindings = with_world(standard, |world| {
            let ((source, units), store) = (parse(library, world), Cache::disabled());
            let discovered = Discovered::from_units(&source, units, world, &store);
            bind_all(discovered, world, &store, &()).without_errors()
        })?;
        let mut libraries = bindings.units.into_iter().map(|unit| unit.library);
        libraries.find(|it| it.name == *library).ok_or_else(|| {
            let error = Diagnostic::new(
                Code::MissingLibrary,
                format!("cannot find library {library}"),
            );
            vec![error.note(format!("{} does not define it", source_name(library)))]
        })
    }

    fn exported_names(&self, library: &LibraryName, standard: &Standard) -> Vec<Name> {
        let (_, units) = with_world(standard, |world| parse(library, world));
        let names = units.libraries.iter().flat_map(Unit::exported_names);
        names.cloned().collect()
    }

    fn exports(&self, library: &LibraryName, name: &str, standard: &Standard) -> bool {
        let path = source_name(library);
        let text = text_at(path.replace(".sld", "/exports.scm")).or_else(|| text_at(path));
        let mut words = text.unwrap_or_default().split(['(', ')', ' ', '\r', '\n']);
        words.any(|word| word == name)
            && (self.exported_names(library, standard)).contains(&name.into())
    }
}

fn parse(library: &LibraryName, world: &World) -> (Arc<Source>, Units) {
    let path = source_name(library);
    let source = Source::new(&path, &path, text_at(&path).unwrap_or_default().as_bytes());
    let units = bind::find_standard_units(&source, &RecordingHost::new(world));
    (source, units)
}

fn text_at(path: impl AsRef<Path>) -> Option<&'static str> {
    let found = STANDARD_SOURCES
        .iter()
        .find(|(it, _)| Path::new(it) == path.as_ref());
    found.map(|(_, text)| *text)
}
