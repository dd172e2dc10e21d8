//! The .NET that is installed on this machine. Build scripts use this crate too, so it needs only
//! the standard library.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it looks at the machine"
)]

pub mod build_script;
mod installation;

pub use installation::{Component, Installation, MAJOR_VERSION, folder_from_environment};
