//! A user who has .NET and Feersum, an empty package cache, and no feed but local ones.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use dotnet::{Component, Installation};

use super::{Outcome, Project};

/// Keeps `dotnet` off the network, stops it from leaving servers behind, and starts it sooner.
const DOTNET_SETTINGS: &[(&str, &str)] = &[
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_UI_LANGUAGE", "en"),
    ("DOTNET_CLI_USE_MSBUILD_SERVER", "0"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
    ("DOTNET_EnableWriteXorExecute", "0"),
    ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK", "true"),
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ("DOTNET_TieredPGO", "0"),
    ("MSBUILDDISABLENODEREUSE", "1"),
    ("UseSharedCompilation", "false"),
];

pub struct Machine {
    /// Holds `home`, the feed `feed`, and the user's projects.
    pub files: Project,
}

impl Machine {
    pub fn new() -> Machine {
        let files = Project::with(&[("feed/.keep", "")]);
        let machine = Machine { files };
        machine.use_only_feed("../../../feed");
        machine
    }

    /// These machines share one installation, which NuGet only reads, and have no templates.
    pub fn with_sdk() -> Machine {
        const CONFIGURATION: &str = "home/.nuget/NuGet/config/feersum.config";
        static INSTALLED: LazyLock<String> = LazyLock::new(|| {
            let (installer, shared) = (Machine::new(), Project::user_cache().join("shared däta"));
            let mut command = installer.command("feersum sdk install");
            command.env("DOTNET_CLI_HOME", shared.join("home"));
            Outcome::of(command, "").succeeds();
            let file = shared.join(CONFIGURATION);
            let folder = format!("\"{}\"", file.with_file_name("").display());
            let text = fs::read_to_string(file).expect("a configuration");
            text.replace("\".\"", &folder)
        });
        let machine = Machine::new();
        machine.files.write(CONFIGURATION, &*INSTALLED);
        machine
    }

    /// Without this file, NuGet would write one that names its public feed.
    pub fn use_only_feed(&self, feed: &str) {
        let source =
            format!(r#"<add key="only" value="{feed}" allowInsecureConnections="true" />"#);
        self.files.write(
            "home/.nuget/NuGet/NuGet.Config",
            format!("<configuration><packageSources>{source}</packageSources></configuration>"),
        );
    }

    /// Writes `NAME/NAME.scmproj`.
    pub fn project(&self, name: &str, properties: &str, items: &str) {
        let sdk = concat!("Feersum.Sdk/", env!("CARGO_PKG_VERSION"));
        let text = project_text(sdk, properties, items);
        self.files.write(&format!("{name}/{name}.scmproj"), text);
    }

    /// Writes `NAME/NAME.csproj`, and its one source.
    pub fn csharp_project(&self, name: &str, properties: &str, items: &str, source: &str) {
        let text = project_text("Microsoft.NET.Sdk", properties, items);
        self.files.write(&format!("{name}/{name}.csproj"), text);
        self.files.write(&format!("{name}/{name}.cs"), source);
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(self.command(line), "")
    }

    pub fn command(&self, line: &str) -> Command {
        let dotnet = Installation::with(Component::Sdk).expect("the .NET SDK");
        let mut command = self.files.command(line);
        command
            .envs(DOTNET_SETTINGS.iter().copied())
            .env("DOTNET_ROOT", dotnet.root)
            .env("HOME", self.files.path("home"))
            .env("DOTNET_CLI_HOME", self.files.path("home"))
            .env("XDG_DATA_HOME", self.files.path("home/data"))
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("NUGET_PACKAGES");
        command
    }
}

fn project_text(sdk: &str, properties: &str, items: &str) -> String {
    format!(
        r#"<Project Sdk="{sdk}">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework>{properties}</PropertyGroup>
  <ItemGroup>{items}</ItemGroup>
</Project>"#
    )
}

/// MSBuild writes its messages to standard output.
#[track_caller]
pub fn assert_logs(outcome: &Outcome, expected: &str) {
    let log = &outcome.stdout;
    assert!(log.contains(expected), "no {expected:?} in:\n{log}");
}
