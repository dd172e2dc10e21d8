//! What a build adds for a program that uses `eval`: the compiler, and its settings.
//!
//! Such a program's libraries go in an assembly of their own. Evaluated code then imports them as
//! it would any compiled library, and they start once, whoever is first.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::{env, io};

use backend::{AssemblyName, Output, OutputKind};
use base::diagnostic::Diagnostic;
use ir::LibraryName;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::cache::COMPILER;
use super::files::{cannot_read, folder_of, is_absence};
use super::graph::Graph;
use super::host::World;
use super::library::Library;
use super::linking::{self, Target};
use super::process::distribution;
use super::reporter::Stopwatch;
use super::user_cache::{self, Shelf};
use super::{Destination, Fallible, Observations, Options, outputs};

/// The name of the compiler's copy beside a program.
pub const COMPILER_FILE: &str = "feersum-compiler";
const SETTINGS_SUFFIX: &str = ".eval.json";

/// How a program's compiler process is to compile. It is the file `NAME.eval.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct Settings {
    /// Relative to the program's folder.
    pub references: Vec<String>,
    pub features: Vec<String>,
    /// Searched before the program's folder and the current one.
    pub library_folders: Vec<String>,
}

impl Settings {
    /// The file need not exist. The name `*.eval.json` stands for all such files of its folder,
    /// which is how a program in another language gets the settings of its Scheme libraries.
    pub fn read(path: &Path) -> Fallible<Settings> {
        if !path.ends_with(format!("*{SETTINGS_SUFFIX}")) {
            return Settings::read_one(path);
        }
        let entries = fs::read_dir(folder_of(path))
            .into_iter()
            .flatten()
            .flatten();
        let mut files: BTreeSet<_> = entries.map(|entry| entry.path()).collect();
        files.retain(|file| file.to_string_lossy().ends_with(SETTINGS_SUFFIX));
        let mut all = Settings::default();
        for file in files {
            let settings = Settings::read_one(&file)?;
            all.references.extend(settings.references);
            all.features.extend(settings.features);
        }
        Ok(all)
    }

    fn read_one(path: &Path) -> Fallible<Settings> {
        let settings = match fs::read(path) {
            Err(error) if is_absence(&error) => Ok(Settings::default()),
            bytes => bytes.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        settings.map_err(|error| vec![cannot_read(path, &error)])
    }
}

pub fn is_used(units: &[Library], world: &World) -> bool {
    let home = LibraryName::new(["feersum", "eval"]);
    let imports_it = |library: &Library| {
        let mut imports = library.imports.iter();
        imports
            .any(|name| (world.standard.library(name)).is_some_and(|it| it.imports.contains(&home)))
    };
    let mentions_it = |library: &Library| {
        let module = library.module.as_ref().map(|module| module.unpack());
        module.is_some_and(|module| module.globals.iter().any(|global| global.library == home))
    };
    world.references.libraries().any(imports_it)
        || (units.iter().any(imports_it) && units.iter().any(mentions_it))
}

/// Takes a program's libraries out of `graph` and `units`, and compiles them if there are any.
pub fn compile_libraries_apart(
    program: &Target,
    graph: &mut Graph,
    units: &mut Vec<Library>,
    world: &World,
    stopwatch: &mut Stopwatch,
) -> Fallible<Option<Output>> {
    let position = graph.nodes.get_index_of(&LibraryName::default());
    let Some(position) = position.filter(|_| units.len() > 1) else {
        return Ok(None);
    };
    let program_node = graph.nodes.shift_remove_index(position);
    let program_unit = units.remove(position);
    let assembly = AssemblyName {
        name: format!("{}.Libraries", program.assembly.name),
        version: program.assembly.version,
    };
    let target = Target {
        file_name: format!("{}.dll", assembly.name),
        assembly,
        kind: OutputKind::Library,
        attachments: Default::default(),
        ..*program
    };
    let output = linking::compile(&target, graph, units, world, stopwatch)?;
    graph.nodes = program_node.into_iter().collect();
    *units = vec![program_unit];
    Ok(Some(output))
}

/// Writes the settings, and returns the path from `folder` to the compiler.
///
/// A program in the user's cache stays on this machine, so it can use this very compiler and the
/// folders of its sources. Any other gets a copy, and nothing that says where it was built.
pub fn install_compiler(
    folder: &Path,
    target: &Target,
    options: &Options,
    world: &World,
    written: &mut Observations,
) -> Fallible<PathBuf> {
    let stays_here = options.destination == Destination::UserCache;
    let assemblies = world.references.assemblies();
    let itself = (target.kind == OutputKind::Library).then(|| target.file_name.clone());
    let folders = world.library_folders.iter().filter(|_| stays_here);
    let settings = Settings {
        references: assemblies
            .map(|it| format!("{}.dll", it.name.name))
            .chain(itself)
            .collect(),
        features: options.features.clone(),
        library_folders: folders.map(|it| it.to_string_lossy().into()).collect(),
    };
    let path = folder.join(format!("{}{SETTINGS_SUFFIX}", target.assembly.name));
    written
        .write(&path, format!("{:#}\n", json!(settings)).as_bytes())
        .map_err(|error| outputs::cannot_write(&path, &error))?;

    let copy = folder.join(COMPILER_FILE);
    let compiler = env::current_exe().and_then(|compiler| {
        if stays_here {
            return Ok(compiler);
        }
        copy_compiler(&compiler, &copy, written)?;
        Ok(COMPILER_FILE.into())
    });
    compiler.map_err(|error| outputs::cannot_write(&copy, &error))
}

fn copy_compiler(compiler: &Path, copy: &Path, written: &mut Observations) -> io::Result<()> {
    let notice = folder_of(copy).join(format!("{COMPILER_FILE}.LICENSE"));
    written.write(&notice, (distribution().licence)().as_bytes())?;
    written.write(copy, &fs::read(compiler)?)?;
    fs::set_permissions(copy, fs::metadata(compiler)?.permissions())
}

/// The source of the program that is the REPL, in the user's cache.
pub fn repl_source() -> Result<PathBuf, Vec<Diagnostic>> {
    let folder = user_cache::folder(Shelf::Standard, *COMPILER).ok_or_else(user_cache::missing)?;
    let path = folder.join("repl.scm");
    Observations::default()
        .write(&path, b"(import (feersum builtin repl))\n(repl)\n")
        .map_err(|error| outputs::cannot_write(&path, &error))?;
    Ok(path)
}
