//! The libraries that come from assemblies: compiled Scheme libraries, and .NET types.
//!
//! A compiled Scheme library carries its externs in a resource. A library such as
//! `(clr System.Math)` has externs too, which are made from the type's metadata when it is first
//! imported. Neither kind has a module, since its code is already in the assembly.
//!
//! dotnetdll trusts the counts in a file, so every reference must pass `AssemblyFile::open` and
//! `assemble::verify` before anything else reads it.

mod assemblies;
mod clr_libraries;
mod exposed;
pub mod externs_resource;
mod framework;
mod host_assemblies;

pub use assemblies::{Assembly, References, Snapshot};
pub use clr_libraries::ClrLibraries;
pub use framework::FRAMEWORK;
