//! Turns calls of the globals of `(feersum primitives)` into operations.

use ir::{Expr, Module, primitives};

pub fn resolve_primitives(module: &mut Module, root: &mut Expr) {
    let library = primitives::library_name();
    root.rewrite(&mut |expr| {
        if let Expr::Call(callee, arguments, site) = expr
            && let Expr::Global(global, _) = **callee
            && module.globals[global].library == library
            && let name = module.globals[global].name.clone()
            && let Some(operations) = primitives::call(module, &name, arguments, *site)
        {
            *expr = operations;
        }
    });
}
