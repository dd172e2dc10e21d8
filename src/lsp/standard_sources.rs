//! Copies of the standard libraries' sources in the user's cache, for an editor to show.

use std::path::PathBuf;

use files::update_file;
use make::user_cache::{self, Folder};
use runtime_lib::STANDARD_SOURCES;

/// `None` if the user has no cache.
pub fn folder() -> Option<PathBuf> {
    Some(user_cache::folder(Folder::Standard)?.join("sources"))
}

/// Writes them out, and gives their folder.
pub fn save() -> Option<PathBuf> {
    let folder = folder()?;
    for (path, text) in STANDARD_SOURCES {
        update_file(&folder.join(path), text.as_bytes()).ok()?;
    }
    Some(folder)
}
