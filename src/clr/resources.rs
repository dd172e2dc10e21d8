//! Reads an assembly's name, references and resources.

use base::AssemblyName;
use dotnetdll::binary::metadata::index::Implementation;
use scroll::{LE, Pread};

use super::file::{AssemblyFile, Fault};

pub struct Manifest {
    pub name: AssemblyName,
    /// Empty unless it has a strong name.
    pub public_key: Vec<u8>,
    /// The names of the assemblies that it refers to.
    pub references: Vec<String>,
    /// The resource that was asked for, if the assembly has it.
    pub resource: Option<Vec<u8>>,
}

pub fn read(image: &[u8], resource_name: &str) -> Result<Manifest, Fault> {
    AssemblyFile::open(image)?.manifest(resource_name)
}

impl AssemblyFile<'_> {
    pub fn manifest(&self, resource_name: &str) -> Result<Manifest, Fault> {
        let name = |index| {
            let name = self.string(index).filter(|it| !it.is_empty());
            name.map(String::from).ok_or(Fault::Damaged("manifest"))
        };
        let assembly = self.tables.assembly.first().ok_or(Fault::NotAssembly)?;
        let references = self.tables.assembly_ref.iter().map(|it| name(it.name));
        let resource = self.tables.manifest_resource.iter().find(|it| {
            it.implementation == Implementation::Null && self.string(it.name) == Some(resource_name)
        });
        let resource = resource.map(|it| self.resource_at(it.offset).map(Vec::from));
        Ok(Manifest {
            name: AssemblyName {
                name: name(assembly.name)?,
                version: [
                    assembly.major_version,
                    assembly.minor_version,
                    assembly.build_number,
                    assembly.revision_number,
                ],
            },
            public_key: (self.blob(assembly.public_key).map(Vec::from))
                .ok_or(Fault::Damaged("manifest"))?,
            references: references.collect::<Result<_, _>>()?,
            resource: (resource.map(|it| it.ok_or(Fault::Damaged("resources")))).transpose()?,
        })
    }

    pub(super) fn resource_at(&self, offset: u32) -> Option<&[u8]> {
        let all = self.image.at_rva(&self.image.cli.resources).ok()?;
        let mut offset = offset as usize;
        let length: u32 = all.gread_with(&mut offset, LE).ok()?;
        all[offset..].get(..length as usize)
    }
}
