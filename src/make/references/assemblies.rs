//! Referenced assemblies, and the libraries in them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use backend::Output;
use base::diagnostic::{Code, Diagnostic, Fallible};
use clr::foreign::Reference;
use clr::resources::{self, Manifest};
use clr::{AssemblyFile, Fault};
use files::{cannot_read, folder_of, is_absence};
use indexmap::IndexMap;
use ir::AssemblyName;
use ir::LibraryName;

use super::clr_libraries::ClrLibraries;
use super::externs_resource;
use super::framework::FRAMEWORK;
use crate::assembly_names::{is_available_assembly_name, is_runtime_assembly};
use crate::disk::{Disk, MAX_FILE_BYTES};
use crate::library::Library;

/// The assemblies that were named, and those beside them that they need.
#[derive(Default)]
pub struct References {
    /// By name in lower case, since .NET ignores the case of an assembly's name.
    assemblies: IndexMap<String, Arc<Assembly>>,
    pub types: ClrLibraries,
}

pub struct Snapshot(IndexMap<String, Arc<Assembly>>);

pub struct Assembly {
    pub name: AssemblyName,
    /// Empty unless it has a strong name.
    pub(crate) public_key: Vec<u8>,
    pub(crate) path: PathBuf,
    pub(crate) image: Vec<u8>,
    /// Only an assembly that this build compiled has its symbols here.
    pub(crate) pdb: Option<Vec<u8>>,
    libraries: Vec<Library>,
    /// The names of the assemblies that it refers to.
    needs: Vec<String>,
}

impl Assembly {
    pub fn image(&self) -> &[u8] {
        &self.image
    }

    pub fn libraries(&self) -> &[Library] {
        &self.libraries
    }

    pub fn needs(&self) -> &[String] {
        &self.needs
    }
}

impl References {
    pub fn load(paths: &[PathBuf], disk: &Disk) -> Fallible<References> {
        let mut references = References::default();
        let mut errors = Vec::new();
        let mut dependencies = VecDeque::new();
        for path in paths {
            let image = disk
                .read(path, MAX_FILE_BYTES)
                .map_err(|error| cannot_read(path, &error));
            let added =
                image.and_then(|image| references.add(path, image, None, &mut dependencies));
            errors.extend(added.err());
        }
        let mut tried = Vec::new();
        while let Some((name, path)) = dependencies.pop_front() {
            if references.named(&name).is_some() || tried.contains(&path) {
                continue;
            }
            let added = read_needed(&name, &path, disk).and_then(|image| match image {
                Some(image) => references.add(&path, image, None, &mut dependencies),
                None => Ok(()),
            });
            errors.extend(added.err());
            tried.push(path);
        }
        if errors.is_empty() {
            Ok(references)
        } else {
            Err(errors)
        }
    }

    pub fn assemblies(&self) -> impl Iterator<Item = &Assembly> {
        self.assemblies.values().map(|it| &**it)
    }

    pub fn libraries(&self) -> impl Iterator<Item = &Library> {
        self.assemblies().flat_map(|assembly| &assembly.libraries)
    }

    /// Adds an assembly that has just been compiled against the others.
    pub fn add_compiled(&mut self, Output { image, pdb, .. }: Output) -> Fallible<()> {
        self.add(Path::new("this program"), image, pdb, &mut VecDeque::new())
            .map_err(|error| vec![error])
    }

    pub fn remove(&mut self, name: &str) {
        self.assemblies.shift_remove(&name.to_lowercase());
    }

