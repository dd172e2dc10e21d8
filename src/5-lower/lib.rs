//! From the tree to functions of basic blocks, in which closures, loops and frames are explicit.

mod build;
mod closures;
mod code;
mod control;
mod frames;
pub mod liveness;
mod loops;
mod nest;
mod prepare;
mod print;
pub mod tidy;

pub use code::*;

use ir::Program;

/// How procedures reach the variables that they capture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClosureStyle {
    /// Through an `object[]` environment.
    Environments,
    /// As extra arguments if every call is known, and otherwise through the closure's own fields.
    Flat,
}

/// Makes functions of the program's procedures. With `libraries_start_apart`, each library's body
/// is a procedure of its own; otherwise one runs them all.
pub fn lower(mut program: Program, style: ClosureStyle, libraries_start_apart: bool) -> Code {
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
