//! The files as an editor has them: its buffers, and what is on disk for the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use base::source::{MAX_SOURCE_BYTES, Source};
use bind::Units;
use ir::{LibraryName, Name};

use super::links::{direct_path, file_name};
use crate::files::{Files, Observations, lock};
use crate::graph::File;

/// The open files, by their names.
pub type Buffers = BTreeMap<Name, Buffer>;

pub struct Buffer {
    /// The one that was opened. The buffer stands for its file by any other too.
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
}

/// Each file is read and parsed once for each of its paths, until it changes.
#[derive(Default)]
pub struct Texts {
    buffers: Mutex<Buffers>,
    entries: Mutex<HashMap<PathBuf, Entry>>,
    /// The files of the workspace that define each library.
    pub catalogue: Mutex<BTreeMap<LibraryName, Vec<PathBuf>>>,
}

struct Entry {
    name: Name,
    origin: Origin,
    source: Result<Arc<Source>, Arc<io::Error>>,
    parsed: Option<Arc<(File, Units)>>,
}

enum Origin {
    Buffer(Arc<[u8]>),
    Disk(Observations),
}

impl Texts {
    /// Forgets the texts that have changed, and gives their paths. To follow every link again is
    /// slow, and matters only where one now leads to another file with the same text.
    pub fn update(&self, buffers: Buffers, follows_links: bool) -> BTreeSet<PathBuf> {
        let is_stale = |path: &PathBuf, entry: &mut Entry| {
            let has_moved = || file_name(path) != entry.name;
            match (&mut entry.origin, buffers.get(&entry.name)) {
                (Origin::Buffer(bytes), Some(buffer)) => *bytes != buffer.bytes || has_moved(),
                (Origin::Disk(seen), None) => !seen.still_hold() || (follows_links && has_moved()),
                (Origin::Buffer(_), None) | (Origin::Disk(_), Some(_)) => true,
            }
        };
        let stale = (lock(&self.entries).extract_if(is_stale).map(|it| it.0)).collect();
        *lock(&self.buffers) = buffers;
        stale
    }

    pub fn source(&self, path: &Path) -> io::Result<Arc<Source>> {
        let mut entries = lock(&self.entries);
        let entry = (entries.entry(direct_path(path))).or_insert_with_key(|path| self.read(path));
        (entry.source.clone()).map_err(|error| io::Error::new(error.kind(), error))
    }

    fn read(&self, path: &Path) -> Entry {
        let name = file_name(path);
        let new_source = |bytes: &[u8]| Source::mended(&path.to_string_lossy(), &name, bytes);
        let (source, origin) = match lock(&self.buffers).get(&name) {
            Some(Buffer { bytes, .. }) => (Ok(new_source(bytes)), Origin::Buffer(bytes.clone())),
            None => {
                let disk = Files::on_disk();
                let source = read_plain(&disk, path).map(|bytes| new_source(&bytes));
                (source.map_err(Arc::new), Origin::Disk(disk.observations()))
            }
        };
        Entry {
            name,
            origin,
            source,
            parsed: None,
        }
    }
}

/// A pipe might never answer, and `/dev/stdin` holds the editor's messages.
fn read_plain(disk: &Files, path: &Path) -> io::Result<Vec<u8>> {
    if path
        .metadata()
        .is_ok_and(|it| !it.is_file() && !it.is_dir())
    {
        return Err(io::Error::other("it is not a plain file"));
    }
    disk.read(path, MAX_SOURCE_BYTES + 1)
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
        let path = direct_path(path);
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
