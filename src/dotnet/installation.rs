//! Finds .NET.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The major version of .NET that programs are compiled for.
pub const MAJOR_VERSION: u32 = 10;

/// A folder that holds the `dotnet` command.
pub struct Installation {
    pub root: PathBuf,
}

/// A part of an installation, of which it may have several versions.
#[derive(Clone, Copy, Debug)]
pub enum Component {
    Runtime,
    Sdk,
    ReferenceAssemblies,
    /// ASP.NET Core.
    WebRuntime,
    WebReferenceAssemblies,
}

impl Installation {
    /// The first installation that has `component`: the one at `DOTNET_ROOT`, one on `PATH`, or
    /// the one that `./dev` installed. The error says where to get one.
    pub fn with(component: Component) -> Result<Installation, String> {
        candidate_roots()
            .map(|root| Installation { root })
            .find(|found| found.command().is_file() && found.newest(component).is_some())
            .ok_or_else(|| {
                let part = match component {
                    Component::Runtime => "runtime",
                    Component::WebRuntime => "runtime with ASP.NET Core",
                    Component::Sdk
                    | Component::ReferenceAssemblies
                    | Component::WebReferenceAssemblies => "SDK",
                };
                format!(
                    "found no .NET {MAJOR_VERSION} {part}: install one and put `dotnet` on PATH or \
                     set DOTNET_ROOT, or run `./dev setup` in a checkout of Feersum"
                )
            })
    }

    pub fn command(&self) -> PathBuf {
        self.root.join(command_name())
    }

    /// The folder of the newest usable version of `component`.
    pub fn newest(&self, component: Component) -> Option<PathBuf> {
        let (parent, newest_major) = match component {
            Component::Runtime => ("shared/Microsoft.NETCore.App", u32::MAX),
            Component::Sdk => ("sdk", MAJOR_VERSION),
            Component::ReferenceAssemblies => ("packs/Microsoft.NETCore.App.Ref", MAJOR_VERSION),
            Component::WebRuntime => ("shared/Microsoft.AspNetCore.App", u32::MAX),
            Component::WebReferenceAssemblies => {
                ("packs/Microsoft.AspNetCore.App.Ref", MAJOR_VERSION)
            }
        };
        fs::read_dir(self.root.join(parent))
            .ok()?
            .flatten()
            .map(|entry| (version_of(&entry.path()), entry.path()))
            .filter(|(version, _)| {
                let major = version.first().copied().unwrap_or(0);
                (MAJOR_VERSION..=newest_major).contains(&major)
            })
            .max()
            .map(|(_, folder)| folder)
    }
}

fn candidate_roots() -> impl Iterator<Item = PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path)
        .collect::<Vec<_>>()
        .into_iter()
        .filter_map(|folder| fs::canonicalize(folder.join(command_name())).ok())
        .filter_map(|command| command.parent().map(Path::to_path_buf));
    folder_from_environment("DOTNET_ROOT")
        .into_iter()
        .chain(on_path)
        .chain(installed_by_dev())
}

/// Keep this in step with `sdk_prefix` in `./dev`.
fn installed_by_dev() -> Option<PathBuf> {
    let data = folder_from_environment("XDG_DATA_HOME")
        .or_else(|| Some(env::home_dir()?.join(".local/share")))?;
    Some(data.join("feersum/dotnet-sdk/lib/dotnet"))
}

pub fn folder_from_environment(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

fn command_name() -> String {
    format!("dotnet{}", env::consts::EXE_SUFFIX)
}

/// The leading numbers of a folder name such as `10.0.100-rc.1`.
fn version_of(folder: &Path) -> Vec<u32> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect()
}
