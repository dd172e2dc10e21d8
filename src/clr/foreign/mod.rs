//! The .NET types that `(clr ...)` libraries stand for.
//!
//! ```scheme
//! (import (clr System.Math))
//! (Max a b)
//! ```
//!
//! Such a library has externs but no module. Its names are read from metadata, one assembly at a
//! time and only when they are asked for. The binder turns each use of a name into `ir::Foreign`
//! operations, so the name also works through re-exports, macros and `eval`. A library's cache entry
//! records each member that it used, so a changed reference recompiles only the libraries that it
//! affects.
//!
//! # A direct call is a proof
//!
//! The runtime alone defines which overload a call takes; its Interop/README.md describes how. The
//! `overloads` module finds the overloads that the runtime is certain to choose for some arguments.
//! The binder tests for those arguments, and leaves every other case to the runtime's `Member`:
//!
//! ```text
//! if a and b are fixnums      Math.Max(long, long)
//! else if both are flonums    Math.Max(double, double)
//! else                        let the runtime choose
//! ```
//!
//! The optimizer sees ordinary type tests, and can often remove them. Compiled libraries hold these
//! proofs, so the facts at the top of `overloads` may never change. `test/clr/zoo.scm` and
//! `spec/clr/direct.scm` make each call in both ways.
//!
//! The `members` module and the runtime's Members.cs must give members the same names, which
//! `test/agreement` checks.

mod ancestors;
mod assembly;
mod attribute;
mod catalog;
mod class;
mod constraints;
mod direct_call;
mod forms;
mod heritage;
mod literal;
mod members;
mod overloads;
mod passing;
mod signature;
mod types;

pub use attribute::{Attribute, AttributeValue, Setting, Target, Usage};
pub use catalog::{Catalog, Framework, Loader, Reference};
pub use class::ClassOutline;
pub use direct_call::DirectCall;
pub use forms::{Layout, Supply, takes_reference, value_count};
pub use heritage::Heritage;
pub use literal::{Integer, Literal};
pub use members::{Member, TEST_EXPORT, TYPE_EXPORT};
pub use overloads::{Call, Known, can_be_implemented, has_plain_default};
pub use passing::Passing;
pub use signature::{
    Access, CONSTRUCTOR, CONSTRUCTOR_EXPORT, Dispatch, Overload, Parameter, TypeParameter,
    Visibility, export_name, setter_name,
};
pub use types::{
    CORE_ASSEMBLY, CORE_TOKEN, CORE_VERSION, Definition, ForeignType, Home, Identity, Kind, Scalar,
};
