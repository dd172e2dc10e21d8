//! `feersum new`.

use std::fs;
use std::path::{self, Path};

use super::disk::{Fallible, cannot, write};
use super::{install, packages};

/// The template's `sourceName`, which stands for the project's name in the names of its files.
const PLACEHOLDER: &str = "SchemeProject";

/// MSBuild or .NET gives each of these a meaning of its own in a project's name.
const RESERVED_CHARACTERS: &str = "\"$%'*,:;<=>?@\\|";

/// Makes the project that `dotnet new scm-console` would, and installs what it needs.
pub fn new_project(folder: &Path) -> Fallible<()> {
    let name = project_name(folder)?;
    if fs::read_dir(folder).map_or(folder.exists(), |mut entries| entries.next().is_some()) {
        return Err(format!(
            "{} already exists, and is not an empty folder",
            folder.display()
        ));
    }
    install()?;
    for entry in packages::sources_under("Feersum.Templates/content/console/") {
        if !entry.path.starts_with(".template.config/") {
            let path = folder.join(entry.path.replace(PLACEHOLDER, &name));
            write(&path, &entry.bytes)?;
        }
    }
    Ok(())
}

fn project_name(folder: &Path) -> Fallible<String> {
    let full_path = path::absolute(folder).map_err(cannot("find", folder))?;
    let name = (full_path.file_name().and_then(|name| name.to_str()))
        .ok_or_else(|| format!("cannot name a project after {}", folder.display()))?;
    let is_reserved = |c: &char| c.is_control() || RESERVED_CHARACTERS.contains(*c);
    match name.chars().find(is_reserved) {
        Some(reserved) => Err(format!("a project's name cannot hold {reserved:?}")),
        None => Ok(name.into()),
    }
}
