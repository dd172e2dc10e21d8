//! Reads symbols back with .NET's own reader, and sees them in a stack trace.

use sha2::{Digest, Sha256};

use crate::support::{Project, library};

const MAIN: &str = "\u{feff}(import (scheme base) (scheme write) (util scale))\r
(define (classify n)\r
  (let ((limit 10) (t n))\r
    (if (< n limit)\r
        (let ((small (* n 2)))\r
          (display small))\r
        (let ((limit (+ n 1)))\r
          (display limit)))\r
    (let ((t (- t)))\r
      (display t))\r
    (display t)\r
    limit))\r
(classify ((scaler 3) 4))\r
";

const SCALE: &str = "(define-library (util scale)
  (import (scheme base))
  (export scaler)
  (begin
    (define unit (list 1))
    (define (scaler factor)
      (lambda (x)
        (* x factor (car unit))))))
";

fn project() -> Project {
    Project::with(&[("main.scm", MAIN), ("util/scale.sld", SCALE)])
}

#[test]
fn symbols_give_documents_lines_and_variables() {
    let project = project();
    project.write("reader/empty", "");
    project.compile_csharp(include_str!("csharp/SymbolReader.cs"), "reader");
    let list_with = |setting: &str, options: &str| {
        project
            .shell(&format!("{setting} feersum build main.scm {options}"), "")
            .succeeds();
        project.run("dotnet bin/main.dll").prints("13-1212");
        project
            .run("dotnet reader/host.dll bin/main.dll")
            .succeeds()
            .stdout
    };
    let list = |options| list_with("", options);
    insta::assert_snapshot!(list("--configuration Debug"));

    let in_units = list_with("FEERSUM_LARGEST_UNIT=1", "--configuration Debug");
    let whole = list("--configuration Debug");
    for point in whole.lines().filter(|line| line.starts_with(' ')) {
        assert!(in_units.contains(point), "{point} is not in\n{in_units}");
    }

    for level in ["-O0", "-O2"] {
        let listing = list(level);
        let start = format!("optimizer disabled: False\n{}", document("main.scm", MAIN));
        assert!(listing.starts_with(&start), "{listing}");
        assert!(listing.contains("main.scm:11 (display t)"), "{listing}");
    }

    // A program that evaluates has its libraries in an assembly of their own.
    let evaluating = format!("{MAIN}(import (scheme eval)) (define evaluate eval)");
    project.write("main.scm", &evaluating);
    assert!(list("-O0").contains(&document("main.scm", &evaluating)));
    let libraries = project.run("dotnet reader/host.dll bin/main.Libraries.dll");
    let listing = libraries.succeeds().stdout;
    assert!(
        listing.contains(&document("util/scale.sld", SCALE)),
        "{listing}"
    );
}

#[test]
fn files_of_one_name_are_told_apart() {
    let util = |name| library(name, "", name, &format!("(define ({name} x) (car x))"));
    let includer = |name| library(name, "", name, "(include \"body.scm\")");
    let main = "(import (scheme base) (a) (b) (c) (d)) (a (b (c (d '(((1)))))))";
    let files = [
        ("a/util.sld", &*util("a")),
        ("b/util.sld", &util("b")),
        ("one/body.scm", "(define (c x) (car x))"),
        ("two/body.scm", "\n(define (d x) (car x))"),
    ];
    let project = Project::with(&files);
    project.write("main.scm", main);
    project.write("one/c.sld", includer("c"));
    project.write("two/d.sld", includer("d"));
    let build = "feersum build main.scm a/util.sld b/util.sld -I one -I two -O0";
    project.run(build).succeeds();
    project.run("dotnet bin/main.dll").reports("a/util.sld:5");

    project.write("reader/empty", "");
    project.compile_csharp(include_str!("csharp/SymbolReader.cs"), "reader");
    let listing = project.run("dotnet reader/host.dll bin/main.dll");
    let listing = listing.succeeds().stdout;
    for (name, text) in files {
        assert!(listing.contains(&document(name, text)), "{listing}");
    }
}

fn document(name: &str, text: &str) -> String {
    let checksum = Sha256::digest(text)
        .into_iter()
        .map(|byte| format!("{byte:02x}"));
    format!("document {name} {}\n", String::from_iter(checksum))
}

#[test]
fn release_symbols_are_the_same_anywhere_and_are_restored() {
    let (here, there) = (project(), project());
    here.run("feersum build main.scm").succeeds();
    there.run("feersum build main.scm").succeeds();
    std::fs::remove_file(there.path("bin/main.pdb")).expect("the symbols");
    there.run("feersum build main.scm").succeeds();
    assert!(here.read("bin/main.pdb") == there.read("bin/main.pdb"));
}

#[test]
fn a_stack_trace_has_scheme_names_and_lines() {
    let body = "(define (make-visitor probe)
  (define (visit-item! x)
    (list (probe x)))
  visit-item!)
(define (walk-tree probe)
  (list ((make-visitor probe) 1)))";
    let project = Project::with(&[("walk.sld", &library("walk", "", "walk-tree", body))]);
    project
        .run("feersum build walk.sld --configuration Debug")
        .succeeds();
    let caller = r#"System.Func<object[], object> probe = _ => {
        foreach (var frame in new System.Diagnostics.StackTrace(true).GetFrames())
            if (frame.GetFileName() is { } file)
                System.Console.WriteLine($"{frame.GetMethod().Name} {System.IO.Path.GetFileName(file)}:{frame.GetFileLineNumber()}");
        return null;
    };
    Walk.WalkTree(probe);"#;
    project.compile_csharp(caller, "bin");
    project
        .run("dotnet bin/host.dll")
        .prints("visit-item! walk.sld:7\nwalk-tree walk.sld:10\n");
}
