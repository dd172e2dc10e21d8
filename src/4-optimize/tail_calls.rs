//! Marks the calls that are tail calls in the source. Inlining can leave a frame or a site where
//! such a call left none, and the mark keeps that out of backtraces.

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
            if let (Expr::Call(_, _, site), true) = (&mut *expr, is_tail) {
                *site = module.sites.push(Site {
                    is_tail_call: true,
                    ..module.sites[*site].clone()
                });
            }
            expr.for_each_child_mut(|child| mark(module, child, false));
        }
    }
}
