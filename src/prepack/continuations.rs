//! Finds the uses of `call/cc` whose continuation can't outlive the call, and so can't run a
//! later form twice: `guard`, and the usual early exit.

use ir::primitives::{Trait, WellKnown};
use ir::{Expr, Lambda, Program, SiteId, Storage, VariableId};
use rustc_hash::FxHashSet;

/// The standard procedures behind `guard`.
const GUARDS: &[&str] = &["call-catching", "call-catching-all"];

/// Others that call their procedures before they return, and don't keep them.
const BORROWERS: &[&str] = &[
    "call-with-bindings",
    "call-with-port",
    "dynamic-wind",
    "for-each",
    "map",
    "string-for-each",
    "vector-for-each",
    "vector-map",
    "with-exception-handler",
];

/// Gives each such use a site of its own, and returns those. `values` are the local procedures that
/// are not only called.
pub fn mark_exits(program: &mut Program, values: &FxHashSet<VariableId>) -> FxHashSet<SiteId> {
    let guards = standard_procedures(program, GUARDS);
    let borrowers = &standard_procedures(program, BORROWERS) | &guards;
    let mut exits = FxHashSet::default();
    let owners = program.procedures.iter().flat_map(|procedure| {
        let clauses = procedure.value.clauses.iter();
        clauses.map(|_| guards.contains(&procedure.variable))
    });
    let mut is_in_guard = owners.collect::<Vec<_>>().into_iter();
    program.change_roots(|module, root| {
        let is_in_guard = is_in_guard.next().unwrap_or(false);
        root.rewrite(&mut |expr| {
            if let Expr::Operation(operator, operands, site) = expr
                && operator.has(Trait::CapturesContinuation)
                && let Expr::Lambda(receiver) = &operands[0]
                && let [clause] = receiver.clauses.as_slice()
                && let [continuation] = clause.parameters[..]
                && let check = (Check {
                    continuation,
                    values,
                    borrowers: &borrowers,
                })
                && (is_in_guard || check.only_calls(&clause.body))
            {
                *site = module.sites.push(module.sites[*site].clone());
                exits.insert(*site);
            }
        });
    });
    exits
}

fn standard_procedures(program: &Program, names: &[&str]) -> FxHashSet<VariableId> {
    let globals = program.module.globals.iter().zip(&program.storage);
    let wanted = globals.filter_map(|(global, storage)| match storage {
        &Storage::Procedure(variable)
            if global
                .library
                .0
                .first()
                .is_some_and(|it| &**it == "feersum")
                && names.contains(&&*global.name) =>
        {
            Some(variable)
        }
        _ => None,
    });
    wanted.collect()
}

struct Check<'a> {
    continuation: VariableId,
    values: &'a FxHashSet<VariableId>,
    borrowers: &'a FxHashSet<VariableId>,
}

impl Check<'_> {
    /// Whether the code does nothing with the continuation but call it, and only while it runs itself.
    fn only_calls(&self, code: &Expr) -> bool {
        match code {
            Expr::Local(variable, _) => *variable != self.continuation,
            Expr::Lambda(lambda) => self.ignores(lambda),
            Expr::Call(callee, arguments, _) => match **callee {
                Expr::Local(callee, _) if self.borrowers.contains(&callee) => self.lends(arguments),
                Expr::Local(..) => arguments.iter().all(|it| self.only_calls(it)),
                _ => self.parts_only_call(code),
            },
            Expr::Operation(operator, operands, _)
                if operator.has(Trait::CapturesContinuation)
                    || operator.is(WellKnown::CallWithValues) =>
            {
                self.lends(operands)
            }
            Expr::Fix(group, body) if group.iter().any(|it| self.values.contains(&it.variable)) => {
                group.iter().all(|member| self.ignores(&member.value)) && self.only_calls(body)
            }
            _ => self.parts_only_call(code),
        }
    }

    fn parts_only_call(&self, code: &Expr) -> bool {
        let mut holds = true;
        code.for_each_child(|child| holds = holds && self.only_calls(child));
        holds
    }

    fn lends(&self, arguments: &[Expr]) -> bool {
        arguments.iter().all(|argument| match argument {
            Expr::Lambda(_) => self.parts_only_call(argument),
            _ => self.only_calls(argument),
        })
    }

    fn ignores(&self, lambda: &Lambda) -> bool {
        let mut is_used = false;
        for clause in &lambda.clauses {
            clause.body.walk(&mut |expr| {
                is_used |= matches!(*expr, Expr::Local(used, _) if used == self.continuation);
            });
        }
        !is_used
    }
}
