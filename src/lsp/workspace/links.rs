//! Symbolic links give one file several paths.
//!
//! A source keeps the path by which it was reached, since its includes start from there, as in a
//! build. Its name is the same by every path, and is what tells files apart.

use std::fs;
use std::path::{Component, Path, PathBuf};

use ir::Name;

/// The name of the source at `path`.
pub fn file_name(path: &Path) -> Name {
    real_path(path).to_string_lossy().into()
}

/// Follows every link, as far as the path exists.
pub fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => real_path(folder).join(name),
        _ => path.into(),
    })
}

/// Resolves each `..` as the system does, and follows no other link.
pub fn direct_path(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir {
            direct.push(component);
            continue;
        }
        if direct.is_symlink() {
            direct = real_path(&direct);
        }
        direct.pop();
    }
    direct
}
