//! Tells a project's own sources from the files that those include.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use base::source::{MAX_SOURCE_BYTES, Source};

/// Those of `files` that no other includes.
///
/// This goes by the text and not by what is bound, so that a file in a `cond-expand` clause that
/// isn't taken stays out of the program too. The build reports any file that can't be read.
pub fn without_included(files: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut included = BTreeSet::new();
    let mut pending = files.clone();
    while let Some(file) = pending.pop() {
        let targets = includes_of(&file).into_iter();
        pending.extend(targets.filter(|target| included.insert(identity(target))));
    }
    let mut roots = files.clone();
    roots.retain(|file| !included.contains(&identity(file)));
    // Only a cycle leaves none, and the build reports that too.
    if roots.is_empty() { files } else { roots }
}

fn identity(file: &Path) -> PathBuf {
    fs::canonicalize(file).unwrap_or_else(|_| file.into())
}

fn includes_of(file: &Path) -> Vec<PathBuf> {
    let mut bytes = Vec::new();
    let _ = File::open(file)
        .and_then(|opened| opened.take(MAX_SOURCE_BYTES as u64).read_to_end(&mut bytes));
    let forms = parse::parse(&Source::new("", "", &bytes)).forms;
    let paths = bind::included_paths(&forms).into_iter();
    paths.map(|path| file.with_file_name(path)).collect()
}
