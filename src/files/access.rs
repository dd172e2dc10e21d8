//! Reads that are bounded, writes that are atomic, and the diagnostics for their failure.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use base::diagnostic::{Code, Diagnostic};

use super::paths::folder_of;

/// The first `limit` bytes of a file.
pub fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    read_start(File::open(path)?, limit)
}

pub fn read_start(file: File, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whenever the process ends, `path` holds either what it did or all of `bytes`.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    // A plain new file has the permissions that the user expects, which a temporary one lacks.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Makes `path` hold `bytes`, without touching it if it already does.
pub fn update_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if holds(path, bytes).unwrap_or(false) {
        return Ok(());
    }
    replace_file(path, bytes)
}

/// Stops at the first difference, which in an assembly is the hash in its header.
fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let (mut file, mut present) = (File::open(path)?, [0; 1 << 14]);
    for chunk in bytes.chunks(present.len()) {
        file.read_exact(&mut present[..chunk.len()])?;
        if present[..chunk.len()] != *chunk {
            return Ok(false);
        }
    }
    Ok(file.read(&mut present)? == 0)
}

pub fn is_absence(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename)
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(
        Code::CannotRead,
        format!("cannot read {}: {error}", path.display()),
    )
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Vec<Diagnostic> {
    let message = format!("cannot write {}: {error}", path.display());
    vec![Diagnostic::new(Code::CannotWrite, message)]
}
