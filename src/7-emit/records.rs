//! The class of each record type, and the operations on its fields.
//!
//! A field that is expected to hold flonums is two in the class: an object, and a `double` that is
//! the value while the object is null.

use clr::Type;
use ir::{Name, RecordHome, RecordId, SiteId};
use lower::{Operand, Proven};

use crate::emitter::{Emitter, Error, RecordClass, RecordField};
use crate::function::MOST_PARAMETERS;
use crate::il::Slot;
use crate::method::Check;
use crate::object::{MethodKind, Visibility};
use crate::sites::Subject;
use crate::writer::FunctionWriter;

impl Emitter<'_> {
    pub fn record_class(&mut self, record: RecordId) -> &RecordClass {
        if self.records[record].is_none() {
            self.records[record] = Some(self.define_record_class(record));
        }
        self.records[record].as_ref().expect("it was just defined")
    }

    fn define_record_class(&mut self, id: RecordId) -> RecordClass {
        let record = &self.code.module.records[id];
        if record.fields.len() > MOST_PARAMETERS {
            self.fail(Error::TooLarge(format!(
                "{} has more than {MOST_PARAMETERS} fields",
                record.name
            )));
        }
        let class = self.metadata.define_class(
            "Records",
            &record.name,
            Type::Runtime("Record"),
            Visibility::Internal,
        );
        let row = &mut self.metadata.tables.classes[class];
        row.is_scheme_data = true;
        row.identity = record.home.as_ref().map(RecordHome::key);
        let define = |(index, name): (u32, &Name)| RecordField {
            object: self.metadata.define_field(class, name, Type::Object),
            flonum: self
                .code
                .flonum_fields
                .contains(&(id, index))
                .then(|| self.metadata.define_field(class, name, Type::Double)),
        };
        let fields: Vec<_> = (0..).zip(&record.fields).map(define).collect();
        let parts: Vec<_> = fields
            .iter()
            .flat_map(|field| [Some(field.object), field.flonum])
            .flatten()
            .collect();
        let type_name =
            self.metadata
                .define_method(class, "TypeName", MethodKind::Override, &[], Type::String);
        self.emit_method(type_name, |method| {
            method.load_string(&record.name);
            method.ret();
        });
        RecordClass {
            class: Type::Defined(class),
            constructor: self.emit_constructor(class, "Record", &parts),
            fields,
        }
    }
}

impl FunctionWriter<'_, '_, '_> {
    pub fn new_record(&mut self, record: RecordId, values: &[Operand]) -> Type {
        for (field, value) in (0..).zip(values) {
            let field = self.record_field(record, field);
            self.load_parts(field, value);
        }
        let constructor = self.method.emitter.record_class(record).constructor;
        self.method.new_object(constructor)
    }

    pub fn load_record(
        &mut self,
        record: RecordId,
        accessor: &Name,
        operand: &Operand,
        site: SiteId,
        proven: Proven,
    ) {
        let type_name = self.method.emitter.code.module.records[record].name.clone();
        let subject = Subject {
            operation: Some(accessor.clone()),
            detail: Some(type_name),
        };
        let class = self.method.emitter.record_class(record).class;
        self.load_operand(
            operand,
            class,
            if proven.contains(0) {
                Check::Proven
            } else {
                Check::At(site, &subject)
            },
        );
    }

    /// Replaces the record on the stack with one of its fields.
    pub fn read_field(&mut self, record: RecordId, field: u32) -> Type {
        let RecordField { object, flonum } = self.record_field(record, field);
        let Some(flonum) = flonum else {
            return self.method.load_field(object);
        };
        let holder = self.keep_record(record);
        for part in [object, flonum] {
            self.method.il.load(holder);
            self.method.load_field(part);
        }
        self.method.call_runtime("FlonumFields", "Join")
    }

    /// Stores `value` in a field of the record on the stack.
    pub fn write_field(&mut self, record: RecordId, field: u32, value: &Operand) -> Type {
        let field = self.record_field(record, field);
        self.load_parts(field, value);
        if let Some(flonum) = field.flonum {
            let (number, object) = (self.scratch(Type::Double), self.scratch(Type::Object));
            self.method.store(number);
            self.method.store(object);
            self.method.il.duplicate();
            self.method.il.load(number);
            self.method.store_field(flonum);
            self.method.il.load(object);
        }
        self.method.store_field(field.object);
        Type::Void
    }

    pub fn holds_flonum(&mut self, record: RecordId, field: u32, operand: &Operand) -> Type {
        let class = self.method.emitter.record_class(record).class;
        self.load_operand(operand, class, Check::Proven);
        let object = self.record_field(record, field).object;
        self.method.load_field(object);
        self.method.call_runtime("FlonumFields", "IsFlonum")
    }

    pub fn load_flonum(&mut self, record: RecordId, field: u32, operand: &Operand) -> Type {
        let class = self.method.emitter.record_class(record).class;
        self.load_operand(operand, class, Check::Proven);
        let flonum = self.record_field(record, field).flonum;
        self.method
            .load_field(flonum.expect("the field is one of the flonum fields"))
    }

    /// Loads what goes in a field: an object, and then a `double` if the field has one.
    fn load_parts(&mut self, field: RecordField, value: &Operand) {
        if field.flonum.is_none() {
            return self.load_object(value);
        }
        let loaded = self.load_nearest(value, Type::Double);
        let loaded = if loaded == Type::Double {
            loaded
        } else {
            self.method.box_value(loaded)
        };
        let held = self.scratch(if loaded == Type::Double {
            loaded
        } else {
            Type::Object
        });
        self.method.store(held);
        if loaded == Type::Double {
            self.method.il.null();
            self.method.il.load(held);
        } else {
            for part in ["ObjectPart", "FlonumPart"] {
                self.method.il.load(held);
                self.method.call_runtime("FlonumFields", part);
            }
        }
    }

    fn keep_record(&mut self, record: RecordId) -> Slot {
        let class = self.method.emitter.record_class(record).class;
        let holder = self.scratch(class);
        self.method.store(holder);
        holder
    }

    fn record_field(&mut self, record: RecordId, field: u32) -> RecordField {
        self.method.emitter.record_class(record).fields[field as usize]
    }
}
