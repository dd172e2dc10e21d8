//! One pass over the tree that propagates copies and constants, inlines procedures and folds
//! operations. It leaves dead bindings behind, for `prune`.
//!
//! Every variable is bound once and never assigned, so what is known about one holds everywhere,
//! and code can be moved without renaming. Only a copy of code needs new variables.

mod context;
mod fold;
mod inline;
mod joins;
mod literals;
mod rules;
mod simplifier;
mod steps;
mod walk;

use ir::{Expr, Program};
use rustc_hash::FxHashMap;

use crate::census::Census;
use context::Context;
use literals::Literals;
use simplifier::{Host, Simplifier};

pub fn simplify(program: &mut Program) {
    let (census, literals) = (Census::of(program), Literals::of(program));
    let mut bodies = std::mem::take(&mut program.module.bodies);
    let mut simplifier = Simplifier {
        module: &mut program.module,
        storage: &program.storage.raw,
        census,
        literals,
        copies: FxHashMap::default(),
        constants: FxHashMap::default(),
        procedures: FxHashMap::default(),
        aggregates: FxHashMap::default(),
        host: Host::TOP_LEVEL,
    };
    for form in bodies.iter().flat_map(|body| &body.forms) {
        simplifier.note_definition(form);
    }
    let group = simplifier.open_group(std::mem::take(&mut program.procedures));
    for form in bodies.iter_mut().flat_map(|body| &mut body.forms) {
        let value = if let Expr::Define(_, value) = form {
            &mut **value
        } else {
            form
        };
        *value = simplifier.simplify(value.take(), Context::Value);
    }
    program.procedures = simplifier.close_group(&group);
    program.module.bodies = bodies;
}
