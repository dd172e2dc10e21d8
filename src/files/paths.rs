//! Operations on paths that never ask the disk.

use std::path::{Component, Path, PathBuf};

/// Empty for a file in the current folder.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The path from the root, with no `..` in it. It follows no links.
pub fn full_path(path: &Path) -> PathBuf {
    without_dots(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}

/// Resolves each `..` by the text alone.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir {
            resolved.push(component);
        } else if !resolved.pop() {
            return PathBuf::new();
        }
    }
    resolved
}
