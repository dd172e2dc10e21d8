//! The rows for one field or method that the assembly defines, and for its property or event.

use clr::foreign::{Attribute, ForeignType, Integer, Kind, Literal};
use dotnetdll::prelude as dll;
use emit::object::{
    Accessor, FieldDefinition, Method, MethodDefinition, MethodKind, ParameterDefinition, Role,
    Visibility,
};

use crate::attributes::{NON_SERIALIZED, apply_method_options};
use crate::placed::Placed;
use crate::references::{Signature, Tables};

pub fn define_field<'a>(
    tables: &mut Tables<'a>,
    placed: &Placed<'a>,
    definition: &'a FieldDefinition,
) -> dll::FieldSource {
    let mut field = dll::Field::new(
        definition.is_static,
        accessibility(definition.visibility),
        &*definition.name,
        placed.signature_type(tables, definition.clr_type),
    );
    field.init_only = definition.is_read_only;
    field.not_serialized = definition.attributes.iter().any(|it| it.is(NON_SERIALIZED));
    field.attributes = tables.attributes(&definition.attributes);
    let class = placed.classes[definition.class];
    tables.resolution.push_field(class, field).into()
}

pub fn define_method<'a>(
    tables: &mut Tables<'a>,
    placed: &Placed<'a>,
    method: &Method,
    definition: &'a MethodDefinition,
    signature: Signature,
) -> dll::UserMethod {
    use MethodKind::*;
    let class = placed.classes[definition.class];
    let access = accessibility(definition.visibility);
    let mut row = dll::Method::new(access, signature, &*definition.name, None);
    row.hide_by_sig = true;
    row.virtual_member = matches!(method.kind, Final | Virtual | Abstract | Override);
    row.sealed = method.kind == Final;
    row.abstract_member = method.kind == Abstract;
    if matches!(method.kind, Final | Virtual | Abstract) {
        row.vtable_layout = dll::VtableLayout::NewSlot;
    }
    row.runtime_special_name = matches!(method.kind, Constructor | Initialiser);
    let is_operator = method.kind == Overload && definition.name.starts_with("op_");
    row.special_name = row.runtime_special_name || definition.accessor.is_some() || is_operator;
    row.no_optimization = definition.is_unoptimized;
    row.generic_parameters = (definition.type_parameters.iter())
        .map(|name| dll::generic::Generic::new(&**name))
        .collect();
    row.parameter_metadata = (definition.parameters.iter())
        .map(|it| Some(parameter(tables, it)))
        .collect();
    apply_method_options(&mut row, &definition.attributes);
    row.attributes = tables.attributes(&definition.attributes);
    let implementation = match &definition.accessor {
        None => tables.resolution.push_method(class, row),
        Some(accessor) if matches!(accessor.role, Role::Getter | Role::Setter) => {
            let property = property_of(tables, placed, class, method, accessor);
            match accessor.role {
                Role::Getter => tables.resolution.set_property_getter(property, row),
                _ => tables.resolution.set_property_setter(property, row),
            }
        }
        Some(accessor) => add_to_event(tables, placed, class, (method, row), accessor),
    };
    let overridden = definition.overrides.iter();
    (tables.resolution[class].overrides).extend(overridden.map(|&it| dll::MethodOverride {
        implementation: implementation.into(),
        declaration: placed.methods[it],
    }));
    implementation.into()
}

/// All of a class's methods, in the order of their rows.
pub fn methods_of<'r>(
    resolution: &'r dll::Resolution<'_>,
    class: dll::TypeIndex,
) -> impl Iterator<Item = dll::MethodIndex> + 'r {
    let of_properties = resolution.enumerate_properties(class).flat_map(|(it, _)| {
        [
            resolution.property_getter_index(it),
            resolution.property_setter_index(it),
        ]
    });
    let of_events = resolution.enumerate_events(class).flat_map(|(it, _)| {
        [
            Some(resolution.event_add_index(it)),
            Some(resolution.event_remove_index(it)),
            resolution.event_raise_index(it),
        ]
    });
    let plain = resolution.enumerate_methods(class).map(|(it, _)| it);
    plain.chain(of_properties.chain(of_events).flatten())
}

