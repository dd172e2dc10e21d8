//! Removes a `call/cc` whose continuation is only ever used to return.
//!
//! ```scheme
//! (define (search tree found)
//!   (cond ((null? tree) #f)
//!         ((wanted? (car tree)) (found (car tree)))
//!         (else (search (cdr tree) found))))
//!
//! (call/cc (lambda (k) (search tree k)))
//! ```
//!
//! `search` is called in tail position, and it calls `found` or passes it on only in tail position.
//! So whenever `k` is called it is already the current continuation, and a procedure that returns its
//! argument does the same. Nothing needs capturing:
//!
//! ```scheme
//! (let ((k (lambda (value) value))) (search tree k))
//! ```
//!
//! Lowering deals with another common case: a continuation that leaves a loop becomes a jump.
//!
//! # Invariants
//!
//! - Such a **returning** parameter is used only in the tail calls of its own procedure: as the callee
//!   with one argument, or as the argument for another returning parameter.
//! - The body of a receiver of `call/cc` is in tail position if that `call/cc` is. So is the body of a
//!   local procedure that is only ever called in tail position.

use ir::primitives::Trait;
use ir::{Binding, Clause, Expr, Lambda, Module, Program, SiteId, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::Census;
use super::copy::mark_inlined;

pub fn replace_continuations_with_returns(program: &mut Program) {
    let mut receivers = Vec::new();
    for root in program.roots() {
        root.walk(&mut |expr| receivers.extend(receiver_of(expr)));
    }
    if receivers.is_empty() {
        return;
    }
    let census = Census::of(program);
    let returning = returning_parameters(program, &census, receivers);
    program.change_roots(|module, root| {
        root.rewrite(&mut |expr| {
            if receiver_of(expr).is_some_and(|it| returning.contains(&it.parameters[0]))
                && let Expr::Operation(_, operands, site) = expr
                && let Expr::Lambda(receiver) = &mut operands[0]
            {
                let mut clause = receiver.clauses.remove(0);
                mark_inlined(module, &census, &mut clause.body, *site);
                let binding = Binding {
                    variable: clause.parameters[0],
                    value: identity(module, *site),
                };
                *expr = Expr::Let(vec![binding], Box::new(clause.body));
            }
        });
    });
}

/// The clause in `(call/cc (lambda (k) ...))`.
fn receiver_of(expr: &Expr) -> Option<&Clause> {
    match expr {
        Expr::Operation(operator, operands, _) if operator.has(Trait::CapturesContinuation) => {
            match operands.as_slice() {
                [Expr::Lambda(lambda)] => {
                    lambda.only_clause().filter(|it| it.parameters.len() == 1)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn returning_parameters(
    program: &Program,
    census: &Census,
    receivers: Vec<&Clause>,
) -> FxHashSet<VariableId> {
    let procedures = program.simple_procedures();
    // For each parameter, those that are passed to it.
    let mut sources: FxHashMap<VariableId, Vec<VariableId>> = FxHashMap::default();
    let (mut returning, mut others) = (FxHashSet::default(), Vec::new());
    for clause in procedures.values().copied().chain(receivers) {
        let mut tail_uses: FxHashMap<VariableId, u32> = FxHashMap::default();
        let mut calls = Vec::new();
        tail_calls(&clause.body, census, &mut calls);
        for (callee, arguments) in calls {
            *tail_uses.entry(callee).or_default() += u32::from(arguments.len() == 1);
            let parameters = procedures.get(&callee).map(|it| &it.parameters);
            let parameters = parameters.filter(|it| it.len() == arguments.len());
            for (argument, parameter) in arguments.iter().zip(parameters.into_iter().flatten()) {
                if let Expr::Local(passed, _) = *argument {
                    *tail_uses.entry(passed).or_default() += 1;
                    sources.entry(*parameter).or_default().push(passed);
                }
            }
        }
        for &parameter in &clause.parameters {
            match tail_uses.get(&parameter).unwrap_or(&0) == &census.get(parameter).references {
                true => _ = returning.insert(parameter),
                false => others.push(parameter),
            }
        }
    }
    while let Some(parameter) = others.pop() {
        let passed = sources.remove(&parameter).into_iter().flatten();
        others.extend(passed.filter(|it| returning.remove(it)));
    }
    returning
}

/// Adds the tail calls of variables, with their arguments.
fn tail_calls<'a>(code: &'a Expr, census: &Census, calls: &mut Vec<(VariableId, &'a [Expr])>) {
    match code {
        Expr::If(parts) => parts[1..]
            .iter()
            .for_each(|it| tail_calls(it, census, calls)),
        Expr::Sequence(parts) => tail_calls(&parts[parts.len() - 1], census, calls),
        Expr::Let(_, body) => tail_calls(body, census, calls),
        Expr::Fix(group, body) => {
            let start = calls.len();
            tail_calls(body, census, calls);
            let outside = calls.len();
            for clause in group.iter().flat_map(|it| &it.value.clauses) {
                tail_calls(&clause.body, census, calls);
            }
            let is_loop = |member: &Binding<Lambda>| {
                let jumps = calls[start..].iter().filter(|it| it.0 == member.variable);
                jumps.count() == census.get(member.variable).references as usize
            };
            if !group.iter().all(is_loop) {
                calls.truncate(outside);
            }
        }
        Expr::Call(callee, arguments, _) if let Expr::Local(callee, _) = **callee => {
            calls.push((callee, arguments));
        }
        _ if let Some(receiver) = receiver_of(code) => tail_calls(&receiver.body, census, calls),
        _ => {}
    }
}

fn identity(module: &mut Module, site: SiteId) -> Expr {
    let value = module.temporary();
    Expr::Lambda(Box::new(Lambda {
        name: None,
        site,
        clauses: vec![Clause {
            parameters: vec![value],
            rest: None,
            body: Expr::Local(value, site),
        }],
    }))
}
