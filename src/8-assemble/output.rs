//! What an assembly is made of besides its objects, and the result.

use clr::foreign::{Attribute, ForeignType, Kind};
use ir::{Anchors, AssemblyName, Name};

use crate::strong_name::StrongName;

#[derive(Clone, Copy)]
pub struct Description<'a> {
    pub name: &'a AssemblyName,
    pub attachments: &'a Attachments,
    pub anchors: &'a Anchors,
    /// `None` if no debug symbols are wanted.
    pub symbols: Option<&'a Symbols>,
    /// Whether the JIT is to keep every variable and line for a debugger.
    pub is_debuggable: bool,
}

/// What an assembly holds besides its code.
#[derive(Clone, Default)]
pub struct Attachments {
    /// Manifest resources, by name.
    pub resources: Vec<(String, Vec<u8>)>,
    pub attributes: Vec<Attribute>,
    pub strong_name: Option<StrongName>,
    /// The public keys of the assemblies that it may refer to, by their names.
    pub reference_keys: Vec<(String, Vec<u8>)>,
}

const REFERENCE_MARK: &str = "System.Runtime.CompilerServices.ReferenceAssemblyAttribute";

impl Attachments {
    /// No resources, and the mark that keeps .NET from running it.
    pub fn for_reference_assembly(&self) -> Attachments {
        let (namespace, name) = REFERENCE_MARK.rsplit_once('.').expect("it has a namespace");
        let mark = ForeignType::core(namespace, name, Kind::Class, Vec::new());
        let mut attachments = self.clone();
        attachments.resources.clear();
        attachments.attributes.push(Attribute::new(&mark, []));
        attachments
    }

    pub(crate) fn are_for_reference_assembly(&self) -> bool {
        self.attributes.iter().any(|it| it.is(REFERENCE_MARK))
    }
}

pub struct Symbols {
    /// That of the PDB, which goes beside the assembly.
    pub file_name: String,
    /// Whether the PDB goes in the assembly instead.
    pub is_embedded: bool,
    /// A file that is left out is known by its name, and has no checksum.
    pub sources: Vec<SourceFile>,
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
    /// The reference assembly, which is assembled apart.
    pub reference: Option<Vec<u8>>,
}
