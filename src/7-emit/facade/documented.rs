//! Names the classes and members that C# sees as an XML documentation file does (ECMA-334, annex D).

use std::sync::Arc;

use clr::foreign::{Definition, ForeignType};
use ir::{Class, Global, LibraryName};
use rustc_hash::FxHashSet;

use super::exports::{Exports, Overload};
use super::interface::{Facade, facades};
use super::names;
use super::record_types::{PublicRecord, public_records};
use crate::object::Role;

/// A class or a member.
pub struct Documented {
    /// Such as `M:Geometry.Shapes.Area(System.Object)`.
    pub id: String,
    /// What its comment is the comment of.
    pub subject: Subject,
    parameters: Vec<String>,
}

pub enum Subject {
    Library(LibraryName),
    Definition(Global),
    /// A `define-clr-class`, or one of the fields or the methods of its [`Class`].
    Class(Arc<Definition>),
    Field(Arc<Definition>, usize),
    Method(Arc<Definition>, usize),
}

impl Documented {
    /// What C# calls the parameter that has this name in Scheme, if there is one.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let is_name = !name.contains([' ', '(']) && name.contains(char::is_alphabetic);
        let mut spellings = [name.into(), names::parameter(name)].into_iter();
        spellings.find(|it| is_name && self.parameters.contains(it))
    }

    fn new(id: String, global: &Global) -> Documented {
        Documented {
            id,
            subject: Subject::Definition(global.clone()),
            parameters: Vec::new(),
        }
    }

    fn method(name: &str, overload: &Overload, global: &Global) -> Documented {
        let mut types = match &overload.types {
            Some(types) => types.parameters.iter().map(type_id).collect(),
            None => vec!["System.Object".to_owned(); overload.required()],
        };
        types.extend(overload.has_rest.then(|| "System.Object[]".into()));
        let id = format!("M:{name}{}", parameter_list(&types));
        Documented {
            parameters: overload.parameters.clone(),
            ..Documented::new(id, global)
        }
    }
}

/// `libraries` are those of an assembly, each after those that it imports.
pub fn documented(libraries: &[Exports]) -> Vec<Documented> {
    let facades = facades(libraries);
    let records = public_records(libraries, &facades);
    let of_records = records.iter().flat_map(of_record);
    (facades.iter().flat_map(of_facade).chain(of_records)).collect()
}

fn of_facade(facade: &Facade) -> Vec<Documented> {
    let class = names::qualified(&facade.class.0, &facade.class.1);
    let mut all = vec![Documented {
        id: format!("T:{class}"),
        subject: Subject::Library(facade.library.clone()),
        parameters: Vec::new(),
    }];
    for member in &facade.members {
        let property = format!("P:{class}.{}", member.property);
        all.push(Documented::new(property, &member.global));
        let (waiting, untyped) = &member.asynchronous;
        for (name, overloads) in [(&member.method, &member.overloads), (waiting, untyped)] {
            let method = |it| Documented::method(&format!("{class}.{name}"), it, &member.global);
            all.extend(overloads.iter().map(method));
        }
    }
    all
}

fn of_record(record: &PublicRecord<'_>) -> Vec<Documented> {
    let class = names::qualified(&record.class.0, &record.class.1);
    // A constructor may have taken the type's name, and it shares the type's comment.
    let name =
        (record.record.variable.as_ref()).or(record.constructor.as_ref().map(|(global, _)| global));
    let mut all = Vec::from_iter(name.map(|it| Documented::new(format!("T:{class}"), it)));
    if let Some((global, overloads)) = &record.constructor {
        let constructor = |it| Documented::method(&format!("{class}.#ctor"), it, global);
        all.extend(overloads.iter().map(constructor));
    }
    let properties = record.properties.iter();
    all.extend(
        properties.map(|it| Documented::new(format!("P:{class}.{}", it.name), &it.accessor)),
    );
    all
}

/// A class that Scheme defines, and those of its members that other assemblies can use.
pub fn documented_class(definition: &Arc<Definition>, class: &Class) -> Vec<Documented> {
    let name = definition.full_name();
    let documented = |id, subject, parameters| Documented {
        id,
        subject,
        parameters,
    };
    let mut all = vec![documented(
        format!("T:{name}"),
        Subject::Class(definition.clone()),
        Vec::new(),
    )];
    for (index, field) in class
        .fields
        .iter()
        .enumerate()
        .filter(|(_, it)| it.visibility.is_exposed())
    {
        let subject = Subject::Field(definition.clone(), index);
        all.push(documented(
            format!("F:{name}.{}", field.name),
            subject,
            Vec::new(),
        ));
    }
    // The accessors of a property or an event have one entry.
    let mut ids = FxHashSet::default();
    for (index, method) in class.methods.iter().map(|it| &it.signature).enumerate() {
        let id = method_id(&name, method);
        if method.visibility.is_exposed() && ids.insert(id.clone()) {
            let parameters = method.parameters.iter().map(|it| it.name.clone()).collect();
            all.push(documented(
                id,
                Subject::Method(definition.clone(), index),
                parameters,
            ));
        }
    }
    all
}

fn method_id(class: &str, method: &clr::foreign::Overload) -> String {
    let types = Vec::from_iter(method.parameters.iter().map(|it| type_id(&it.passed())));
    let (name, all) = (method.name.replace('.', "#"), parameter_list(&types));
    match Role::of(&name).filter(|_| method.has_special_name) {
        Some((Role::Getter, property)) => format!("P:{class}.{property}{all}"),
        Some((Role::Setter, property)) => {
            let indexes = &types[..types.len().saturating_sub(1)];
            format!("P:{class}.{property}{}", parameter_list(indexes))
        }
        Some((Role::Adder | Role::Remover | Role::Raiser, event)) => format!("E:{class}.{event}"),
        None if matches!(&*name, "op_Implicit" | "op_Explicit") => {
            format!("M:{class}.{name}{all}~{}", type_id(&method.result))
        }
        None => match method.type_parameters.len() {
            0 => format!("M:{class}.{name}{all}"),
            count => format!("M:{class}.{name}``{count}{all}"),
        },
    }
}

fn parameter_list(types: &[String]) -> String {
    match types {
        [] => String::new(),
        _ => format!("({})", types.join(",")),
    }
}

/// Such as `System.Collections.Generic.Dictionary{System.String,System.Int32[]}.KeyCollection`.
fn type_id(named: &ForeignType) -> String {
    let mut arguments = named.arguments().iter().map(type_id);
    let definition = match named {
        ForeignType::Named(definition, _) => definition,
        ForeignType::Array(item) => return type_id(item) + "[]",
        ForeignType::Reference(held) => return type_id(held) + "@",
        ForeignType::MethodVariable(index) => return format!("``{index}"),
        ForeignType::Variable(_) | ForeignType::Pointer | ForeignType::Unknown => {
            unreachable!("no signature that Scheme writes has {named}")
        }
    };
    let part = |name: &String| match name.split_once('`') {
        Some((name, count)) => {
            let own = arguments.by_ref().take(count.parse().unwrap_or(0));
            format!("{name}{{{}}}", Vec::from_iter(own).join(","))
        }
        None => name.clone(),
    };
    let parts = Vec::from_iter(definition.names.iter().map(part));
    names::qualified(&definition.namespace, &parts.join("."))
}
