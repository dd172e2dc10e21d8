//! Fills the output folder with all that the assembly needs in order to run.

use std::io;
use std::path::{self, Path};

use backend::Output;
use base::diagnostic::Fallible;
use files::{Observations, cannot_write};
use ir::OutputKind;

use crate::assembly_names::RUNTIME_ASSEMBLY;
use crate::references::References;
use crate::target::{Target, stem};
use crate::{standard, symbols};

/// The assembly goes last, so that it never appears without its dependencies.
pub fn write(
    folder: &Path,
    target: &Target,
    output: &Output,
    standard_images: &[standard::Image],
    references: &References,
    runtime_config: &str,
    written: &mut Observations,
) -> Fallible<()> {
    if let (Some(path), Some(image)) = (&target.reference_assembly, &output.reference) {
        if path::absolute(files::folder_of(path)).ok() == path::absolute(folder).ok() {
            let reason = "a reference assembly needs another folder than the assembly's";
            return Err(cannot_write(path, &io::Error::other(reason)));
        }
        (written.write(path, image)).map_err(|error| cannot_write(path, &error))?;
    }
    let mut write = |name: &str, bytes: &[u8]| {
        let path = folder.join(name);
        written
            .write(&path, bytes)
            .map_err(|error| cannot_write(&path, &error))
    };
    write(
        &format!("{RUNTIME_ASSEMBLY}.dll"),
        runtime_lib::RUNTIME_IMAGE,
    )?;
    for (name, image) in standard_images {
        write(&format!("{name}.dll"), image)?;
    }
    for assembly in references.assemblies() {
        let file_name = format!("{}.dll", assembly.name.name);
        if let Some(pdb) = &assembly.pdb {
            write(&symbols::file_name(&file_name), pdb)?;
        }
        write(&file_name, &assembly.image)?;
    }
    if matches!(target.kind, OutputKind::Program { .. }) {
        write(
            &format!("{}.runtimeconfig.json", stem(&target.file_name)),
            runtime_config.as_bytes(),
        )?;
    }
    if let Some(pdb) = &output.pdb {
        write(&symbols::file_name(&target.file_name), pdb)?;
    }
    write(&target.file_name, &output.image)
}
