//! Scheme projects for `dotnet`: the packages, their installation, and what the MSBuild task needs
//! from the compiler. The packages' own sources are in `sdk/`.

mod archive;
mod file_lists;
mod install;
mod packages;
mod project;
mod sources;
mod stamp;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use file_lists::{write_file_lists, write_reference_list};
pub use install::{install, uninstall};
pub use project::new_project;
pub use sources::without_included;
pub use stamp::{check_stamp, write_stamp};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The error is a message for the user.
type Fallible<T> = Result<T, String>;

/// Writes every package into `folder`, and returns their paths.
pub fn pack(folder: &Path) -> Fallible<Vec<PathBuf>> {
    let mut packages = packages::for_projects()?;
    packages.push(packages::tool()?);
    let write_package = |package: &archive::Package| {
        let path = folder.join(format!("{}.{VERSION}.nupkg", package.id));
        write(&path, &package.archive()?).map(|()| path)
    };
    packages.iter().map(write_package).collect()
}

/// Leaves a file alone if it already holds `bytes`, since MSBuild goes by timestamps.
fn write(path: &Path, bytes: &[u8]) -> Fallible<()> {
    files::update_file(path, bytes).map_err(cannot("write", path))
}

/// Removes a file or a whole folder, if it is there.
fn remove(path: &Path) -> Fallible<()> {
    let removed = match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removed.map_err(cannot("remove", path))
}

fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> String {
    move |error| format!("cannot {verb} {}: {error}", path.display())
}
