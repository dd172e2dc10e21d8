//! Runs the rehearsals of `--prepack`, and finds the report's places in the sources.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::{Position, Source, Span};
use dotnet::{Component, Installation};
use ir::Name;
use prepack::{Note, Transcript};

use crate::assembly_names::RUNTIME_ASSEMBLY;
use crate::runtime_config;
use crate::symbols::{self, ReadSource};

/// What .NET and the rehearsal need before any form has run.
const BASE_HEAP_BYTES: u64 = 48 << 20;

pub fn run(image: &[u8], input: &[u8], memory: u64) -> Result<Transcript, String> {
    let dotnet = Installation::with(Component::Runtime)?.command();
    run_in_scratch_folder(&dotnet, image, input, memory).map_err(|error| {
        format!(
            "cannot run {} in a temporary folder: {error}",
            dotnet.display()
        )
    })
}

fn run_in_scratch_folder(
    dotnet: &Path,
    image: &[u8],
    input: &[u8],
    memory: u64,
) -> io::Result<Transcript> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).map(|()| path)
    };
    write(
        &format!("{RUNTIME_ASSEMBLY}.dll"),
        runtime_lib::RUNTIME_IMAGE,
    )?;
    write(
        "rehearsal.runtimeconfig.json",
        runtime_config::text(runtime_config::Reach::OnlyScheme).as_bytes(),
    )?;
    write("plan.json", input)?;
    let heap_limit = memory.saturating_add(BASE_HEAP_BYTES);
    let mut rehearsal = Command::new(dotnet)
        .arg(write("rehearsal.dll", image)?)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .current_dir(&folder)
        .env("DOTNET_GCHeapHardLimit", format!("{heap_limit:#x}"))
        // These are meant for the program, and mustn't change what the build makes.
        .env_remove("FEERSUM_RECURSION_LIMIT")
        .env_remove("FEERSUM_STACK_BUDGET")
        .spawn()?;
    // The rehearsal ends when this closes, so it can't outlive a build that is killed.
    let _lifeline = rehearsal.stdin.take();
    let output = rehearsal.wait_with_output()?;
    Ok(Transcript {
        exit_code: output.status.code(),
        output: String::from_utf8_lossy(&output.stdout).into(),
        errors: String::from_utf8_lossy(&output.stderr).into(),
    })
}

pub fn diagnostics(notes: Vec<Note>, read: &[ReadSource]) -> Vec<Diagnostic> {
    let sources = symbols::named(read).map(|(it, name)| (name, &it.source));
    let sources = sources.collect();
    let diagnostics = notes.into_iter().map(|note| diagnostic(note, &sources));
    diagnostics.collect()
}

fn diagnostic(note: Note, sources: &BTreeMap<Name, &Arc<Source>>) -> Diagnostic {
    let diagnostic = Diagnostic::new(note.code, note.message);
    let span = note.site.and_then(|site| {
        let source = sources.get(&site.file)?;
        let offset = |line, column| source.offset(Position { line, column });
        let range = offset(site.line, site.column)?..offset(site.end_line, site.end_column)?;
        Some(Span::new(source, range))
    });
    span.iter().fold(diagnostic, Diagnostic::at)
}
