//! Joins objects into the bytes of an assembly and of its debug symbols. It does the job of a native
//! toolchain's linker, and is the only crate that writes with dotnetdll.
//!
//! ```text
//! object of (shapes)    class Shared7 { get:draw { ... } }    class Code { draw }
//! object of (garden)    class Shared7 { get:draw; }           class Code { plot }
//!
//! assembly              class Shared7 { get:draw { ... } }    class Code { draw }    class Code~2 { plot }
//! ```
//!
//! `image.rs` has the steps:
//!
//! 1. `members.rs` adds each object's classes and members to dotnetdll's tables, and merges those that
//!    units share. `definitions.rs` writes the rows of one member.
//! 2. `sites.rs` joins the tables of sites.
//! 3. dotnetdll writes the image with a stand-in for each method, and `bodies.rs` copies in the real code.
//! 4. `seal.rs` derives the assembly's identity from a hash of its bytes.
//! 5. `symbols/` writes the Portable PDB, whose identity is that same hash. So a source file's line
//!    endings and path never change the assembly, unless that holds its PDB.
//! 6. `strong_name.rs` signs it, if it is to be signed.
//!
//! `workarounds.rs` has the ways round dotnetdll's faults.
//!
//! # Invariants
//!
//! - Equal objects in the same order give equal bytes.
//! - The format of `sites.rs` and the hash of `seal.rs` never change, since compiled libraries outlive
//!   the compiler. Whatever is done to an image after it is hashed, [`verify`] must be able to undo.
//! - dotnetdll trusts the counts in a file, so every reference goes through [`verify`] before it is
//!   read. An image of ours must match its hash. Any other must pass `clr`'s validation, which has to
//!   cover each kind of signature that `clr::foreign` decodes.

mod attributes;
mod bodies;
mod definitions;
mod foreign;
mod headers;
mod image;
mod members;
mod output;
mod placed;
mod references;
mod seal;
mod sites;
mod strong_name;
mod symbols;
mod workarounds;

pub use image::assemble;
pub use output::{Attachments, Description, Output, SourceFile, Symbols};
pub use seal::verify;
pub use strong_name::{Signing, StrongName};
