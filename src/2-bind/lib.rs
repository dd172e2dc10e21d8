//! Hygienic expansion: from a unit's syntax and its imports' externs to a module.
//!
//! [`find_units`] and [`bind`] recurse on the syntax, and need a stack of 1 GiB for the deepest.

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
mod macros;
mod special;
#[cfg(test)]
mod tests;
mod top_level;
mod unbound;
mod unit;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use defined::{Defined, Home};
pub use evaluation::{Additions, BoundForm, Literals, TopLevel};
pub use externs::Externs;
pub use heading::Heading;
pub use host::{ForeignMember, Host};
pub use import_set::{Filter, ImportSet, WrittenName, library_name};
pub use include::included_paths;
pub use special::{special_form_usage, syntax_library_name};
pub use unit::{Unit, Units, find_evaluated_units, find_units};

use base::diagnostic::Diagnostic;
use binder::Binder;
use ir::{Body, LibraryName, Module};

/// The result of binding. The module must not be compiled if any diagnostic is an error.
pub struct Bound {
    pub module: Module,
    pub externs: Externs,
    /// What its `define` forms and their kin bind, in bodies too.
    pub defined: Vec<Defined>,
    /// Empty unless the host is an editor's.
    pub index: index::Index,
    pub diagnostics: Vec<Diagnostic>,
}

/// Binds a unit. An import that `imports` lacks is taken as already reported, and names that
/// might have come from it are not reported as unbound.
pub fn bind(unit: &Unit, imports: &BTreeMap<LibraryName, Arc<Externs>>, host: &dyn Host) -> Bound {
    let mut binder = Binder::new(unit, host);
    binder.import_all(imports);
    let mut forms = binder.top_level();
    binder.check_argument_counts();
    let (externs, exports) = binder.export_all();
    forms.extend(binder.mention_types(externs.libraries()));
    let defined = std::mem::take(&mut binder.defined);
    let index = binder.take_index(&forms);
    let (mut module, diagnostics) = binder.finish();
    module.bodies.push(Body {
        library: unit.name.clone(),
        imports: unit.imports().into_iter().map(|(name, _)| name).collect(),
        exports,
        forms,
    });
    Bound {
        module,
        externs,
        defined,
        index,
        diagnostics,
    }
}
