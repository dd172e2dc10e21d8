//! Reading and writing files, and remembering what they held.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base::diagnostic::{Code, Diagnostic};
use base::source::{MAX_SOURCE_BYTES, Source};
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::cache::{Digest, digest_of};
use super::editor::View;
use super::symbols::ReadSource;

/// No file is read past this size.
pub const MAX_FILE_BYTES: usize = 1 << 30;

/// The files that a build can read.
pub enum Files {
    Disk(Mutex<Observations>, Mutex<Vec<ReadSource>>),
    /// Only those under these absolute folders, for code that isn't trusted with the rest.
    Confined(Vec<PathBuf>),
    /// Paths and texts.
    Embedded(&'static [(&'static str, &'static str)]),
    /// An editor's buffers, and the disk for the rest.
    Edited(View),
}

impl Files {
    pub fn on_disk() -> Files {
        Files::Disk(Mutex::default(), Mutex::default())
    }

    pub fn edited(&self) -> Option<&View> {
        match self {
            Files::Edited(view) => Some(view),
            Files::Disk(..) | Files::Confined(_) | Files::Embedded(_) => None,
        }
    }

    /// Compiled code knows the file as `name`.
    pub fn read_source(&self, path: &Path, name: &str) -> io::Result<Arc<Source>> {
        if let Files::Edited(view) = self {
            return view.source(path);
        }
        let bytes = self.read(path, MAX_SOURCE_BYTES + 1)?;
        let source = Source::new(path.to_string_lossy(), name, &bytes);
        if let Files::Disk(_, sources) = self {
            let source = ReadSource::new(path, &source, &bytes);
            lock(sources).push(source);
        }
        Ok(source)
    }

    /// The first `limit` bytes of a file.
    pub fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match self {
            Files::Embedded(files) => {
                let path = without_dots(path);
                let found = files.iter().find(|(name, _)| Path::new(name) == path);
                Ok(found.ok_or(io::ErrorKind::NotFound)?.1.into())
            }
            Files::Confined(folders) => {
                // The disk isn't asked, so a refusal doesn't tell what is there.
                let path = without_dots(path);
                if !folders.iter().any(|folder| path.starts_with(folder)) {
                    let reason = "the host has not granted the permission ReadFiles";
                    return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
                }
                read_at_most(&path, limit)
            }
            Files::Edited(_) => read_at_most(path, limit),
            Files::Disk(observations, _) => {
                let (observation, bytes) = Observation::take(path, limit);
                lock(observations).0.push(observation);
                bytes
            }
        }
    }

    /// The sources that were read from disk.
    pub fn sources(&self) -> Vec<ReadSource> {
        match self {
            Files::Confined(_) | Files::Embedded(_) | Files::Edited(_) => Vec::new(),
            Files::Disk(_, sources) => lock(sources).clone(),
        }
    }

    pub fn observations(&self) -> Observations {
        match self {
            Files::Confined(_) | Files::Embedded(_) | Files::Edited(_) => Observations::default(),
            Files::Disk(observations, _) => lock(observations).clone(),
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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

/// `root` and what is under it, in order, without hidden files and the folders that tools fill.
pub fn walk_project(root: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    const OUTPUT_FOLDERS: [&str; 4] = ["bin", "obj", "target", "node_modules"];
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || OUTPUT_FOLDERS.contains(&&*name))
    })
}

pub fn is_absence(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename)
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(
        Code::CannotRead,
        format!("cannot read {}: {error}", path.display()),
    )
}

/// Empty for a file in the current folder.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// What some files held, or that they couldn't be read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Observations(Vec<Observation>);

#[derive(Clone, Serialize, Deserialize)]
struct Observation {
    path: PathBuf,
    limit: usize,
    stamp: Option<Digest>,
    content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Content {
    Bytes(Digest),
    Absent,
    Unreadable,
}

impl Observation {
    fn take(path: &Path, limit: usize) -> (Observation, io::Result<Vec<u8>>) {
        let mut stamp = None;
        let bytes = File::open(path).and_then(|file| {
            // It is that of the very file that is read, and an edit during the read changes it.
            stamp = settled_stamp(&file.metadata()?);
            read_start(file, limit)
        });
        let observation = Observation {
            path: path.into(),
            limit,
            stamp,
            content: match &bytes {
                Ok(bytes) => Content::Bytes(Digest::of_bytes(bytes)),
                Err(error) => Content::after(error),
            },
        };
        (observation, bytes)
    }

    fn still_holds(&mut self) -> bool {
        match fs::metadata(&self.path) {
            Err(error) => self.content == Content::after(&error),
            // To read a pipe would take its content from the build.
            Ok(metadata) if !metadata.is_file() => self.content == Content::Unreadable,
            Ok(metadata) if self.stamp.is_some() && self.stamp == settled_stamp(&metadata) => true,
            Ok(_) => {
                let (now, _) = Observation::take(&self.path, self.limit);
                let is_same = now.content == self.content;
                self.stamp = now.stamp.filter(|_| is_same);
                is_same
            }
        }
    }

    fn was_read(&self) -> bool {
        matches!(self.content, Content::Bytes(_))
    }
}

impl Content {
    fn after(error: &io::Error) -> Content {
        if is_absence(error) {
            Content::Absent
        } else {
            Content::Unreadable
        }
    }
}

impl Observations {
    /// Compares stamps first, and the content only of a file whose stamp is in doubt.
    pub fn still_hold(&mut self) -> bool {
        self.0.iter_mut().all(Observation::still_holds)
    }

    pub fn present(&self) -> impl Iterator<Item = &Path> {
        let present = self.0.iter().filter(|seen| seen.was_read());
        present.map(|seen| &*seen.path)
    }

    /// Makes `path` hold `bytes`, without touching it if it already does.
    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let limit = bytes.len() + 1;
        if !read_at_most(path, limit).is_ok_and(|present| present == bytes) {
            replace_file(path, bytes)?;
        }
        self.0.push(Observation {
            path: path.into(),
            limit,
            stamp: None,
            content: Content::Bytes(Digest::of_bytes(bytes)),
        });
        Ok(())
    }
}

/// Says which file this is, and when it last changed. That time, unlike the time of modification,
/// can't be set back by `cp -p` or an archiver.
///
/// `None` for a file so new that a second edit could fall in the same tick of a coarse clock.
#[cfg(unix)]
fn settled_stamp(metadata: &Metadata) -> Option<Digest> {
    use std::os::unix::fs::MetadataExt;
    use std::time::{Duration, UNIX_EPOCH};
    const COARSEST_TICK: Duration = Duration::from_secs(2);
    let (seconds, nanoseconds) = (metadata.ctime(), metadata.ctime_nsec());
    let changed = Duration::new(seconds.try_into().ok()?, nanoseconds.try_into().ok()?);
    let file = (metadata.dev(), metadata.ino());
    let stamp = (file, metadata.len(), metadata.modified().ok()?, changed);
    let age = UNIX_EPOCH.elapsed().ok()?.checked_sub(changed)?;
    (age > COARSEST_TICK).then(|| digest_of(&stamp))
}

/// Elsewhere a copy can keep all the metadata that is known, so only the content tells.
#[cfg(not(unix))]
fn settled_stamp(_: &Metadata) -> Option<Digest> {
    None
}

fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    read_start(File::open(path)?, limit)
}

fn read_start(file: File, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whenever the process ends, `path` holds either what it did or all of `bytes`.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    // A plain new file has the permissions that the user expects, which a temporary one lacks.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
