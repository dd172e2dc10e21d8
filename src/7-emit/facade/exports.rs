//! What a facade needs to know of one library. It is read from bound code, so that no optimization
//! changes it.

use ir::{
    Binding, Children, Expr, Global, GlobalId, Lambda, LibraryName, Module, Name, Operator,
    RecordHome, RecordId, TypedExport, VariableId,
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
    /// The record types of its top level that have classes, each after its parent.
    pub(super) records: Vec<Record>,
    /// The globals that those types' definitions define.
    pub(super) parts: Vec<(Global, RecordHome, Part)>,
    /// The namespace and the name of each public class that it defines with `define-clr-class`.
    pub(super) classes: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub home: RecordHome,
    pub name: Name,
    /// The variable that is its name, unless one of its procedures has taken that.
    pub variable: Option<Global>,
    pub parent: Option<RecordHome>,
    pub is_sealed: bool,
    /// Its own, without its parent's.
    pub fields: Vec<Name>,
}

/// What a variable is to a record type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Part {
    Name,
    Constructor,
    Predicate,
    Accessor(u32),
    Modifier(u32),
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
        let first_definitions = body.forms.iter().filter_map(|form| match form {
            Expr::Define(global, value) if defined.insert(*global) => {
                Some((&module.globals[*global], &**value))
            }
            _ => None,
        });
        let values: Vec<_> = first_definitions.collect();
        let definition = |&(global, value): &(&Global, &Expr)| {
            Some((global.clone(), Definition::of(module, value)?))
        };
        let parts = record_parts(module, &values);
        let at_home = |&(global, record, part): &(&Global, _, _)| {
            (global.clone(), module.home_of(record), part)
        };
        Exports {
            library: body.library.clone(),
            variables: body.exports.iter().map(export).collect(),
            definitions: values.iter().filter_map(definition).collect(),
            classes: (module.public_classes())
                .map(|(it, _)| (it.namespace.clone(), it.names[0].clone()))
                .collect(),
            records: records(module, &parts),
            parts: parts.iter().map(at_home).collect(),
        }
    }
}

/// No source can write a record's operation, so one that is all of a definition is the type's own.
fn record_parts<'a>(
    module: &Module,
    values: &[(&'a Global, &Expr)],
) -> Vec<(&'a Global, RecordId, Part)> {
    let library = &module.bodies[0].library;
    let own = (module.records.indices()).filter(|&it| module.home_of(it).library == *library);
    let constructors: FxHashMap<_, _> = own
        .filter_map(|it| Some((module.records[it].constructor.as_ref()?, it)))
        .collect();
    let part = |&(global, value): &(&'a Global, &Expr)| {
        let (record, part) = match (constructors.get(&global.name), value) {
            (Some(&record), _) => (record, Part::Constructor),
            (_, &Expr::Operation(Operator::RecordName(record), ..)) => (record, Part::Name),
            (_, Expr::Lambda(lambda)) => match lambda.only_clause()?.body {
                Expr::Operation(Operator::RecordTest(record), ..) => (record, Part::Predicate),
                Expr::Operation(Operator::RecordGet { record, field, .. }, ..) => {
                    (record, Part::Accessor(field))
                }
                Expr::Operation(Operator::RecordSet { record, field, .. }, ..) => {
                    (record, Part::Modifier(field))
                }
                _ => return None,
            },
            _ => return None,
        };
        Some((global, record, part))
    };
    values.iter().filter_map(part).collect()
}

/// A type's name, if it has one, is the first of its parts.
fn records(module: &Module, parts: &[(&Global, RecordId, Part)]) -> Vec<Record> {
    let mut seen = FxHashSet::default();
    let first_parts = parts.iter().filter(|(_, record, _)| seen.insert(*record));
    let record = |&(global, id, part): &(&Global, RecordId, Part)| {
        let record = &module.records[id];
        Record {
            home: module.home_of(id),
            name: record.name.clone(),
            variable: (part == Part::Name).then(|| global.clone()),
            parent: record.parent.map(|it| module.home_of(it)),
            is_sealed: record.children == Children::Sealed,
            fields: record.fields.iter().map(|it| it.name.clone()).collect(),
        }
    };
    first_parts.map(record).collect()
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
