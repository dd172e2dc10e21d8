//! The files as an editor has them: its buffers, and what is on disk for the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base::source::{MAX_SOURCE_BYTES, Source};
use files::Observations;
use ir::{LibraryName, Name};
use make::{FileSystem, ScannedFile};

use super::links::{direct_path, file_name};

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
    entries: Mutex<HashMap<PathBuf, Text>>,
    catalogue: Mutex<Catalogue>,
}

/// The files of the workspace that define each library.
pub type Catalogue = BTreeMap<LibraryName, Vec<PathBuf>>;

struct Text {
    name: Name,
    origin: Origin,
    source: Result<Arc<Source>, Arc<io::Error>>,
    scan: Option<Arc<ScannedFile>>,
}

enum Origin {
    Buffer(Arc<[u8]>),
    Disk(Observations),
}

impl Texts {
    /// Forgets the texts that have changed, and gives their paths. To follow every link again is
    /// slow, and matters only where one now leads to another file with the same text.
    pub fn update(&self, buffers: Buffers, follows_links: bool) -> BTreeSet<PathBuf> {
        let is_stale = |path: &PathBuf, entry: &mut Text| {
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

    /// Tells whether it differs from the last.
    pub fn set_catalogue(&self, catalogue: Catalogue) -> bool {
        let mut shared = lock(&self.catalogue);
        mem::replace(&mut *shared, catalogue) != *shared
    }

    pub fn scan_of(&self, source: &Source) -> Option<Arc<ScannedFile>> {
        lock(&self.entries)
            .get(Path::new(source.path()))?
            .scan
            .clone()
    }

    pub fn keep_scan(&self, scanned: &Arc<ScannedFile>) {
        if let Some(entry) = lock(&self.entries).get_mut(Path::new(scanned.file.source.path())) {
            entry.scan = Some(scanned.clone());
        }
    }

    fn read(&self, path: &Path) -> Text {
        let name = file_name(path);
        let new_source = |bytes: &[u8]| Source::mended(&path.to_string_lossy(), &name, bytes);
        let (source, origin) = match lock(&self.buffers).get(&name) {
            Some(Buffer { bytes, .. }) => (Ok(new_source(bytes)), Origin::Buffer(bytes.clone())),
            None => {
                let mut seen = Observations::default();
                let source = read_plain(path, &mut seen).map(|bytes| new_source(&bytes));
                (source.map_err(Arc::new), Origin::Disk(seen))
            }
        };
        Text {
            name,
            origin,
            source,
            scan: None,
        }
    }
}

/// A pipe might never answer, and `/dev/stdin` holds the editor's messages.
fn read_plain(path: &Path, seen: &mut Observations) -> io::Result<Vec<u8>> {
    if path
        .metadata()
        .is_ok_and(|it| !it.is_file() && !it.is_dir())
    {
        return Err(io::Error::other("it is not a plain file"));
    }
    seen.read(path, MAX_SOURCE_BYTES + 1)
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

    /// The paths of the files that were read or looked for.
    pub fn asked(&self) -> BTreeSet<PathBuf> {
        lock(&self.asked).clone()
    }
}

impl FileSystem for View {
    /// A source is named by its real path, whatever a build would call it.
    fn read_source(&self, path: &Path, _name: &str) -> io::Result<Arc<Source>> {
        let path = direct_path(path);
        lock(&self.asked).insert(path.clone());
        self.texts.source(&path)
    }

    /// Of the workspace's files that define the library, the one with most folders in common.
    fn nearest_definition(&self, library: &LibraryName) -> Option<PathBuf> {
        let shared_folders = |path: &&PathBuf| {
            let pairs = path.iter().zip(&self.centre);
            pairs.take_while(|(a, b)| a == b).count()
        };
        let catalogue = lock(&self.texts.catalogue);
        let paths = catalogue.get(library)?.iter();
        paths.rev().max_by_key(shared_folders).cloned()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
