//! The assemblies that hold the types that engines' hosts expose. Many engines expose the same ones,
//! so the process reads each once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use clr::AssemblyFile;
use clr::foreign::Reference;

use super::framework::FRAMEWORK;
use crate::disk::{Disk, MAX_FILE_BYTES};

/// A file's length and the time of its last change.
type Stamp = (u64, Option<SystemTime>);

static KNOWN: Mutex<BTreeMap<PathBuf, (Stamp, Reference)>> = Mutex::new(BTreeMap::new());

/// The assembly in a file, or why it can't be used. `None` for one of .NET's own.
pub(super) fn load(path: &Path) -> Result<Option<Reference>, String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    if name.starts_with("System.Private.") || FRAMEWORK.has_assembly(&name) {
        return Ok(None);
    }
    let failure =
        |reason: &dyn ToString| format!("cannot use {}: {}", path.display(), reason.to_string());
    let metadata = path.metadata().map_err(|error| failure(&error))?;
    let stamp = (metadata.len(), metadata.modified().ok());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, reference)) = known.get(path).filter(|it| it.0 == stamp) {
        return Ok(Some(reference.clone()));
    }
    let image = Disk::default().read(path, MAX_FILE_BYTES);
    let image = image.map_err(|error| failure(&error))?;
    let verified = AssemblyFile::open(&image).and_then(|file| assemble::verify(&image, &file));
    verified.map_err(|fault| failure(&fault))?;
    let reference = Reference::new(&name, image);
    known.insert(path.into(), (stamp, reference.clone()));
    Ok(Some(reference))
}
