//! From bound modules to the bytes of an assembly.
//!
//! `pipeline.rs` lists the passes. [`compile`] runs them on a whole assembly at once, and
//! [`compile_in_units`] on each part of a large one.

mod observer;
mod pipeline;
mod request;
mod units;
mod whole;

pub use assemble::{Attachments, Output, Signing, SourceFile, StrongName, Symbols};
pub use emit::{Documented, Error, Subject};
pub use observer::{Observer, Stage};
pub use request::{Options, Request};
pub use units::{Bound, Cache, LARGEST_UNIT, compile_in_units};
pub use whole::{compile, compile_linked, documented, exports};
