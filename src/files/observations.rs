//! Notes of what files held, by which a later run can tell whether any has changed.
//!
//! A note has a hash of the file's content, or says that the file was absent. Absence matters too: a
//! new `util.sld` in one folder can hide the one that a build found in the next.
//!
//! To avoid reading every file again, a note also has the file's *stamp*: its device, inode, size
//! and times. A file with the same stamp is taken as unchanged. A file that is under two seconds old,
//! or is on a system that has no such stamp, is always compared by its content.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::access::{is_absence, read_start, update_file};
use base::Digest;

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
    /// Reads the first `limit` bytes of a file, and notes them or the failure.
    pub fn read(&mut self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let (observation, bytes) = Observation::take(path, limit);
        self.0.push(observation);
        bytes
    }

    pub fn append(&mut self, other: Observations) {
        self.0.extend(other.0);
    }

    /// Compares stamps first, and the content only of a file whose stamp is in doubt.
    pub fn still_hold(&mut self) -> bool {
        self.0.iter_mut().all(Observation::still_holds)
    }

    pub fn present(&self) -> impl Iterator<Item = &Path> {
        let present = self.0.iter().filter(|seen| seen.was_read());
        present.map(|seen| &*seen.path)
    }

    /// As [`update_file`], and notes what was written.
    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        update_file(path, bytes)?;
        self.0.push(Observation {
            path: path.into(),
            limit: bytes.len() + 1,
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
    (age > COARSEST_TICK).then(|| base::digest_of(&stamp))
}

/// Elsewhere a copy can keep all the metadata that is known, so only the content tells.
#[cfg(not(unix))]
fn settled_stamp(_: &Metadata) -> Option<Digest> {
    None
}
