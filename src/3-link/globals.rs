//! Decides where each global's value lives, and which uses must check that it has one yet.

use index_vec::{IndexVec, index_vec};
use ir::{Binding, Exposure, Expr, GlobalId, Module, Operator, Program, Storage, Variable, order};
use rustc_hash::FxHashSet;

use super::checks::insert_checks;

/// The definitions of the globals in `stored` must fill their fields, even for a procedure.
pub fn settle_globals(program: &mut Program, mut stored: FxHashSet<GlobalId>) {
    program.storage = classify(program);
    for form in program.roots() {
        form.walk(&mut |expr| {
            if let Expr::Operation(Operator::CheckDefined(global), ..) = *expr {
                stored.insert(global);
            }
        });
    }
    hoist_procedures(program, &stored);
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

/// Checks the uses of a library's globals that might come before their definitions. Those of its
/// imports can't, since an imported library has run.
pub fn check_early_uses(module: &mut Module) {
    let mut bodies = std::mem::take(&mut module.bodies);
    let early = order::early_uses_of_globals(bodies.iter().flat_map(|body| &body.forms));
    let forms = bodies.iter_mut().flat_map(|body| &mut body.forms);
    for (index, form) in forms.enumerate().filter(|_| !early.is_empty()) {
        insert_checks(module, form, &mut |_, expr| match *expr {
            Expr::Global(global, site) | Expr::SetGlobal(global, _, site) => early
                .contains(&(index, global))
                .then(|| Expr::Operation(Operator::CheckDefined(global), Vec::new(), site)),
            _ => None,
        });
    }
    module.bodies = bodies;
}

fn defines_fixed_procedure(program: &Program, form: &Expr) -> bool {
    matches!(form, Expr::Define(global, value)
        if matches!(**value, Expr::Lambda(_)) && program.storage[*global] == Storage::Constant)
}

/// Moves the procedures out of the top-level forms. One that might be used early leaves a
/// definition behind, for the checks to see.
fn hoist_procedures(program: &mut Program, stored: &FxHashSet<GlobalId>) {
    let mut bodies = std::mem::take(&mut program.module.bodies);
    for form in bodies.iter_mut().flat_map(|body| &mut body.forms) {
        if defines_fixed_procedure(program, form)
            && let Expr::Define(global, value) = form.take()
            && let Expr::Lambda(lambda) = *value
        {
            let name = program.module.globals[global].name.clone();
            let variable = program.module.variables.push(Variable::named(name));
            if stored.contains(&global) {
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
