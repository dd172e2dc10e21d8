//! The files that an engine's code may import and include, if it isn't trusted with the rest.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::source::{MAX_SOURCE_BYTES, Source};
use files::{read_at_most, without_dots};
use make::FileSystem;

pub struct Confined {
    /// Absolute.
    pub folders: Vec<PathBuf>,
}

impl FileSystem for Confined {
    fn read_source(&self, path: &Path, name: &str) -> io::Result<Arc<Source>> {
        // The disk isn't asked, so a refusal doesn't tell what is there.
        let resolved = without_dots(path);
        if !self
            .folders
            .iter()
            .any(|folder| resolved.starts_with(folder))
        {
            let reason = "the host has not granted the permission ReadFiles";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
        }
        let bytes = read_at_most(&resolved, MAX_SOURCE_BYTES + 1)?;
        Ok(Source::new(path.to_string_lossy(), name, &bytes))
    }
}
