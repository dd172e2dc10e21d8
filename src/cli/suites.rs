//! Finds the SRFI 64 tests in files and folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use base::diagnostic::{Fallible, has_error};
use base::digest_of;
use bind::Unit;
use files::{cannot_read, update_file};
use indexmap::IndexSet;
use ir::LibraryName;
use make::user_cache::{self, Folder};
use make::{Disk, Options, Outcome, RecordingHost, References, Standard, World, library_folder};
use walkdir::{DirEntry, WalkDir};

use super::console::Console;

/// Where projects keep the libraries that their tests import.
const USUAL_LIBRARY_FOLDERS: [&str; 3] = ["", "src", "lib"];

/// The tests of one program or library.
pub struct Suite {
    pub path: PathBuf,
    /// What builds the program that runs them.
    pub options: Options,
    /// Where it runs. Empty for the current folder.
    pub folder: PathBuf,
    /// What it needs beside its assembly, apart from what the build puts there.
    pub assets: Vec<PathBuf>,
}

impl Suite {
    pub fn build(&self, console: &Console) -> Result<Outcome, String> {
        let outcome = console.build(&self.options);
        let Some(assembly) = &outcome.assembly else {
            return Ok(outcome);
        };
        for asset in &self.assets {
            let copy = assembly.with_file_name(asset.file_name().unwrap_or_default());
            fs::read(asset)
                .and_then(|bytes| update_file(&copy, &bytes))
                .map_err(|error| format!("cannot copy {}: {error}", asset.display()))?;
        }
        Ok(outcome)
    }
}

/// A program or a library that may hold tests.
struct Found {
    path: PathBuf,
    unit: Unit,
    /// The user named its file, or the file mentions SRFI 64 and is too broken to tell more.
    is_wanted: bool,
}

/// Looks in `paths`. Those that are among `options.files` are tests whatever they import.
///
/// The libraries of a project may be in files of any name, so its tests are built with those that they need.
pub fn find_suites(
    paths: &[PathBuf],
    project_folder: Option<&Path>,
    options: &Options,
) -> Fallible<Vec<Suite>> {
    let (disk, standard) = (Disk::default(), Standard::load()?);
    let references = References::load(&options.references, &disk)?;
    let world = World::new(&disk, &standard, &references, options);
    let mut found = Vec::new();
    for path in paths {
        found.extend(units_of(path, options.files.contains(path), &world)?);
    }

    let mut folders: IndexSet<_> = options.library_folders.iter().cloned().collect();
    let base = project_folder.unwrap_or(Path::new(""));
    folders.extend(USUAL_LIBRARY_FOLDERS.map(|folder| base.join(folder)));
    for Found { path, unit, .. } in found.iter().filter(|it| !it.unit.name.is_program()) {
        folders.insert(library_folder(path, [&unit.name].into_iter()).into());
    }
    let suite = |test: &Found| {
        let driver = (!test.unit.name.is_program()).then(|| write_driver(&test.unit));
        let own = match project_folder {
            Some(_) => files_needed(test, &found),
            None => [test.path.clone()].into(),
        };
        let files = own.into_iter().chain(driver.transpose()?);
        let options = Options {
            files: files.collect(),
            library_folders: folders.iter().cloned().collect(),
            ..options.clone()
        };
        Ok(Suite {
            path: test.path.clone(),
            options,
            folder: base.into(),
            assets: Vec::new(),
        })
    };
    outermost_tests(&found).into_iter().map(suite).collect()
}

/// Its own file, and those of the libraries that it imports, however indirectly.
fn files_needed(test: &Found, found: &[Found]) -> IndexSet<PathBuf> {
    let mut files = IndexSet::from([test.path.clone()]);
    let mut pending: Vec<_> = found.iter().filter(|it| it.path == test.path).collect();
    while let Some(importer) = pending.pop() {
        for (name, _) in importer.unit.imports() {
            for library in found.iter().filter(|it| it.unit.name == name) {
                if files.insert(library.path.clone()) {
                    pending.extend(found.iter().filter(|it| it.path == library.path));
                }
            }
        }
    }
    files
}

/// The files among `roots`, and the sources under the folders.
pub fn source_paths(roots: &[PathBuf]) -> Fallible<IndexSet<PathBuf>> {
    let mut paths = IndexSet::new();
    for root in roots {
        for entry in walk_project(root) {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(root).to_owned();
                let cause = error.into_io_error();
                vec![cannot_read(
                    &path,
                    &cause.unwrap_or(io::ErrorKind::Other.into()),
                )]
            })?;
            let path = entry.path();
            if entry.depth() == 0 && !path.is_dir() {
                paths.insert(path.into());
            } else if path.is_file() && make::is_source_file(path) {
                paths.insert(path.strip_prefix(".").unwrap_or(path).into());
            }
        }
    }
    Ok(paths)
}

/// `root` and what is under it, in order, without hidden files and the folders that tools fill.
fn walk_project(root: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    const OUTPUT_FOLDERS: [&str; 4] = ["bin", "obj", "target", "node_modules"];
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || OUTPUT_FOLDERS.contains(&&*name))
    })
}

/// A file's program speaks for the libraries beside it.
fn units_of(path: &Path, is_named: bool, world: &World) -> Fallible<Vec<Found>> {
    let source = world.files.read_source(path, &path.to_string_lossy());
    let source = source.map_err(|error| vec![cannot_read(path, &error)])?;
    let units = bind::find_units(&source, &RecordingHost::new(world));
    let is_broken_test = has_error(&units.diagnostics) && source.text().contains("(srfi 64)");
    let found = |unit| Found {
        path: path.into(),
        unit,
        is_wanted: is_named || is_broken_test,
    };
    let units = units.program.map_or(units.libraries, |it| vec![it]);
    Ok(units.into_iter().map(found).collect())
}

/// A test imports SRFI 64, or has "test" in its path and imports a test. A library that another
/// test imports is left for that one to run.
fn outermost_tests(found: &[Found]) -> Vec<&Found> {
    let imports = |it: &Found| it.unit.imports().into_iter().map(|(name, _)| name);
    let framework = LibraryName::new(["srfi", "64"]);
    let (mut tests, mut others): (Vec<_>, Vec<_>) = (found.iter())
        .partition(|it| it.is_wanted || imports(it).any(|import| import == framework));
    others.retain(|it| it.path.to_string_lossy().to_lowercase().contains("test"));
    let imports_one_of = |it: &Found, tests: &[&Found]| {
        imports(it).any(|import| tests.iter().any(|test| test.unit.name == import))
    };
    while let Some(index) = others.iter().position(|it| imports_one_of(it, &tests)) {
        tests.push(others.remove(index));
    }
    let imported: BTreeSet<_> = tests.iter().flat_map(|test| imports(test)).collect();
    tests.retain(|test| !imported.contains(&test.unit.name));
    tests.sort_by_key(|test| &test.path);
    tests
}

/// A program that starts the library, and calls its `run-tests` if it exports one.
fn write_driver(library: &Unit) -> Fallible<PathBuf> {
    let name = library.span.text();
    let text = if library.exports_name("run-tests") {
        format!("(import (only {name} run-tests))\n(run-tests)\n")
    } else {
        format!("(import {name})\n")
    };
    user_cache::save(Folder::Program(digest_of(&text)), "run-tests.scm", &text)
}
