//! Decides the name and the kind of the assembly, from the options and the sources.

use std::io::ErrorKind;
use std::path::PathBuf;

use backend::{Attachments, Signing, StrongName};
use base::diagnostic::{Code, Diagnostic, Fallible};
use files::cannot_read;
use ir::{AssemblyName, OutputKind};

use super::assembly_attributes;
use crate::assembly_names::{is_available_assembly_name, is_framework_name};
use crate::binding::graph::Graph;
use crate::cache::Cache;
use crate::disk::{Disk, MAX_FILE_BYTES};
use crate::options::{Destination, Options, OutputType, Resource};
use crate::references::References;
use crate::target::{Target, stem};

/// More than a pair of the longest keys that .NET takes.
const MOST_KEY_BYTES: usize = 16 << 10;

pub fn choose_target(
    options: &Options,
    graph: &Graph,
    references: &References,
    disk: &Disk,
    cache: &Cache,
) -> Fallible<Target> {
    let file_name = match &options.destination {
        Destination::File(file) => file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        Destination::Folder(_) | Destination::UserCache | Destination::Nowhere => {
            let program = graph.program().and_then(|node| node.files.last());
            let source = program.map_or(&graph.named_sources[0], |file| &file.source);
            // .NET can't start an assembly whose path would split a list of paths.
            format!("{}.dll", stem(source.name()).replace([':', ';'], "-"))
        }
    };
    let kind = output_kind(options, graph).map_err(|error| vec![error])?;
    let mut name = stem(&file_name);
    // Nothing refers to a program by name, so `system.scm` needn't be refused.
    if is_framework_name(&name) && kind != OutputKind::Library {
        name += ".Program";
    }
    if is_framework_name(&name)
        || !is_available_assembly_name(&name)
        || references.named(&name).is_some()
    {
        let message =
            format!("cannot name the assembly {name}, since it needs another of that name");
        return Err(vec![
            Diagnostic::new(Code::CannotWrite, message).note("choose a name with --output"),
        ]);
    }
    Ok(Target {
        file_name,
        reference_assembly: options.reference_assembly.clone(),
        assembly: AssemblyName {
            name,
            version: options.assembly_version,
        },
        kind,
        level: options.level,
        is_debug: options.is_debug,
        has_symbols: true,
        embeds_symbols: options.embeds_symbols,
        prepack: options.prepack,
        evaluates: false,
        is_only_scheme: false,
        has_fibers: false,
        attachments: attachments(options, references, disk)?,
        largest_unit: options.largest_unit.unwrap_or(backend::LARGEST_UNIT),
        cache: cache.clone(),
    })
}

fn output_kind(options: &Options, graph: &Graph) -> Result<OutputKind, Diagnostic> {
    let mismatch = |message: &str| Diagnostic::new(Code::WrongOutputType, message);
    match (options.output_type, graph.program()) {
        (None | Some(OutputType::Exe), Some(_)) => Ok(OutputKind::Program {
            exit_with_value: options.exit_with_value,
        }),
        (None | Some(OutputType::Lib), None) => Ok(OutputKind::Library),
        (Some(OutputType::Exe), None) => {
            Err(mismatch("there is no program to run, only libraries"))
        }
        (Some(OutputType::Lib), Some(program)) => Err(mismatch(
            "a library assembly can hold only `define-library` and `library` forms",
        )
        .label(&program.heading.span, "a program starts here")),
    }
}

fn attachments(options: &Options, references: &References, disk: &Disk) -> Fallible<Attachments> {
    let read = |Resource { name, path }: &Resource| match disk.read(path, MAX_FILE_BYTES) {
        Ok(content) if content.len() < MAX_FILE_BYTES => Ok((name.clone(), content)),
        Ok(_) => Err(vec![cannot_read(path, &ErrorKind::FileTooLarge.into())]),
        Err(error) => Err(vec![cannot_read(path, &error)]),
    };
    let strong_name = |(path, signing): &(PathBuf, Signing)| {
        let file =
            (disk.read(path, MOST_KEY_BYTES)).map_err(|error| vec![cannot_read(path, &error)])?;
        StrongName::new(&file, *signing).map_err(|reason| {
            let message = format!("cannot sign with {}: {reason}", path.display());
            vec![Diagnostic::new(Code::UnusableKey, message)]
        })
    };
    Ok(Attachments {
        resources: (options.resources.iter().map(read)).collect::<Fallible<_>>()?,
        attributes: assembly_attributes::resolve(&options.attributes, references.types.catalog())?,
        strong_name: options.key.as_ref().map(strong_name).transpose()?,
        reference_keys: Vec::new(),
    })
}
