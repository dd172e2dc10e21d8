//! Lets a recursive procedure such as `fold` be specialised to the procedure that it is given.
//!
//! If every recursive call passes that argument on unchanged, the recursion moves into an inner
//! loop that takes only the other arguments. What is left is not recursive, and can be inlined.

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
