//! Exposing .NET types to an engine. `hosting/Grants.cs` has the checks of the engine itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::source::Source;
use bind::{Externs, ForeignMember, Host};
use clr::foreign::{ForeignType, Heritage};
use ir::{LibraryName, Module, Name, primitives};
use make::ClrLibraries;
use runtime_lib::HOSTING_IMAGE;

use crate::documentation::{fenced_blocks, output_in_comments};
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
    let mut imports = BTreeMap::from([
        (
            bind::syntax_library_name(),
            Externs::of_special_forms().into(),
        ),
        (
            primitives::library_name(),
            Externs::of_module(&primitives::library()).into(),
        ),
    ]);
    for (name, members) in [
        ("System.Drawing.Point", "typeof is? new X Offset Empty"),
        ("System.DayOfWeek", "Monday"),
        ("System.IDisposable", "typeof Dispose"),
    ] {
        types.expose(name, members.split(' '), [].into_iter());
        let library = LibraryName::new(["clr", name]);
        let members = Vec::from_iter(members.split(' ').map(Name::from));
        let externs = Externs::of_variables(members.iter().map(|it| (it, &library, it)));
        imports.insert(library, Arc::new(externs));
    }
    let text = format!(
        "(import (feersum syntax) (feersum primitives) (prefix (clr System.Drawing.Point) Point.)
                 (clr System.DayOfWeek) (prefix (clr System.IDisposable) IDisposable.))
         {form}"
    );
    let (source, host) = (
        Source::new("main.scm", "main.scm", text.as_bytes()),
        OnlyTypes(types),
    );
    let program = bind::find_units(&source, &host).program.expect("a program");
    let bound = bind::bind(&program, &imports, &host);
    let errors = bound.diagnostics.iter().filter(|it| it.is_error());
    assert_eq!(Vec::from_iter(errors.map(|it| &it.message)), [""; 0]);
    bound.module
}

struct OnlyTypes(ClrLibraries);

impl Host for OnlyTypes {
    fn grants_clr(&self) -> bool {
        !self.0.are_withheld
    }

    fn foreign_member(&self, library: &LibraryName, name: &str) -> Result<ForeignMember, String> {
        self.0.member(library, name)
    }

    fn foreign_type(&self, name: &str, arguments: Vec<ForeignType>) -> Result<ForeignType, String> {
        self.0.named(name, arguments)
    }

    fn foreign_heritage(&self, owner: &ForeignType) -> Option<Arc<Heritage>> {
        Some(self.0.heritage(owner))
    }

    fn has_feature(&self, _: &str) -> bool {
        false
    }

    fn has_library(&self, _: &LibraryName) -> bool {
        false
    }

    fn include(&self, _: &Source, _: &str) -> Result<Arc<Source>, String> {
        Err("there are no files".into())
    }

    fn implicit_libraries(&self) -> Vec<LibraryName> {
        Vec::new()
    }

    fn library_exporting(&self, _: &str) -> Option<LibraryName> {
        None
    }

    fn library_source(&self, _: &LibraryName, _: &str) -> Option<Arc<Source>> {
        None
    }
}
