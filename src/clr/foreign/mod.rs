//! The .NET types that `(clr ...)` libraries stand for, read from metadata when they are imported.

mod assembly;
mod catalog;
mod members;
mod overloads;
mod types;

pub use catalog::{Catalog, Framework, Loader};
pub use members::{Access, Member, Overload, Parameter, TYPE_EXPORT};
pub use overloads::{DirectCall, Passing, direct_calls, may_match, takes_reference};
pub use types::{Definition, ForeignType, Kind, Scalar};
