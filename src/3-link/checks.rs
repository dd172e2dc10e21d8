//! Guards the uses of variables that might come before their definitions.

use ir::{Binding, Expr, Module};

/// Puts a check before each read or assignment in `code` for which `check_for` gives one.
pub fn insert_checks(
    module: &mut Module,
    code: &mut Expr,
    check_for: &mut impl FnMut(&Module, &Expr) -> Option<Expr>,
) {
    // The check of a callee goes before the call, so that the callee is still plain to see.
    let check = match code {
        Expr::Call(callee, arguments, _)
            if matches!(**callee, Expr::Local(..) | Expr::Global(..)) =>
        {
            for argument in arguments {
                insert_checks(module, argument, check_for);
            }
            check_for(module, callee)
        }
        _ => {
            code.for_each_child_mut(|child| insert_checks(module, child, check_for));
            check_for(module, code)
        }
    };
    let Some(check) = check else { return };
    // An assignment uses its variable only once it has the value.
    if let Expr::SetLocal(_, value, site) | Expr::SetGlobal(_, value, site) = code {
        let variable = module.temporary();
        let checked = Expr::Sequence(vec![check, Expr::Local(variable, *site)]);
        let binding = Binding {
            variable,
            value: value.take(),
        };
        **value = Expr::Let(vec![binding], Box::new(checked));
    } else {
        *code = Expr::Sequence(vec![check, code.take()]);
    }
}
