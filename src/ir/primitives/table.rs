//! Builds the table of primitives from the runtime's annotated methods.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use clr::{Annotation, Type};
use index_vec::IndexVec;

use super::properties::Mirrored;
use super::{
    Arguments, BuildTime, Effect, Parameter, Predicate, Primitive, PrimitiveId, WellKnown,
};
use crate::{LibraryName, Types};

pub static TABLE: LazyLock<Table> = LazyLock::new(Table::read);

pub struct Table {
    pub primitives: IndexVec<PrimitiveId, Primitive>,
    pub by_name: BTreeMap<&'static str, Vec<PrimitiveId>>,
    pub library_name: LibraryName,
}

impl Table {
    fn read() -> Table {
        let mut table = Table {
            primitives: IndexVec::new(),
            by_name: BTreeMap::new(),
            library_name: LibraryName::new(["feersum", "primitives"]),
        };
        for (method, declaration) in annotated("PrimitiveAttribute") {
            let id = table.primitives.push(declared(method, declaration));
            table
                .by_name
                .entry(name_in(declaration))
                .or_default()
                .push(id);
        }
        for methods in table.by_name.values_mut() {
            methods.sort_by_key(|&id| table.primitives[id].arguments != Arguments::Fixed);
        }
        for (method, declaration) in annotated("VariantAttribute") {
            table.add_variant(name_in(declaration), method, declaration.text("guard"));
        }
        table
    }

    fn add_variant(
        &mut self,
        name: &'static str,
        method: &'static clr::Method,
        guard: Option<&str>,
    ) {
        let own = undeclared(method);
        let same_count =
            |&&id: &&PrimitiveId| self.primitives[id].parameters.len() == own.parameters.len();
        let general = self
            .by_name
            .get(name)
            .and_then(|methods| methods.iter().find(same_count));
        let general =
            *general.unwrap_or_else(|| panic!("{} is a variant of no primitive", method.name));
        let guard = guard.map(|guard| {
            let test = clr::runtime().method(method.class, guard);
            self.primitives.push(undeclared(test))
        });
        // A variant means what its primitive means.
        let variant = self.primitives.push(Primitive {
            method,
            arguments: Arguments::Fixed,
            parameters: own.parameters,
            result: own.result,
            may_fail: own.may_fail,
            is_control: own.is_control,
            instruction: own.instruction,
            variants: Vec::new(),
            guard,
            ..self.primitives[general].clone()
        });
        let mut variants = std::mem::take(&mut self.primitives[general].variants);
        variants.push(variant);
        let is_object = |parameter: &&Parameter| parameter.clr_type == Type::Object;
        variants.sort_by_key(|&variant| {
            self.primitives[variant]
                .parameters
                .iter()
                .filter(is_object)
                .count()
        });
        self.primitives[general].variants = variants;
    }
}

fn annotated(attribute: &str) -> impl Iterator<Item = (&'static clr::Method, &'static Annotation)> {
    clr::runtime().methods().flat_map(move |method| {
        let uses = method
            .annotations
            .iter()
            .filter(move |found| found.attribute == attribute);
        uses.map(move |annotation| (method, annotation))
    })
}

fn name_in(declaration: &Annotation) -> &str {
    declaration.text("name").expect("a declaration has a name")
}

fn declared(method: &'static clr::Method, declaration: &'static Annotation) -> Primitive {
    let name = name_in(declaration);
    let types = |parameter| declaration.flags(parameter).map(mirror::<Types>).collect();
    let (always, sometimes): (Types, Types) = (types("trueOf"), types("trueOfSome"));
    let mut primitive = Primitive {
        name,
        well_known: WellKnown::named(name),
        effect: mirror(declaration.member("effect")),
        build_time: mirror(declaration.member("buildTime")),
        feature: declaration.text("feature"),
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
fn undeclared(method: &'static clr::Method) -> Primitive {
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
