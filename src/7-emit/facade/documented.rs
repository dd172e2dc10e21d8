//! Names the classes and members that C# sees as an XML documentation file does (ECMA-334, annex D).

use clr::foreign::ForeignType;
use ir::{Global, LibraryName};

use super::exports::{Exports, Overload};
use super::interface::{Facade, facades};
use super::names;
use super::record_types::{PublicRecord, public_records};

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
}

impl Documented {
    /// What C# calls the parameter that has this name in Scheme, if there is one.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let is_name = !name.contains([' ', '(']) && name.contains(char::is_alphabetic);
        Some(names::parameter(name)).filter(|it| is_name && self.parameters.contains(it))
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
        let id = match types.is_empty() {
            true => format!("M:{name}"),
            false => format!("M:{name}({})", types.join(",")),
        };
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
    let name = (record.name).or(record.constructor.as_ref().map(|(global, _)| global));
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

/// Such as `System.Collections.Generic.Dictionary{System.String,System.Int32[]}.KeyCollection`.
fn type_id(named: &ForeignType) -> String {
    let mut arguments = named.arguments().iter().map(type_id);
    let Some(definition) = named.definition() else {
        return arguments.collect::<String>() + "[]";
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
