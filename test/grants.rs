//! Exposing .NET types to an engine. `hosting/Grants.cs` has the checks of the engine itself.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::source::Source;
use bind::Externs;
use ir::{Module, primitives};
use make::{Client, Disk, Macros, RecordingHost, References, Standard, World};
use runtime_lib::HOSTING_IMAGE;

use crate::documentation::{fenced_blocks, output_in_comments};
use crate::support::Project;

#[test]
#[cfg(unix)]
fn the_manual_s_example_prints_what_its_comments_say() {
    let mut blocks = fenced_blocks(include_str!("../docs/grants.md"));
    let (_, source) = blocks.next().expect("an example");
    let project = Project::with(&[]);
    project.write("bin/Feersum.Hosting.dll", HOSTING_IMAGE);
    project.compile_csharp(source, "bin");
    let compiler = project.path("bin/feersum-compiler");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_feersum"), compiler).expect("a link");
    project
        .run("dotnet bin/host.dll")
        .prints(&output_in_comments(source));
}

#[test]
fn code_needs_the_permission_only_where_it_passes_the_runtime_s_check_by() {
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
    let mut references = References::default();
    references.types.are_withheld = lacks_clr;
    let exposed = [
        ("System.Drawing.Point", "new X Offset Empty"),
        ("System.DayOfWeek", "Monday"),
        ("System.IDisposable", "Dispose"),
    ];
    for (name, members) in exposed {
        (references.types).expose(name, members.split(' '), [].into_iter());
    }
    let disk = Disk::default();
    let standard = Standard::load().expect("the standard libraries");
    let world = World {
        client: Client::Compiler,
        files: &disk,
        standard: &standard,
        references: &references,
        features: &[],
        library_folders: Vec::new(),
        named_libraries: BTreeSet::new(),
        macros: Macros::in_helper(None),
    };
    let host = RecordingHost::new(&world);
    let text = format!(
        "(import (feersum syntax) (feersum primitives) (prefix (clr System.Drawing.Point) Point.)
                 (only (clr System.DayOfWeek) Monday) (prefix (clr System.IDisposable) IDisposable.))
         {form}"
    );
    let source = Source::new("main.scm", "main.scm", text.as_bytes());
    let program = bind::find_units(&source, &host).program.expect("a program");
    let mut imports = host.externs_of(exposed.map(|(name, _)| ir::LibraryName::new(["clr", name])));
    let built_in = [
        (bind::syntax_library_name(), Externs::of_special_forms()),
        (
            primitives::library_name(),
            Externs::of_module(&primitives::library()),
        ),
    ];
    imports.extend(built_in.map(|(name, externs)| (name, Arc::new(externs))));
    let bound = bind::bind(&program, &imports, &host);
    let errors = bound.diagnostics.iter().filter(|it| it.is_error());
    assert_eq!(Vec::from_iter(errors.map(|it| &it.message)), [""; 0]);
    bound.module
}
