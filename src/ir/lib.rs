//! The tree that the binder produces and that linking, optimizing and lowering share.
//!
//! It holds no byte offsets and no absolute paths, so it can be cached and moved.

mod expr;
mod foreign;
mod module;
pub mod order;
pub mod primitives;
mod print;
mod program;
mod rename;
mod target;
mod types;
mod validate;
mod walk;

pub use base::{AssemblyName, Constant, Datum, LibraryName, Name};
pub use expr::{Binding, Clause, Expr, Lambda, Operator};
pub use foreign::{Foreign, TypedExport};
pub use module::{
    Body, Exposure, Global, GlobalId, Module, RecordId, RecordType, Site, SiteId, Variable,
    VariableId,
};
pub use program::{Program, Storage};
pub use target::{External, Level, OutputKind};
pub use types::Types;
