//! `define-clr-class`. A definition is read in three stages, since classes may mention each other:
//!
//! 1. The first pass over the top level defines the class's names. Only its base class must be known.
//! 2. Once that pass has ended, `members.rs` finds the types in its declarations, and
//!    `inheritance.rs` matches its methods with those of its base class and interfaces.
//! 3. The second pass binds its bodies and attributes. The definition becomes a form that gives the
//!    class its procedures, and the class itself is declared by a form at the start of the unit.

mod attributes;
mod constructors;
mod inheritance;
mod members;
mod syntax;
mod table;
mod uses;

use std::collections::BTreeSet;
use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{
    CONSTRUCTOR_EXPORT, ClassOutline, Definition, ForeignType, Home, Identity, Kind, TEST_EXPORT,
    TYPE_EXPORT, Target,
};
use ir::primitives::WellKnown;
use ir::{Class, ClassKind, Expr, Foreign, Name, Site, Work};
use parse::{Identifier, Mark, Syntax};

pub use inheritance::explicit_implementation;
pub use syntax::MethodSyntax;
pub use table::Classes;

use super::operation;
use crate::binder::{Binder, NODE_COST};
use crate::defined::{self, DefinedClass};
use crate::environment::Meaning;
use crate::expression::UNSPECIFIED;
use crate::forms::procedure;
use crate::item::{Item, Value};
use crate::special::{Shaped, Special, at, identifier};
use syntax::{Body, ClassSyntax, Code as Written};
use table::{Draft, KnownClass, library_of};

/// Its methods are compared with each other in pairs.
const MOST_MEMBERS: usize = 2000;