    /// What `restore` takes, to undo the adding and removing of Scheme assemblies.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.assemblies.clone())
    }

    pub fn restore(&mut self, Snapshot(assemblies): Snapshot) {
        self.assemblies = assemblies;
    }

    pub fn named(&self, name: &str) -> Option<&Assembly> {
        self.assemblies.get(&name.to_lowercase()).map(|it| &**it)
    }

    /// Whether a program, or one of these, refers to an assembly that only ASP.NET Core supplies.
    pub(crate) fn need_web(&self, program: &[u8]) -> bool {
        let own = resources::read(program, "").map_or(Vec::new(), |it| it.references);
        let mut needed = own.iter().chain(self.assemblies().flat_map(|it| &it.needs));
        needed.any(|name| self.named(name).is_none() && FRAMEWORK.has_web_assembly(name))
    }

    /// Each assembly that has a library of this name, with that library.
    pub fn holders(&self, name: &LibraryName) -> impl Iterator<Item = (&Assembly, &Library)> {
        self.assemblies().filter_map(move |assembly| {
            let library = assembly
                .libraries
                .iter()
                .find(|library| library.name == *name)?;
            Some((assembly, library))
        })
    }

    /// Queues the name of each assembly that this one needs, and the place to look for it.
    pub fn add(
        &mut self,
        path: &Path,
        image: Vec<u8>,
        pdb: Option<Vec<u8>>,
        dependencies: &mut VecDeque<(String, PathBuf)>,
    ) -> Result<(), Diagnostic> {
        let bad = |reason: &str| refusal(Code::BadReference, path, reason);
        let faulty = |fault: Fault| bad(&fault.to_string());
        let file = AssemblyFile::open(&image).map_err(faulty)?;
        let Manifest {
            name,
            public_key,
            references,
            resource,
        } = file.manifest(externs_resource::NAME).map_err(faulty)?;
        let libraries = resource.as_deref().map(externs_resource::decode);
        let libraries = libraries.transpose().map_err(|reason| {
            refusal(Code::UnreadableExterns, path, &reason)
                .note("compile it again, or use the version of Feersum that compiled it")
        })?;
        // Every program has these anyway.
        let is_given = || is_runtime_assembly(&name.name) || FRAMEWORK.has_assembly(&name.name);
        if resource.is_none() && is_given() {
            return Ok(());
        }
        assemble::verify(&image, &file).map_err(faulty)?;
        if !is_available_assembly_name(&name.name) {
            return Err(bad(&format!("it is named {:?}", name.name)));
        }
        if let Some(first) = self.named(&name.name) {
            let reason = format!(
                "{} is another assembly of the same name",
                first.path.display()
            );
            return if first.image == image {
                Ok(())
            } else {
                Err(bad(&reason))
            };
        }
        if libraries.is_none() {
            self.types
                .add_reference(Reference::new(&name.name, image.clone()));
        }

        for reference in &references {
            if is_available_assembly_name(reference) {
                let beside = folder_of(path).join(format!("{reference}.dll"));
                dependencies.push_back((reference.clone(), beside));
            }
        }
        let key = name.name.to_lowercase();
        let assembly = Assembly {
            name,
            public_key,
            path: path.into(),
            image,
            pdb,
            libraries: libraries.unwrap_or_default(),
            needs: references,
        };
        self.assemblies.insert(key, assembly.into());
        Ok(())
    }
}

/// Reads the file in which an assembly that another needs is looked for. There may be none, since
/// the assembly may be part of .NET. If it held a library that is needed, linking says so.
fn read_needed(name: &str, path: &Path, disk: &Disk) -> Result<Option<Vec<u8>>, Diagnostic> {
    let image = match disk.read(path, MAX_FILE_BYTES) {
        Err(error) if is_absence(&error) => return Ok(None),
        image => image.map_err(|error| cannot_read(path, &error))?,
    };
    let reason = match resources::read(&image, "") {
        Ok(found) if found.name.name.to_lowercase() == name.to_lowercase() => {
            return Ok(Some(image));
        }
        Ok(found) => format!("it is the assembly {}, and not {name}", found.name.name),
        Err(fault) => fault.to_string(),
    };
    Err(refusal(Code::BadReference, path, &reason))
}

fn refusal(code: Code, path: &Path, reason: &str) -> Diagnostic {
    Diagnostic::new(code, format!("cannot use {}: {reason}", path.display()))
}
