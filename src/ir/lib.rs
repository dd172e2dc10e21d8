//! The tree that the binder produces, and that linking, optimizing and lowering share.
//!
//! [`Expr`] is the core of Scheme, with no macros or derived forms left. It refers to variables,
//! globals, record types and sites by their indexes in a [`Module`]'s tables. A [`Program`] is the
//! same tree after linking, with stricter rules that [`Program::validate`] checks. `--emit bound` and
//! `--emit optimized` print them.
//!
//! The tree holds no byte offsets and no absolute paths, so it can be cached and moved.

mod class;
mod expr;
mod foreign;
mod ids;
pub mod merge;
mod module;
pub mod order;
pub mod primitives;
mod print;
mod program;
mod record_code;
mod record_type;
mod rename;
mod sharing;
mod site;
mod target;
mod types;
mod validate;
mod walk;

pub use base::{AssemblyName, Constant, Datum, LibraryName, Name, effort};
pub use class::{BodyIndex, Class, ClassKind, Duty, Field, Method, Work};
pub use expr::{Arity, Binding, Clause, Expr, Lambda, Operator};
pub use foreign::{Foreign, TypedExport, View};
pub use ids::{GlobalId, RecordId, SiteId, VariableId};
pub use module::{Body, Exposure, Global, Module, Variable};
pub use program::{Program, Storage};
pub use record_code::RecordCode;
pub use record_type::{Children, Generativity, RecordField, RecordType};
pub use sharing::{LiteralId, RecordHome, SharedLiterals, Sharing};
pub use site::{Anchors, Site};
pub use target::{External, Level, OutputKind};
pub use types::Types;