impl Binder<'_> {
    pub fn class_definition(&mut self, form: &Syntax, items: &mut Vec<Item>) -> Shaped<()> {
        if !self.may_make_class(Special::DefineClrClass, form) {
            self.lost_definitions = true;
            return Ok(());
        }
        if !self.spend(8 * NODE_COST * u64::from(form.size), form) {
            return Ok(());
        }
        let written = ClassSyntax::parse(form)?;
        let definition = Arc::new(self.definition_of(&written));
        let (library, named) = (
            library_of(&definition),
            ForeignType::Named(definition.clone(), Vec::new()),
        );
        let problem = if self.environment.level() > 0 {
            Some((
                Code::MisplacedForm,
                "a class can only be defined at the top level".into(),
            ))
        } else if self.classes.has_library(&library) {
            Some((
                Code::DuplicateName,
                format!("the class {named} is defined twice"),
            ))
        } else {
            (written.fields.len() + written.methods.len() > MOST_MEMBERS).then(|| {
                (
                    Code::ClassDefinition,
                    format!("a class has at most {MOST_MEMBERS} members"),
                )
            })
        };
        if let Some((code, message)) = problem {
            self.error(code, &written.name, message);
            self.lost_definitions = true;
            return Ok(());
        }
        let known = KnownClass {
            named,
            names: Some(BTreeSet::new()),
            outline: None,
        };
        self.classes.known.insert(library.clone(), known);
        self.classes.uses_dotnet = true;
        let own = identifier(&written.name)?;
        let meaning = Meaning::Global(self.global_slot(&library, &TYPE_EXPORT.into()));
        self.defining_form = None;
        self.define(&written.name, own, meaning);

        let base = self.base_of(&written);
        let mut names = self.names_of(&base);
        names.remove(CONSTRUCTOR_EXPORT);
        let inherited = names.iter().map(|it| (it.to_string(), &written.name));
        let all: Vec<_> = written.names().chain(inherited).collect();
        let home = |name: &str| defined::Home {
            library: library.clone(),
            name: name.into(),
        };
        let mut members = Vec::new();
        names.clear();
        for (name, place) in all {
            if names.insert(name.as_str().into()) {
                members.push((home(&name), place.clone()));
                let meaning = Meaning::Global(self.global_slot(&library, &name.as_str().into()));
                let name = format!("{}.{name}", own.name).into();
                self.define_derived(
                    place,
                    &Identifier {
                        name,
                        ..own.clone()
                    },
                    meaning,
                );
            }
        }
        self.classes.known[&library].names = Some(names);
        items.push(Item::expression(Value::Class(self.classes.drafts.len())));
        self.classes.defined.push(DefinedClass {
            definition: definition.clone(),
            form: form.clone(),
            home: home(TYPE_EXPORT),
            members,
            fields: written.fields.iter().map(|it| it.place.clone()).collect(),
            methods: written.methods.iter().map(|it| it.place.clone()).collect(),
        });
        self.classes.drafts.push(Some(Draft {
            written,
            definition,
            base,
            place: (self.environment.position, self.environment.scope()),
            class: None,
        }));
        Ok(())
    }

    /// The second stage, for each class in turn.
    pub fn outline_classes(&mut self) {
        for index in 0..self.classes.drafts.len() {
            let Some(mut draft) = self.classes.drafts[index].take() else {
                continue;
            };
            let (position, scope) = draft.place;
            draft.class = self.at_top_level(position, scope, |it| it.declarations(&draft));
            self.classes.drafts[index] = Some(draft);
        }
    }

    /// The third stage.
    pub fn class_value(&mut self, index: usize) -> Shaped<Expr> {
        let Some(draft) = self.classes.drafts[index].take() else {
            return Ok(UNSPECIFIED);
        };
        self.classes.enclosing_base = Some(draft.base.clone());
        let value = self.guarded(|it| it.finish_class(draft));
        self.classes.enclosing_base = None;
        value
    }

    /// The forms that declare the unit's classes. In a library, a class is public if other code can
    /// reach it, through what is `exported` or through a typed method.
    pub fn declare_classes(&mut self, exported: &[ClassOutline]) -> Vec<Expr> {
        let typed = self.module.typed_exports.iter();
        let typed = typed.flat_map(|it| it.parameters.iter().chain([&it.result]));
        let typed =
            (self.classes).reached_from(typed.flat_map(ForeignType::definitions).map(library_of));
        let declare = |mut class: Class| {
            if let ClassKind::Named {
                definition,
                is_public,
                ..
            } = &mut class.kind
            {
                *is_public = self.unit.name.is_program()
                    || exported
                        .iter()
                        .chain(&typed)
                        .any(|it| it.definition == *definition);
            }
            operation(
                Foreign::Declare(class),
                Vec::new(),
                self.module.sites.push(Site::nowhere()),
            )
        };
        std::mem::take(&mut self.classes.finished)
            .into_iter()
            .map(declare)
            .collect()
    }

    fn definition_of(&self, written: &ClassSyntax) -> Definition {
        let home = match self.evaluation {
            // Later forms find the class by its assembly's name, which a repeated request gives again.
            Some(it) => Home::Assembly(Arc::new(Identity {
                name: format!(
                    "Feersum.Evaluated.Classes{}",
                    it.top_level.last_suffix() + 1
                ),
                version: [0; 4],
                public_key: Vec::new(),
                is_framework: false,
            })),
            None => Home::Library(self.unit.name.clone()),
        };
        let mut definition = Definition {
            home,
            namespace: match written.namespace.as_ref().and_then(Syntax::as_name) {
                Some(namespace) => namespace.into(),
                None => clr::names::namespace_of(&self.unit.name),
            },
            names: Vec::new(),
            kind: written.kind,
        };
        // A name that a macro made up is unlike any other, so its class takes a suffix if need be.
        let own = written.name.as_identifier().expect("it has been parsed");
        definition.names.push(own.name.to_string());
        for suffix in (2..).take_while(|_| own.mark != Mark::NONE) {
            if !self.classes.has_library(&library_of(&definition)) {
                break;
            }
            definition.names[0] = format!("{}_{suffix}", own.name);
        }
        definition
    }

    /// `Object` stands in for one that can't be extended.
    fn base_of(&mut self, written: &ClassSyntax) -> ForeignType {
        let Some(place) = &written.base else {
            return ForeignType::object();
        };
        let base = self.written_type(place, &[]);
        let problem = base.as_ref().and_then(|base| {
            let is_unfinished = (self.classes.of_type(base))
                .is_some_and(|it| it.names.as_ref().is_some_and(BTreeSet::is_empty));
            let reserved = [
                "Array",
                "Delegate",
                "Enum",
                "MulticastDelegate",
                "ValueType",
            ];
            let error = |why| Diagnostic::new(Code::ClassDefinition, format!("{base} {why}"));
            Some(match base.kind() {
                _ if is_unfinished => error("can't extend itself"),
                _ if reserved.iter().any(|&it| base.system_name() == Some(it)) => {
                    error("is one that only .NET itself may extend")
                }
                Some(Kind::Class | Kind::AbstractClass) => return None,
                Some(Kind::Interface) => error("is an interface, so no class can extend it")
                    .note(format!("write (implements {place})")),
                _ => error("is sealed, so no class can extend it").note(format!(
                    "keep one in a field instead, as in (field inner {place})"
                )),
            })
        });
        match (base, problem) {
            (Some(base), None) => return base,
            (_, Some(problem)) => self.report(at(problem, place)),
            (None, None) => {}
        }
        self.lost_definitions = true;
        ForeignType::object()
    }

    fn names_of(&self, class: &ForeignType) -> BTreeSet<Name> {
        let own = self.classes.of_type(class).and_then(|it| it.names.clone());
        let found = own.or_else(|| Some(self.heritage(class)?.names()));
        found.unwrap_or_else(|| [TYPE_EXPORT, TEST_EXPORT].map(Name::from).into())
    }

    /// Binds every body, even of a class that has errors, so that theirs are reported too.
    fn finish_class(&mut self, draft: Draft) -> Shaped<Expr> {
        let Draft {
            written,
            definition,
            base,
            mut class,
            ..
        } = draft;
        let title = |member: &Syntax| Name::from(format!("{}.{member}", written.name));
        let named = ForeignType::Named(definition, Vec::new());
        let site = self.site(&written.name);
        let mut bodies = Vec::new();
        for (index, field) in written.fields.iter().enumerate() {
            let initial = field.initial.as_ref().map(|value| {
                let name = title(&field.place);
                let value = self.inside_procedure(Some(&name), |it| it.expression(value));
                add_body(&mut bodies, procedure(Some(name), site, Vec::new(), value))
            });
            if let Some(class) = &mut class {
                class.fields[index].initial = initial;
                class.fields[index].attributes = self.attributes(&field.attributes, Target::Field);
            }
        }
        for (index, method) in written.methods.iter().enumerate() {
            let own = class.as_mut().map(|it| &mut it.methods[index]);
            let work = match &method.code {
                Written::Body(body) => {
                    self.classes.type_parameters = method.type_parameter_names();
                    let procedure = self.body_procedure(body, Some(&title(&method.place)));
                    self.classes.type_parameters.clear();
                    Some(Work::Call(add_body(&mut bodies, procedure?)))
                }
                Written::Construct(call, body) => {
                    let name = format!("{}.{CONSTRUCTOR_EXPORT}", written.name).into();
                    let signature = own.as_ref().map(|it| &it.signature);
                    let parts = (call.as_ref(), body, &method.place);
                    self.construction(&base, signature, parts, &name, &mut bodies)?
                }
                _ => None,
            };
            if let Some(own) = own {
                own.work = work.unwrap_or(own.work.clone());
                self.add_attributes(own, method);
            }
        }
        if let Some(mut class) = class {
            self.check_chains(&written.methods, &class.methods);
            class.attributes = self.attributes(&written.attributes, Target::Class);
            self.classes.finished.push(class);
        }
        let bodies = self.call_primitive(WellKnown::List, bodies, site);
        Ok(operation(Foreign::Install(named), vec![bodies], site))
    }

    pub(super) fn body_procedure(&mut self, body: &Body, name: Option<&Name>) -> Shaped<Expr> {
        let formals = body.form.remade(parse::Kind::List(body.formals.clone()));
        self.lambda(&body.form, name, &formals, &body.forms)
    }
}

fn add_body(bodies: &mut Vec<Expr>, procedure: Expr) -> ir::BodyIndex {
    bodies.push(procedure);
    bodies.len() - 1
}
