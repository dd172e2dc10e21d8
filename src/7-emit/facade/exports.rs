//! What a facade needs to know of one library. It is read from bound code, so that no optimization
//! changes it.

use ir::{
    Binding, Expr, Global, GlobalId, Lambda, LibraryName, Module, Name, TypedExport, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::names::{self, Taken};

#[derive(Serialize, Deserialize)]
pub struct Exports {
    pub(super) library: LibraryName,
    pub(super) variables: Vec<Export>,
    /// Its globals whose first definition may give a procedure, in order.
    pub(super) definitions: Vec<(Global, Definition)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Export {
    pub name: Name,
    pub global: Global,
    pub types: Vec<TypedExport>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Definition {
    Procedure(Vec<Overload>),
    /// It has the value of another global.
    Alias(Global),
}

#[derive(Clone, Serialize, Deserialize)]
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

impl Exports {
    pub fn of(module: &Module) -> Exports {
        let body = &module.bodies[0];
        let export = |(name, global): &(Name, GlobalId)| {
            let typed = module.typed_exports.iter();
            Export {
                name: name.clone(),
                global: module.globals[*global].clone(),
                types: typed.filter(|it| it.global == *global).cloned().collect(),
            }
        };
        let mut defined = FxHashSet::default();
        let definition = |form: &Expr| match form {
            Expr::Define(global, value) if defined.insert(*global) => Some((
                module.globals[*global].clone(),
                Definition::of(module, value)?,
            )),
            _ => None,
        };
        Exports {
            library: body.library.clone(),
            variables: body.exports.iter().map(export).collect(),
            definitions: body.forms.iter().filter_map(definition).collect(),
        }
    }
}

impl Definition {
    fn of(module: &Module, mut value: &Expr) -> Option<Definition> {
        let mut locals: FxHashMap<VariableId, &Expr> = FxHashMap::default();
        loop {
            value = match value {
                Expr::Lambda(lambda) => {
                    return Some(Definition::Procedure(overloads(module, lambda)));
                }
                Expr::Global(global, _) => {
                    return Some(Definition::Alias(module.globals[*global].clone()));
                }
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

/// One for each clause that some call can reach.
fn overloads(module: &Module, lambda: &Lambda) -> Vec<Overload> {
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
