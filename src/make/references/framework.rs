//! Finds the assemblies of .NET itself.

use std::fs;
use std::sync::LazyLock;

use clr::foreign::{Framework, Loader};
use dotnet::{Component, Installation, MAJOR_VERSION};

/// The SDK's reference assemblies. `eval` may run where there is only a runtime, and then reads the
/// runtime's own.
pub static FRAMEWORK: LazyLock<Framework> = LazyLock::new(|| {
    let newest = |component| Installation::with(component).ok()?.newest(component);
    let folder = newest(Component::ReferenceAssemblies)
        .map(|pack| pack.join(format!("ref/net{MAJOR_VERSION}.0")))
        .or_else(|| newest(Component::Runtime));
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
    Framework::new(format!(".NET {MAJOR_VERSION}"), files.filter_map(assembly))
});
