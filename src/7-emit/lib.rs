//! Emitting turns one unit's lowered code into an [`object::Object`]: classes, methods and their IL.
//! `--emit il` prints it. The `assemble` crate then joins objects into an assembly.
//!
//! ```scheme
//! (define (adder a) (lambda (x) (+ x a)))
//! ```
//!
//! Written as C#, the unoptimized result is about this:
//!
//! ```text
//! static object adder(object a) => new Lambda(new object[] { a });
//!
//! sealed class Lambda(object[] environment) : Procedure {
//!     override object Call1(object x, int budget) => Arithmetic.Add(x, environment[0], site);
//! }
//! ```
//!
//! | Lowered code | Becomes | In |
//! |---|---|---|
//! | A function | A static method, or its procedure's entry point | `homes.rs`, `function.rs` |
//! | A function that may unwind | That, and a resume method | `frames/` |
//! | A procedure as a value | A subclass of `Procedure` | `procedures.rs` |
//! | A record type | A subclass of `Record` | `records.rs` |
//! | A global | A static field, with accessors if it is exposed | `libraries.rs` |
//! | A literal | An item of the assembly's table of constants | `literals.rs`, `constants.rs` |
//! | A use of a .NET member | A direct call, or one through the runtime | `foreign.rs`, `direct_calls.rs` |
//! | A .NET class that Scheme defines | That class | `classes/` |
//! | A library's exports | The class that C# calls | `facade/` |
//! | What C# can use of all that | The object of a reference assembly | `object/surface.rs` |
//!
//! # Invariants
//!
//! - All IL is written through `il/builder.rs`, which checks the types on the stack in every build.
//! - An object is plain data, and says nothing of where in the assembly it will be. Whatever
//!   depends on that is a [`object::Relocation`].
//! - An unoptimized Debug build gives each variable a local and nests no operations, so that a
//!   debugger can show them all.
//! - Compiled libraries outlive the compiler. So the accessors of `libraries.rs`, the names of
//!   `facade/names.rs` and the format of `constants.rs` may grow, but never change.

mod border;
mod classes;
mod constants;
mod declarations;
mod direct_calls;
mod emitter;
mod facade;
mod flonum_calls;
mod foreign;
mod frames;
mod function;
mod homes;
mod il;
mod libraries;
mod literals;
mod method;
mod names;
mod number_entries;
pub mod object;
mod operation;
mod procedures;
mod records;
mod sites;
mod symbols;
mod type_tests;
mod unit;
mod writer;

pub use emitter::{Error, TargetAssembly};
pub use facade::{Documented, Exports, Subject, documented, documented_class, emit_facades};
pub use homes::MOST_DIRECT_ARGUMENTS;
pub use names::UniqueNames;
pub use symbols::{push_start, push_unsigned};
pub use unit::{emit, emit_constant_table};
