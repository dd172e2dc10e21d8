//! One project: its sources, its properties, and when it is compiled again.

use std::fs;

use super::EXE;
use crate::support::machine::{Machine, assert_logs};
use crate::support::{library, program};

/// Restoring takes half of a build's time, so most builds of a restored project leave it out.
const QUICKLY: &str = " --no-restore";

/// Builds and runs `app`, and returns whether the compiler ran.
#[track_caller]
fn build_printing(machine: &Machine, options: &str, expected: &str) -> bool {
    let built = machine.run(&format!("dotnet build app -v:n{options}"));
    let log = built.succeeds().stdout;
    let assembly = "app/bin/Debug/net10.0/app.dll";
    machine.run(&format!("dotnet {assembly}")).prints(expected);
    !log.contains(r#"Skipping target "CoreCompile""#)
}

#[test]
fn the_compiler_runs_only_after_a_change() {
    let machine = Machine::with_sdk();
    let folders = r#"<SchemeLibraryFolder Include="../first;../second" />"#;
    machine.project("app", EXE, folders);
    let main = r#"(include "parts/wörd.scm") (cond-expand (loud (display "!")) (else))
                  (cond-expand (never (include "unused.scm")) (else (display origin)))"#;
    let files = &machine.files;
    files.write("app/main.scm", program("(origin)", main));
    files.write("app/parts/wörd.scm", "(display 'one)");
    files.write("older.scm", "(display 'old)");
    files.write("app/unused.scm", "(display 'unused)");
    let origin = |number| library("origin", "", "origin", &format!("(define origin {number})"));
    files.write("first/origin.old", origin(1));
    files.write("second/origin.sld", origin(2));

    assert!(build_printing(&machine, "", "one2"));
    assert!(!build_printing(&machine, "", "one2"));
    files.write("app/parts/wörd.scm", "(display 'two)");
    assert!(build_printing(&machine, QUICKLY, "two2"));
    // A file that is put in another's place is no newer than the last build.
    fs::rename(files.path("older.scm"), files.path("app/parts/wörd.scm")).expect("a rename");
    assert!(build_printing(&machine, QUICKLY, "old2"));
    files.write("app/parts/wörd.scm", "(display 'two)");
    fs::rename(
        files.path("first/origin.old"),
        files.path("first/origin.sld"),
    )
    .expect("a rename");
    assert!(build_printing(&machine, QUICKLY, "two1"));
    for (feature, expected) in [("loud", "two!1"), ("LOUD", "two1")] {
        let options = format!("{QUICKLY} -p:DefineConstants={feature}");
        assert!(build_printing(&machine, &options, expected));
    }

    let outputs = [
        "bin/Debug/net10.0/app.dll",
        "bin/Debug/net10.0/app.pdb",
        "obj/Debug/net10.0/app.dll",
    ];
    let present = || outputs.map(|output| files.path(&format!("app/{output}")).exists());
    assert_eq!(present(), [true; 3]);
    machine.run("dotnet clean app").succeeds();
    assert_eq!(present(), [false; 3]);
    assert!(build_printing(&machine, QUICKLY, "two1"));
}

#[test]
fn the_compiler_runs_again_if_a_macro_read_the_environment() {
    let machine = Machine::with_sdk();
    machine.project("app", EXE, "");
    let main =
        r#"(define-macro (flavour) (get-environment-variable "FLAVOUR")) (display (flavour))"#;
    machine.files.write("app/main.scm", main);
    build_printing(&machine, "", "#f");
    let run = format!("env FLAVOUR=mint dotnet run --project app{QUICKLY}");
    machine.run(&run).prints("mint");
}

#[test]
fn a_built_project_can_start_to_need_more_assemblies() {
    let machine = Machine::with_sdk();
    machine.project("app", EXE, "");
    let files = &machine.files;
    files.write("app/own.sld", library("own", "", "six", "(define six 6)"));
    files.write("app/main.scm", program("(own)", "(display six)"));
    build_printing(&machine, "", "6");

    let main = "(display (map iota (list (eval 'six (environment '(own))))))";
    files.write(
        "app/main.scm",
        program("(own) (srfi 1) (scheme eval)", main),
    );
    build_printing(&machine, QUICKLY, "((0 1 2 3 4 5))");
}

#[test]
fn listed_sources_replace_those_found_and_keep_their_order() {
    let machine = Machine::with_sdk();
    let items = r#"<Compile Include="z.scm" /><Compile Include="a.scm" />"#;
    machine.project("app", EXE, items);
    machine.files.write("app/z.scm", "(display 1)");
    machine.files.write("app/a.scm", "(display 2) 7");
    machine.files.write("app/stray.scm", "(display 3)");
    machine.run("dotnet run --project app").prints("12");
    let run_again = format!("dotnet run --project app{QUICKLY}");
    let with_value = machine.run(&format!("{run_again} -p:ExitWithValue=true"));
    with_value.exits_with(7);
    machine.files.write("app/a.scm", "(define (f n) (if (zero? n) 2 (f (- n 1))))\n(define x (f 9)) (define y (f 999)) (display x) (error \"error: late\" y)");
    let prepack = "-p:Prepack=true -p:PrepackSteps=100 -v:normal -tl:off";
    let prepacked = machine
        .run(&format!("dotnet build app{QUICKLY} {prepack}"))
        .succeeds();
    assert_logs(&prepacked, "note SCM802: evaluated `x`");
    assert_logs(&prepacked, "`y` stays: it outran the budget of 100 steps");
    machine.files.write("app/a.scm", "(display 2)");

    let items = r#"<Compile Remove="z.scm" /><Compile Include="../outside.scm" />"#;
    machine.project("app", EXE, items);
    machine.files.write("outside.scm", "(display 4)");
    machine.run(&run_again).prints("234");
}

#[test]
fn mistakes_are_msbuild_diagnostics() {
    let machine = Machine::with_sdk();
    machine.project("app", EXE, "");
    let fails = |options: &str, expected: &str| {
        let outcome = machine.run(&format!("dotnet build app{options}"));
        assert_logs(&outcome, expected);
        assert_logs(&outcome.exits_with(1), " 1 Error(s)");
    };
    fails("", "error SCM452");
    machine.files.write("app/é b.scm", "\n (display größe)");
    fails(QUICKLY, "/app/é b.scm(2,11,2,16): error SCM201");
    fails(" -p:TargetFramework=net8.0", "error SCM450");
    fails(
        &format!("{QUICKLY} -p:FeersumCompiler=missing"),
        "error SCM451",
    );

    machine.files.write("app/é b.scm", "(define (f) (car 1 2))");
    // A second build must not take the first for a success.
    for _ in 0..2 {
        fails(
            &format!("{QUICKLY} -p:TreatWarningsAsErrors=true"),
            "error SCM250",
        );
    }
    let lenient = machine.run(&format!("dotnet build app{QUICKLY}"));
    assert_logs(&lenient.succeeds(), "(1,13,1,22): warning SCM250");
    // Nor may a strict build take a lenient one for its own.
    for strict in ["TreatWarningsAsErrors=true", "WarningsAsErrors=SCM250"] {
        fails(&format!("{QUICKLY} -p:{strict}"), "error SCM250");
        let silent = machine.run(&format!("dotnet build app{QUICKLY} -p:NoWarn=SCM250"));
        assert_logs(&silent.succeeds(), " 0 Warning(s)");
    }
}

#[test]
fn a_design_time_build_compiles_nothing_and_watching_covers_what_was_read() {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    let folder = r#"<SchemeLibraryFolder Include="../vendor" />"#;
    machine.project("app", EXE, folder);
    files.write("app/main.scm", program("(v)", r#"(include "part.inc")"#));
    files.write("app/part.inc", "(display v)");
    files.write("vendor/v.sld", library("v", "", "v", "(define v 1)"));
    let asked =
        "dotnet msbuild app -restore -p:DesignTimeBuild=true -getTargetResult:CompileDesignTime";
    let arguments = machine.run(asked).succeeds();
    assert_logs(&arguments, r#""Identity": "--outputtype=Exe""#);
    assert!(!files.path("app/obj/Debug/net10.0/app.dll").exists());

    let watched = machine
        .run("dotnet msbuild app -t:Build,WatchSchemeFiles -getItem:Watch")
        .succeeds();
    assert_logs(&watched, "app/part.inc");
    assert_logs(&watched, "vendor/v.sld");

    files.write("app/part.inc", "oops");
    let skipping = "-p:SkipCompilerExecution=true -p:ProvideCommandLineArgs=true -getItem:SchemeCommandLineArgs";
    let arguments = machine.run(&format!("dotnet msbuild app -t:Compile {skipping}"));
    assert_logs(&arguments.succeeds(), "app/main.scm");
}
