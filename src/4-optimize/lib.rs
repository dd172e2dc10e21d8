//! The optional passes over the tree. They run after linking and before lowering.
//!
//! | Pass | What it does |
//! |---|---|
//! | `tail_calls` | Marks the tail calls of the source, so that inlining doesn't put them in backtraces |
//! | `one_thread` | Drops the locking from the standard procedures of a program with one thread |
//! | `static_arguments` | Makes `fold` and its kin inlinable, by moving the recursion into an inner loop |
//! | `simplify` | Inlines, propagates and folds, and takes apart pairs, records, rest lists and multiple values |
//! | `returns` | Removes a `call/cc` whose continuation is only used to return |
//! | `passed_values` | Returns multiple values without an object to hold them |
//! | `unroll` | Inlines a small tree recursion into itself once |
//! | `prune` | Removes the local bindings and expressions that the last pass left unused |
//! | `packed_cells` | Lets assigned variables hold numbers without boxes |
//! | `shake` | Removes unused top-level definitions. It belongs to the linker |
//! | `shared_code` | Copies the literals of code that sandboxes share. It comes last, and isn't optional |
//!
//! An allocation on .NET costs several times what it does in Chez Scheme, so most of this work aims
//! to remove allocations. [`tree_passes`] gives the order for each level, and `--emit optimized`
//! prints the result.
//!
//! # What every pass must keep
//!
//! - A program prints the same and raises the same errors, whichever passes run.
//! - Each variable is bound in one place and is never assigned. The linker has already put assigned
//!   variables in cells. A pass that copies code gives the copy new variables, through `copy`.
//! - Operands are evaluated from left to right, and an operation that may fail is never dropped.
//!
//! # Adding a pass
//!
//! Write a function of `&mut Program` in a new file here, list it in [`tree_passes`], and add a
//! snippet to `test/passes`. A debug build of the compiler validates the tree after every pass.

mod census;
mod copy;
mod one_thread;
mod packed_cells;
mod passed_values;
mod prune;
mod returns;
mod shared_code;
mod simplify;
mod sizes;
mod static_arguments;
mod tail_calls;
mod tails;
mod unroll;

use ir::{Level, Program};
use link::shake;

pub use shared_code::{copy_held_literals, separate_runs};

pub type Pass<T> = (&'static str, fn(&mut T));

/// The passes over the tree, in order.
pub fn tree_passes(level: Level) -> Vec<Pass<Program>> {
    let round: [Pass<Program>; 3] = [
        ("simplify", simplify::simplify),
        ("prune", prune::prune),
        ("shake", shake),
    ];
    let mark: Pass<Program> = ("tail calls", tail_calls::mark_tail_calls);
    let share: Pass<Program> = ("shared literals", simplify::share_only_held_literals);
    let alone: Pass<Program> = ("one thread", one_thread::assume_one_thread);
    let hoist: Pass<Program> = ("static arguments", static_arguments::hoist_static_arguments);
    let unroll: Pass<Program> = ("unroll", unroll::unroll_tree_recursions);
    let returns: Pass<Program> = ("returns", returns::replace_continuations_with_returns);
    let results: Pass<Program> = ("passed values", passed_values::pass_values_separately);
    let pack: Pass<Program> = ("packed cells", packed_cells::pack_cells);
    match level {
        Level::O0 => Vec::new(),
        Level::O1 => [&[share, mark, alone][..], &round].concat(),
        // Inlining shows the next round which pairs and records don't escape.
        Level::O2 => [
            &[share, mark, alone, hoist][..],
            &round,
            &[returns],
            &round,
            &[results, unroll],
            &round,
            &[pack],
        ]
        .concat(),
    }
}
