//! Code that several engines share, and what the runtime keeps for them.

use backend::{Options, Request};
use ir::AssemblyName;
use link::evaluated::{Timing, enclose};
use runtime_lib::HOSTING_IMAGE;

use crate::passes::harness::bound;
use crate::support::{Outcome, Project};

/// Runs `source`, a C# program, beside the engine and the assemblies of `bin`.
#[track_caller]
fn assert_host_prints(project: &Project, source: &str, expected: &str) {
    project.write("bin/Feersum.Hosting.dll", HOSTING_IMAGE);
    project.compile_csharp(source, "bin");
    let mut command = project.command("dotnet bin/host.dll");
    command.arg(env!("CARGO_BIN_EXE_feersum"));
    Outcome::of(command, "").succeeds().prints(expected);
}

fn with_probes() -> Project {
    let project = Project::with(&[("probes.sld", include_str!("isolation/probes.sld"))]);
    project.run("feersum build probes.sld").succeeds();
    project
}

#[test]
fn an_engine_changes_nothing_that_another_sees_of_the_standard_libraries() {
    let expected = "comparators hashes random runner factory line-length message timeout\n";
    assert_host_prints(
        &with_probes(),
        include_str!("isolation/Libraries.cs"),
        expected,
    );
}

#[test]
fn symbols_are_collected_and_the_text_of_a_result_is_bounded() {
    let expected = "\
collected: True, kept: True, shrunk: True, one object: True
cut: True True True True True
whole: True True #0=(1 2 . #0#)
";
    assert_host_prints(
        &with_probes(),
        include_str!("isolation/Memory.cs"),
        expected,
    );
}

#[test]
fn a_number_entry_agrees_with_the_usual_one_and_boxes_nothing() {
    assert_host_prints(
        &with_probes(),
        include_str!("isolation/Numbers.cs"),
        "checked 18\n",
    );
}

#[test]
fn each_run_of_shared_code_has_its_own_literals_and_procedures() {
    // The last procedure has too many captures for fields.
    let names: Vec<_> = (0..300).map(|it| format!("v{it}")).collect();
    let bindings: String = names.iter().map(|it| format!("({it} (list 0))")).collect();
    let snippet = format!(
        "(let ({bindings})
           (vector (lambda () '#0=(#1=\"text\" #1# #(#u8(1)) . #0#))
                   (lambda () (lambda (x) x))
                   (lambda () (list \"last\" {}))))",
        names.join(" ")
    );
    let (module, _) = enclose(vec![bound(&snippet)], Timing::AtOnce(Vec::new()));
    let name = AssemblyName {
        name: "shared".into(),
        version: [0; 4],
    };
    let request = Request::new(name, Options::shared(), Vec::new());
    let output = backend::compile(vec![module], &request, &()).expect("an assembly");
    let project = with_probes();
    project.write("shared.dll", output.image);
    let expected = "\
#0=(\"Text\" \"Text\" #(#u8(2)) . #0#)
#0=(\"text\" \"text\" #(#u8(1)) . #0#)
#0=(\"text\" \"text\" #(#u8(1)) . #0#)
(#t #t \"last\" 301)
owners: True True True False
";
    assert_host_prints(&project, include_str!("isolation/Runs.cs"), expected);
}
