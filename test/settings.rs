//! The settings with which .NET runs a program, and that Scheme's results depend on none of them.

use std::fs;
use std::process::Command;

use feersum::dotnet::{Component, Installation};
use serde_json::Value;

use crate::support::{Outcome, Project, files_under, library, program};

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

#[test]
fn a_program_of_scheme_alone_keeps_the_fast_settings() {
    let project = Project::with(&[("pure.scm", "(display 1)")]);
    project.run("feersum build pure.scm").succeeds();
    let text = project.read("bin/pure.runtimeconfig.json");
    let configuration: Value = serde_json::from_slice(&text).expect("JSON");
    let settings = &configuration["runtimeOptions"]["configProperties"];
    assert_eq!(settings["System.Globalization.Invariant"], true);
    assert_eq!(settings["System.GC.Concurrent"], false);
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
    project.run("feersum build main.scm").succeeds();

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
    let command = || {
        let mut command = with_cultures(&project, "env net/dotnet bin/main.dll");
        command
            .env("LD_LIBRARY_PATH", "hidden")
            .env("LC_ALL", "de_DE");
        command
    };
    Outcome::of(command(), "")
        .prints("1.5")
        .reports("install libicu");
    let mut accepting = command();
    accepting.env(INVARIANT, "1");
    assert_eq!(Outcome::of(accepting, "").prints("1.5").stderr, "");
}
