//! The bindings and effects that come before the rest of a scope.
//!
//! The simplifier collects them in a list while it goes through a scope, and puts them back around
//! the result at the end. So `(let ((x (let ((y (f))) (cons y y)))) (car x))` gives two steps, one
//! for `y` and one for `x`, and the `car` can see the `cons`. This is known as let-floating.

use ir::{Binding, Clause, Expr, Lambda, SiteId, VariableId};

use super::simplifier::{Procedure, Simplifier};

/// Something that comes before the rest of a scope.
pub enum Step {
    Effect(Expr),
    Bind(Binding<Expr>),
    /// Their code is in `Simplifier::procedures` until the scope ends, so that it can be inlined.
    Procedures(Vec<VariableId>),
    /// `entry` ends by calling `label`, a procedure whose body is the rest of the scope.
    Join {
        label: VariableId,
        parameters: Vec<VariableId>,
        entry: Expr,
        site: SiteId,
    },
}

impl Simplifier<'_> {
    /// Replaces a simplified expression with a variable that is bound to it.
    pub(super) fn make_atom(&mut self, expr: &mut Expr, site: SiteId, steps: &mut Vec<Step>) {
        if !self.is_atom(expr) {
            let variable = self.module.temporary();
            let value = std::mem::replace(expr, Expr::Local(variable, site));
            self.bind(variable, value, steps);
        }
    }

    /// Binds `variable` to a simplified value, and remembers what that tells.
    pub(super) fn bind(&mut self, variable: VariableId, mut value: Expr, steps: &mut Vec<Step>) {
        // Code that is moved after it was simplified is bound again.
        self.aggregates.remove(&variable);
        if self.is_atom(&value) {
            if let Expr::Local(original, _) = value {
                self.census
                    .replace_reference(original, self.census.get(variable));
            }
            self.copies.insert(variable, value);
        } else if let Expr::Lambda(lambda) = value {
            self.procedures
                .insert(variable, Procedure::Simplified(*lambda));
            steps.push(Step::Procedures(vec![variable]));
        } else {
            self.join_multiple_values(variable, &mut value, steps);
            self.note_aggregate(variable, &mut value, steps);
            steps.push(Step::Bind(Binding { variable, value }));
        }
    }

    /// Puts `steps` around `rest`.
    pub(super) fn close(&mut self, mut steps: Vec<Step>, mut rest: Expr) -> Expr {
        while let Some(step) = steps.pop() {
            rest = match step {
                Step::Effect(effect) if self.is_atom(&effect) => rest,
                Step::Effect(effect) => {
                    let mut parts = vec![rest, effect];
                    while let Some(Step::Effect(earlier)) =
                        steps.pop_if(|step| matches!(step, Step::Effect(_)))
                    {
                        parts.push(earlier);
                    }
                    parts.reverse();
                    Expr::Sequence(parts)
                }
                Step::Bind(binding) => {
                    let Some(binding) = self.move_to_only_use(binding, &mut rest) else {
                        continue;
                    };
                    let mut bindings = vec![binding];
                    while let Some(Step::Bind(earlier)) =
                        steps.pop_if(|step| matches!(step, Step::Bind(_)))
                    {
                        bindings.push(earlier);
                    }
                    bindings.reverse();
                    Expr::Let(bindings, Box::new(rest))
                }
                Step::Procedures(group) => match self.close_group(&group) {
                    group if group.is_empty() => rest,
                    group => Expr::Fix(group, Box::new(rest)),
                },
                Step::Join {
                    label,
                    parameters,
                    entry,
                    site,
                } => close_join(label, parameters, entry, site, rest),
            };
        }
        rest
    }

    /// Moves a value into the place that `rest` evaluates first, if that is its variable's only
    /// use. Otherwise gives the binding back.
    fn move_to_only_use(&self, binding: Binding<Expr>, rest: &mut Expr) -> Option<Binding<Expr>> {
        let first = if let Expr::If(parts) = rest {
            &mut parts[0]
        } else {
            rest
        };
        if matches!(*first, Expr::Local(used, _) if used == binding.variable)
            && self.census.get(binding.variable).references == 1
        {
            *first = binding.value;
            return None;
        }
        Some(binding)
    }
}

fn close_join(
    label: VariableId,
    parameters: Vec<VariableId>,
    entry: Expr,
    site: SiteId,
    body: Expr,
) -> Expr {
    let value = Lambda {
        name: None,
        site,
        clauses: vec![Clause {
            parameters,
            rest: None,
            body,
        }],
    };
    Expr::Fix(
        vec![Binding {
            variable: label,
            value,
        }],
        Box::new(entry),
    )
}
