//! Leaves the tree with one kind of procedure: one that is bound to a variable.

use ir::{
    Binding, Clause, Expr, Lambda, LibraryName, Name, Operator, Program, Site, Storage, Variable,
    VariableId,
};

/// Top-level forms run once, so they are split into methods that the JIT compiles quickly.
const PART_SIZE: usize = 400;

/// Binds each anonymous `lambda` with a `Fix`, and turns the top-level forms into procedures.
/// Returns the procedures that start the program or its libraries.
pub fn make_everything_a_procedure(
    program: &mut Program,
    libraries_start_apart: bool,
) -> Vec<(LibraryName, VariableId)> {
    let bodies = program.module.bodies.iter_mut();
    let mut bodies: Vec<_> = bodies
        .map(|body| (body.library.clone(), std::mem::take(&mut body.forms)))
        .collect();
    let copies = &program.sharing.copies;
    for (_, forms) in &mut bodies {
        forms.retain(|form| !matches!(form, Expr::Define(global, _) if copies.contains(global)));
    }
    if libraries_start_apart && program.sharing.start.is_none() {
        bodies.retain(|(_, forms)| !forms.iter().all(Expr::is_removable));
    } else {
        bodies = vec![(
            LibraryName::default(),
            bodies.into_iter().flat_map(|(_, forms)| forms).collect(),
        )];
    }
    let mut starts: Vec<_> = bodies
        .into_iter()
        .map(|(library, forms)| (library, procedure_of_forms(program, forms)))
        .collect();
    if let Some(global) = program.sharing.start {
        program.storage[global] = Storage::Procedure(starts.remove(0).1);
    }
    program.change_roots(|module, root| {
        root.rewrite(&mut |expr| {
            if let Expr::Lambda(lambda) = expr {
                let variable = module.temporary();
                let body = Box::new(Expr::Local(variable, lambda.site));
                let value = Lambda {
                    name: lambda.name.take(),
                    site: lambda.site,
                    clauses: std::mem::take(&mut lambda.clauses),
                };
                *expr = Expr::Fix(vec![Binding { variable, value }], body);
            }
        });
    });
    starts
}

fn procedure_of_forms(program: &mut Program, forms: Vec<Expr>) -> VariableId {
    let mut parts = vec![Vec::new()];
    let mut room = PART_SIZE;
    for form in forms {
        let size = form.size(PART_SIZE).min(PART_SIZE / 2);
        if size > room {
            parts.push(Vec::new());
            room = PART_SIZE;
        }
        room -= size;
        parts.last_mut().expect("there is a part").push(form);
    }
    if let [only] = parts.as_mut_slice() {
        return thunk(program, std::mem::take(only));
    }
    let site = program.module.sites.push(Site::nowhere());
    let call = |part| {
        Expr::Call(
            Box::new(Expr::Local(thunk(program, part), site)),
            Vec::new(),
            site,
        )
    };
    let calls = parts.into_iter().map(call).collect();
    procedure_of_forms(program, calls)
}

fn thunk(program: &mut Program, forms: Vec<Expr>) -> VariableId {
    let name = Name::from("top-level");
    let variable = program.module.variables.push(Variable::named(name.clone()));
    // The last form is not a tail call, so that a backtrace shows it.
    let (result, site) = (
        program.module.temporary(),
        program.module.sites.push(Site::nowhere()),
    );
    let value = if forms.is_empty() {
        Expr::UNSPECIFIED
    } else {
        Expr::Sequence(forms)
    };
    let body = Expr::Let(
        vec![Binding {
            variable: result,
            value,
        }],
        Box::new(Expr::Local(result, site)),
    );
    let clauses = vec![Clause {
        parameters: Vec::new(),
        rest: None,
        body,
    }];
    program.procedures.push(Binding {
        variable,
        value: Lambda {
            name: Some(name),
            site,
            clauses,
        },
    });
    variable
}

/// Has reading suspend a fiber, and not block its thread. The optimizer needn't know, since a
/// suspended call still returns just once.
pub fn use_waiting_forms(program: &mut Program) {
    program.change_roots(|_, root| {
        root.rewrite(&mut |expr| {
            if let Expr::Operation(Operator::Primitive(primitive), ..) = expr {
                *primitive = primitive.waiting_form.unwrap_or(*primitive);
            }
        });
    });
}
