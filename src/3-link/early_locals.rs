//! Checks the uses of a `letrec*`'s variables that might come before their definitions.
//!
//! A variable's own cell tells whether it has a value. A procedure has no cell, so that its calls
//! stay direct. It gets a **flag** instead: a variable that is assigned where the definition was.

use std::collections::{BTreeMap, BTreeSet};

use ir::order::{self, Step};
use ir::{Binding, Expr, Module, Site, VariableId};
use rustc_hash::FxHashMap;

use super::cells;
use super::checks::insert_checks;

/// `mentions` has, for each binding, those that its value uses. Returns the variables that the
/// checks test, which must be bound first and to no value.
pub fn check_early_uses(
    module: &mut Module,
    bindings: &mut [Binding<Expr>],
    body: &mut Expr,
    mentions: Vec<Vec<usize>>,
) -> BTreeSet<VariableId> {
    let step = |(index, mentions): (usize, _)| Step {
        defines: Some(index),
        is_procedure: matches!(bindings[index].value, Expr::Lambda(_)),
        mentions,
    };
    let steps: Vec<_> = mentions.into_iter().enumerate().map(step).collect();
    let early = BTreeSet::from_iter(order::early_uses(&steps));

    // Procedures with nothing evaluated between them share a flag, under the next place in `evaluated`.
    let mut flags = BTreeMap::new();
    let mut evaluated: Vec<_> = (0..bindings.len()).collect();
    evaluated.retain(|&index| !is_procedure(module, &bindings[index]));
    let mut tested_by_user: BTreeMap<usize, FxHashMap<_, _>> = BTreeMap::new();
    for (user, used) in early {
        let variable = bindings[used].variable;
        let tested = match evaluated.binary_search(&used) {
            Ok(_) => variable,
            Err(next) => *flags.entry(next).or_insert_with(|| module.temporary()),
        };
        let tested_for = tested_by_user.entry(user).or_default();
        tested_for.insert(variable, tested);
    }

    for (&user, tested_for) in &tested_by_user {
        insert_checks(module, &mut bindings[user].value, &mut |module, expr| {
            let (Expr::Local(variable, site) | Expr::SetLocal(variable, _, site)) = *expr else {
                return None;
            };
            let tested = *tested_for.get(&variable)?;
            let name = module.variables[variable].name.clone();
            Some(cells::check(tested, name, site))
        });
    }
    for (next, flag) in flags {
        let code = match evaluated.get(next) {
            Some(&index) => &mut bindings[index].value,
            None => &mut *body,
        };
        let site = module.sites.push(Site::nowhere());
        let raise = Expr::SetLocal(flag, Box::new(Expr::UNSPECIFIED), site);
        *code = Expr::Sequence(vec![raise, code.take()]);
    }
    let tested = tested_by_user.into_values().flat_map(|it| it.into_values());
    tested.collect()
}

/// Whether the variable holds the same procedure for good.
pub fn is_procedure(module: &Module, binding: &Binding<Expr>) -> bool {
    matches!(binding.value, Expr::Lambda(_)) && !module.variables[binding.variable].assigned
}
