//! The standard libraries beyond R7RS-small. Each is bound and compiled only when something
//! imports it, and is an assembly of its own.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use base::diagnostic::{Code, Diagnostic};
use base::source::Source;
use bind::Units;
use ir::LibraryName;

use super::cache::Cache;
use super::host::{RecordingHost, World};
use super::library::Library;
use super::standard::SOURCES;
use super::{Fallible, has_error};

pub struct Optional {
    pub name: LibraryName,
    path: &'static str,
    text: &'static str,
    bound: OnceLock<Fallible<Library>>,
}

impl Optional {
    /// `None` unless the file is the source of a library.
    pub fn new(path: &'static str, text: &'static str) -> Option<Optional> {
        Some(Optional {
            name: LibraryName::new(path.strip_suffix(".sld")?.split('/')),
            path,
            text,
            bound: OnceLock::new(),
        })
    }

    pub fn is_loaded(&self) -> bool {
        self.bound.get().is_some()
    }

    /// Fails only while the standard libraries are being changed.
    pub fn load(&self, world: &World, cache: &Cache) -> &Fallible<Library> {
        if let Some(bound) = self.bound.get() {
            return bound;
        }
        // No lock is held, since binding loads other libraries. A race only repeats the work.
        let slot = self.name.0.join(".");
        let bound = match cache.load(&slot) {
            Some(library) => Ok(library),
            None => self.bind(world).inspect(|it| cache.store(&slot, it)),
        };
        self.bound.get_or_init(|| bound)
    }

    /// Answers from the source, which is far quicker than binding it.
    pub fn exports(&self, name: &str, world: &World) -> bool {
        let exports_path = self.path.replace(".sld", "/exports.scm");
        let exports = SOURCES.iter().find(|(path, _)| *path == exports_path);
        let text = exports.map_or(self.text, |(_, text)| text);
        let mut words = text.split(['(', ')', ' ', '\r', '\n']);
        words.any(|word| word == name) && {
            let units = self.parse(&RecordingHost::new(world, &|_, _| None));
            units.libraries.iter().any(|unit| unit.exports_name(name))
        }
    }

    fn parse(&self, host: &RecordingHost) -> Units {
        bind::find_units(
            &Source::new(self.path, self.path, self.text.as_bytes()),
            host,
        )
    }

    fn bind(&self, world: &World) -> Fallible<Library> {
        let host = RecordingHost::new(world, &|_, _| None);
        let Units {
            libraries,
            mut diagnostics,
            ..
        } = self.parse(&host);
        let missing = |name: &LibraryName| {
            Diagnostic::new(Code::MissingLibrary, format!("cannot find library {name}"))
        };
        let Some(unit) = libraries.iter().find(|unit| unit.name == self.name) else {
            let path = self.path;
            diagnostics.push(missing(&self.name).note(format!("{path} does not define it")));
            return Err(diagnostics);
        };

        let (mut imports, mut externs) = (Vec::new(), BTreeMap::new());
        for (name, span) in unit.imports() {
            let library = world.standard.try_library(&name)?;
            let library = library.ok_or_else(|| vec![missing(&name).at(&span)])?;
            externs.insert(name.clone(), library.externs.shared().clone());
            imports.push(name);
        }
        let bound = bind::bind(unit, &externs, &host);
        diagnostics.extend(bound.diagnostics);
        if has_error(&diagnostics) {
            return Err(diagnostics);
        }
        let name = self.name.clone();
        Ok(Library::new(
            name,
            imports,
            &bound.externs,
            Some(&bound.module),
        ))
    }
}
