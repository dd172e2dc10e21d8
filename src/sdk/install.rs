//! Makes the packages available to `dotnet` with no feed.
//!
//! They are unpacked into a folder that NuGet knows as a *fallback folder*. NuGet uses a package
//! there in place and asks no feed about it, so builds work offline, and no copy in its cache goes
//! stale when the same version is installed again.
//!
//! NuGet restores no project at all while its configuration names a folder that is missing. So the
//! folder is the one that holds our configuration file, and can't be deleted without it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use dotnet::{Component, Installation, folder_from_environment};
use serde_json::json;
use sha2::{Digest, Sha512};
use walkdir::{DirEntry, WalkDir};

use super::archive::{Package, VERSION};
use super::disk::{Fallible, cannot, remove, write};
use super::packages::{self, PROJECT_IDS, TEMPLATES_ID};

const CONFIGURATION_FILE: &str = "feersum.config";

/// The folder is a source too, for commands such as `dotnet add package` that list versions.
const CONFIGURATION: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<!-- Written by `feersum sdk install`, and removed by `feersum sdk uninstall`. -->
<configuration>
  <fallbackPackageFolders>
    <add key="feersum" value="." />
  </fallbackPackageFolders>
  <packageSources>
    <add key="feersum" value="." />
  </packageSources>
</configuration>
"#;

/// Returns the folder that holds the packages.
pub fn install() -> Fallible<PathBuf> {
    let dotnet = Installation::with(Component::Sdk)?;
    let folder = configuration_folder()?;
    let former = former_folder();
    if let Some(former) = &former {
        adopt_packages(former, &folder)?;
    }
    for package in packages::for_projects()? {
        unpack(&package, &folder)?;
    }
    write(&folder.join(CONFIGURATION_FILE), CONFIGURATION.as_bytes())?;
    former.as_deref().map_or(Ok(()), remove_packages)?;
    let templates = archive_path(&folder, TEMPLATES_ID);
    // Installing over the same version would list them twice, and `dotnet new` could then use neither.
    uninstall_templates(&dotnet)?;
    dotnet_new(&dotnet, &["install", "--force"], templates.as_ref(), &[0])?;
    Ok(folder)
}

pub fn uninstall() -> Fallible<()> {
    let folder = configuration_folder()?;
    remove(&folder.join(CONFIGURATION_FILE))?;
    remove_packages(&folder)?;
    former_folder().as_deref().map_or(Ok(()), remove_packages)?;
    match Installation::with(Component::Sdk) {
        Ok(dotnet) => uninstall_templates(&dotnet),
        // There is no `dotnet new` to offer them.
        Err(_) => Ok(()),
    }
}

fn uninstall_templates(dotnet: &Installation) -> Fallible<()> {
    const NOT_FOUND: i32 = 103;
    dotnet_new(
        dotnet,
        &["uninstall"],
        TEMPLATES_ID.as_ref(),
        &[0, NOT_FOUND],
    )
}

/// NuGet reads every `.config` file in this folder, so the user's own configuration needs no edit.
fn configuration_folder() -> Fallible<PathBuf> {
    let settings = if cfg!(windows) {
        dirs::config_dir()
    } else {
        let home = folder_from_environment("DOTNET_CLI_HOME").or_else(env::home_dir);
        home.map(|home| home.join(".nuget"))
    };
    let settings = settings.ok_or("cannot find your home folder: set HOME")?;
    Ok(settings.join("NuGet/config"))
}

/// Where Feersum 0.1.0 put its packages, if that is still there.
fn former_folder() -> Option<PathBuf> {
    let chosen = folder_from_environment("XDG_DATA_HOME").filter(|path| path.is_absolute());
    let data = chosen.or_else(dirs::data_local_dir)?;
    Some(data.join("feersum/packages")).filter(|folder| folder.is_dir())
}

/// Copies them, so that the projects of every version go on building.
fn adopt_packages(former: &Path, folder: &Path) -> Fallible<()> {
    for file in files_under(former) {
        let copy = folder.join(file.strip_prefix(former).unwrap_or(&file));
        (copy.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::copy(&file, &copy))
            .map_err(cannot("write", &copy))?;
    }
    Ok(())
}

/// The folder stays: every project that was restored with it needs it until its next restore.
fn remove_packages(folder: &Path) -> Fallible<()> {
    (PROJECT_IDS.iter()).try_for_each(|id| remove(&folder.join(id.to_lowercase())))
}

/// Lays a package out as NuGet does in its cache.
fn unpack(package: &Package, root: &Path) -> Fallible<()> {
    let folder = version_folder(root, package.id);
    // NuGet would use what another build of this version left in the package's subfolders.
    // A file with no extension may be one that another installation is writing.
    let is_packaged = |file: &Path| package.files.iter().any(|it| folder.join(&it.path) == file);
    for file in files_under(&folder).filter(|file| file.parent() != Some(&folder)) {
        if file.extension().is_some() && !is_packaged(&file) {
            remove(&file)?;
        }
    }
    for entry in &package.files {
        let path = folder.join(&entry.path);
        write(&path, &entry.bytes)?;
        if entry.is_executable {
            make_executable(&path).map_err(cannot("write", &path))?;
        }
    }
    let manifest = folder.join(format!("{}.nuspec", package.id.to_lowercase()));
    write(&manifest, package.manifest().as_bytes())?;
    let (archive, path) = (package.archive()?, archive_path(root, package.id));
    write(&path, &archive)?;

    // NuGet takes these as the sign that a package is complete, so they go last.
    let hash = BASE64_STANDARD.encode(Sha512::digest(&archive));
    write(&path.with_extension("nupkg.sha512"), hash.as_bytes())?;
    let metadata = json!({ "version": 2, "contentHash": hash }).to_string();
    write(&folder.join(".nupkg.metadata"), metadata.as_bytes())
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(DirEntry::into_path)
}

fn version_folder(root: &Path, id: &str) -> PathBuf {
    root.join(id.to_lowercase()).join(VERSION.to_lowercase())
}

fn archive_path(root: &Path, id: &str) -> PathBuf {
    version_folder(root, id).join(format!("{id}.{VERSION}.nupkg").to_lowercase())
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;
    set_permissions(path, Permissions::from_mode(0o755))
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}

/// Fails unless the exit code is one of `good_codes`.
fn dotnet_new(
    dotnet: &Installation,
    action: &[&str],
    package: &OsStr,
    good_codes: &[i32],
) -> Fallible<()> {
    let output = Command::new(dotnet.command())
        .arg("new")
        .args(action)
        .arg(package)
        // Away from any global.json, which could choose an older SDK.
        .current_dir(&dotnet.root)
        .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
        .stdin(Stdio::null())
        .output()
        .map_err(cannot("start", &dotnet.command()))?;
    if output
        .status
        .code()
        .is_some_and(|code| good_codes.contains(&code))
    {
        return Ok(());
    }
    let messages = [output.stdout, output.stderr].concat();
    let messages = String::from_utf8_lossy(&messages);
    Err(format!(
        "cannot {} the templates:\n{}",
        action[0],
        messages.trim()
    ))
}
