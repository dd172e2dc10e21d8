//! Finds the protocols that can't keep the record that they make.
//!
//! C# allocates a record before its constructor runs, so its `new` takes a copy of the one that Scheme
//! makes. No program can tell, provided that each protocol does nothing with the record but return it.

use ir::{Expr, Lambda, VariableId};

/// `maker` is the parameter of the protocol that returns `constructor`. If the type has a parent, it
/// gives a procedure that makes the record, and otherwise it makes the record itself.
pub fn only_returns_record(constructor: &Lambda, maker: VariableId, has_parent: bool) -> bool {
    let mut clauses = constructor.clauses.iter();
    clauses.all(|clause| is_only_called_last(&clause.body, maker, has_parent))
}

fn is_only_called_last(body: &Expr, maker: VariableId, is_curried: bool) -> bool {
    let mut uses = 0;
    body.walk(&mut |expr| uses += usize::from(matches!(expr, Expr::Local(it, _) if *it == maker)));
    uses == last_calls(body, maker, is_curried)
}

/// How many uses of `maker` make a record that is the value of `expr`, and nothing else.
fn last_calls(expr: &Expr, maker: VariableId, is_curried: bool) -> usize {
    let within = |part| last_calls(part, maker, is_curried);
    match expr {
        Expr::If(parts) => parts[1..].iter().map(within).sum(),
        Expr::Sequence(parts) => parts.last().map_or(0, within),
        Expr::Letrec(_, body) => within(body),
        Expr::Let(bindings, body) => {
            let is_passed_on = bindings.last().is_some_and(|last| {
                is_curried
                    && is_call_of(&last.value, maker)
                    && is_only_called_last(body, last.variable, false)
            });
            usize::from(is_passed_on) + within(body)
        }
        Expr::Call(callee, ..) if is_curried => is_call_of(callee, maker).into(),
        _ => is_call_of(expr, maker).into(),
    }
}

fn is_call_of(expr: &Expr, variable: VariableId) -> bool {
    matches!(expr, Expr::Call(callee, ..) if matches!(**callee, Expr::Local(it, _) if it == variable))
}
