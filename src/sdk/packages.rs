//! What each package holds. All of it comes from this executable, so packing needs no checkout.

use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};

use base::diagnostic::Format;
use dotnet::MAJOR_VERSION;

use super::archive::{Package, PackageFile, VERSION};
use super::disk::{Fallible, cannot, write};
use crate::licence;

/// The paths and texts of the files under `sdk/`.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk_sources.rs"));
const TASK_IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/Feersum.Build.dll"));
const ADAPTER_IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/Feersum.TestAdapter.dll"));
const MIT_LICENCE: &str = include_str!("../../sdk/LICENSE");

const SDK_ID: &str = "Feersum.Sdk";
const RUNTIME_ID: &str = "Feersum.Runtime";
const HOSTING_ID: &str = "Feersum.Hosting";
pub const TEMPLATES_ID: &str = "Feersum.Templates";

/// Those of [`for_projects`].
pub const PROJECT_IDS: [&str; 4] = [SDK_ID, RUNTIME_ID, HOSTING_ID, TEMPLATES_ID];

/// Writes every package into `folder`, and returns their paths.
pub fn pack(folder: &Path) -> Fallible<Vec<PathBuf>> {
    let mut packages = for_projects()?;
    packages.push(tool()?);
    let write_package = |package: &Package| {
        let path = folder.join(format!("{}.{VERSION}.nupkg", package.id));
        write(&path, &package.archive()?).map(|()| path)
    };
    packages.iter().map(write_package).collect()
}

/// The packages that `dotnet` needs to make and build a project.
pub fn for_projects() -> Fallible<Vec<Package>> {
    Ok(vec![project_sdk()?, runtime()?, hosting()?, templates()])
}

fn project_sdk() -> Fallible<Package> {
    let mut files = sources_under("Feersum.Sdk/");
    files.extend(compiler_in(&format!("tools/{}", runtime_identifier()))?);
    files.extend([
        PackageFile::new("Sdk/Compiler.props", compiler_properties()),
        PackageFile::new("tasks/Feersum.Build.dll", TASK_IMAGE),
        PackageFile::new("adapter/Feersum.TestAdapter.dll", ADAPTER_IMAGE),
        PackageFile::new("LICENSE", MIT_LICENCE),
    ]);
    Ok(Package {
        id: SDK_ID,
        description: "Builds Scheme projects with MSBuild and the Feersum compiler.",
        licence: "MIT AND GPL-3.0-or-later",
        metadata: package_type("MSBuildSdk"),
        files,
    })
}

fn runtime() -> Fallible<Package> {
    let framework = framework();
    let assemblies = make::runtime_assemblies().map_err(|errors| {
        let rendered = errors.iter().map(|error| error.render(Format::MsBuild));
        rendered.collect::<String>()
    })?;
    let mut files = sources_under("Feersum.Runtime/");
    files.extend([
        PackageFile::new("LICENSE", runtime_lib::LICENCE),
        PackageFile::new("LICENSE-UNICODE", runtime_lib::UNICODE_LICENCE),
    ]);
    for (name, image) in assemblies {
        files.push(PackageFile::new(
            format!("lib/{framework}/{name}.dll"),
            image,
        ));
    }
    Ok(Package {
        id: RUNTIME_ID,
        description: "The runtime and standard libraries for Scheme compiled by Feersum.",
        licence: "MIT AND Unicode-3.0",
        metadata: format!(
            r#"<dependencies><group targetFramework="{framework}" /></dependencies>"#
        ),
        files,
    })
}

