//! Builds the table of primitives from the runtime's annotated methods.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use clr::{Argument, Type};
use index_vec::IndexVec;

use super::{Arguments, Effect, Parameter, Predicate, Primitive, PrimitiveId};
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
        for (method, arguments) in annotated("PrimitiveAttribute") {
            let [
                Argument::Text(Some(name)),
                Argument::Member(effect),
                Argument::Member(shape),
            ] = arguments
            else {
                panic!("{} has a malformed [Primitive]", method.name)
            };
            let id = table.primitives.push(describe(
                name,
                method,
                read_effect(effect),
                read_shape(shape),
            ));
            table.by_name.entry(name).or_default().push(id);
        }
        for methods in table.by_name.values_mut() {
            methods.sort_by_key(|&id| table.primitives[id].arguments != Arguments::Fixed);
        }
        for (method, arguments) in annotated("VariantAttribute") {
            let [Argument::Text(Some(name)), Argument::Text(guard)] = arguments else {
                panic!("{} has a malformed [Variant]", method.name)
            };
            table.add_variant(name, method, guard.as_deref());
        }
        table
    }

    fn add_variant(
        &mut self,
        name: &'static str,
        method: &'static clr::Method,
        guard: Option<&str>,
    ) {
        let mut variant = describe(name, method, Effect::Pure, Arguments::Fixed);
        let same_count =
            |&&id: &&PrimitiveId| self.primitives[id].parameters.len() == variant.parameters.len();
        let general = self
            .by_name
            .get(name)
            .and_then(|methods| methods.iter().find(same_count));
        let general =
            *general.unwrap_or_else(|| panic!("{} is a variant of no primitive", method.name));
        variant.effect = self.primitives[general].effect;
        variant.guard = guard.map(|guard| {
            let test = clr::runtime().method(method.class, guard);
            self.primitives
                .push(describe(test.name, test, Effect::Pure, Arguments::Fixed))
        });
        let variant = self.primitives.push(variant);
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

fn annotated(attribute: &str) -> impl Iterator<Item = (&'static clr::Method, &'static [Argument])> {
    clr::runtime().methods().flat_map(move |method| {
        let uses = method
            .annotations
            .iter()
            .filter(move |found| found.attribute == attribute);
        uses.map(move |annotation| (method, annotation.arguments.as_slice()))
    })
}

fn describe(
    name: &'static str,
    method: &'static clr::Method,
    effect: Effect,
    arguments: Arguments,
) -> Primitive {
    let has = |clr_type| {
        method
            .parameters
            .iter()
            .any(|parameter| parameter.clr_type == clr_type)
    };
    let is_scheme =
        |parameter: &&clr::Parameter| !matches!(parameter.clr_type, Type::Site | Type::Int32);
    let mut parameters: Vec<_> = method
        .parameters
        .iter()
        .filter(is_scheme)
        .map(read_parameter)
        .collect();
    if arguments == Arguments::Rest {
        parameters.pop();
    }
    Primitive {
        name,
        method,
        effect,
        arguments,
        parameters,
        result: if effect == Effect::Escapes {
            Types::empty()
        } else {
            Types::of_clr(method.result)
        },
        may_fail: has(Type::Site),
        is_control: has(Type::Int32),
        predicate: Predicate::named(name),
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

fn read_effect(member: &str) -> Effect {
    match member {
        "Pure" => Effect::Pure,
        "Reads" => Effect::Reads,
        "Allocates" => Effect::Allocates,
        "Writes" => Effect::Writes,
        "Escapes" => Effect::Escapes,
        _ => Effect::World,
    }
}

fn read_shape(member: &str) -> Arguments {
    match member {
        "Rest" => Arguments::Rest,
        "Fold" => Arguments::Fold,
        "Chain" => Arguments::Chain,
        _ => Arguments::Fixed,
    }
}
