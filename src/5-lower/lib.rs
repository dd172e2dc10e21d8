//! Lowering turns the tree into functions of basic blocks, in which closures, loops and frames are
//! explicit. `code.rs` defines the result, and `--emit lowered` prints it.
//!
//! ```scheme
//! (define (adder a) (lambda (x) (+ x a)))
//! ```
//!
//! The inner `lambda` becomes a function of its own, which reads `a` from its closure. This is
//! closure conversion:
//!
//! ```text
//! function adder(a)
//!     return new lambda(a)
//!
//! function lambda(closure, x)
//!     a = capture 0 of closure
//!     return Add(x, a)
//! ```
//!
//! It has two halves, with the passes of the `specialise` crate between them.
//!
//! | | File | Job |
//! |---|---|---|
//! | [`lower`] | `prepare.rs` | Names every procedure, and makes procedures of the top-level forms |
//! | | `loops.rs` | Finds the procedures that can be jumps, which is contification |
//! | | `closures.rs` | Finds what each procedure captures, and how it gets that |
//! | | `build/` | Writes the blocks |
//! | [`make_resumable`] | `control.rs` | Finds the functions that may unwind the stack, and makes loops poll |
//! | | `nest.rs` | Keeps temporaries on the evaluation stack |
//! | | `frames.rs` | Lists what each frame saves |
//!
//! # Invariants
//!
//! - Only a block's exit can call a Scheme procedure, so only there can the stack unwind.
//! - Blocks are in reverse postorder, so only a loop jumps backwards. A pass that changes them calls
//!   [`tidy::tidy`] to restore that.
//! - A local may be assigned in several places. This is not static single assignment form.
//!
//! [`Code::validate`] lists and checks the rest.

mod build;
mod closures;
mod code;
mod control;
pub mod flow;
mod formulas;
mod frames;
pub mod liveness;
mod loops;
mod nest;
mod prepare;
mod print;
pub mod tidy;
mod validate;

pub use closures::ClosureStyle;
pub use code::*;

use ir::Program;

/// Makes functions of the program's procedures. With `libraries_start_apart`, each library's body
/// is a procedure of its own; otherwise one runs them all.
pub fn lower(mut program: Program, style: ClosureStyle, libraries_start_apart: bool) -> Code {
    if !program.is_only_scheme {
        prepare::use_waiting_forms(&mut program);
    }
    let starts = prepare::make_everything_a_procedure(&mut program, libraries_start_apart);
    let labels = loops::find_labels(&program);
    let plans = closures::plan(&program, &labels, style);
    build::build(program, &labels, &plans, style, starts)
}

/// Adds what lets the stack unwind: budgets, polls in loops and frames to save. With
/// `every_loop_polls`, no loop can keep the driver waiting. Without `nests`, each operation stays a statement.
pub fn make_resumable(code: &mut Code, every_loop_polls: bool, nests: bool) {
    control::assign_budgets(code, every_loop_polls);
    let unwinds = code
        .functions
        .iter()
        .map(|function| function.unwinds)
        .collect();
    for function in &mut code.functions {
        if nests {
            nest::nest_operations(function);
        }
        frames::plan_frames(function, &unwinds);
    }
}