fn hosting() -> Fallible<Package> {
    let framework = framework();
    let mut files = sources_under("Feersum.Hosting/");
    let folder = format!("tools/{}", runtime_identifier());
    files.extend([
        compiler_as(format!("{folder}/{}", make::COMPILER_FILE))?,
        PackageFile::new(
            format!("{folder}/{}.LICENSE", make::COMPILER_FILE),
            licence::notice_and_terms(),
        ),
        PackageFile::new(
            format!("lib/{framework}/Feersum.Hosting.dll"),
            runtime_lib::HOSTING_IMAGE,
        ),
        PackageFile::new("LICENSE", runtime_lib::LICENCE),
    ]);
    // It uses the runtime's internals, so no other version will do.
    let dependency =
        format!(r#"<dependency id="Feersum.Runtime" version="[{VERSION}]" include="all" />"#);
    Ok(Package {
        id: HOSTING_ID,
        description: "Runs Scheme inside a .NET application, with permissions and limits.",
        licence: "MIT AND GPL-3.0-or-later",
        metadata: format!(
            r#"<dependencies><group targetFramework="{framework}">{dependency}</group></dependencies>"#
        ),
        files,
    })
}

fn templates() -> Package {
    let mut files = sources_under("Feersum.Templates/");
    files.push(PackageFile::new("LICENSE", MIT_LICENCE));
    Package {
        id: TEMPLATES_ID,
        description: "Scheme templates for `dotnet new`.",
        licence: "MIT",
        metadata: package_type("Template"),
        files,
    }
}

/// The compiler, for `dotnet tool install`.
fn tool() -> Fallible<Package> {
    let folder = format!("tools/any/{}", runtime_identifier());
    let settings = format!(
        r#"<DotNetCliTool Version="2">
  <Commands>
    <Command Name="feersum" EntryPoint="{}" Runner="executable" />
  </Commands>
</DotNetCliTool>
"#,
        executable_name()
    );
    let mut files = compiler_in(&folder)?;
    let settings_path = format!("{folder}/DotnetToolSettings.xml");
    files.push(PackageFile::new(settings_path, settings));
    Ok(Package {
        id: "Feersum",
        description: env!("CARGO_PKG_DESCRIPTION"),
        licence: env!("CARGO_PKG_LICENSE"),
        metadata: package_type("DotnetTool"),
        files,
    })
}

/// The files under a folder of `sdk/`, with their paths from there.
pub fn sources_under(folder: &str) -> Vec<PackageFile> {
    let entry = |(path, text): &(&str, &str)| {
        let path = path.strip_prefix(folder)?;
        Some(PackageFile::new(path, text.replace("@VERSION@", VERSION)))
    };
    SOURCES.iter().filter_map(entry).collect()
}

/// This executable, which never travels without its licence and source notice.
fn compiler_in(folder: &str) -> Fallible<Vec<PackageFile>> {
    Ok(vec![
        compiler_as(format!("{folder}/{}", executable_name()))?,
        PackageFile::new(format!("{folder}/LICENSE"), licence::TERMS),
        PackageFile::new(format!("{folder}/NOTICE"), licence::notice()),
    ])
}

fn compiler_as(path: String) -> Fallible<PackageFile> {
    let own = env::current_exe().map_err(|error| format!("cannot find the compiler: {error}"))?;
    Ok(PackageFile {
        path,
        bytes: fs::read(&own).map_err(cannot("read", &own))?,
        is_executable: true,
    })
}

/// What the project SDK must know of this compiler.
fn compiler_properties() -> String {
    let (framework, executable) = (framework(), executable_name());
    format!(
        r#"<Project>
  <PropertyGroup>
    <FeersumVersion>{VERSION}</FeersumVersion>
    <_FeersumExecutable>{executable}</_FeersumExecutable>
    <_FeersumFramework>{framework}</_FeersumFramework>
    <_FeersumFrameworkMoniker>.NETCoreApp,Version=v{MAJOR_VERSION}.0</_FeersumFrameworkMoniker>
  </PropertyGroup>
</Project>
"#
    )
}

fn package_type(name: &str) -> String {
    format!(r#"<packageTypes><packageType name="{name}" /></packageTypes>"#)
}

fn framework() -> String {
    format!("net{MAJOR_VERSION}.0")
}

fn executable_name() -> String {
    format!("feersum{}", consts::EXE_SUFFIX)
}

/// .NET's name for this platform.
fn runtime_identifier() -> String {
    let system = match consts::OS {
        "windows" => "win",
        "macos" => "osx",
        "linux" if cfg!(target_env = "musl") => "linux-musl",
        other => other,
    };
    let processor = match consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{system}-{processor}")
}
