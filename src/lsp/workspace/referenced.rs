//! The assemblies that the settings and the projects refer to, each set read once until it changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use files::Observations;
use make::{Disk, References};

#[derive(Default)]
pub struct Referenced(BTreeMap<Vec<PathBuf>, Loaded>);

struct Loaded {
    references: Arc<References>,
    problems: Vec<Diagnostic>,
    files: Observations,
}

impl Referenced {
    /// Tells whether anything is different.
    pub fn update(&mut self, wanted: BTreeSet<Vec<PathBuf>>) -> bool {
        let count = self.0.len();
        (self.0).retain(|paths, loaded| wanted.contains(paths) && loaded.files.still_hold());
        let is_same = self.0.len() == count && count == wanted.len();
        for paths in wanted {
            self.0.entry(paths).or_insert_with_key(|paths| load(paths));
        }
        !is_same
    }

    pub fn get(&self, paths: &[PathBuf]) -> Arc<References> {
        let loaded = self.0.get(paths);
        loaded.map(|it| it.references.clone()).unwrap_or_default()
    }

    /// Why some can't be used.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.values().flat_map(|loaded| &loaded.problems)
    }
}

fn load(paths: &[PathBuf]) -> Loaded {
    let disk = Disk::default();
    let (references, problems) = match References::load(paths, &disk) {
        Ok(references) => (Arc::new(references), Vec::new()),
        Err(errors) => (Arc::default(), errors),
    };
    Loaded {
        references,
        problems,
        files: disk.observations(),
    }
}
