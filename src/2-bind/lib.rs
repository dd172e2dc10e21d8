//! Binding: from the syntax of one library or program to an [`ir::Module`]. The usual names for this
//! work are *hygienic macro expansion* and *name resolution*.
//!
//! Before:
//!
//! ```scheme
//! (import (scheme base))
//! (define-syntax either
//!   (syntax-rules ()
//!     ((_ a b) (let ((t a)) (if t t b)))))
//! (define (f t) (either #f t))
//! ```
//!
//! After, as `--emit bound` prints it:
//!
//! ```scheme
//! (define f (lambda (t.1) (let* ((t.2 #f)) (if t.2 t.2 t.1))))
//! ```
//!
//! The macro is gone, and each name has become a reference to one variable. The macro's `t` has not
//! captured the user's `t`, which is what hygiene means.
//!
//! # How it works
//!
//! A *unit* is one library or one program. [`find_units`] parses a file and reads the declarations of
//! its units, which tells a build what they import. [`bind`] then turns one unit into a module and
//! its *externs*. Those are all that an importer needs to know of a library: its exports and its
//! macros. Whatever either function needs from outside comes through the [`Host`] trait.
//!
//! | Where | Job |
//! |---|---|
//! | `environment.rs` | Hygiene. An identifier is a name and a *mark*, and each expansion makes new marks |
//! | `body.rs` | Takes two passes over a body: one finds the definitions, and one binds the expressions |
//! | `expression.rs`, `forms/` | Bind calls, variables and the special forms |
//! | `macros/` | Compiles `syntax-rules`, matches patterns and fills in templates |
//! | `procedural/`, `snippet.rs`, `staging.rs` | Bind `syntax-case`, and have the runtime run transformers that are Scheme code |
//! | `script.rs` | Makes `load` and `eval` work in a script |
//! | `externs/` | Writes and reads externs |
//! | `foreign/` | Turns each use of a .NET member into operations, and defines classes |
//! | `evaluation/` | Binds one form at a time, for `eval` |
//! | `index/` | Records what each identifier means, for an editor |
//!
//! The state of the pass is one struct, in `binder.rs`. The other files add methods to it.
//!
//! # Invariants
//!
//! - A unit is bound alone. It sees the externs of its imports and never their code, so an edit to
//!   the body of a procedure can't change how an importer is bound, unless a transformer calls it.
//! - Binding goes on after an error. The module must not be compiled then.
//! - The *site* of expanded code, which is the place that a backtrace shows, is the use of the macro.
//!   Only diagnostics point into a macro's template.
//! - Expansion always ends, because each top-level form has a limited amount of *fuel*. A macro can
//!   share parts so that a small tree takes exponential time to walk. Code that walks syntax which a
//!   macro may have made must therefore first call `spend` or `spend_on_walk`.
//! - Expanded code has a limited depth, since later passes recurse on it. A form that nests its
//!   output, as `cond` nests an `if` for each clause, must add that nesting to `depth`.
//! - [`find_units`] and [`bind`] recurse on the syntax, and need a stack of 1 GiB for the deepest.
//!
//! # Adding a special form
//!
//! List it in `special.rs`, dispatch it in `expression.rs`, write it in `forms/`, and export it from
//! a standard library. If it resolves an identifier by itself, it must call `note_use`. Otherwise an
//! editor will miss that identifier when it finds references or renames.

mod arity;
mod binder;
mod body;
mod calls;
mod defined;
mod environment;
mod evaluation;
mod expression;
mod externs;
mod features;
mod foreign;
mod forms;
mod heading;
mod host;
mod import_set;
mod imports;
mod include;
pub mod index;
mod item;
mod macros;
mod procedural;
mod script;
mod script_imports;
pub mod snippet;
mod special;
mod srfi_names;
mod staging;
#[cfg(test)]
mod tests;
mod top_level;
mod unbound;
mod unit;
mod version;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use defined::{Defined, DefinedClass, Home};
pub use evaluation::{Additions, BoundForm, Literals, TopLevel};
pub use externs::Externs;
pub use externs::version_1::Externs as ExternsVersion1;
pub use heading::Heading;
pub use host::{Conversation, ForeignMember, Host, Refusal};
pub use import_set::{Filter, ImportSet, WrittenName, library_name};
pub use include::included_paths;
pub use procedural::wire::Writer as MessageWriter;
pub use script_imports::{Mentions, script_libraries};
pub use special::{special_form_usage, syntax_library_name};
pub use srfi_names::{SrfiName, TEST_FEATURE};
pub use unit::{Unit, Units, find_evaluated_units, find_standard_units, find_units};

use base::diagnostic::Diagnostic;
use binder::Binder;
use indexmap::IndexSet;
use ir::{Body, LibraryName, Module};

/// The result of binding. The module must not be compiled if any diagnostic is an error.
pub struct Bound {
    pub module: Module,
    /// The code of its transformers and properties, which importers may run.
    pub snippets: Vec<Module>,
    pub externs: Externs,
    /// What its `define` forms and their kin bind, in bodies too.
    pub defined: Vec<Defined>,
    pub classes: Vec<DefinedClass>,
    /// Empty unless the host is an editor's.
    pub index: index::Index,
    pub diagnostics: Vec<Diagnostic>,
}

/// Binds a unit. An import that `imports` lacks is taken as already reported, and names that
/// might have come from it are not reported as unbound.
pub fn bind(unit: &Unit, imports: &BTreeMap<LibraryName, Arc<Externs>>, host: &dyn Host) -> Bound {
    let mut binder = Binder::new(unit, host, None);
    binder.import_all(imports);
    let mut forms = binder.top_level();
    binder.check_argument_counts();
    let has_snippets = !binder.staging.snippets.is_empty();
    let snippets = binder.snippets_for_importers();
    let (externs, exports) = binder.export_all();
    forms.extend(binder.mention_types(externs.libraries()));
    forms.splice(..0, binder.declare_classes(externs.classes()));
    let of_classes: Vec<_> = binder.classes.imports().collect();
    let defined = std::mem::take(&mut binder.defined);
    let classes = std::mem::take(&mut binder.classes.defined);
    let index = binder.take_index(&forms);
    let (mut module, diagnostics) = binder.finish(Body {
        library: unit.name.clone(),
        imports: Vec::new(),
        exports,
        forms,
    });
    if has_snippets {
        module = procedural::without_snippets(module);
    }
    module.bodies[0].imports = linked_imports(unit, &module, of_classes);
    Bound {
        module,
        snippets,
        externs,
        defined,
        classes,
        index,
        diagnostics,
    }
}

/// A script isn't linked with the optional libraries that it could see, but only with the homes of
/// the variables that it uses.
fn linked_imports(unit: &Unit, module: &Module, of_classes: Vec<LibraryName>) -> Vec<LibraryName> {
    let mut imports: IndexSet<_> = unit.imports().into_iter().map(|(name, _)| name).collect();
    if !unit.implicit_imports.is_empty() {
        let is_written = |name: &LibraryName| unit.import_sets.iter().any(|it| it.library == *name);
        for library in script_libraries().filter(|it| !is_written(it)) {
            imports.shift_remove(&library);
        }
        let homes = module.globals.iter().map(|global| &global.library);
        imports.extend(homes.filter(|it| **it != unit.name).cloned());
    }
    imports.extend(of_classes);
    imports.into_iter().collect()
}
