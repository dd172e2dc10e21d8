//! The table of primitives, read from the `[Primitive]` attributes in the runtime assembly.

mod calls;
mod declarations;
mod library;
mod primitive;
mod properties;
mod table;
mod well_known;

pub use calls::call;
pub use library::library;
pub use primitive::{Parameter, Primitive, PrimitiveId};
pub use properties::{Arguments, BuildTime, Effect, Instruction, Predicate, Relation, Trait};
pub use table::{argument_types, arity, find, library_name, require};
pub use well_known::WellKnown;
