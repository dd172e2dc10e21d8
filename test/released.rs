//! What a release made goes on working. `released/0.1.0` holds libraries as that release compiled
//! them, and its runtime's public API. Nothing there may change.

use std::collections::BTreeSet;
use std::fs;

use runtime_lib::HOSTING_IMAGE;

use crate::support::{Project, checkout, program};

/// Each of these has its upgrade step in CHANGELOG.md, and no compiled Scheme uses it.
const CHANGED_ON_PURPOSE: &[&str] = &[
    "Feersum.Pair: Object Car",
    "Feersum.Pair: Object Cdr",
    "Feersum.Pair: sealed type, from Object",
];

/// Only the standard libraries called these, and they come with their runtime.
const NEVER_IN_A_LIBRARY: &[&str] = &[
    "ClrPrimitives: static Boolean MoveNext(Object)",
    "ClrPrimitives: static Void Dispose(Object, Site)",
    "HashTables: static Boolean Replace(Feersum.HashTable, Int64, Object, Object)",
    "HashTables: static Int64 Next(Feersum.HashTable, Int64)",
    "HashTables: static Int64 Remove(Feersum.HashTable, Int64)",
    "HashTables: static Void Add(Feersum.HashTable, Object, Int64, Object)",
    "Promises: static Void Absorb(Object, Object)",
];

/// Has the released assemblies of these names in `folder`.
fn project_with(folder: &str, names: &[&str]) -> Project {
    let project = Project::with(&[("user.scm", include_str!("released/user.scm"))]);
    for name in names {
        let path = checkout().join(format!("test/released/0.1.0/{name}.dll"));
        let image = fs::read(path).expect("a released assembly");
        project.write(&format!("{folder}/{name}.dll"), image);
    }
    project
}

fn references(names: &[&str]) -> String {
    let options = names.iter().map(|name| format!("-r old/{name}.dll"));
    options.collect::<Vec<_>>().join(" ")
}

#[test]
fn programs_use_released_libraries() {
    for (language, options) in [("Language", "-O0"), ("Unoptimized", "-O2 --prepack")] {
        let names = [language, "Interop", "Standard", "Packed", "Shipping"];
        let line = format!("feersum run user.scm {} {options}", references(&names));
        project_with("old", &names)
            .run(&line)
            .prints(include_str!("released/user.out"));
    }
}

/// Threads that blocked would take minutes to be replaced.
#[test]
fn fibers_suspend_inside_released_libraries() {
    let names = ["Language"];
    let project = project_with("old", &names);
    let body = "(define gate (make-channel)) (define arrivals (make-channel 2000))
        (define (wait . terms) (channel-put! arrivals 0) (channel-get! gate) (apply + (level) terms))
        (define (start n) (spawn (lambda () (with-level 2 (lambda () (total wait 0 (list n)))))))
        (define fibers (map start (make-list 2000 1)))
        (for-each (lambda (fiber) (channel-get! arrivals)) fibers)
        (channel-close! gate)
        (write (apply + (map join fibers)))";
    let imports = "(released language) (feersum builtin fibers)";
    project.write("main.scm", program(imports, body));
    let line = format!("feersum run main.scm {}", references(&names));
    project.run(&line).prints("42000");
}

#[test]
fn csharp_and_engines_use_released_libraries() {
    let names = ["Language", "Interop", "Shipping", "Surcharge"];
    let project = project_with("old", &names);
    project.write("empty.sld", "(define-library (empty))");
    let line = format!("feersum build empty.sld {}", references(&names));
    project.run(&line).succeeds();
    project.write("bin/Feersum.Hosting.dll", HOSTING_IMAGE);
    project.compile_csharp(include_str!("released/Host.cs"), "bin");
    project
        .run("dotnet bin/host.dll")
        .prints("6\nx\nTrue\n2\n14 9\n((1 2) #(2) #(1 2 1 2) #(-1 -2))\n30\n40\n0\n");
}

#[test]
fn the_public_api_has_all_that_was_released() {
    let project = Project::with(&[("empty.sld", "(define-library (empty))")]);
    project.run("feersum build empty.sld").succeeds();
    project.write("bin/Feersum.Hosting.dll", HOSTING_IMAGE);
    project.compile_csharp(include_str!("released/PublicApi.cs"), "bin");
    let listing = project.run("dotnet bin/host.dll").succeeds().stdout;
    let present: BTreeSet<_> = listing.lines().collect();
    let released = include_str!("released/0.1.0/public-api.txt").lines();
    let lost: Vec<_> = released.filter(|line| !present.contains(line)).collect();
    assert_eq!(lost, [NEVER_IN_A_LIBRARY, CHANGED_ON_PURPOSE].concat());
}
