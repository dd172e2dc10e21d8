//! How much code the passes may copy or move. A size counts the expressions that do work.

use ir::Expr;

/// No larger than the call itself, so always worth it.
pub const TINY: usize = 2;
pub const SMALL: usize = 18;
/// For a procedure that calls an argument which is a known procedure, or returns several values.
pub const LARGEST_SPECIALISED: usize = 60;
/// For a procedure with only one call, whose code moves and is not copied.
pub const LARGEST_MOVED: usize = 150;
/// The JIT optimizes a larger method less well, and takes longer to get to it.
pub const LARGEST_HOST: usize = 400;

/// As `Expr::size`, without the procedures that the code defines.
pub fn own_size(code: &Expr, limit: usize) -> usize {
    match code {
        Expr::Constant(_) | Expr::Local(..) | Expr::Lambda(_) => 0,
        Expr::Fix(_, body) => own_size(body, limit),
        _ => {
            let mut size = 1;
            code.for_each_child(|child| {
                size += if size <= limit {
                    own_size(child, limit - size)
                } else {
                    0
                }
            });
            size
        }
    }
}
