//! Joins bound modules into one program, and settles what each variable is.

mod adopt;
mod cells;
mod checks;
mod early_locals;
pub mod evaluated;
mod globals;
mod groups;
mod merge;
mod shake;
mod values;

use rustc_hash::FxHashSet;

pub use adopt::Adoption;
pub use shake::shake;

use ir::{Exposure, Expr, LibraryName, Module, Operator, Program, Site, primitives};
use ir::{External, OutputKind};

pub fn link(
    modules: Vec<Module>,
    externals: &[External<'_>],
    kind: OutputKind,
    adoption: Adoption,
) -> Program {
    let mut merged = merge::Merged::of(modules);
    if adoption != Adoption::Nothing {
        adopt::adopt_standard_procedures(&mut merged, externals, adoption);
    }
    let mut program = Program {
        module: merged.module,
        ..Program::default()
    };
    settle_exposure(&mut program.module, kind);
    initialise_imports(&mut program.module, externals, kind);
    program.change_roots(resolve_primitives);
    program.change_roots(values::receive_values_in_place);
    groups::group_bindings(&mut program);
    globals::settle_globals(&mut program);
    shake(&mut program);
    program
}

fn settle_exposure(module: &mut Module, kind: OutputKind) {
    let exposure = match kind {
        OutputKind::Library | OutputKind::Evaluated => return,
        OutputKind::Program { .. } => Exposure::Private,
        // A procedure that a program adopts may use any global of its library.
        OutputKind::Standard => {
            module
                .sites
                .iter_mut()
                .for_each(|site| *site = Site::nowhere());
            Exposure::Readable
        }
    };
    module
        .globals
        .iter_mut()
        .for_each(|global| global.exposure = exposure);
}

/// Starts each body by initialising those of its imports that neither run just before it nor,
/// as the standard libraries do, start on first use.
fn initialise_imports(module: &mut Module, externals: &[External<'_>], kind: OutputKind) {
    let compiled = externals
        .iter()
        .filter(|external| external.standard.is_none());
    let mut apart: FxHashSet<LibraryName> =
        compiled.map(|external| external.library.clone()).collect();
    if kind == OutputKind::Library {
        apart.extend(module.bodies.iter().map(|body| body.library.clone()));
    }
    let site = module.sites.push(Site::nowhere());
    for body in &mut module.bodies {
        let imports = body
            .imports
            .iter()
            .filter(|library| apart.contains(library));
        let calls = imports.map(|library| {
            Expr::Operation(Operator::Initialise(library.clone()), Vec::new(), site)
        });
        body.forms.splice(0..0, calls);
    }
}

fn resolve_primitives(module: &mut Module, root: &mut Expr) {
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
