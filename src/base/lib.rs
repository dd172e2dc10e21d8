//! What every layer shares: source files, diagnostics, names and literal values.

mod constant;
pub mod diagnostic;
mod names;
pub mod source;

pub use constant::{Constant, Datum};
pub use names::{AssemblyName, LibraryName, Name};
