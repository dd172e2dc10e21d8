//! Returns multiple values from a procedure without an object to hold them. This is escape analysis
//! across calls, and it is known as the constructed product result transformation.
//!
//! ```scheme
//! (define (sums tree) ... (values even odd))
//! (let-values (((even odd) (sums tree))) ...)
//! ```
//!
//! The procedure returns its first value, and leaves the others with the runtime's machine. Each
//! call takes them from there at once:
//!
//! ```scheme
//! (define (sums tree) ... (begin (%pass-value 1 odd) even))
//! (let-values (((even odd) (values (sums tree) (%take-value 1)))) ...)
//! ```
//!
//! The next round of the simplifier removes that `values`.
//!
//! # Invariants
//!
//! - Every use of such a procedure is a call with the right number of arguments.
//! - Every way out of it gives the same number of values, never returns, or is a tail call of
//!   another such procedure. Those tail calls stay as they are, so loops still take no space.
//! - No Scheme code runs between the passing of a value and its taking.

use ir::primitives::WellKnown;
use ir::{Binding, Constant, Expr, Module, Program, SiteId, VariableId};
use rustc_hash::FxHashMap;

use super::census::Census;
use super::tails::{for_each_tail, for_each_tail_mut, never_returns};

/// The runtime's `PassedValues` has a place for each but the first.
const MOST_VALUES: usize = 4;

/// How many values each of the procedures gives.
type Counts = FxHashMap<VariableId, usize>;

pub fn pass_values_separately(program: &mut Program) {
    let counts = counts_of_values(program);
    if counts.is_empty() {
        return;
    }
    program.change_roots(|_, root| {
        root.rewrite(&mut |expr| {
            if let Expr::Call(callee, _, site) = expr
                && let (Expr::Local(callee, _), site) = (&**callee, *site)
                && let Some(&count) = counts.get(callee)
            {
                *expr = take(expr.take(), count, site);
            }
        });
    });
    program.change_procedures(|module, procedure| {
        if counts.contains_key(&procedure.variable) {
            let body = &mut procedure.value.clauses[0].body;
            for_each_tail_mut(body, &mut |tail| pass(module, tail));
        }
    });
}

fn counts_of_values(program: &Program) -> Counts {
    let procedures = program.simple_procedures();
    let mut counts = Counts::default();
    let mut tail_calls = Vec::new();
    let mut refused = Vec::new();
    for (&procedure, clause) in &procedures {
        for_each_tail(&clause.body, &mut |tail| match tail {
            Expr::Operation(operator, values, _)
                if operator.is(WellKnown::Values)
                    && (2..=MOST_VALUES).contains(&values.len())
                    && *counts.entry(procedure).or_insert(values.len()) == values.len() => {}
            Expr::Call(callee, ..)
                if let Expr::Local(callee, _) = **callee
                    && procedures.contains_key(&callee) =>
            {
                tail_calls.push((procedure, callee))
            }
            _ if never_returns(tail) => {}
            _ => refused.push(procedure),
        });
    }
    if counts.is_empty() {
        return counts;
    }
    let census = Census::of(program);
    refused.extend((procedures.keys()).filter(|&&it| !census.get(it).is_only_called()));
    for root in program.roots() {
        root.walk(&mut |expr| {
            if let Expr::Call(callee, arguments, _) = expr
                && let Expr::Local(callee, _) = **callee
                && (procedures.get(&callee))
                    .is_some_and(|it| it.parameters.len() != arguments.len())
            {
                refused.push(callee);
            }
        });
    }
    settle(counts, &tail_calls, refused)
}

/// Gives each procedure the count of those that it tail-calls, and drops it unless they all agree.
fn settle(
    mut counts: Counts,
    tail_calls: &[(VariableId, VariableId)],
    mut refused: Vec<VariableId>,
) -> Counts {
    let mut callers: FxHashMap<VariableId, Vec<VariableId>> = FxHashMap::default();
    for &(caller, callee) in tail_calls {
        callers.entry(callee).or_default().push(caller);
    }
    let mut counted: Vec<_> = counts.keys().copied().collect();
    while let Some(callee) = counted.pop() {
        for &caller in callers.get(&callee).into_iter().flatten() {
            if !counts.contains_key(&caller) {
                counts.insert(caller, counts[&callee]);
                counted.push(caller);
            }
        }
    }
    let disagrees = |(caller, callee): &&(_, _)| counts.get(caller) != counts.get(callee);
    refused.extend(tail_calls.iter().filter(disagrees).map(|it| it.0));
    while let Some(callee) = refused.pop() {
        counts.remove(&callee);
        refused.extend(callers.remove(&callee).into_iter().flatten());
    }
    counts
}

/// Has a way out of such a procedure pass its values on.
fn pass(module: &mut Module, tail: &mut Expr) {
    let Expr::Operation(operator, values, site) = tail else {
        return;
    };
    if !operator.is(WellKnown::Values) {
        return;
    }
    // A tail call of another such procedure has passed them already.
    if matches!(&values[1], Expr::Operation(it, ..) if it.is(WellKnown::TakeValue)) {
        *tail = values[0].take();
        return;
    }
    let site = *site;
    let (bindings, mut values) = bind_all(module, std::mem::take(values), site);
    let first = values.remove(0);
    let pass =
        |(index, value)| Expr::primitive(WellKnown::PassValue, vec![number(index), value], site);
    let steps = (1..).zip(values).map(pass).chain([first]);
    *tail = Expr::Let(bindings, Box::new(Expr::Sequence(steps.collect())));
}

fn take(call: Expr, count: usize, site: SiteId) -> Expr {
    let take = |index| Expr::primitive(WellKnown::TakeValue, vec![number(index)], site);
    let values = std::iter::once(call).chain((1..count).map(take));
    Expr::primitive(WellKnown::Values, values.collect(), site)
}

fn bind_all(
    module: &mut Module,
    values: Vec<Expr>,
    site: SiteId,
) -> (Vec<Binding<Expr>>, Vec<Expr>) {
    let bind = |value| {
        let variable = module.temporary();
        (Binding { variable, value }, Expr::Local(variable, site))
    };
    values.into_iter().map(bind).unzip()
}

fn number(index: usize) -> Expr {
    Expr::Constant(Constant::Fixnum(index as i64))
}
