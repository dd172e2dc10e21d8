//! What each facade offers. It is read from bound code, so that no optimization changes it.

use ir::{
    Binding, Body, Expr, Global, GlobalId, Lambda, LibraryName, Module, Name, TypedExport,
    VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, Taken};

pub struct Interface {
    pub(super) library: LibraryName,
    /// The namespace and the name.
    pub(super) class: (String, String),
    /// One for each of the library's exports, in their order.
    pub(super) members: Vec<Member>,
}

pub(super) struct Member {
    pub global: Global,
    pub property: String,
    pub method: String,
    /// There are none unless the variable is plainly defined as a procedure.
    pub overloads: Vec<Overload>,
}

pub(super) struct Overload {
    pub parameters: Vec<String>,
    /// Whether the last parameter takes any number of arguments.
    pub has_rest: bool,
    /// Without these, the parameters and the result are objects.
    pub types: Option<TypedExport>,
}

impl Overload {
    pub fn required(&self) -> usize {
        self.parameters.len() - usize::from(self.has_rest)
    }
}

/// `modules` are the libraries of an assembly, each after those that it imports.
pub fn interfaces(modules: &[Module]) -> Vec<Interface> {
    let bodies = || {
        modules
            .iter()
            .flat_map(|module| module.bodies.iter().map(move |body| (module, body)))
    };
    let mut procedures = Procedures::default();
    bodies().for_each(|(module, body)| procedures.note_definitions(module, body));
    let libraries: Vec<_> = bodies().map(|(_, body)| &body.library).collect();
    bodies()
        .zip(names::classes(&libraries))
        .map(|((module, body), class)| Interface {
            library: body.library.clone(),
            class,
            members: members(module, body, &procedures),
        })
        .collect()
}

fn members(module: &Module, body: &Body, procedures: &Procedures<'_>) -> Vec<Member> {
    let mut taken = Taken::default();
    let names = taken.members(body.exports.iter().map(|(name, _)| &**name));
    let member = |(&(_, global), method): (&(Name, GlobalId), String)| {
        let procedure = procedures.of_global(&module.globals[global]);
        let typed = module.typed_exports.iter().filter(|it| it.global == global);
        let overloads = with_types(procedure.map_or(Vec::new(), overloads), typed.collect());
        Member {
            global: module.globals[global].clone(),
            property: match procedure.is_some() || !overloads.is_empty() {
                true => taken.claim(format!("{method}Procedure")),
                false => method.clone(),
            },
            method,
            overloads,
        }
    };
    body.exports.iter().zip(names).map(member).collect()
}

/// One for each clause that some call can reach.
fn overloads((module, lambda): Procedure<'_>) -> Vec<Overload> {
    let mut least_rest = usize::MAX;
    let mut counts = FxHashSet::default();
    let mut overloads = Vec::new();
    for clause in &lambda.clauses {
        let (required, has_rest) = (clause.parameters.len(), clause.rest.is_some());
        if required < least_rest && counts.insert((required, has_rest)) {
            let mut taken = Taken::default();
            let name = |variable: VariableId| {
                taken.claim(names::parameter(&module.variables[variable].name))
            };
            overloads.push(Overload {
                parameters: clause.variables().map(name).collect(),
                has_rest,
                types: None,
            });
            if has_rest {
                least_rest = required;
            }
        }
    }
    overloads
}

/// A typed overload takes the place, and the parameters' names, of the one with as many parameters.
fn with_types(mut untyped: Vec<Overload>, typed: Vec<&TypedExport>) -> Vec<Overload> {
    let replaces = |types: &TypedExport, overload: &Overload| {
        !overload.has_rest && overload.parameters.len() == types.parameters.len()
    };
    let overload = |&types: &&TypedExport| Overload {
        parameters: match untyped.iter().find(|it| replaces(types, it)) {
            Some(replaced) => replaced.parameters.clone(),
            None => (1..=types.parameters.len())
                .map(|it| format!("value{it}"))
                .collect(),
        },
        has_rest: false,
        types: Some(types.clone()),
    };
    let overloads: Vec<_> = typed.iter().map(overload).collect();
    untyped.retain(|it| !typed.iter().any(|types| replaces(types, it)));
    overloads.into_iter().chain(untyped).collect()
}

type Procedure<'a> = (&'a Module, &'a Lambda);

/// The globals whose first definition is seen to give a procedure.
#[derive(Default)]
struct Procedures<'a>(FxHashMap<(&'a LibraryName, &'a Name), Option<Procedure<'a>>>);

impl<'a> Procedures<'a> {
    fn note_definitions(&mut self, module: &'a Module, body: &'a Body) {
        for form in &body.forms {
            if let Expr::Define(global, value) = form {
                let Global { library, name, .. } = &module.globals[*global];
                let procedure = self.of_expression(module, value);
                self.0.entry((library, name)).or_insert(procedure);
            }
        }
    }

    fn of_global(&self, global: &'a Global) -> Option<Procedure<'a>> {
        *self.0.get(&(&global.library, &global.name))?
    }

    fn of_expression(&self, module: &'a Module, mut expr: &'a Expr) -> Option<Procedure<'a>> {
        let mut locals: FxHashMap<VariableId, &Expr> = FxHashMap::default();
        loop {
            expr = match expr {
                Expr::Lambda(lambda) => return Some((module, lambda)),
                Expr::Global(global, _) => return self.of_global(&module.globals[*global]),
                Expr::Local(variable, _) => locals.remove(variable)?,
                Expr::Sequence(parts) => parts.last()?,
                Expr::Let(bindings, body) | Expr::Letrec(bindings, body) => {
                    for Binding { variable, value } in bindings {
                        locals.insert(*variable, value);
                    }
                    body
                }
                _ => return None,
            }
        }
    }
}
