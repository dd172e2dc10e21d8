//! Compiles a snippet, and shows it together with what the passes make of it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use backend::{Observer, Options, Request, Stage};
use base::source::Source;
use bind::{Externs, ForeignMember, Host};
use clr::foreign::{ForeignType, Heritage};
use ir::{AssemblyName, Level, LibraryName, Module, OutputKind, Program, primitives};
use link::Adoption;
use link::evaluated::Timing;
use make::ClrLibraries;

use crate::support::Project;

/// The tree after linking and then only these passes of the optimizer.
pub fn after(passes: &[&str], snippet: &str) -> String {
    let title = [&["link"], passes].concat().join(", ");
    show(snippet, &format!("after {title}"), compile(passes, snippet))
}

/// What the command prints. Here the snippet can also use the procedures that are written in Scheme.
pub fn emitted(options: &str, snippet: &str) -> String {
    let project = Project::with(&[("main.scm", snippet.trim())]);
    let outcome = project.run(&format!("feersum build main.scm {options}"));
    show(snippet, options, outcome.succeeds().stdout)
}

pub fn show(snippet: &str, title: &str, result: impl Display) -> String {
    format!("{}\n\n---- {title}\n{result}", snippet.trim())
}

/// What the back end makes of the snippet, with options that the command has no way to ask for.
pub fn listed(options: Options, stage: Stage, snippet: &str) -> String {
    let mut module = bound(snippet);
    if options.kind == OutputKind::Evaluated {
        (module, _) = link::evaluated::enclose(vec![module], Timing::AtOnce(Vec::new()));
    }
    let name = AssemblyName {
        name: "snippet".into(),
        version: [0; 4],
    };
    let lister = Lister(stage, OnceLock::new());
    backend::compile(
        vec![module],
        &Request::new(name, options, Vec::new()),
        &lister,
    )
    .expect("an assembly");
    show(
        snippet,
        &format!("{stage:?}"),
        lister.1.get().expect("a listing"),
    )
}

struct Lister(Stage, OnceLock<String>);

impl Observer for Lister {
    fn wanted_listing(&self) -> Option<Stage> {
        Some(self.0)
    }

    fn listing(&self, text: &dyn Display) {
        self.1.get_or_init(|| text.to_string());
    }
}

/// The snippet is a program that sees only the special forms and the primitives.
pub fn bound(snippet: &str) -> Module {
    bound_with(snippet, ClrLibraries::default(), Vec::new())
}

/// The same, with libraries of .NET types that it may import too.
pub fn bound_with(
    snippet: &str,
    types: ClrLibraries,
    libraries: Vec<(LibraryName, Arc<Externs>)>,
) -> Module {
    let mut imports = BTreeMap::from([
        (
            bind::syntax_library_name(),
            Arc::new(Externs::of_special_forms()),
        ),
        (
            primitives::library_name(),
            Arc::new(Externs::of_module(&primitives::library())),
        ),
    ]);
    imports.extend(libraries);
    let host = NoFiles(types);
    let source = Source::new("main.scm", "main.scm", snippet.trim().as_bytes());
    let units = bind::find_units(&source, &host);
    let bound = bind::bind(&units.program.expect("a program"), &imports, &host);
    let messages = units.diagnostics.iter().chain(&bound.diagnostics);
    assert_eq!(Vec::from_iter(messages.map(|it| &it.message)), [""; 0]);
    bound.module
}

pub fn compile(passes: &[&str], snippet: &str) -> Program {
    let kind = OutputKind::Program {
        exit_with_value: false,
    };
    let mut program = link::link(vec![bound(snippet)], &[], kind, Adoption::Nothing);
    program.is_only_scheme = true;
    let known = BTreeMap::from_iter(optimize::tree_passes(Level::O2));
    for pass in passes {
        known[pass](&mut program);
        program.validate().expect("a valid tree");
    }
    program
}

struct NoFiles(ClrLibraries);

impl Host for NoFiles {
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
        vec![bind::syntax_library_name(), primitives::library_name()]
    }

    fn library_exporting(&self, _: &str) -> Option<LibraryName> {
        None
    }

    fn library_source(&self, _: &LibraryName, _: &str) -> Option<Arc<Source>> {
        None
    }
}
