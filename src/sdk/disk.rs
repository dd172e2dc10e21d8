//! Changes to files, whose failures are messages for the user.

use std::path::Path;
use std::{fs, io};

/// The error is a message for the user.
pub type Fallible<T> = Result<T, String>;

/// Leaves a file alone if it already holds `bytes`, since MSBuild goes by timestamps.
pub fn write(path: &Path, bytes: &[u8]) -> Fallible<()> {
    files::update_file(path, bytes).map_err(cannot("write", path))
}

/// Removes a file or a whole folder, if it is there.
pub fn remove(path: &Path) -> Fallible<()> {
    let removed = match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removed.map_err(cannot("remove", path))
}

pub fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> String {
    move |error| format!("cannot {verb} {}: {error}", path.display())
}
