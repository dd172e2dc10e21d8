//! Reading and writing files, and telling later whether they have changed. The build and the tools
//! share these.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod access;
mod observations;
mod paths;

pub use access::{cannot_read, cannot_write, is_absence, read_at_most, replace_file, update_file};
pub use observations::Observations;
pub use paths::{folder_of, full_path, without_dots};
