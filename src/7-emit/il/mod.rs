//! Common Intermediate Language (IL), the instruction set of .NET, held as the bytes that it will be.

mod builder;
mod listing;
mod opcodes;

pub use builder::{Arithmetic, Il, Label, Slot};
pub use opcodes::{Condition, Opcode};
