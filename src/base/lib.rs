//! What every layer shares: source files, diagnostics, names and literal values.

mod constant;
pub mod diagnostic;
mod digest;
pub mod effort;
mod names;
mod packed;
pub mod source;

pub use constant::{Constant, Datum, Frozen};
pub use digest::{Digest, digest_of};
pub use names::{AssemblyName, LibraryName, Name};
pub use packed::Packed;
