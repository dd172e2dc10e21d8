//! The settings with which .NET runs a program, and that Scheme's results depend on none of them.

use std::fs;
use std::process::Command;

use dotnet::{Component, Installation};
use serde_json::Value;

use crate::support::machine::Machine;
use crate::support::{Outcome, Project, checkout, files_under, library, program};

const INVARIANT: &str = "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT";

const IMPORTS: &str = "(feersum builtin clr) (prefix (clr System.IO.File) File.)
  (prefix (clr System.IO.FileMode) FileMode.) (prefix (clr System.IO.FileAccess) FileAccess.)
  (prefix (clr System.IO.FileShare) FileShare.) (prefix (clr System.String) String.)
  (prefix (clr System.Globalization.CultureInfo) CultureInfo.)
  (prefix (clr System.TimeZoneInfo) TimeZoneInfo.) (prefix (clr System.Runtime.GCSettings) GC.)";

const OBSERVE: &str = r#"(define (observe)
  (define (open) (File.Open "locked" FileMode.Create FileAccess.Write FileShare.None))
  (list (clr-using ((first (open))) (guard (_ (#t 'refused)) (open)))
        (String.Format (CultureInfo.new "de-DE") "{0}" 1.5)
        (string-length (String.Normalize "e\x301;"))
        (call-with-values (lambda () (TimeZoneInfo.TryConvertIanaIdToWindowsId "Asia/Tokyo")) list)
        (GC.LatencyMode)))"#;

/// What C# observes with no settings.
const DEFAULTS: &str = "(refused 1,5 1 (#t Tokyo Standard Time) Interactive)";

/// `./dev` turns cultures off for all that it runs.
fn with_cultures(project: &Project, line: &str) -> Command {
    let mut command = project.command(line);
    command.env_remove(INVARIANT);
    command
}

#[test]
fn whatever_can_reach_dotnet_gets_its_defaults() {
    let show = "(display (observe))";
    let import_and_show = format!("(import (scheme write) (observer)) {show}");
    let evaluate = "(display (eval '(observe) (environment (list (string->symbol \"observer\")))))";
    let suite = format!("(test-begin \"s\") {show} (test-assert #t) (test-end)");
    let project = Project::with(&[
        (
            "observer.sld",
            &library("observer", IMPORTS, "observe", OBSERVE),
        ),
        (
            "direct.scm",
            &program(IMPORTS, &format!("{OBSERVE} {show}")),
        ),
        ("indirect.scm", &import_and_show),
        ("elsewhere/referring.scm", &import_and_show),
        ("evaluating.scm", &program("(scheme eval)", evaluate)),
        ("loading.scm", "(load \"indirect.scm\")"),
        ("suite.scm", &program("(srfi 64) (observer)", &suite)),
    ]);
    project.run("feersum build observer.sld").succeeds();
    for line in [
        "run direct.scm",
        "run indirect.scm",
        "run elsewhere/referring.scm -r bin/observer.dll",
        "run evaluating.scm",
        "run loading.scm",
        "test suite.scm",
        "repl",
    ] {
        let command = with_cultures(&project, &format!("feersum {line}"));
        let outcome = Outcome::of(command, &import_and_show).succeeds();
        assert!(outcome.stdout.contains(DEFAULTS), "{line}: {outcome:?}");
    }
}

/// Whether a program has the settings of Scheme alone. It must have all of them or none.
#[track_caller]
fn has_fast_settings(project: &Project, program: &str) -> bool {
    let text = project.read(&format!("{program}.runtimeconfig.json"));
    let configuration: Value = serde_json::from_slice(&text).expect("JSON");
    let settings = &configuration["runtimeOptions"]["configProperties"];
    let present = [
        ("Feersum.OnlyScheme", true),
        ("System.GC.Concurrent", false),
        ("System.Globalization.Invariant", true),
        ("System.IO.DisableFileLocking", true),
    ]
    .map(|(name, value)| settings[name] == value);
    assert_eq!(present, [present[0]; 4], "{settings}");
    present[0]
}

#[test]
fn only_a_program_of_scheme_alone_has_the_fast_settings() {
    let project = Project::with(&[
        ("own.sld", &library("own", "", "", "")),
        ("pure.scm", &program("(own) (srfi 64) (scheme eval)", "1")),
        (
            "testing.scm",
            &program("(srfi 64)", "(test-read-eval-string \"1\")"),
        ),
        ("old.scm", &program("(released interop)", "1")),
    ]);
    let released = fs::read(checkout().join("test/released/0.1.0/Interop.dll"));
    project.write("Interop.dll", released.expect("a released assembly"));
    for (name, options) in [("pure", ""), ("testing", ""), ("old", " -r Interop.dll")] {
        project
            .run(&format!("feersum build {name}.scm{options}"))
            .succeeds();
        let is_fast = has_fast_settings(&project, &format!("bin/{name}"));
        assert_eq!(is_fast, name == "pure", "{name}");
    }
}

#[test]
fn a_compiled_library_can_be_replaced_by_one_that_reaches_dotnet() {
    let main = program(
        "(observer)",
        "(display (observe)) (display (vector-ref (numbers) 1))",
    );
    let project = Project::with(&[("program/main.scm", &main)]);
    let build_library = |imports: &str, body: &str| {
        project.write(
            "observer.sld",
            library("observer", imports, "observe numbers", body),
        );
        project.run("feersum build observer.sld").succeeds();
    };
    build_library("", "(define (observe) 0) (define (numbers) #(0 0))");
    project
        .run("feersum build program/main.scm -r bin/observer.dll")
        .succeeds();
    build_library(
        &format!("{IMPORTS} (only (clr System.Linq.Enumerable) Range ToArray)"),
        &format!("{OBSERVE} (define (numbers) (ToArray (Range 6 2)))"),
    );
    Outcome::of(with_cultures(&project, "dotnet bin/main.dll"), "").prints(&format!("{DEFAULTS}7"));
}

#[test]
#[cfg(unix)]
fn projects_get_the_settings_for_what_they_can_reach() {
    let machine = Machine::with_sdk();
    let (files, exe) = (&machine.files, "<OutputType>Exe</OutputType>");
    let built = "app/bin/Debug/net10.0/app";
    machine.project("app", exe, "");
    files.write("app/main.scm", "1");
    machine.run("dotnet build app").succeeds();
    assert!(has_fast_settings(files, built));

    let class = "public static class Feet { public static int[] All() => [6, 7]; }";
    machine.csharp_project("Units", "", "", class);
    machine.project(
        "app",
        exe,
        r#"<ProjectReference Include="../Units/Units.csproj" />"#,
    );
    let main = format!("{OBSERVE} (display (observe)) (display (vector-ref (All) 1))");
    files.write(
        "app/main.scm",
        program(&format!("{IMPORTS} (clr Feet)"), &main),
    );
    machine.run("dotnet build app").succeeds();
    assert!(!has_fast_settings(files, built));
    let run = with_cultures(files, &format!("dotnet {built}.dll"));
    Outcome::of(run, "").prints(&format!("{DEFAULTS}7"));

    // Neither a library nor a program passes its settings on to the C# that references it.
    machine.project("app", exe, "");
    files.write("app/main.scm", "1");
    machine.project("Pure", "", "");
    files.write(
        "Pure/pure.sld",
        library("pure", "", "second", "(define (second v) (vector-ref v 1))"),
    );
    let references = r#"<ProjectReference Include="../Pure/Pure.scmproj;../app/app.scmproj" />"#;
    machine.csharp_project(
        "Host",
        exe,
        references,
        "System.Console.Write(Pure.Second(new[] { 6, 7 }));",
    );
    machine.run("dotnet run --project Host").prints("7");
    assert!(has_fast_settings(files, built));
    assert!(!has_fast_settings(files, "Host/bin/Debug/net10.0/Host"));
}

#[test]
fn numbers_text_and_messages_are_the_same_in_every_culture() {
    let project = Project::with(&[("main.scm", include_str!("settings/cultures.scm"))]);
    project.run("feersum build main.scm").succeeds();
    let run_in = |locale: &str, name: &str| {
        let mut command = with_cultures(&project, "dotnet bin/main.dll");
        command.env("LC_ALL", locale);
        let outcome = Outcome::of(command, "").succeeds();
        assert_eq!(outcome.stderr, name);
        outcome.stdout
    };
    let invariant = run_in("C", "");
    insta::assert_snapshot!(invariant);
    for name in ["de-DE", "tr-TR", "sv-SE", "ar-SA"] {
        let locale = format!("{}.UTF-8", name.replace('-', "_"));
        assert_eq!(run_in(&locale, name), invariant, "{name}");
    }
}

#[test]
fn every_character_has_the_same_cases_with_and_without_icu() {
    let project = Project::with(&[("main.scm", include_str!("settings/cases.scm"))]);
    project.run("feersum build main.scm").succeeds();
    let with_icu = Outcome::of(with_cultures(&project, "dotnet bin/main.dll"), "").succeeds();
    // The first two are new in Unicode 16, and an older ICU leaves them alone.
    for line in [
        "19b a7dc 19b 19b",
        "10d50 10d50 10d70 10d70",
        "131 49 131 131",
        "ab70 13a0 ab70 13a0",
    ] {
        assert!(with_icu.stdout.contains(&format!("\n{line} ")), "{line}");
    }
    let mut invariant = project.command("dotnet bin/main.dll");
    invariant.env(INVARIANT, "1");
    Outcome::of(invariant, "").prints(&with_icu.stdout);
}

#[test]
#[cfg(target_os = "linux")]
fn a_machine_without_icu_runs_programs_with_the_invariant_culture() {
    let main = r#"(display (String.Format "{0}" 1.5))"#;
    let project = Project::with(&[("main.scm", &program(IMPORTS, main))]);
    project.write("own.sld", library("own", "", "", ""));
    project.write("pure.scm", program("(own)", "(display 1.5)"));
    for files in ["main.scm", "own.sld", "pure.scm -r bin/own.dll"] {
        project.run(&format!("feersum build {files}")).succeeds();
    }

    // The copy can't see an ICU that came with .NET, and the empty files hide the system's.
    let dotnet = Installation::with(Component::Runtime).expect(".NET");
    let runtime = dotnet.newest(Component::Runtime).expect("a runtime");
    let parts = [runtime, dotnet.root.join("host")].map(|folder| files_under(&folder));
    for file in parts.iter().flatten().chain([&dotnet.command()]) {
        let copy = project
            .path("net")
            .join(file.strip_prefix(&dotnet.root).expect("a part"));
        fs::create_dir_all(copy.parent().expect("a folder")).expect("a writable folder");
        fs::copy(file, copy).expect("a copy");
    }
    for major in 50..150 {
        for minor in ["", ".1", ".2", ".3", ".4", ".5"] {
            project.write(&format!("hidden/libicuuc.so.{major}{minor}"), "");
        }
    }
    let command = |name: &str| {
        let mut command = with_cultures(&project, &format!("env net/dotnet bin/{name}.dll"));
        command
            .env("LD_LIBRARY_PATH", "hidden")
            .env("LC_ALL", "de_DE");
        command
    };
    Outcome::of(command("main"), "")
        .prints("1.5")
        .reports("install libicu");
    assert_eq!(Outcome::of(command("pure"), "").prints("1.5").stderr, "");
    let mut accepting = command("main");
    accepting.env(INVARIANT, "1");
    assert_eq!(Outcome::of(accepting, "").prints("1.5").stderr, "");
}
