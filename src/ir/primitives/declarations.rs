//! Describes a method of the runtime from its signature and its attributes.

use std::any::type_name;

use clr::{Annotation, Type};

use super::primitive::{Parameter, Primitive};
use super::properties::{Arguments, BuildTime, Effect, Mirrored, Predicate};
use super::well_known::WellKnown;
use crate::Types;

pub fn annotated(
    attribute: &str,
) -> impl Iterator<Item = (&'static clr::Method, &'static Annotation)> {
    clr::runtime().methods().flat_map(move |method| {
        let uses = method
            .annotations
            .iter()
            .filter(move |found| found.attribute == attribute);
        uses.map(move |annotation| (method, annotation))
    })
}

pub fn name_in(declaration: &Annotation) -> &str {
    declaration.text("name").expect("a declaration has a name")
}

pub fn declared(method: &'static clr::Method, declaration: &'static Annotation) -> Primitive {
    let name = name_in(declaration);
    let types = |parameter| declaration.flags(parameter).map(mirror::<Types>).collect();
    let (always, sometimes): (Types, Types) = (types("trueOf"), types("trueOfSome"));
    let mut primitive = Primitive {
        name,
        well_known: WellKnown::named(declaration.text("actsAs").unwrap_or(name)),
        effect: mirror(declaration.member("effect")),
        build_time: mirror(declaration.member("buildTime")),
        feature: declaration.text("feature"),
        // To users, a private primitive such as `%assoc` is the procedure that wraps it.
        shown_name: (declaration.text("standsFor")).unwrap_or(name.trim_start_matches('%')),
        arguments: mirror(declaration.member("arguments")),
        traits: declaration.flags("traits").map(mirror).collect(),
        predicate: (!always.is_empty()).then_some(Predicate {
            always,
            possibly: always | sometimes,
        }),
        relation: optional(declaration.member("relation")),
        largest: Some(declaration.number("largest").into()).filter(|&largest| largest > 0),
        ..undeclared(method)
    };
    if primitive.arguments == Arguments::Rest {
        primitive.parameters.pop();
    }
    if primitive.effect == Effect::Escapes {
        primitive.result = Types::empty();
    }
    primitive
}

/// A pure primitive of which nothing is known but what the method itself shows.
pub fn undeclared(method: &'static clr::Method) -> Primitive {
    let has = |clr_type| method.parameters.iter().any(|it| it.clr_type == clr_type);
    let is_scheme =
        |parameter: &&clr::Parameter| !matches!(parameter.clr_type, Type::Site | Type::Int32);
    let instruction = method
        .annotations
        .iter()
        .find(|it| it.attribute == "InstructionAttribute");
    Primitive {
        name: method.name,
        well_known: None,
        method,
        effect: Effect::Pure,
        build_time: BuildTime::Never,
        feature: None,
        shown_name: method.name,
        arguments: Arguments::Fixed,
        parameters: method
            .parameters
            .iter()
            .filter(is_scheme)
            .map(read_parameter)
            .collect(),
        result: Types::of_clr(method.result),
        may_fail: has(Type::Site),
        is_control: has(Type::Int32),
        traits: Vec::new(),
        predicate: None,
        relation: None,
        largest: None,
        instruction: instruction.map(|it| mirror(it.member("instruction"))),
        variants: Vec::new(),
        guard: None,
        waiting_form: None,
        is_waiting_form: false,
    }
}

fn read_parameter(parameter: &clr::Parameter) -> Parameter {
    let accepts = match parameter
        .annotations
        .first()
        .map(|annotation| annotation.attribute)
    {
        Some("NumberAttribute") => Types::NUMBER,
        Some("ListAttribute") => Types::LIST,
        _ => Types::of_clr(parameter.clr_type),
    };
    Parameter {
        clr_type: parameter.clr_type,
        accepts,
    }
}

fn mirror<T: Mirrored>(member: &str) -> T {
    T::named(member).unwrap_or_else(|| panic!("{} lacks the runtime's {member}", type_name::<T>()))
}

fn optional<T: Mirrored>(member: &str) -> Option<T> {
    (member != "None").then(|| mirror(member))
}
