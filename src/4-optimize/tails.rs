//! Finds the expressions that give another its value.

use ir::primitives::Effect;
use ir::{Expr, Operator};

/// Defines one traversal for both shared and unique references.
macro_rules! for_each_tail {
    ($(#[$doc:meta])* $name:ident, $iter:ident $(, $mutable:tt)?) => {
        $(#[$doc])*
        pub fn $name<'a>(
            expr: &'a $($mutable)? Expr,
            visit: &mut impl FnMut(&'a $($mutable)? Expr),
        ) {
            match expr {
                Expr::If(parts) => parts.$iter().skip(1).for_each(|it| $name(it, visit)),
                Expr::Sequence(parts) => {
                    $name(parts.$iter().last().expect("a sequence is not empty"), visit)
                }
                Expr::Let(_, body) | Expr::Fix(_, body) => $name(body, visit),
                tail => visit(tail),
            }
        }
    };
}

for_each_tail!(
    /// Visits the innermost expressions that are in tail position in `expr`.
    for_each_tail, iter
);
for_each_tail!(for_each_tail_mut, iter_mut, mut);

pub fn never_returns(expr: &Expr) -> bool {
    matches!(expr, Expr::Operation(Operator::Primitive(primitive), ..) if primitive.effect == Effect::Escapes)
}
