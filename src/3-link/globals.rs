//! Decides where each global's value lives, and which uses must check that it has one yet.

use index_vec::{IndexVec, index_vec};
use ir::{Binding, Exposure, Expr, GlobalId, Operator, Program, Storage, Variable, order};
use rustc_hash::FxHashSet;

use super::checks::insert_checks;

pub fn settle_globals(program: &mut Program) {
    program.storage = classify(program);
    let checked = check_early_uses(program);
    hoist_procedures(program, &checked);
    let storage = program.storage.clone();
    program.change_roots(|_, root| {
        root.rewrite(&mut |expr| {
            if let Expr::Global(global, site) = *expr
                && let Storage::Procedure(variable) = storage[global]
            {
                *expr = Expr::Local(variable, site);
            }
        });
    });
}

fn classify(program: &Program) -> IndexVec<GlobalId, Storage> {
    let globals = &program.module.globals;
    let mut storage = index_vec![Storage::External; globals.len()];
    for form in program.roots() {
        if let Expr::Define(global, _) = *form {
            let is_only = storage[global] == Storage::External
                && globals[global].exposure != Exposure::Writable;
            storage[global] = if is_only {
                Storage::Constant
            } else {
                Storage::Variable
            };
        }
    }
    for form in program.roots() {
        form.walk(&mut |expr| {
            if let Expr::SetGlobal(global, ..) = *expr
                && storage[global] == Storage::Constant
            {
                storage[global] = Storage::Variable;
            }
        });
    }
    storage
}

/// Returns the globals that have a check.
fn check_early_uses(program: &mut Program) -> FxHashSet<GlobalId> {
    let early = order::early_uses_of_globals(program.roots());
    let mut index = 0;
    program.change_forms(|module, form| {
        insert_checks(module, form, &mut |_, expr| match *expr {
            Expr::Global(global, site) | Expr::SetGlobal(global, _, site) => early
                .contains(&(index, global))
                .then(|| Expr::Operation(Operator::CheckDefined(global), Vec::new(), site)),
            _ => None,
        });
        index += 1;
    });
    early.into_iter().map(|(_, global)| global).collect()
}

fn defines_fixed_procedure(program: &Program, form: &Expr) -> bool {
    matches!(form, Expr::Define(global, value)
        if matches!(**value, Expr::Lambda(_)) && program.storage[*global] == Storage::Constant)
}

/// Moves the procedures out of the top-level forms. One that might be used early leaves a
/// definition behind, for the checks to see.
fn hoist_procedures(program: &mut Program, checked: &FxHashSet<GlobalId>) {
    let mut bodies = std::mem::take(&mut program.module.bodies);
    for form in bodies.iter_mut().flat_map(|body| &mut body.forms) {
        if defines_fixed_procedure(program, form)
            && let Expr::Define(global, value) = form.take()
            && let Expr::Lambda(lambda) = *value
        {
            let name = program.module.globals[global].name.clone();
            let variable = program.module.variables.push(Variable::named(name));
            if checked.contains(&global) {
                *form = Expr::Define(global, Box::new(Expr::Local(variable, lambda.site)));
            }
            program.storage[global] = Storage::Procedure(variable);
            program.procedures.push(Binding {
                variable,
                value: *lambda,
            });
        }
    }
    program.module.bodies = bodies;
}
