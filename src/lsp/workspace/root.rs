//! What stands in for a command line in an editor.

use std::path::PathBuf;

/// The files that are checked together, with a project's additions to the options.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Root {
    pub files: Vec<PathBuf>,
    pub library_folders: Vec<PathBuf>,
    pub features: Vec<String>,
    pub references: Vec<PathBuf>,
}
