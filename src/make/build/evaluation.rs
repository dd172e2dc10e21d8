//! What a build adds for a program that uses `eval`: the compiler, and its settings.
//!
//! Such a program's libraries go in an assembly of their own. Evaluated code then imports them as
//! it would any compiled library, and they start once, whoever is first.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use backend::{Attachments, Output};
use base::diagnostic::Fallible;
use files::{Observations, cannot_write, folder_of};
use ir::LibraryName;
use ir::{AssemblyName, OutputKind};
use serde_json::json;

use crate::binding::graph::Graph;
use crate::binding::world::World;
use crate::eval_settings::{EvalSettings, SETTINGS_SUFFIX};
use crate::library::Library;
use crate::linking;
use crate::options::{Destination, Options};
use crate::process::distribution;
use crate::reporter::Stopwatch;
use crate::target::Target;

/// The name of the compiler's copy beside a program.
pub const COMPILER_FILE: &str = "feersum-compiler";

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
        reference_assembly: None,
        file_name: format!("{}.dll", assembly.name),
        assembly,
        kind: OutputKind::Library,
        attachments: Attachments {
            strong_name: program.attachments.strong_name.clone(),
            ..Attachments::default()
        },
        cache: program.cache.clone(),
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
    let settings = EvalSettings {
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
        .map_err(|error| cannot_write(&path, &error))?;

    let copy = folder.join(COMPILER_FILE);
    let compiler = env::current_exe().and_then(|compiler| {
        if stays_here {
            return Ok(compiler);
        }
        copy_compiler(&compiler, &copy, written)?;
        Ok(COMPILER_FILE.into())
    });
    compiler.map_err(|error| cannot_write(&copy, &error))
}

fn copy_compiler(compiler: &Path, copy: &Path, written: &mut Observations) -> io::Result<()> {
    let notice = folder_of(copy).join(format!("{COMPILER_FILE}.LICENSE"));
    written.write(&notice, (distribution().licence)().as_bytes())?;
    written.write(copy, &fs::read(compiler)?)?;
    fs::set_permissions(copy, fs::metadata(compiler)?.permissions())
}
