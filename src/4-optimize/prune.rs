//! Removes local bindings that nothing uses, and work whose result is discarded. This is dead code
//! elimination, and it clears up after the simplifier.
//!
//! ```scheme
//! (let ((a (cons x x)) (b (car x)) (c (vector (read) x)))
//!   x)
//! ```
//!
//! None of the variables is used. The `cons` goes, and so does the `vector`. The `car` stays because
//! it may fail, and the `read` stays because it has an effect:
//!
//! ```scheme
//! (let ((b (car x)) (c (read)))
//!   x)
//! ```
//!
//! # Invariants
//!
//! - An expression is dropped only if [`Expr::is_removable`] says that it ends, can't fail and
//!   changes nothing. What remains runs in its original order.
//! - Local procedures that are used only by each other are dropped together.
//! - Top-level definitions are left for the linker's `shake`.

use index_vec::{IndexVec, index_vec};
use ir::{Binding, Expr, Lambda, Program, VariableId};

pub fn prune(program: &mut Program) {
    let mut pruner = Pruner {
        is_used: index_vec![false; program.module.variables.len()],
    };
    program.change_roots(|_, root| pruner.prune(root));
}

/// Goes through a scope before its bindings, so that it has seen every use of a variable by
/// the time that it comes to the variable's value.
struct Pruner {
    is_used: IndexVec<VariableId, bool>,
}

impl Pruner {
    fn prune(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Local(variable, _) => self.is_used[*variable] = true,
            Expr::Sequence(parts) => {
                let last = parts.pop().expect("a sequence is not empty");
                let mut kept = Vec::new();
                parts
                    .drain(..)
                    .for_each(|part| keep_effects(part, &mut kept));
                kept.push(last);
                kept.iter_mut().for_each(|part| self.prune(part));
                *expr = sequence(kept);
            }
            Expr::Let(bindings, body) => {
                self.prune(body);
                let mut kept = Vec::new();
                for Binding {
                    variable,
                    mut value,
                } in bindings.drain(..).rev()
                {
                    if !self.is_used[variable] {
                        let mut effects = Vec::new();
                        keep_effects(value, &mut effects);
                        if effects.is_empty() {
                            continue;
                        }
                        value = sequence(effects);
                    }
                    self.prune(&mut value);
                    kept.push(Binding { variable, value });
                }
                kept.reverse();
                *expr = if kept.is_empty() {
                    body.take()
                } else {
                    Expr::Let(kept, Box::new(body.take()))
                };
            }
            Expr::Fix(group, body) => {
                self.prune(body);
                self.prune_group(group);
                if group.is_empty() {
                    *expr = body.take();
                }
            }
            _ => expr.for_each_child_mut(|child| self.prune(child)),
        }
    }

    fn prune_group(&mut self, group: &mut Vec<Binding<Lambda>>) {
        let mut unreached: Vec<usize> = (0..group.len()).collect();
        while let Some(position) = unreached
            .iter()
            .position(|&member| self.is_used[group[member].variable])
        {
            let clauses = &mut group[unreached.swap_remove(position)].value.clauses;
            clauses
                .iter_mut()
                .for_each(|clause| self.prune(&mut clause.body));
        }
        group.retain(|member| self.is_used[member.variable]);
    }
}

/// Adds to `effects` the parts of `expr` that must run although its value is not needed.
fn keep_effects(expr: Expr, effects: &mut Vec<Expr>) {
    match expr {
        Expr::Operation(operator, parts, _) if operator.is_removable() => parts
            .into_iter()
            .for_each(|part| keep_effects(part, effects)),
        Expr::Sequence(parts) => parts
            .into_iter()
            .for_each(|part| keep_effects(part, effects)),
        other if other.is_removable() => {}
        other => effects.push(other),
    }
}

fn sequence(mut parts: Vec<Expr>) -> Expr {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        Expr::Sequence(parts)
    }
}
