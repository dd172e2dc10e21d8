//! What other assemblies offer. Only this module and `emit` know dotnetdll.

mod annotations;
mod file;
pub mod foreign;
mod inlining;
pub mod resources;
mod runtime;
mod types;
mod validation;

pub use annotations::Annotation;
pub use file::{AssemblyFile, Fault};
pub use runtime::{Class, Field, Method, Parameter, Runtime, runtime};
pub use types::{ClassId, Type};
