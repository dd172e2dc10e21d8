//! Marks the calls that are tail calls in the source, so that backtraces are the same at every level
//! of optimization.
//!
//! ```scheme
//! (define (check x) (fail x))
//! (define (run x) (+ 1 (check x)))
//! ```
//!
//! Without optimization `check` leaves no frame, because its call of `fail` is a tail call. A
//! backtrace from inside `fail` goes straight to `run`. After inlining, the body of `run` is
//! `(+ 1 (fail x))`. That call is no longer in tail position, and its site lies in `check`, so a
//! backtrace would gain a line for `check`. The mark tells the runtime to leave that line out.
//!
//! This is the usual analysis of tail positions, with one exception. A named `let` becomes a loop
//! with no frame of its own, so a call at its end is marked only if the loop is in tail position too.
//!
//! # Invariants
//!
//! - The code doesn't change. Each marked call gets a copy of its site with `is_tail_call` set.
//! - The pass runs first, while the tree still has the shape of the source.

use ir::primitives::Trait;
use ir::{Expr, Module, Program, Site};

pub fn mark_tail_calls(program: &mut Program) {
    for clause in program
        .procedures
        .iter_mut()
        .flat_map(|procedure| &mut procedure.value.clauses)
    {
        mark(&mut program.module, &mut clause.body, true);
    }
    program.change_forms(|module, form| mark(module, form, false));
}

fn mark(module: &mut Module, expr: &mut Expr, is_tail: bool) {
    match expr {
        Expr::If(parts) => (0..)
            .zip(parts.iter_mut())
            .for_each(|(index, part)| mark(module, part, is_tail && index > 0)),
        Expr::Sequence(parts) => (0..)
            .zip(parts.iter_mut().rev())
            .for_each(|(index, part)| mark(module, part, is_tail && index == 0)),
        Expr::Let(bindings, body) => {
            bindings
                .iter_mut()
                .for_each(|binding| mark(module, &mut binding.value, false));
            mark(module, body, is_tail);
        }
        Expr::Fix(group, body) => {
            // A named `let` becomes a loop in its procedure, and has no frame of its own.
            let is_loop = matches!(&**body, Expr::Call(callee, ..) if matches!(**callee, Expr::Local(called, _) if called == group[0].variable));
            for clause in group
                .iter_mut()
                .flat_map(|member| &mut member.value.clauses)
            {
                mark(module, &mut clause.body, is_tail || !is_loop);
            }
            mark(module, body, is_tail);
        }
        Expr::Lambda(_) => expr.for_each_child_mut(|body| mark(module, body, true)),
        _ => {
            let is_call = match expr {
                Expr::Operation(operator, ..) => operator.has(Trait::CapturesContinuation),
                _ => true,
            };
            if let (Expr::Call(_, _, site) | Expr::Operation(_, _, site), true) =
                (&mut *expr, is_tail && is_call)
            {
                *site = module.sites.push(Site {
                    is_tail_call: true,
                    ..module.sites[*site].clone()
                });
            }
            expr.for_each_child_mut(|child| mark(module, child, false));
        }
    }
}