/// The accessor's property, which is added if it is new.
fn property_of<'a>(
    tables: &mut Tables<'a>,
    placed: &Placed<'a>,
    class: dll::TypeIndex,
    method: &Method,
    accessor: &'a Accessor,
) -> dll::PropertyIndex {
    let has_this = method.kind.has_this();
    let mut indexes = method.parameters[has_this.into()..].to_vec();
    let value = indexes.pop_if(|_| accessor.role == Role::Setter);
    let value = placed.parameter(tables, value.unwrap_or(method.result));
    let mut property = dll::Property::new(!has_this, &*accessor.member, value);
    property.parameters = Vec::from_iter(indexes.iter().map(|&it| placed.parameter(tables, it)));
    // A getter comes before its setter, so a class of many getters needs no search.
    let known = (accessor.role == Role::Setter).then(|| {
        let mut all = tables.resolution.enumerate_properties(class);
        all.find(|(_, it)| it.name == property.name && it.parameters == property.parameters)
    });
    let index = match known.flatten() {
        Some((known, _)) => known,
        None => tables.resolution.push_property(class, property),
    };
    let attributes = tables.attributes(&accessor.attributes);
    tables.resolution[index].attributes.extend(attributes);
    index
}

fn add_to_event<'a>(
    tables: &mut Tables<'a>,
    placed: &Placed<'a>,
    class: dll::TypeIndex,
    (method, row): (&Method, dll::Method<'a>),
    accessor: &'a Accessor,
) -> dll::MethodIndex {
    let known = (tables.resolution.enumerate_events(class))
        .find_map(|(index, it)| (it.name == accessor.member).then_some(index));
    let index = known.unwrap_or_else(|| {
        let handler = method.parameters[method.parameters.len() - 1];
        let handler = placed.signature_type(tables, handler);
        let event = dll::Event::new(&*accessor.member, handler, row.clone(), row.clone());
        tables.resolution.push_event(class, event)
    });
    let attributes = tables.attributes(&accessor.attributes);
    tables.resolution[index].attributes.extend(attributes);
    let method = match accessor.role {
        Role::Adder => tables.resolution.event_add_index(index),
        Role::Remover => tables.resolution.event_remove_index(index),
        _ => return tables.resolution.set_event_raise(index, row),
    };
    tables.resolution[method] = row;
    method
}

fn parameter<'a>(
    tables: &mut Tables<'_>,
    definition: &'a ParameterDefinition,
) -> dll::ParameterMetadata<'a> {
    let mut attributes = tables.attributes(&definition.attributes);
    if definition.is_params {
        let class = ForeignType::system("ParamArrayAttribute", Kind::SealedClass);
        attributes.push(tables.attribute(&Attribute::new(&class, [])));
    }
    dll::ParameterMetadata {
        attributes,
        is_out: definition.is_out,
        optional: definition.default.is_some(),
        default: definition.default.as_ref().map(constant),
        ..dll::ParameterMetadata::name(&*definition.name)
    }
}

fn constant(literal: &Literal) -> dll::Constant {
    match *literal {
        Literal::Null => dll::Constant::Null,
        Literal::Boolean(truth) => dll::Constant::Boolean(truth),
        Literal::Char(unit) => dll::Constant::Char(unit),
        Literal::Single(value) => dll::Constant::Float32(value),
        Literal::Double(value) => dll::Constant::Float64(value),
        Literal::String(ref text) => dll::Constant::String(text.encode_utf16().collect()),
        Literal::Integer(Integer {
            bits,
            size,
            is_signed,
        }) => match (size, is_signed) {
            (1, true) => dll::Constant::Int8(bits as i8),
            (1, false) => dll::Constant::UInt8(bits as u8),
            (2, true) => dll::Constant::Int16(bits as i16),
            (2, false) => dll::Constant::UInt16(bits as u16),
            (4, true) => dll::Constant::Int32(bits as i32),
            (4, false) => dll::Constant::UInt32(bits as u32),
            (_, true) => dll::Constant::Int64(bits),
            (_, false) => dll::Constant::UInt64(bits as u64),
        },
    }
}

fn accessibility(visibility: Visibility) -> dll::Accessibility {
    match visibility {
        Visibility::Public => dll::Accessibility::Public,
        Visibility::Protected => dll::Accessibility::Family,
        Visibility::Internal => dll::Accessibility::Assembly,
        Visibility::Private => dll::Accessibility::Private,
    }
}
