//! The compiler that an application which evaluates Scheme takes with it.

use std::fs;

use super::EXE;
use crate::support::machine::{Machine, assert_logs};
use crate::support::{Outcome, library, program};

/// A launcher for another platform would need a package.
const FOR_ANOTHER_PLATFORM: &str =
    "-r win-arm64 -p:UseAppHost=false -p:DisableTransitiveFrameworkReferenceDownloads=true";
const JUDGE: &str = r#"<ProjectReference Include="../Judge/Judge.scmproj" />"#;

/// Has the library `Judge`, which evaluates a form in `libraries`.
fn machine_with_judge(libraries: &str) -> Machine {
    let machine = Machine::with_sdk();
    machine.project("Judge", "", "");
    let body = format!("(define (weigh form) (eval form (environment {libraries})))");
    let judge = library("judge", "(scheme eval)", "weigh", &body);
    machine.files.write("Judge/judge.sld", judge);
    machine.files.write("other-feersum", "another platform's");
    machine
}

/// Publishes to `foreign`, and checks which compiler is there.
fn publish_with_another_compiler(machine: &Machine, project: &str) {
    let line = format!("dotnet publish {project} {FOR_ANOTHER_PLATFORM} -o foreign");
    let mut command = machine.command(&line);
    command.env("FeersumTargetCompiler", machine.files.path("other-feersum"));
    Outcome::of(command, "").succeeds();
    let shipped = machine.files.read("foreign/feersum-compiler");
    assert!(shipped == b"another platform's");
    assert!(
        machine
            .files
            .path("foreign/feersum-compiler.LICENSE")
            .exists()
    );
}

#[test]
fn a_published_program_carries_what_eval_needs() {
    let machine = machine_with_judge("'(scheme base) '(own)");
    let files = &machine.files;
    machine.project("app", &format!("{EXE}<DebugType>none</DebugType>"), JUDGE);
    files.write("app/own.sld", library("own", "", "six", "(define six 6)"));
    let main = "(display (weigh '(* six 7)))";
    files.write("app/main.scm", program("(judge) (own)", main));
    machine.run("dotnet build app -c Release").succeeds();
    machine
        .run("dotnet publish app --no-build -o out")
        .succeeds();

    let refused = machine.run(&format!(
        "dotnet publish app {FOR_ANOTHER_PLATFORM} -o foreign"
    ));
    assert_logs(
        &refused.exits_with(1),
        "error SCM451: there is no Scheme compiler to ship for win-arm64",
    );
    assert!(!files.path("foreign").exists());
    publish_with_another_compiler(&machine, "app");

    for sources in ["Judge", "app"] {
        fs::remove_dir_all(files.path(sources)).expect("a removable folder");
    }
    assert!(!files.path("out/app.Libraries.pdb").exists());
    machine.run("dotnet out/app.dll").prints("42");
}

#[test]
fn csharp_evaluates_through_a_project_and_through_a_package() {
    let machine = machine_with_judge("'(scheme base) '(judge)");
    let packed = machine.run("dotnet pack Judge -o feed").succeeds();
    assert!(!packed.stdout.contains("warning"), "{packed:?}");
    assert!(machine.files.read("feed/Judge.1.0.0.nupkg").len() < 100_000);
    let package = r#"<PackageReference Include="Judge" Version="1.0.0" />"#;
    for (name, reference) in [("Near", JUDGE), ("Far", package)] {
        machine.csharp_project(
            name,
            EXE,
            reference,
            "System.Console.Write(Judge.Weigh(7));",
        );
        machine
            .run(&format!("dotnet run --project {name}"))
            .prints("7");
        let refused = machine.run(&format!("dotnet publish {name} {FOR_ANOTHER_PLATFORM}"));
        assert_logs(&refused.exits_with(1), "error SCM451");
    }
    publish_with_another_compiler(&machine, "Far");
}

#[test]
fn a_host_for_another_platform_gets_no_compiler_but_that_platforms() {
    let machine = machine_with_judge("");
    let version = env!("CARGO_PKG_VERSION");
    let hosting = format!(r#"<PackageReference Include="Feersum.Hosting" Version="{version}" />"#);
    machine.csharp_project("Host", EXE, &hosting, "return 0;");
    let warned = machine.run(&format!(
        "dotnet publish Host {FOR_ANOTHER_PLATFORM} -o foreign"
    ));
    assert_logs(&warned.succeeds(), "warning SCM451");
    assert!(!machine.files.path("foreign/feersum-compiler").exists());
    publish_with_another_compiler(&machine, "Host");
}
