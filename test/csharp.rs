//! C# calls compiled libraries.

use crate::documentation::{fenced_blocks, output_in_comments};
use crate::support::{Project, library, program};

#[test]
fn csharp_uses_libraries_at_every_level() {
    let project = Project::with(&[("shapes.sld", include_str!("csharp/shapes.sld"))]);
    project.run("feersum build shapes.sld -O0").succeeds();
    project.compile_csharp(include_str!("csharp/Caller.cs"), "bin");
    let unoptimized = project.run("dotnet bin/host.dll").succeeds();
    insta::assert_snapshot!(unoptimized.stdout);

    project.run("feersum build shapes.sld -O2").succeeds();
    project
        .run("dotnet bin/host.dll")
        .prints(&unoptimized.stdout);
}

#[test]
fn csharp_gets_data_in_its_own_forms() {
    let project = Project::with(&[("data.sld", include_str!("csharp/data.sld"))]);
    project.run("feersum build data.sld -O0").succeeds();
    project.compile_csharp(include_str!("csharp/Data.cs"), "bin");
    project.run("dotnet bin/host.dll").prints("");
}

#[test]
fn an_uncaught_exception_lists_the_calls_inside_the_member() {
    let imports = "(only (clr System.Version) Parse)";
    let direct = "(define (parse text) (list (Parse text))) (write (parse \"1\"))";
    let by_reflection = "(write (guard (error (#f 0)) (list (apply Parse '(\"1\")))))";
    for body in [direct, by_reflection] {
        let project = Project::with(&[("main.scm", &program(imports, body))]);
        let report = project.run("feersum run main.scm").stderr;
        let calls = report.lines().filter(|it| it.starts_with("  at "));
        let is_in_scheme = |line: &str| line.contains("main.scm");
        let inner: Vec<_> = calls.take_while(|it| !is_in_scheme(it)).collect();
        let is_in_member = |line: &&str| line.starts_with("  at System.Version.Parse");
        assert!(
            !inner.is_empty() && inner.iter().all(is_in_member),
            "{report}"
        );
        assert!(report.lines().last().is_some_and(is_in_scheme), "{report}");
    }
}

#[test]
fn a_variable_of_another_assembly_is_read_afresh() {
    let counter = "(define count 0) (define (bump!) (set! count (+ count 1)))";
    let project = Project::with(&[
        ("inner.sld", &library("inner", "", "count bump!", counter)),
        ("outer.sld", &library("outer", "(inner)", "count", "")),
    ]);
    let inner = "feersum build inner.sld -o lib/inner.dll";
    project.run(inner).succeeds();
    let outer = "feersum build outer.sld -r lib/inner.dll";
    project.run(outer).succeeds();
    let caller = "System.Console.Write(Outer.Count);
        Inner.Bump();
        System.Console.Write(Outer.Count);";
    project.compile_csharp(caller, "bin");
    project.run("dotnet bin/host.dll").prints("01");
}

#[test]
fn the_manual_s_example_prints_what_its_comments_say() {
    let block = |wanted| {
        let mut blocks = fenced_blocks(include_str!("../docs/csharp.md"));
        blocks
            .find(|&(language, _)| language == wanted)
            .expect("an example")
            .1
    };
    let project = Project::with(&[("shapes.sld", block("scheme"))]);
    project.run("feersum build shapes.sld").succeeds();
    project.compile_csharp(block("csharp"), "bin");
    let expected = output_in_comments(block("csharp"));
    project.run("dotnet bin/host.dll").prints(&expected);
}
