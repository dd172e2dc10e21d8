//! Fills the output folder with all that the assembly needs in order to run.

use std::io;
use std::path::Path;

use backend::{Output, OutputKind};
use base::diagnostic::{Code, Diagnostic};

use super::linking::{Target, stem};
use super::references::References;
use super::{Fallible, Observations, Standard, runtime_config, standard, symbols};

pub const RUNTIME_ASSEMBLY_NAME: &str = "Feersum.Runtime";

/// The assembly goes last, so that it never appears without its dependencies.
pub fn write(
    folder: &Path,
    target: &Target,
    output: &Output,
    standard_images: &[standard::Image],
    references: &References,
    reach: runtime_config::Reach,
    written: &mut Observations,
) -> Fallible<()> {
    let mut write = |name: &str, bytes: &[u8]| {
        let path = folder.join(name);
        written
            .write(&path, bytes)
            .map_err(|error| cannot_write(&path, &error))
    };
    write(
        &format!("{RUNTIME_ASSEMBLY_NAME}.dll"),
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
            runtime_config::text(reach).as_bytes(),
        )?;
    }
    if let Some(pdb) = &output.pdb {
        write(&symbols::file_name(&target.file_name), pdb)?;
    }
    write(&target.file_name, &output.image)
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Vec<Diagnostic> {
    let message = format!("cannot write {}: {error}", path.display());
    vec![Diagnostic::new(Code::CannotWrite, message)]
}

/// The runtime, and the assemblies of all the standard libraries.
pub fn runtime_assemblies() -> Fallible<Vec<standard::Image>> {
    let standard = Standard::load()?;
    let mut images = standard.optional_images(standard.public_names())?;
    images.push(standard.core_image()?);
    images.push((
        RUNTIME_ASSEMBLY_NAME.into(),
        runtime_lib::RUNTIME_IMAGE.into(),
    ));
    Ok(images)
}

/// Whether the name is one of those, or is kept for one.
pub fn is_runtime_assembly(name: &str) -> bool {
    let of_standard_libraries = format!("{}.", standard::ASSEMBLY_NAME).to_lowercase();
    name.eq_ignore_ascii_case(RUNTIME_ASSEMBLY_NAME)
        || (name.to_lowercase() + ".").starts_with(&of_standard_libraries)
}

/// Whether an assembly of this name can be a file in the output folder, beside Feersum's own.
pub fn is_available_assembly_name(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref()) && !is_runtime_assembly(name)
}
