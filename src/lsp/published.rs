//! What the editor has been told of diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Published {
    pub by_file: BTreeMap<PathBuf, Vec<ls_types::Diagnostic>>,
    /// The messages that have no place in a file.
    pub shown: BTreeSet<String>,
    pub expected: BTreeSet<PathBuf>,
}

impl Published {
    /// The file has a new version, so its diagnostics are sent even if they are the same.
    pub fn expect(&mut self, path: &Path) {
        self.expected.insert(path.into());
    }
}
