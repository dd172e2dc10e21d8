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

/// One program, compiled against the reference assembly, runs with every build.
#[test]
fn csharp_gets_data_in_its_own_forms() {
    let project = Project::with(&[("data.sld", include_str!("csharp/data.sld"))]);
    let build = |setting: &str, options: &str| {
        let line =
            format!("{setting} feersum build data.sld --reference-assembly ref/data.dll {options}");
        project.shell(&line, "").succeeds();
        project.read("ref/data.dll")
    };
    let reference = build("", "-O0");
    project.write("ref/Feersum.Runtime.dll", runtime_lib::RUNTIME_IMAGE);
    project.compile_csharp(include_str!("csharp/Data.cs"), "ref");
    project.shell("cp ref/host.* bin", "").succeeds();
    project.run("dotnet bin/host.dll").prints("");

    let new_body = "(define (name) (clr-cast String.typeof (prefix))) (define (prefix) \"Ada\")";
    project.replace(
        "data.sld",
        "(define (name) (string-append \"A\" \"da\"))",
        new_body,
    );
    project.replace(
        "data.sld",
        "(srfi 69)",
        "(srfi 69) (prefix (clr System.String) String.)",
    );
    let new_class = "(define-clr-class Spare) (define-clr-class Audited";
    project.replace("data.sld", "(define-clr-class Audited", new_class);
    for setting in ["", "FEERSUM_LARGEST_UNIT=40"] {
        assert!(build(setting, "-O2") == reference, "{setting}");
        project.run("dotnet bin/host.dll").prints("");
    }
    project.replace(
        "data.sld",
        "(define (shout! text)",
        "(define (shout! text . more)",
    );
    assert!(build("", "-O0") != reference);
}

#[test]
fn comments_become_a_documentation_file() {
    let project = Project::with(&[("data.sld", include_str!("csharp/data.sld"))]);
    project.replace("data.sld", "A place.", "A \u{1}place.");
    let line = "feersum build data.sld -O0 --documentation-file bin/data.xml";
    project.run(line).succeeds();
    let text = String::from_utf8(project.read("bin/data.xml")).expect("UTF-8");
    let members = text.split_inclusive("</member>\n");
    let is_shown = |member: &&str| {
        [
            "<doc>",
            "Geometry.Point",
            "Double(",
            "MakeOrder(",
            "Shop.Till.",
            "Shop.Till\"",
        ]
        .iter()
        .any(|it| member.contains(it))
    };
    insta::assert_snapshot!(members.filter(is_shown).collect::<String>());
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
fn the_manual_s_examples_print_what_their_comments_say() {
    let blocks = |wanted| {
        let all = fenced_blocks(include_str!("../docs/csharp.md"));
        all.filter_map(move |(language, block)| (language == wanted).then_some(block))
    };
    assert_eq!(blocks("csharp").count(), 2);
    for (libraries, caller) in blocks("scheme").zip(blocks("csharp")) {
        let project = Project::with(&[("example.sld", libraries)]);
        project.run("feersum build example.sld").succeeds();
        project.compile_csharp(caller, "bin");
        let expected = output_in_comments(caller);
        project.run("dotnet bin/host.dll").prints(&expected);
    }
}
