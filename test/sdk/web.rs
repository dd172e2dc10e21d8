//! Programs and projects that use ASP.NET Core.

use std::os::unix::fs::symlink;

use dotnet::{Component, Installation};

use super::EXE;
use crate::support::machine::{Machine, assert_logs};
use crate::support::{Outcome, Project, library, program};

const SERVER: &str = include_str!("serve.scm");
const PATHS: &str = "(prefix (clr Microsoft.AspNetCore.Http.PathString) path.)";
const ESCAPE: &str = r#"(path.ToUriComponent (path.new "/a b"))"#;

#[test]
fn only_a_program_that_uses_the_framework_names_it() {
    let project = Project::with(&[("serve.scm", SERVER), ("wwwroot/page.txt", "a page")]);
    let served = project.run("feersum run serve.scm -- / /page.txt");
    served.prints(r#"("no greeting" "a page")"#);

    let escaped = format!("(define (escaped) {ESCAPE})");
    project.write(
        "lib/paths.sld",
        library("paths", PATHS, "escaped", &escaped),
    );
    project.run("feersum build lib/paths.sld").succeeds();
    project.write("user.scm", program("(paths)", "(display (escaped))"));
    let through_library = project.run("feersum run user.scm -r bin/paths.dll");
    through_library.prints("/a%20b");

    let expression = format!("(eval '{ESCAPE} (environment '{PATHS}))");
    let evaluating = program("(scheme eval)", &format!("(display {expression})"));
    project.write("evaluating.scm", evaluating);
    project.run("feersum build evaluating.scm").succeeds();
    project.run("dotnet bin/evaluating.dll").prints("/a%20b");
    let settings = project.read("bin/evaluating.runtimeconfig.json");
    assert!(!String::from_utf8_lossy(&settings).contains("AspNetCore"));
}

#[test]
fn a_missing_framework_is_named() {
    let project = Project::with(&[
        ("main.scm", &program(PATHS, ESCAPE)),
        ("bare/shared/.keep", ""),
    ]);
    let dotnet = Installation::with(Component::Runtime).expect(".NET");
    let runtime = "shared/Microsoft.NETCore.App";
    symlink(
        dotnet.root.join(runtime),
        project.path("bare").join(runtime),
    )
    .expect("a link");
    project.write("bare/dotnet", "");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_feersum"));
    command
        .args(["check", "main.scm"])
        .current_dir(project.path(""))
        .env("XDG_CACHE_HOME", Project::user_cache())
        .envs(["DOTNET_ROOT", "PATH", "XDG_DATA_HOME"].map(|name| (name, project.path("bare"))));
    let refused = Outcome::of(command, "").exits_with(1);
    refused.reports("ASP.NET Core for .NET 10 is not installed");
}

#[test]
fn a_web_project_has_its_settings_and_content_when_run_and_when_published() {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    machine.project("site", EXE, "");
    files.write("site/main.scm", SERVER);
    let unreferenced = machine.run("dotnet build site").exits_with(1);
    assert_logs(&unreferenced, "is part of ASP.NET Core: give the project");

    let controller = r#"using Microsoft.AspNetCore.Mvc;
        public class PartsController : ControllerBase { [HttpGet("/parts")] public string Get() => "a part"; }"#;
    let framework = r#"<FrameworkReference Include="Microsoft.AspNetCore.App" />"#;
    machine.csharp_project("Parts", "", framework, controller);
    let parts = r#"<ProjectReference Include="../Parts/Parts.csproj" />"#;
    machine.project(
        "site",
        &format!("{EXE}<UserSecretsId>site</UserSecretsId>"),
        parts,
    );
    files.replace(
        "site/site.scmproj",
        "Sdk=\"",
        "Sdk=\"Microsoft.NET.Sdk.Web;",
    );
    files.write("site/wwwroot/page.txt", "a page");
    files.write("site/appsettings.json", r#"{"Greeting": "hello"}"#);
    files.write(
        "home/.microsoft/usersecrets/site/secrets.json",
        r#"{"Greeting": "a secret"}"#,
    );
    let profile = r#"{"commandName": "Project", "environmentVariables": {"ASPNETCORE_ENVIRONMENT": "Development"}}"#;
    let profiles = format!(r#"{{"profiles": {{"site": {profile}}}}}"#);
    files.write("site/Properties/launchSettings.json", profiles);
    let run = machine
        .run("dotnet run --project site -- / /page.txt /parts")
        .succeeds();
    assert_logs(&run, r#"("a secret" "a page" "a part")"#);

    let published = machine.run("dotnet publish site -c Debug --no-build -o out");
    published.succeeds();
    let served = files.shell("cd out && dotnet site.dll / /page.txt", "");
    served.prints(r#"("hello" "a page")"#);
}
