//! The members that C# sees of a record type's class.
//!
//! The units define the same class, with its fields. They have the same identity, so assembling makes
//! them one, and it gets the name that is given here because the facades come first.

use clr::foreign::{Attribute, AttributeValue, ForeignType, Integer, Kind, Literal};
use clr::{ClassId, Type};
use ir::Global;
use rustc_hash::FxHashMap;

use super::exports::Overload;
use super::record_types::{Property, PublicRecord};
use crate::declarations::Declarations;
use crate::emitter::Emitter;
use crate::il::Slot;
use crate::method::MethodWriter;
use crate::object::{MethodKind, Role, Visibility};

impl Emitter<'_> {
    pub(super) fn emit_public_records(&mut self, records: &[PublicRecord<'_>]) {
        let mut classes = FxHashMap::default();
        for public in records {
            let base = (public.record.parent.as_ref().and_then(|it| classes.get(it)))
                .map_or(Type::Runtime("Record"), |&it| Type::Defined(it));
            let identity = Some(public.record.home.key());
            let class = self.define_data_class(&public.class.0, &public.class.1, base, identity);
            let row = &mut self.metadata.tables.classes[class];
            (row.visibility, row.is_sealed) = (Visibility::Public, public.record.is_sealed);
            classes.insert(&public.record.home, class);
            if let Some((procedure, overloads)) = &public.constructor {
                (overloads.iter())
                    .for_each(|it| self.emit_public_constructor(class, procedure, it));
            }
            (public.properties.iter()).for_each(|it| self.emit_property(class, it));
        }
    }

    fn emit_public_constructor(&mut self, class: ClassId, procedure: &Global, overload: &Overload) {
        let (kind, parameters) = (MethodKind::Constructor, self.overload_types(overload));
        let constructor =
            (self.metadata).define_method(class, ".ctor", kind, &parameters, Type::Void);
        self.metadata
            .name_parameters(constructor, &overload.parameters);
        self.emit_method(constructor, |method| {
            method.il.load(Slot::Argument(0));
            method.call_runtime("Record", ".ctor");
            method.load_record_and_class(class);
            method.load_export(&procedure.library, procedure);
            method.load_arguments(overload, 1);
            method.call_runtime("PublicRecords", "Construct");
            method.ret();
        });
    }

    fn emit_property(&mut self, class: ClassId, property: &Property) {
        let (kind, name, declared) = (MethodKind::Instance, &*property.name, &property.declared);
        let metadata = &mut self.metadata;
        let value = (declared.as_ref()).map_or(Type::Object, |it| metadata.foreign_type(it));
        let getter = metadata.define_accessor(class, (Role::Getter, name), kind, &[], value);
        if let Some(accessor) = &mut metadata.definition(getter).accessor {
            accessor.attributes.push(field_attribute(property.field));
        }
        self.emit_method(getter, |method| {
            method.load_record_and_class(class);
            method.il.int32(property.field as i32);
            match declared {
                Some(declared) => {
                    method.load_type(declared);
                    method.call_runtime("PublicRecords", "GetTyped");
                    method.cast_to_foreign(declared);
                }
                None => _ = method.call_runtime("PublicRecords", "Get"),
            }
            method.ret();
        });
        if !property.has_setter {
            return;
        }
        let metadata = &mut self.metadata;
        let setter =
            metadata.define_accessor(class, (Role::Setter, name), kind, &[value], Type::Void);
        metadata.name_parameters(setter, &["value"]);
        self.emit_method(setter, |method| {
            method.load_record_and_class(class);
            method.il.int32(property.field as i32);
            method.il.load(Slot::Argument(1));
            if let Some(declared) = declared {
                method.box_foreign(declared);
            }
            method.call_runtime("PublicRecords", "Set");
            method.ret();
        });
    }
}

impl MethodWriter<'_, '_> {
    fn load_record_and_class(&mut self, class: ClassId) {
        self.il.load(Slot::Argument(0));
        let metadata = &mut self.emitter.metadata;
        let token = metadata.type_token(Type::Defined(class));
        self.il.type_object(metadata, token);
    }
}

/// Lets the runtime read and write the field in JSON as the property's type.
fn field_attribute(field: u32) -> Attribute {
    let index = Literal::Integer(Integer {
        bits: field.into(),
        size: 4,
        is_signed: true,
    });
    let argument = (
        ForeignType::system("Int32", Kind::Struct),
        AttributeValue::Literal(index),
    );
    Attribute::new(
        &Declarations::runtime_class("RecordFieldAttribute"),
        [argument],
    )
}
