//! Drops what the standard procedures do for other threads, from a program that can have none.
//!
//! ```scheme
//! (if (%may-share?) (claim! promise) (kind promise))    ; becomes (if #f ...)
//! ```
//!
//! The JIT would drop it too, but by then its size would have kept those procedures from being inlined.

use ir::primitives::WellKnown;
use ir::{Constant, Expr, Program};

pub fn assume_one_thread(program: &mut Program) {
    if !program.is_only_scheme {
        return;
    }
    program.change_roots(|_, root| {
        root.rewrite(&mut |expr| {
            if matches!(expr, Expr::Operation(operator, ..) if operator.is(WellKnown::MayShare)) {
                *expr = Expr::Constant(Constant::Boolean(false));
            }
        });
    });
}
