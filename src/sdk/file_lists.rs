//! Tells MSBuild what a build used and made, in lists with one entry a line.
//!
//! | List | Entries |
//! |---|---|
//! | `read.txt` | The files besides assemblies that the build read, for `dotnet watch` |
//! | `written.txt` | The build's outputs |
//! | `companions.txt` | The outputs that MSBuild wouldn't deploy by itself, from the assembly's folder |
//! | `settings.txt` | The program's settings for .NET, as `NAME=VALUE` |
//!
//! The task adds two, even if the build then fails or is a design-time one:
//!
//! | List | Entries |
//! |---|---|
//! | `arguments.txt` | What the compiler is given. The project's tests are built with it too |
//! | `references.txt` | The assemblies that MSBuild resolved, for the language server |
//!
//! The compiler and the targets that read these are in one package, so the lists need no version.
//! Another version's server may read `references.txt`, so a new form of that needs a new name.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::path::Path;

use make::Outcome;
use serde_json::Value;

use super::disk::{Fallible, cannot, write};

pub fn write_file_lists(folder: &Path, outcome: &Outcome, assembly: &Path) -> Fallible<()> {
    let write_paths = |name, paths: Vec<&Path>| {
        write_list(&folder.join(name), paths.into_iter().map(Path::display))
    };
    let is_watched = |path: &&Path| path.extension() != Some("dll".as_ref());
    write_paths(
        "read.txt",
        outcome.inputs.present().filter(is_watched).collect(),
    )?;
    write_paths("written.txt", outcome.outputs.present().collect())?;
    write_paths("companions.txt", companions(outcome, assembly))?;
    write_list(&folder.join("settings.txt"), settings(outcome)?)
}

/// MSBuild copies the assembly, its references, their symbols and documentation and the runtime's package, and writes its own settings.
fn companions<'a>(outcome: &'a Outcome, assembly: &Path) -> Vec<&'a Path> {
    let has_extension = |path: &Path, wanted: &str| path.extension() == Some(wanted.as_ref());
    let references = (outcome.inputs.present()).filter(|path| has_extension(path, "dll"));
    let mut deployed: BTreeSet<_> = references.filter_map(Path::file_stem).collect();
    deployed.extend(assembly.file_stem());
    let is_deployed = |path: &Path| {
        ["dll", "pdb", "xml"]
            .iter()
            .any(|it| has_extension(path, it))
            && path.file_stem().is_some_and(|stem| {
                deployed.contains(stem) || make::is_runtime_assembly(&stem.to_string_lossy())
            })
    };
    (outcome.outputs.present())
        .filter(|path| !is_deployed(path) && !holds_settings(path))
        .filter_map(|path| path.strip_prefix(assembly.parent()?).ok())
        .collect()
}

fn holds_settings(output: &Path) -> bool {
    output.to_string_lossy().ends_with(".runtimeconfig.json")
}

fn settings(outcome: &Outcome) -> Fallible<Vec<String>> {
    let Some(file) = outcome.outputs.present().find(|path| holds_settings(path)) else {
        return Ok(Vec::new());
    };
    let parsed = fs::read(file).and_then(|text| Ok(serde_json::from_slice::<Value>(&text)?));
    let configuration = parsed.map_err(cannot("read", file))?;
    let properties = configuration["runtimeOptions"]["configProperties"].as_object();
    let line = |(name, value): (&String, &Value)| match value.as_str() {
        Some(text) => format!("{name}={text}"),
        None => format!("{name}={value}"),
    };
    Ok(properties.into_iter().flatten().map(line).collect())
}

fn write_list(list: &Path, entries: impl IntoIterator<Item = impl Display>) -> Fallible<()> {
    let lines = entries.into_iter().map(|entry| format!("{entry}\n"));
    write(
        list,
        String::from_iter(BTreeSet::from_iter(lines)).as_bytes(),
    )
}
