//! Feersum's folder in the user's cache, and the limit on its growth.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use base::Digest;
use base::diagnostic::{Code, Diagnostic, Fallible};
use files::{cannot_write, update_file};

use crate::process::COMPILER;

/// A folder that was used this recently may hold a program that is still starting.
const GRACE: Duration = Duration::from_secs(10 * 60);
const USE_MARKER: &str = "last-used";

/// A folder of the cache. Each kind has a shelf, which holds a limited number of them.
#[derive(Clone, Copy)]
pub enum Folder {
    /// This compiler's standard libraries.
    Standard,
    /// What `run` and `check` build for one program.
    Program(Digest),
}

/// Makes the folder if it is new, and then removes those that have gone unused the longest.
pub fn folder(folder: Folder) -> Option<PathBuf> {
    let (name, capacity, key) = match folder {
        Folder::Standard => ("standard", 4, *COMPILER),
        Folder::Program(key) => ("programs", 50, key),
    };
    let shelf = root()?.join(name);
    let folder = shelf.join(key.to_string());
    let is_new = !folder.exists();
    fs::create_dir_all(&folder).ok()?;
    let _ = fs::write(folder.join(USE_MARKER), []);
    if is_new {
        evict(&shelf, capacity);
    }
    Some(folder)
}

/// Writes a source that the compiler has made up, and returns its path.
pub fn save(place: Folder, name: &str, text: &str) -> Fallible<PathBuf> {
    let path = folder(place).ok_or_else(missing)?.join(name);
    update_file(&path, text.as_bytes()).map_err(|error| cannot_write(&path, &error))?;
    Ok(path)
}

pub(crate) fn missing() -> Vec<Diagnostic> {
    let place = root().map_or("the user's cache".into(), |root| root.display().to_string());
    let error = Diagnostic::new(Code::CannotWrite, format!("cannot write to {place}"));
    vec![error.note("set XDG_CACHE_HOME to a folder that you can write to")]
}

/// Nobody keeps sources there.
pub fn holds(folder: &Path) -> bool {
    root().is_some_and(|root| folder.starts_with(root))
}

fn root() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    Some(
        chosen
            .map(PathBuf::from)
            .or_else(dirs::cache_dir)?
            .join("feersum"),
    )
}

fn evict(shelf: &Path, capacity: usize) {
    let idle_time = |folder: &Path| {
        let marker = fs::metadata(folder.join(USE_MARKER)).or_else(|_| fs::metadata(folder));
        marker.ok()?.modified().ok()?.elapsed().ok()
    };
    let entries = fs::read_dir(shelf).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries
        .map(|entry| (idle_time(&entry.path()), entry.path()))
        .collect();
    folders.sort();
    for (idle, folder) in folders.into_iter().skip(capacity) {
        if idle > Some(GRACE) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}
