//! Definitions that are compiled later, many to an assembly.
//!
//! An assembly costs far more than a small definition does. So a form such as
//! `(define (f x) ...)`, which can't fail and whose value depends on nothing that can change, is
//! only bound in its turn. The runtime keeps the result, and sends it back with others once it has
//! enough of them or needs a value. This process keeps nothing, so a new one can take over.

use std::collections::BTreeMap;

use base::diagnostic::Fallible;
use ir::primitives::{self, WellKnown};
use ir::{AssemblyName, External};
use ir::{Expr, GlobalId, LibraryName, Module, Operator};
use link::evaluated::Timing;
use serde::{Deserialize, Serialize};

use super::code::{self, Goal, Surroundings};
use super::live_libraries::LiveLibraries;
use super::protocol::{Part, Reply, internal};

/// A larger form gains little, and might pass a limit of the assembly format out of its turn.
const MOST_BYTES: usize = 32 << 10;

/// A bound form, and the assembly and version of each library that it needs.
#[derive(Serialize, Deserialize)]
struct Deferred<M>(M, Vec<(LibraryName, (String, [u16; 4]))>);

/// Returns whether the form can wait, and is now in the reply.
pub fn defer(module: &Module, libraries: &LiveLibraries, reply: &mut Reply) -> Fallible<bool> {
    let Some(defined) = inert_definitions(module).filter(|it| !it.is_empty()) else {
        return Ok(false);
    };
    let home = |it: External<'_>| (it.library, (it.assembly.name, it.assembly.version));
    let externals = libraries.surroundings(module, &[])?.externals;
    let deferred = Deferred(module, externals.into_iter().map(home).collect());
    let mut room = vec![0; MOST_BYTES];
    let Ok(bytes) = postcard::to_slice(&deferred, &mut room) else {
        return Ok(false);
    };
    reply.add(Part::Deferred, bytes);
    for global in defined {
        reply.add(Part::Variable, &*module.globals[global].name);
    }
    Ok(true)
}

/// No library may have been replaced between the first of `forms` and the last.
pub fn compile(forms: &[Vec<u8>], is_engine: bool, reply: &mut Reply) -> Fallible<()> {
    let (mut modules, mut homes) = (Vec::new(), BTreeMap::new());
    for form in forms {
        let Deferred(module, its_homes) = postcard::from_bytes(form).map_err(internal)?;
        modules.push(module);
        homes.extend(its_homes);
    }
    let external = |(library, (name, version))| External {
        library,
        assembly: AssemblyName { name, version },
        standard: None,
    };
    let externals = homes.into_iter().map(external).collect();
    let surroundings = Surroundings {
        externals,
        is_engine,
    };
    code::add_assembly(modules, Timing::Deferred, surroundings, Goal::Run, reply)
}

/// The variables that the form defines, if it does nothing else and all their values are inert.
fn inert_definitions(module: &Module) -> Option<Vec<GlobalId>> {
    let defined = |form: &Expr| match form {
        Expr::Define(global, value) if is_inert(module, value) => Some(*global),
        _ => None,
    };
    let forms = module.bodies.iter().flat_map(|body| &body.forms);
    forms.map(defined).collect()
}

/// Whether nothing can tell when it is evaluated.
fn is_inert(module: &Module, expr: &Expr) -> bool {
    let is_inert = |expr| is_inert(module, expr);
    match expr {
        Expr::Constant(_) | Expr::Lambda(_) | Expr::Local(..) => true,
        Expr::Let(bindings, body) => {
            bindings.iter().all(|it| is_inert(&it.value)) && is_inert(body)
        }
        // Any other value might read a variable that has none yet.
        Expr::Letrec(bindings, body) => {
            let mut values = bindings.iter().map(|it| &it.value);
            values.all(|it| matches!(it, Expr::Lambda(_) | Expr::Constant(_))) && is_inert(body)
        }
        Expr::Operation(Operator::RecordName(_), operands, _) => operands.iter().all(is_inert),
        Expr::Call(callee, arguments, _) => {
            matches!(**callee, Expr::Global(it, _) if is_constructor(module, it, arguments.len()))
                && arguments.iter().all(is_inert)
        }
        _ => false,
    }
}

fn is_constructor(module: &Module, global: GlobalId, arguments: usize) -> bool {
    let global = &module.globals[global];
    global.library == primitives::library_name()
        && matches!(
            (WellKnown::named(&global.name), arguments),
            (Some(WellKnown::List | WellKnown::Vector), _) | (Some(WellKnown::Cons), 2)
        )
}
