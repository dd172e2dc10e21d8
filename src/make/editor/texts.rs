//! The files as an editor has them: its buffers, and what is on disk for the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::bind::Units;
use crate::ir::LibraryName;
use crate::make::files::{Files, Observations, lock, without_dots};
use crate::make::graph::File;
use crate::source::{MAX_SOURCE_BYTES, Source};

/// Each file is read and parsed once, until it changes.
#[derive(Default)]
pub struct Texts {
    entries: Mutex<HashMap<PathBuf, Entry>>,
    /// The files of the workspace that define each library.
    pub catalogue: Mutex<BTreeMap<LibraryName, Vec<PathBuf>>>,
}

struct Entry {
    source: Result<Arc<Source>, Arc<io::Error>>,
    /// A buffer has none.
    on_disk: Option<Observations>,
    parsed: Option<Arc<(File, Units)>>,
}

impl Texts {
    /// With no text, the file on disk counts again.
    pub fn set_buffer(&self, path: &Path, text: Option<&str>) {
        let entry = text.map(|text| Entry {
            source: Ok(new_source(path, text.as_bytes())),
            on_disk: None,
            parsed: None,
        });
        match entry {
            Some(entry) => lock(&self.entries).insert(path.into(), entry),
            None => lock(&self.entries).remove(path),
        };
    }

    /// Forgets the files that have changed on disk, and gives their paths.
    pub fn forget_stale(&self) -> Vec<PathBuf> {
        let mut entries = lock(&self.entries);
        let stale = entries.extract_if(|_, entry| {
            let on_disk = entry.on_disk.as_mut();
            on_disk.is_some_and(|observations| !observations.still_hold())
        });
        stale.map(|(path, _)| path).collect()
    }

    pub fn source(&self, path: &Path) -> io::Result<Arc<Source>> {
        let mut entries = lock(&self.entries);
        let entry = entries.entry(path.into()).or_insert_with(|| {
            let disk = Files::on_disk();
            let bytes = disk.read(path, MAX_SOURCE_BYTES + 1).map_err(Arc::new);
            Entry {
                source: bytes.map(|bytes| new_source(path, &bytes)),
                on_disk: Some(disk.observations()),
                parsed: None,
            }
        });
        (entry.source.clone()).map_err(|error| io::Error::new(error.kind(), error))
    }
}

/// Its name is its path, so that it is the same source however it was reached.
fn new_source(path: &Path, bytes: &[u8]) -> Arc<Source> {
    let path = path.to_string_lossy();
    Source::new(&*path, &path, bytes)
}

/// One check's view of the texts.
pub struct View {
    texts: Arc<Texts>,
    /// The file or project that is being checked.
    centre: PathBuf,
    asked: Mutex<BTreeSet<PathBuf>>,
}

impl View {
    pub fn new(texts: &Arc<Texts>, centre: &Path) -> View {
        View {
            texts: texts.clone(),
            centre: centre.into(),
            asked: Mutex::default(),
        }
    }

    pub fn source(&self, path: &Path) -> io::Result<Arc<Source>> {
        let path = without_dots(path);
        lock(&self.asked).insert(path.clone());
        self.texts.source(&path)
    }

    /// The paths of the files that were read or looked for.
    pub fn asked(&self) -> BTreeSet<PathBuf> {
        lock(&self.asked).clone()
    }

    /// Of the workspace's files that define the library, the one with most folders in common.
    pub fn nearest_definition(&self, library: &LibraryName) -> Option<PathBuf> {
        let shared_folders = |path: &&PathBuf| {
            let pairs = path.iter().zip(&self.centre);
            pairs.take_while(|(a, b)| a == b).count()
        };
        let catalogue = lock(&self.texts.catalogue);
        let paths = catalogue.get(library)?.iter();
        paths.rev().max_by_key(shared_folders).cloned()
    }

    pub fn parsed(&self, source: &Source) -> Option<Arc<(File, Units)>> {
        let entries = lock(&self.texts.entries);
        entries.get(Path::new(source.path()))?.parsed.clone()
    }

    pub fn keep_parsed(&self, file: &File, units: &Units) {
        if let Some(entry) = lock(&self.texts.entries).get_mut(Path::new(file.source.path())) {
            entry.parsed = Some(Arc::new((file.clone(), units.clone())));
        }
    }
}
