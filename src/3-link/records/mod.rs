//! Gives classes to R6RS's record types, so that they are compiled as R7RS's are.
//!
//! The binder sees one library, and so can't know the fields of a type's parent. It binds each
//! definition to primitives that work for any parent, at the cost of a descriptor and an array:
//!
//! ```scheme
//! (define type~ (%define-record-type 'circle parent~ #f #f #f '#((immutable radius))))
//! (define (circle-radius record) (%record-ref record type~ 0 'circle-radius))
//! (define make-circle (record-constructor circle))
//! ```
//!
//! If all of a type's ancestors are defined in the same assembly, that becomes:
//!
//! ```scheme
//! (define (circle-radius record) (#get:radius record))
//! (define (make-circle name radius) (#new:circle name radius))
//! ```
//!
//! | File | Job |
//! |---|---|
//! | `definitions.rs` | Finds a module's definitions |
//! | `protocols.rs` | Finds the protocols that can't keep the record that they make |
//! | `classes.rs` | Decides which get classes, from those of the whole assembly |
//! | `rewrite.rs` | Replaces the primitives with operations |
//! | `constructors.rs` | Writes out each constructor, with the protocols of all its ancestors |
//! | `tables.rs` | Adds the rows that the new code uses to the module |
//!
//! This comes before the rest of linking, at every level. Any other type stays **general**, and
//! `runtime-lib/Feersum.Runtime/Records/README.md` says how the two kinds work together.

mod classes;
mod constructors;
mod definitions;
mod protocols;
mod rewrite;
mod tables;

pub use classes::{Classes, choose_classes};
pub use definitions::Definitions;
pub use rewrite::use_classes;

use ir::{Module, OutputKind};

/// Does all the steps, for the modules of a whole assembly. Each comes after those that it imports.
pub fn compile_record_types(modules: &mut [Module], kind: OutputKind) {
    let definitions: Vec<_> = modules.iter().map(Definitions::of).collect();
    let classes = choose_classes(definitions.iter(), kind);
    for (module, classes) in modules.iter_mut().zip(&classes) {
        use_classes(module, classes);
    }
}
