//! The primitives: the Scheme procedures that are methods of the runtime.
//!
//! ```text
//! [Primitive("car", Effect.Reads, BuildTime.Runs, traits: Trait.Projects | Trait.KeepsListPrivate)]
//! ```
//!
//! That attribute on a C# method is the only declaration of `car`. This module reads the attributes
//! from the runtime's metadata, and [`library`] makes `(feersum primitives)`, which exports them all.
//! runtime-lib/README.md explains how to write one.
//!
//! No pass names a primitive by a string. A pass that depends on a property asks for it, as in
//! `operator.has(Trait::Projects)`. A new property goes in the runtime's PrimitiveAttribute.cs and in
//! `properties`. A pass that must build or recognise one particular primitive uses [`WellKnown`].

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
