//! Makes a recursive procedure such as `fold` inlinable, so that it can be specialised to the
//! procedure that it is given. This is the static argument transformation.
//!
//! ```scheme
//! (define (fold g sum items)
//!   (if (null? items) sum (fold g (g (car items) sum) (cdr items))))
//! ```
//!
//! The recursive call passes `g` on unchanged, so `g` is a static argument. The recursion moves into
//! an inner loop that takes only the other arguments:
//!
//! ```scheme
//! (define (fold g sum items)
//!   (let loop ((sum sum) (items items))
//!     (if (null? items) sum (loop (g (car items) sum) (cdr items)))))
//! ```
//!
//! `fold` itself is no longer recursive. The simplifier can now inline `(fold + 0 items)`, and the
//! result is a loop that adds without calling an unknown procedure.
//!
//! # Invariants
//!
//! - Only a parameter that the procedure calls is moved, since only such a one gains from inlining.
//! - Every mention of the procedure in its own body must be a call with the right number of
//!   arguments. The procedure must have one clause and no rest parameter.
//! - The procedure must be small enough for the simplifier to inline afterwards.
//! - The inner loop keeps the procedure's name, and its first call has no place in the source, so
//!   backtraces don't change.

use ir::{Binding, Clause, Expr, Lambda, Module, Program, Site, VariableId};

use super::census::Census;
use super::sizes::LARGEST_SPECIALISED;

pub fn hoist_static_arguments(program: &mut Program) {
    let census = Census::of(program);
    program.change_procedures(|module, procedure| hoist(module, &census, procedure));
}

fn hoist(module: &mut Module, census: &Census, procedure: &mut Binding<Lambda>) {
    let Binding {
        variable,
        value: Lambda {
            name,
            site,
            clauses,
        },
    } = procedure;
    let [clause @ Clause { rest: None, .. }] = clauses.as_mut_slice() else {
        return;
    };
    let Some(is_static) = static_parameters(census, *variable, clause) else {
        return;
    };

    let inner = module.duplicate(*variable);
    clause.body.rewrite(&mut |expr| {
        if let Expr::Call(callee, arguments, _) = expr
            && let Expr::Local(called, _) = &mut **callee
            && called == variable
        {
            *called = inner;
            let mut is_static = is_static.iter();
            arguments.retain(|_| is_static.next() == Some(&false));
        }
    });
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for (parameter, _) in clause
        .parameters
        .iter_mut()
        .zip(is_static)
        .filter(|(_, is_static)| !is_static)
    {
        parameters.push(std::mem::replace(parameter, module.duplicate(*parameter)));
        arguments.push(Expr::Local(*parameter, *site));
    }
    let clauses = vec![Clause {
        parameters,
        rest: None,
        body: clause.body.take(),
    }];
    let start = Expr::Call(
        Box::new(Expr::Local(inner, *site)),
        arguments,
        module.sites.push(Site::nowhere()),
    );
    let value = Lambda {
        name: name.clone(),
        site: *site,
        clauses,
    };
    clause.body = Expr::Fix(
        vec![Binding {
            variable: inner,
            value,
        }],
        Box::new(start),
    );
}

/// For each parameter, whether it is a procedure that every recursive call passes on, if any is.
fn static_parameters(census: &Census, procedure: VariableId, clause: &Clause) -> Option<Vec<bool>> {
    let mut is_static: Vec<_> = clause
        .parameters
        .iter()
        .map(|&parameter| census.get(parameter).calls > 0)
        .collect();
    if !is_static.contains(&true) || clause.body.size(LARGEST_SPECIALISED) > LARGEST_SPECIALISED {
        return None;
    }
    let (mut references, mut calls) = (0, 0);
    clause.body.walk(&mut |expr| match expr {
        Expr::Local(variable, _) => references += usize::from(*variable == procedure),
        Expr::Call(callee, arguments, _) if matches!(**callee, Expr::Local(called, _) if called == procedure) => {
            calls += usize::from(arguments.len() == is_static.len());
            for ((is_static, parameter), argument) in is_static.iter_mut().zip(&clause.parameters).zip(arguments) {
                *is_static &= matches!(argument, Expr::Local(passed, _) if passed == parameter);
            }
        }
        _ => {}
    });
    (calls > 0 && calls == references && is_static.contains(&true)).then_some(is_static)
}
