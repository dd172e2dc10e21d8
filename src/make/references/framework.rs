//! Finds the assemblies of .NET itself, and of ASP.NET Core.

use std::fs;
use std::sync::LazyLock;

use clr::foreign::{Framework, Loader};
use dotnet::{Component, Installation, MAJOR_VERSION};

pub static FRAMEWORK: LazyLock<Framework> = LazyLock::new(|| {
    Framework::new(
        format!(".NET {MAJOR_VERSION}"),
        assemblies(Component::ReferenceAssemblies, Component::Runtime),
        || assemblies(Component::WebReferenceAssemblies, Component::WebRuntime),
    )
});

/// The SDK's reference assemblies. `eval` may run where there is only a runtime, and then reads the
/// runtime's own.
fn assemblies(pack: Component, runtime: Component) -> Vec<(String, Loader)> {
    let newest = |component| Installation::with(component).ok()?.newest(component);
    let folder = newest(pack)
        .map(|pack| pack.join(format!("ref/net{MAJOR_VERSION}.0")))
        .or_else(|| newest(runtime));
    let files = folder
        .into_iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten();
    let assembly = |file: fs::DirEntry| {
        let name = file.file_name().to_str()?.strip_suffix(".dll")?.into();
        let path = file.path();
        let load: Loader = Box::new(move || fs::read(&path).ok());
        Some((name, load))
    };
    files.filter_map(assembly).collect()
}
