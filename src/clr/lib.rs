//! What other assemblies offer. Only this module and `emit` know dotnetdll.

mod file;
pub mod foreign;
mod inlining;
pub mod names;
pub mod resources;
mod runtime;
mod types;
mod validation;

pub use file::{AssemblyFile, Fault};
pub use runtime::{Annotation, Class, Field, Method, Parameter, Runtime, runtime};
pub use types::{ClassId, Type};
