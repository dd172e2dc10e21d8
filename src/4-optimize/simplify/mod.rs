//! Inlines procedures, propagates copies and constants, folds operations, and takes apart objects
//! that don't escape. It does all of these in one walk, because each gives the others more to do.
//! It is a source-level simplifier in the manner of Chez Scheme's `cp0` and GHC's simplifier.
//!
//! ```scheme
//! (define (split n) (values (quotient n 10) (remainder n 10)))
//! (define (digit-sum n)
//!   (let-values (((tens units) (split n))) (+ tens units)))
//! ```
//!
//! `split` is inlined, which puts the `values` next to the code that takes it apart. After `prune`
//! has removed the dead bindings, nothing is allocated:
//!
//! ```scheme
//! (define (digit-sum n)
//!   (let* ((a (quotient n 10)) (b (remainder n 10))) (+ a b)))
//! ```
//!
//! # How it works
//!
//! An **atom** is an expression that costs nothing to copy: a constant, a local variable or a
//! primitive. A variable that is bound to an atom is replaced by it. `walk` simplifies an expression
//! into a list of **steps**, which are the bindings and effects that it starts with, and the rest.
//! What is learnt from each binding goes into the `Simplifier`, for the code that follows.
//!
//! | File | Job |
//! |---|---|
//! | `walk` | Goes through the tree, and drops the branches that can't be taken |
//! | `steps` | Binds variables, and rebuilds a scope from its steps |
//! | `inline` | Replaces calls with the callee's code |
//! | `rules` | Rewrites operations, and reads the parts of known pairs, records and values |
//! | `fold` | Computes operations on constants |
//! | `joins` | Passes multiple values from branches as arguments |
//! | `literals` | Finds the literal lists that can't change |
//!
//! # Invariants
//!
//! - Every variable is bound once and never assigned. What is known about one therefore holds
//!   everywhere, and code can be moved without renaming. Only a copy of code needs new variables.
//! - The order of evaluation is kept. Before the steps of one operand move in front of a call, the
//!   earlier operands are bound to variables.
//! - The census may count too many references to a variable, but never too few. Code is moved only
//!   when the count is one.
//! - Dead bindings are left behind for `prune`. The census is taken at the start, so an object that
//!   stops escaping during one round may be taken apart only in the next.

mod context;
mod fold;
mod inline;
mod joins;
mod literals;
mod rules;
mod simplifier;
mod steps;
mod walk;

pub use literals::{Literals, share_only_held_literals};

use ir::{Expr, Program};
use rustc_hash::FxHashMap;

use crate::census::Census;
use context::Context;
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
        top_level: program.procedures.iter().map(|it| it.variable).collect(),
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
