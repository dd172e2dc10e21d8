//! Recognises what the binder makes of R6RS's `define-record-type`.

use ir::primitives::{self, WellKnown};
use ir::{
    Children, Constant, Datum, Expr, Generativity, GlobalId, Lambda, LibraryName, Module, Name,
    RecordField, RecordHome, RecordType, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::protocols::only_returns_record;

/// Those of one module, in source order.
#[derive(Default, Serialize, Deserialize)]
pub struct Definitions(pub(super) Vec<Definition>);

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Definition {
    /// As it would be with no parent and no children.
    pub record: RecordType,
    /// The hidden variable that holds the descriptor. A class needs it only for a stamp.
    pub descriptor: Place,
    /// The variable that is the type's name, unless it is ever given another value.
    pub name: Option<Place>,
    pub parent: Option<Parent>,
    pub protocol: Option<Protocol>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Parent {
    pub name: Place,
    /// The hidden variable that has the same value.
    pub alias: Place,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Protocol {
    pub variable: Place,
    /// If it does nothing but return a `lambda` with no rest parameter, the parameters of each clause.
    pub clauses: Option<Vec<Vec<Name>>>,
    /// Whether it is seen to do nothing with the record that it makes but return it.
    pub only_returns_record: bool,
}

/// A variable. A global is known in any module, and a local only in its own.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    Global(LibraryName, Name),
    Local(VariableId),
}

impl Definitions {
    pub fn of(module: &Module) -> Definitions {
        let mut globals = module.globals.indices();
        if !globals.any(|it| primitive(module, it) == Some(WellKnown::DefineRecordType)) {
            return Definitions::default();
        }
        let mut finder = Finder {
            module,
            changed: changed_variables(module),
            values: FxHashMap::default(),
            found: Vec::new(),
        };
        let forms = module.bodies.iter().flat_map(|body| &body.forms);
        forms.for_each(|form| finder.visit(form));
        Definitions(finder.found)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Place {
    pub fn of_global(module: &Module, global: GlobalId) -> Place {
        let global = &module.globals[global];
        Place::Global(global.library.clone(), global.name.clone())
    }

    /// The variable that `expr` is a reference to.
    pub fn of(module: &Module, expr: &Expr) -> Option<Place> {
        match *expr {
            Expr::Global(global, _) => Some(Place::of_global(module, global)),
            Expr::Local(variable, _) => Some(Place::Local(variable)),
            _ => None,
        }
    }
}

/// The primitive that `expr` calls, and its arguments.
pub fn primitive_call<'a>(module: &Module, expr: &'a Expr) -> Option<(WellKnown, &'a [Expr])> {
    match expr {
        Expr::Call(callee, arguments, _) if let Expr::Global(global, _) = **callee => {
            Some((primitive(module, global)?, arguments))
        }
        _ => None,
    }
}

fn primitive(module: &Module, global: GlobalId) -> Option<WellKnown> {
    let global = &module.globals[global];
    WellKnown::named(&global.name).filter(|_| global.library == primitives::library_name())
}

/// Those that are assigned, or defined twice.
fn changed_variables(module: &Module) -> FxHashSet<Place> {
    let (mut defined, mut changed) = (FxHashSet::default(), FxHashSet::default());
    for form in module.bodies.iter().flat_map(|body| &body.forms) {
        form.walk(&mut |expr| match *expr {
            Expr::Define(global, _) if defined.insert(global) => {}
            Expr::Define(global, _) | Expr::SetGlobal(global, ..) => {
                changed.insert(Place::of_global(module, global));
            }
            Expr::SetLocal(variable, ..) => _ = changed.insert(Place::Local(variable)),
            _ => {}
        });
    }
    changed
}

struct Finder<'a> {
    module: &'a Module,
    changed: FxHashSet<Place>,
    /// What each variable so far is defined as.
    values: FxHashMap<Place, &'a Expr>,
    found: Vec<Definition>,
}

impl<'a> Finder<'a> {
    fn visit(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Define(global, value) => {
                self.define(Place::of_global(self.module, *global), value)
            }
            Expr::Letrec(bindings, body) => {
                for binding in bindings {
                    self.define(Place::Local(binding.variable), &binding.value);
                }
                self.visit(body);
            }
            _ => expr.for_each_child(|child| self.visit(child)),
        }
    }

    fn define(&mut self, variable: Place, value: &'a Expr) {
        self.visit(value);
        self.found.extend(self.definition(&variable, value));
        if let Place::Global(_, name) = &variable
            && let Some((WellKnown::RecordConstructor, [type_name])) =
                primitive_call(self.module, value)
            && let Some(last) = self.found.last_mut()
            && last.name.is_some()
            && last.name == Place::of(self.module, type_name)
        {
            last.record.constructor.get_or_insert_with(|| name.clone());
        }
        self.values.insert(variable, value);
    }

    /// The definition whose name is `variable`. One with a `parent-rtd` clause is left out.
    fn definition(&self, variable: &Place, value: &Expr) -> Option<Definition> {
        let (WellKnown::RecordName, [descriptor, parent, protocol]) =
            primitive_call(self.module, value)?
        else {
            return None;
        };
        let (descriptor, making) = self.hidden(descriptor)?;
        let parent = match self.hidden(parent) {
            Some((alias, name)) => Some(Parent {
                name: Place::of(self.module, name)?,
                alias,
            }),
            None => None,
        };
        let protocol = self.hidden(protocol).map(|(variable, value)| {
            let returned = returned_constructor(value);
            Protocol {
                variable,
                clauses: returned.and_then(|(_, it)| self.constructor_clauses(it)),
                only_returns_record: returned
                    .is_some_and(|(maker, it)| only_returns_record(it, maker, parent.is_some())),
            }
        });
        Some(Definition {
            record: self.record_type(making, matches!(variable, Place::Local(_)))?,
            descriptor,
            name: Some(variable.clone()).filter(|it| !self.changed.contains(it)),
            parent,
            protocol,
        })
    }

    /// The variable that `reference` is to, and its value.
    fn hidden(&self, reference: &Expr) -> Option<(Place, &'a Expr)> {
        let variable = Place::of(self.module, reference)?;
        let value = *self.values.get(&variable)?;
        Some((variable, value))
    }

    fn record_type(&self, making: &Expr, is_local: bool) -> Option<RecordType> {
        use Constant::{Boolean, Object, Symbol};
        let (
            WellKnown::DefineRecordType,
            [
                Expr::Constant(Symbol(name)),
                _,
                Expr::Constant(key),
                Expr::Constant(Boolean(is_sealed)),
                Expr::Constant(Boolean(is_opaque)),
                Expr::Constant(Object(specifiers)),
            ],
        ) = primitive_call(self.module, making)?
        else {
            return None;
        };
        let generativity = match key {
            Boolean(_) => Generativity::Generative,
            Symbol(uid) => Generativity::Nongenerative(uid.clone()),
            _ => Generativity::Labelled(label(key)?.into()),
        };
        let stamped = is_local && generativity == Generativity::Generative;
        let stamp = stamped.then(RecordField::stamp);
        Some(RecordType {
            name: name.clone(),
            parent: None,
            fields: stamp.into_iter().chain(fields(specifiers)?).collect(),
            stamped,
            generativity,
            children: match is_sealed {
                true => Children::Sealed,
                false => Children::General,
            },
            is_opaque: *is_opaque,
            constructor: None,
            home: Some(RecordHome {
                library: self.module.bodies.first()?.library.clone(),
                index: self.module.records.len() + self.found.len(),
            }),
        })
    }

    fn constructor_clauses(&self, constructor: &Lambda) -> Option<Vec<Vec<Name>>> {
        let name = |&variable: &VariableId| self.module.variables[variable].name.clone();
        let clauses = constructor.clauses.iter();
        clauses
            .map(|it| {
                it.rest
                    .is_none()
                    .then(|| it.parameters.iter().map(name).collect())
            })
            .collect()
    }
}

/// The parameter of a protocol that does nothing but return a `lambda`, and that `lambda`.
fn returned_constructor(protocol: &Expr) -> Option<(VariableId, &Lambda)> {
    if let Expr::Lambda(protocol) = protocol
        && let Some(clause) = protocol.only_clause()
        && let ([maker], Expr::Lambda(constructor)) = (&clause.parameters[..], &clause.body)
    {
        return Some((*maker, constructor));
    }
    None
}

fn fields(specifiers: &Datum) -> Option<Vec<RecordField>> {
    let field = |specifier: &Constant| match specifier {
        Constant::Object(list)
            if let Datum::List(items, _) = &**list
                && let [Constant::Symbol(keyword), Constant::Symbol(name)] = &**items =>
        {
            Some(RecordField {
                name: name.clone(),
                is_mutable: &**keyword == "mutable",
            })
        }
        _ => None,
    };
    match specifiers {
        Datum::Vector(specifiers) => specifiers.iter().map(field).collect(),
        _ => None,
    }
}

/// The string in a list of one.
fn label(key: &Constant) -> Option<&str> {
    if let Constant::Object(list) = key
        && let Datum::List(items, _) = &**list
        && let [Constant::Object(label)] = &items[..]
        && let Datum::String(label) = &**label
    {
        return Some(label);
    }
    None
}
