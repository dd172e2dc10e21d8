//! Exposing .NET types to an engine. `hosting/Grants.cs` has the checks of the engine itself.

use std::sync::Arc;

use bind::Externs;
use ir::{LibraryName, Module, Name};
use make::ClrLibraries;
use runtime_lib::HOSTING_IMAGE;

use crate::documentation::{fenced_blocks, output_in_comments};
use crate::passes::harness::bound_with;
use crate::support::{Project, library};

#[test]
#[cfg(unix)]
fn the_manual_s_example_prints_what_its_comments_say() {
    let mut blocks = fenced_blocks(include_str!("../docs/grants.md"));
    let (_, source) = blocks.next().expect("an example");
    // Any library's build puts the runtime and the standard libraries beside it.
    let project = Project::with(&[("any.sld", &library("any", "", "", ""))]);
    project.run("feersum build any.sld").succeeds();
    project.write("bin/Feersum.Hosting.dll", HOSTING_IMAGE);
    project.compile_csharp(source, "bin");
    let compiler = project.path("bin/feersum-compiler");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_feersum"), compiler).expect("a link");
    project
        .run("dotnet bin/host.dll")
        .prints(&output_in_comments(source));
}

#[test]
fn code_needs_the_permission_only_where_it_avoids_the_runtime_s_check() {
    let direct = [
        "(lambda (x) (Point.X x))",
        "(lambda (x) (Point.is? x))",
        "(lambda () (clr-new (System.Drawing.Point 1 2)))",
        "(lambda (x) (Point.Offset Point.Empty x x))",
        "Monday",
        "(lambda (x) (clr-case System.DayOfWeek x ((Monday) 1)))",
        "(%clr-implement IDisposable.typeof (list (cons 'Dispose list)))",
    ];
    for form in direct {
        assert!(bound(form, false).needs_clr(), "{form}");
        assert!(!bound(form, true).needs_clr(), "{form}");
    }
    for form in ["(define-clr-class Bare)", "(clr-lambda () System.Int32 1)"] {
        assert!(bound(form, false).needs_clr(), "{form}");
    }
    for form in ["(lambda (x) (clr-send x X))", "Point.X", "Point.typeof"] {
        assert!(!bound(form, false).needs_clr(), "{form}");
    }
}

/// A program of one form, which sees three types.
fn bound(form: &str, lacks_clr: bool) -> Module {
    let mut types = ClrLibraries::default();
    types.are_withheld = lacks_clr;
    let mut imports = Vec::new();
    for (name, members) in [
        ("System.Drawing.Point", "typeof is? new X Offset Empty"),
        ("System.DayOfWeek", "Monday"),
        ("System.IDisposable", "typeof Dispose"),
    ] {
        types.expose(name, members.split(' '), [].into_iter());
        let library = LibraryName::new(["clr", name]);
        let members = Vec::from_iter(members.split(' ').map(Name::from));
        let externs = Externs::of_variables(members.iter().map(|it| (it, &library, it)));
        imports.push((library, Arc::new(externs)));
    }
    let text = format!(
        "(import (feersum syntax) (feersum primitives) (prefix (clr System.Drawing.Point) Point.)
                 (clr System.DayOfWeek) (prefix (clr System.IDisposable) IDisposable.))
         {form}"
    );
    bound_with(&text, types, imports)
}
