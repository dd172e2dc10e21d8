//! Traversal, for the passes that treat most kinds of expression alike.

use super::Expr;

/// Defines one traversal for both shared and unique references.
macro_rules! for_each_child {
    ($(#[$doc:meta])* $name:ident, $iter:ident $(, $mutable:tt)?) => {
        $(#[$doc])*
        pub fn $name<'a>(&'a $($mutable)? self, mut visit: impl FnMut(&'a $($mutable)? Expr)) {
            match self {
                Expr::Constant(_) | Expr::Local(..) | Expr::Global(..) => {}
                Expr::SetLocal(_, value, _) | Expr::SetGlobal(_, value, _) | Expr::Define(_, value) => visit(value),
                Expr::If(parts) => parts.$iter().for_each(visit),
                Expr::Sequence(parts) | Expr::Operation(_, parts, _) => parts.$iter().for_each(visit),
                Expr::Lambda(lambda) => {
                    lambda.clauses.$iter().for_each(|clause| visit(&$($mutable)? clause.body));
                }
                Expr::Let(bindings, body) | Expr::Letrec(bindings, body) => {
                    bindings.$iter().for_each(|binding| visit(&$($mutable)? binding.value));
                    visit(body);
                }
                Expr::Fix(bindings, body) => {
                    let clauses = bindings.$iter().flat_map(|binding| binding.value.clauses.$iter());
                    clauses.for_each(|clause| visit(&$($mutable)? clause.body));
                    visit(body);
                }
                Expr::Call(callee, arguments, _) => {
                    visit(callee);
                    arguments.$iter().for_each(visit);
                }
            }
        }
    };
}

impl Expr {
    for_each_child!(
        /// Visits the direct subexpressions in source order, procedures' bodies included.
        for_each_child, iter
    );
    for_each_child!(for_each_child_mut, iter_mut, mut);

    /// Visits this expression and everything in it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        base::effort::checkpoint();
        visit(self);
        self.for_each_child(|child| child.walk(visit));
    }

    /// Changes this expression and everything in it, children first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        self.for_each_child_mut(|child| child.rewrite(change));
        change(self);
    }

    /// The number of expressions that do work, counted no further than just past `limit`.
    pub fn size(&self, limit: usize) -> usize {
        let mut size = usize::from(!matches!(self, Expr::Constant(_) | Expr::Local(..)));
        self.for_each_child(|child| {
            if size <= limit {
                size += child.size(limit - size);
            }
        });
        size
    }
}
