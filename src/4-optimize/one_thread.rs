//! Drops what the standard procedures do for other threads and for sandboxes, from a program that can
//! have neither.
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
            if let Expr::Operation(operator, ..) = expr
                && (operator.is(WellKnown::MayShare) || operator.is(WellKnown::IsInSandbox))
            {
                *expr = Expr::Constant(Constant::Boolean(false));
            }
        });
    });
}
