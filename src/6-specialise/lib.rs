//! Infers types and integer ranges, drops the checks that they prove, and unboxes numbers. It is a
//! form of basic-block versioning, done ahead of time and across calls.
//!
//! ```scheme
//! (define (next v i) (vector-ref v (+ i 1)))
//! ```
//!
//! Unspecialised, this calls the general `Add` on two objects, and unboxes the sum. But an index is
//! an integer, so the pass **guesses** that `i` is a fixnum, tests that, and adds two `long`s:
//!
//! ```text
//! b0: if PlainFixnum(i) then b1 else b3
//! b1: if SumFits(i, 1) then b2 else b3
//! b2: sum:long = Add(i, 1); return Ref(v, sum)
//! b3: suspend to b4
//! b4: sum = Add(i, 1); return Ref(v, sum)
//! ```
//!
//! A guess that fails, like an overflow, goes to **cold** code, a copy of the rest of the function
//! that holds everything boxed. Cold code is only in the function's resume method, so the JIT doesn't
//! see it unless it runs. The rest is **warm**.
//!
//! Each function is compiled again for each way that its callers hold its arguments (boxed, `long`
//! or `double`), and each block for each way that its live locals are held. Each such copy is a
//! **version**. What is known on entry to a version is joined over all the ways in, and the version is
//! compiled again until nothing changes.
//!
//! | File | Job |
//! |---|---|
//! | `facts.rs`, `ranges.rs` | The lattice: a set of types, with bounds for a fixnum |
//! | `demand.rs` | Finds the values that are used as numbers, since only those are worth unboxing |
//! | `functions.rs` | Chooses and compiles the versions of functions |
//! | `blocks.rs` | Follows one function's blocks, and chooses their versions |
//! | `operations.rs`, `branches.rs`, `calls.rs`, `guesses.rs` | Compile each statement and exit |
//! | `closures.rs` | Chooses the versions of closures, whose captures may be unboxed |
//! | `flonum_calls.rs` | Passes flonums to and from compiled libraries |
//! | `number_entries.rs` | Lets a host pass fixnums and flonums to evaluated code |
//! | `words.rs` | Reads numbers from packed cells and vectors |
//!
//! The crate also has three earlier passes over lowered code:
//!
//! | File | Job |
//! |---|---|
//! | `registers.rs` | Turns cells into locals |
//! | `modulo_cons.rs` | Turns recursions that build lists into loops |
//! | `packing/` | Chooses the vectors that hold numbers without boxes |
//!
//! # The budget
//!
//! Versions multiply, so their number is limited. A block has at most six, and then one that boxes
//! everything. So has a function, and a large one has fewer. A large function isn't compiled again for
//! the sake of cold callers, whose arguments are all boxed. They get an **adapter**, which tests the
//! arguments and calls the version that warm code calls.
//!
//! # Invariants
//!
//! - Every guess is tested. A wrong guess, or a spent budget, costs time and never changes a result.
//! - What is known only ever widens, and ranges are rounded at loops and calls, so the pass ends.
//! - A function that is a procedure's entry keeps a version that takes and returns objects.

mod blocks;
mod branches;
mod calls;
mod closures;
mod demand;
mod facts;
mod flonum_calls;
mod functions;
mod guesses;
mod install;
mod modulo_cons;
mod number_entries;
mod operations;
mod packing;
mod paths;
mod ranges;
mod reentry;
mod registers;
mod template;
mod versions;
mod words;

pub use modulo_cons::loop_modulo_cons;
pub use packing::pack_vectors;
pub use registers::move_cells_to_registers;

use std::collections::BTreeMap;

use ir::Types;
use lower::Code;

use install::{Finished, install};
use versions::{FieldStores, Specialiser};

/// Specialises code that is a whole assembly.
pub fn specialise(code: &mut Code) {
    let has_flonums = guesses::has_flonums(code);
    if has_flonums && !code.module.records.is_empty() {
        code.flonum_fields = flonum_fields(field_stores(code)).into_iter().collect();
    }
    specialise_unit(code, has_flonums);
}

/// Specialises one unit, whose `flonum_fields` have been chosen. `has_flonums` is whether any unit
/// looks as if it computes with flonums.
pub fn specialise_unit(code: &mut Code, has_flonums: bool) {
    let specialiser = Specialiser::run(code, has_flonums || guesses::has_flonums(code));
    let finished = Finished::from(specialiser);
    install(code, finished);
}

/// Finds out by a trial run, in a program that has flonums.
pub fn field_stores(code: &Code) -> FieldStores {
    Specialiser::run(code, true).field_stores
}

/// The fields that are only known to get flonums, and so are worth holding without a box.
pub fn flonum_fields<F: Ord>(stores: impl IntoIterator<Item = (F, Types)>) -> Vec<F> {
    let mut fields = BTreeMap::new();
    for (field, types) in stores {
        *fields.entry(field).or_insert(types) |= types;
    }
    fields.retain(|_, types| *types == Types::FLONUM);
    fields.into_keys().collect()
}
