//! Inlines a small tree recursion into itself once. This is recursion unrolling, and it saves the
//! calls at the leaves of the tree, which are about half of all the calls.
//!
//! ```scheme
//! (define (fib n)
//!   (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
//! ```
//!
//! Each recursive call gets a copy of the procedure in place of its name:
//!
//! ```scheme
//! (define (fib n)
//!   (if (< n 2)
//!       n
//!       (+ ((lambda (a) (if (< a 2) a (+ (fib (- a 1)) (fib (- a 2))))) (- n 1))
//!          ((lambda (b) (if (< b 2) b (+ (fib (- b 1)) (fib (- b 2))))) (- n 2)))))
//! ```
//!
//! The next round of the simplifier turns those applications into bindings.
//!
//! # Invariants
//!
//! - The procedure must wait for the results of at least two calls of itself. A linear recursion has
//!   only one leaf, so it would gain little. Tail calls are left for lowering to make into loops.
//! - The procedure must be small, with one clause and no rest parameter.
//! - The pass runs once, since each run multiplies the size of the procedure.
//! - Code that `eval` compiles tests, before each recursive call, that the procedure has not been
//!   redefined. The test stays, and only the call behind it is replaced.

use ir::primitives::WellKnown;
use ir::{Binding, Clause, Expr, Lambda, Module, Program, VariableId};

use super::census::Census;
use super::copy::copy_for_call;
use super::sizes::SMALL;

/// How much larger a procedure may be for each test for a redefinition, which evaluated code has
/// around its recursive calls.
const GUARD: usize = 14;

pub fn unroll_tree_recursions(program: &mut Program) {
    let mut census = Census::of(program);
    program.change_procedures(|module, procedure| unroll(module, &mut census, procedure));
}

fn unroll(module: &mut Module, census: &mut Census, procedure: &mut Binding<Lambda>) {
    let [clause @ Clause { rest: None, .. }] = procedure.value.clauses.as_mut_slice() else {
        return;
    };
    let mut largest = SMALL;
    clause
        .body
        .walk(&mut |expr| largest += GUARD * usize::from(is_guard(expr)));
    if clause.body.size(largest) > largest {
        return;
    }
    let (variable, count) = (procedure.variable, clause.parameters.len());
    let mut calls = 0;
    for_each_awaited_call(&mut clause.body, variable, count, &mut |_| calls += 1);
    if calls < 2 {
        return;
    }
    let template = clause.clone();
    for_each_awaited_call(&mut clause.body, variable, count, &mut |call| {
        if let Expr::Call(callee, _, site) = call {
            **callee = Expr::Lambda(Box::new(Lambda {
                name: procedure.value.name.clone(),
                site: procedure.value.site,
                clauses: vec![copy_for_call(module, census, template.clone(), *site)],
            }));
        }
    });
}

/// Visits the calls of `procedure` with `count` arguments whose results are operands or are bound.
fn for_each_awaited_call(
    code: &mut Expr,
    procedure: VariableId,
    count: usize,
    visit: &mut impl FnMut(&mut Expr),
) {
    code.rewrite(&mut |expr| {
        let awaited: Vec<_> = match expr {
            Expr::Call(_, operands, _) | Expr::Operation(_, operands, _) => {
                operands.iter_mut().collect()
            }
            Expr::Let(bindings, _) => bindings.iter_mut().map(|it| &mut it.value).collect(),
            _ => return,
        };
        for part in awaited.into_iter().map(behind_guard) {
            if let Expr::Call(callee, arguments, _) = part
                && matches!(**callee, Expr::Local(called, _) if called == procedure)
                && arguments.len() == count
            {
                visit(part);
            }
        }
    });
}

fn is_guard(expr: &Expr) -> bool {
    matches!(expr, Expr::Operation(operator, ..) if operator.is(WellKnown::IsStill))
}

/// What gives the expression its value, as long as nothing has been redefined.
fn behind_guard(expr: &mut Expr) -> &mut Expr {
    let is_guarded = matches!(expr, Expr::If(parts) if is_guard(&parts[0]));
    match (expr, is_guarded) {
        (Expr::Let(_, body), _) => behind_guard(body),
        (Expr::If(parts), true) => &mut parts[1],
        (expr, _) => expr,
    }
}
