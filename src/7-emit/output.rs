//! What emitting is given besides code, and what it gives back.

use ir::Name;
use serde::Deserialize;

/// What an assembly holds besides its code.
#[derive(Clone, Default)]
pub struct Attachments {
    /// Manifest resources, by name.
    pub resources: Vec<(String, Vec<u8>)>,
    pub attributes: Vec<Attribute>,
}

/// A use of an attribute whose class is in `System.Runtime`.
#[derive(Clone, Debug, Hash, Deserialize)]
pub struct Attribute {
    pub namespace: String,
    pub name: String,
    pub arguments: Vec<AttributeArgument>,
}

#[derive(Clone, Debug, Hash, Deserialize)]
#[serde(untagged)]
pub enum AttributeArgument {
    Boolean(bool),
    Text(String),
}

pub struct Symbols {
    /// That of the PDB, which goes beside the assembly.
    pub file_name: String,
    /// A file that is left out is known by its name, and has no checksum.
    pub sources: Vec<SourceFile>,
    /// Whether code that isn't optimized keeps every variable and line, whatever that costs.
    pub is_debug: bool,
}

pub struct SourceFile {
    /// As in [`ir::Site::file`].
    pub name: Name,
    /// What a debugger is told.
    pub path: String,
    pub sha_256: [u8; 32],
}

pub struct Output {
    pub image: Vec<u8>,
    pub pdb: Option<Vec<u8>>,
}

#[derive(Debug)]
pub enum Error {
    /// The program is past a limit of the assembly format.
    TooLarge(String),
    /// A check on the compiler's own output failed.
    Internal(String),
}
