//! The optional passes. None changes what a program prints or which error it raises.

mod census;
mod copy;
mod prune;
mod simplify;
mod sizes;
mod static_arguments;
mod tail_calls;
mod unroll;

use ir::{Level, Program};
use link::shake;

pub type Pass<T> = (&'static str, fn(&mut T));

/// The passes over the tree, in order.
pub fn tree_passes(level: Level) -> Vec<Pass<Program>> {
    let round: [Pass<Program>; 3] = [
        ("simplify", simplify::simplify),
        ("prune", prune::prune),
        ("shake", shake),
    ];
    let mark: Pass<Program> = ("tail calls", tail_calls::mark_tail_calls);
    let hoist: Pass<Program> = ("static arguments", static_arguments::hoist_static_arguments);
    let unroll: Pass<Program> = ("unroll", unroll::unroll_tree_recursions);
    match level {
        Level::O0 => Vec::new(),
        Level::O1 => [&[mark][..], &round].concat(),
        // Inlining shows the next round which pairs and records don't escape.
        Level::O2 => [&[mark, hoist][..], &round, &round, &[unroll], &round].concat(),
    }
}
