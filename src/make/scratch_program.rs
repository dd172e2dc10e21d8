//! A program that the build itself runs, from a temporary folder.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use tempfile::TempDir;

use crate::assembly_names::RUNTIME_ASSEMBLY;
use crate::runtime_config::{self, Reach};

/// Writes a program and the runtime. The command has pipes for its standard input and output.
pub fn prepare(
    dotnet: &Path,
    name: &str,
    image: &[u8],
    reach: Reach<'_>,
) -> io::Result<(TempDir, Command)> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str, extension: &str| folder.path().join(format!("{name}.{extension}"));
    fs::write(path(RUNTIME_ASSEMBLY, "dll"), runtime_lib::RUNTIME_IMAGE)?;
    fs::write(
        path(name, "runtimeconfig.json"),
        runtime_config::text(reach, false, &[]),
    )?;
    fs::write(path(name, "dll"), image)?;
    let mut command = Command::new(dotnet);
    command
        .arg(path(name, "dll"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        // A process that is killed would leave its debugger's pipes in the temporary folder.
        .env("DOTNET_EnableDiagnostics", "0")
        // These are meant for the user's program, and mustn't change what the build makes.
        .env_remove("FEERSUM_RECURSION_LIMIT")
        .env_remove("FEERSUM_STACK_BUDGET");
    Ok((folder, command))
}

pub fn failure(dotnet: &Path, error: &io::Error) -> String {
    format!(
        "cannot run {} in a temporary folder: {error}",
        dotnet.display()
    )
}
