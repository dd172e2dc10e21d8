//! Compiles C# by calling the compiler itself, which is several times quicker than `dotnet build`.

use std::path::Path;

use dotnet::{Component, Installation, MAJOR_VERSION};

use super::{Outcome, Project, files_under};

impl Project {
    /// Makes the program `FOLDER/host.dll` of `source`, referring to every assembly in `folder`.
    pub fn compile_csharp(&self, source: &str, folder: &str) {
        let newest = |component| {
            let dotnet = Installation::with(component).expect("a .NET SDK");
            dotnet.newest(component).expect("a version")
        };
        let framework =
            newest(Component::ReferenceAssemblies).join(format!("ref/net{MAJOR_VERSION}.0"));
        let own = files_under(&self.path(folder));
        let is_assembly = |path: &Path| path.extension() == Some("dll".as_ref());
        let references = files_under(&framework).into_iter().chain(own);
        self.write("host.cs", source);
        let mut command = self.command("dotnet");
        command
            .arg(newest(Component::Sdk).join("Roslyn/bincore/csc.dll"))
            .args(["-nologo", "-noconfig", "-warnaserror", "host.cs"])
            .arg(format!("-out:{folder}/host.dll"))
            .args(
                references
                    .filter(|path| is_assembly(path))
                    .map(|path| format!("-r:{}", path.display())),
            )
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        Outcome::of(command, "").succeeds();
        let configuration = serde_json::json!({ "runtimeOptions": {
            "framework": { "name": "Microsoft.NETCore.App", "version": format!("{MAJOR_VERSION}.0.0") },
            "configProperties": { "System.Globalization.Invariant": true },
        }});
        self.write(
            &format!("{folder}/host.runtimeconfig.json"),
            configuration.to_string(),
        );
    }
}
