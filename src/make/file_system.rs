//! Where sources come from.
//!
//! The front end reads through this one trait, so it can't tell which of these it is given:
//!
//! | Implementation | Reads |
//! |---|---|
//! | `Disk` | Any file, and notes what it held |
//! | `Embedded` | The sources of the standard libraries, which are inside the compiler |
//! | `Confined`, in the crate `eval` | Only the folders that the host of an engine has granted |
//! | `View`, in the crate `lsp` | An editor's buffers, and the disk for the rest |

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::source::Source;
use ir::LibraryName;

use crate::symbols::ReadSource;

pub trait FileSystem: Sync {
    /// Compiled code knows the file as `name`.
    fn read_source(&self, path: &Path, name: &str) -> io::Result<Arc<Source>>;

    /// A file that defines the library, to try if no library folder has one.
    fn nearest_definition(&self, _library: &LibraryName) -> Option<PathBuf> {
        None
    }

    /// The sources read so far that debug symbols can point to.
    fn sources(&self) -> Vec<ReadSource> {
        Vec::new()
    }
}
