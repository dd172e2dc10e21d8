//! The Portable PDB, and the part of the assembly that names it.

mod directory;
mod encoding;
mod pdb;

pub use directory::{DebugDirectory, compress_pdb};
pub use pdb::{MethodRow, Pdb};
