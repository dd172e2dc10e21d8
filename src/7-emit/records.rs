//! The class of each record type, and the operations on its fields.
//!
//! A field that is expected to hold flonums is two in the class: an object, and a `double` that is
//! the value while the object is null. Where threads may race on it, only a flonum's store writes the
//! `double`, and the object is stored after it and loaded before it. So whoever finds the object null
//! then finds a flonum that was really stored.
//!
//! A class derives from that of the type's parent, and its constructor sets all their fields. A type that
//! isn't sealed has one more subclass, for the records of types that extend it as the program runs.
//!
//! In a library, `facade/record_classes.rs` may make the class public and add members for C#. So those
//! here are hidden, and leave free every name and signature that it could want.

use clr::foreign::Attribute;
use clr::{ClassId, Type};
use ir::{Children, Generativity, Name, OutputKind, RecordHome, RecordId, RecordType, SiteId};
use lower::{Operand, Proven};

use crate::declarations::Declarations;
use crate::emitter::{Emitter, Error, RecordClass, RecordField};
use crate::function::MOST_PARAMETERS;
use crate::il::{Condition, Opcode, Slot};
use crate::method::Check;
use crate::object::{MethodId, MethodKind, Visibility};
use crate::sites::Subject;
use crate::type_tests::TypeTest;
use crate::writer::FunctionWriter;

impl Emitter<'_> {
    pub fn record_class(&mut self, record: RecordId) -> &RecordClass {
        if self.records[record].is_none() {
            self.records[record] = Some(self.define_record_class(record));
        }
        self.records[record].as_ref().expect("it was just defined")
    }

    fn define_record_class(&mut self, id: RecordId) -> RecordClass {
        let module = &self.code.module;
        let record = &module.records[id];
        if record.fields.len() > MOST_PARAMETERS {
            self.fail(Error::TooLarge(format!(
                "{} has more than {MOST_PARAMETERS} fields",
                record.name
            )));
        }
        let base =
            (record.parent).map_or(Type::Runtime("Record"), |it| self.record_class(it).class);
        let (namespace, name) = class_name(record);
        let identity = record.home.as_ref().map(RecordHome::key);
        let class = self.define_data_class(&namespace, &name, base, identity);
        let define = |(index, field): (u32, &ir::RecordField)| RecordField {
            object: self.metadata.define_field(class, &field.name, Type::Object),
            flonum: (self.code.flonum_fields.contains(&(id, index)))
                .then(|| self.metadata.define_field(class, &field.name, Type::Double)),
        };
        let fields: Vec<_> = (0..).zip(&record.fields).map(define).collect();
        let field = |(owner, index): (RecordId, u32)| match owner == id {
            true => fields[index as usize],
            false => self.record_class(owner).fields[index as usize],
        };
        let all = module.all_fields(id).into_iter().map(field);
        let parts: Vec<_> = all
            .flat_map(|it| [Some(it.object), it.flonum])
            .flatten()
            .collect();
        self.define_text(class, "TypeName", &record.name);
        self.define_text(class, "Description", &description(record));
        let spare = self.spare_parameter();
        let constructor = self.emit_constructor_with(class, "Record", &parts, spare);
        self.metadata.definition(constructor).visibility = Visibility::Internal;
        RecordClass {
            class: Type::Defined(class),
            constructor,
            fields,
            extended: (record.children != Children::Sealed)
                .then(|| self.define_extended_class(record, class)),
        }
    }

    /// Keeps a constructor's signature from being that of one for C#, which can't name this type.
    fn spare_parameter(&self) -> Option<Type> {
        (self.kind == OutputKind::Library).then_some(Type::Runtime("Record"))
    }

    fn define_extended_class(&mut self, record: &RecordType, base: ClassId) -> Type {
        self.metadata.tables.classes[base].is_sealed = false;
        let identity = record
            .home
            .as_ref()
            .map(|it| format!("extended {}", it.key()));
        let class = self.define_data_class("Extended", &record.name, Type::Defined(base), identity);
        let field = self.metadata.define_field(class, "extension", Type::Object);
        let constructor = self.emit_constructor(class, "Record", &[field]);
        let (kind, object) = (MethodKind::Override, Type::Object);
        let getter = self
            .metadata
            .define_method(class, "Extension", kind, &[], object);
        self.emit_method(getter, |method| {
            method.il.load(Slot::Argument(0));
            method.load_field(field);
            method.ret();
        });
        let maker = self.define_hidden_override(base, "NewExtended");
        self.emit_method(maker, |method| {
            method.il.load(Slot::Argument(1));
            method.new_object(constructor);
            method.ret();
        });
        Type::Defined(class)
    }

    pub fn define_data_class(
        &mut self,
        namespace: &str,
        name: &str,
        base: Type,
        identity: Option<String>,
    ) -> ClassId {
        let class = self
            .metadata
            .define_class(namespace, name, base, Visibility::Internal);
        let row = &mut self.metadata.tables.classes[class];
        let is_data = Declarations::runtime_class("SchemeDataAttribute");
        (row.attributes, row.identity) = (vec![Attribute::new(&is_data, [])], identity);
        class
    }

    fn define_hidden_override(&mut self, class: ClassId, name: &str) -> MethodId {
        let overridden = clr::runtime().method("Record", name);
        let method = (self.metadata).define_override(class, &format!("Record.{name}"), overridden);
        self.metadata.definition(method).visibility = Visibility::Private;
        method
    }

    /// Overrides a method of `Record` that returns a string.
    fn define_text(&mut self, class: ClassId, method: &str, text: &str) {
        let method = self.define_hidden_override(class, method);
        self.emit_method(method, |method| {
            method.load_string(text);
            method.ret();
        });
    }
}

/// The runtime's `NongenerativeTypes` finds the class of a uid or a label by this namespace and name.
fn class_name(record: &RecordType) -> (String, String) {
    match &record.generativity {
        Generativity::Nongenerative(uid) => {
            let digits = uid.bytes().map(|byte| format!("{byte:02X}"));
            ("Nongenerative".into(), digits.collect())
        }
        Generativity::Labelled(label) => {
            let hash = label.split(' ').next().unwrap_or_default();
            (format!("Records.{hash}"), record.name.to_string())
        }
        Generativity::Generative => ("Records".into(), record.name.to_string()),
    }
}

/// What the runtime's `RecordClass` reads. Compiled libraries hold these, so the format may only grow.
///
/// It is a series of items, each after its length in UTF-16 and a colon. The first has a letter for each
/// trait. Then comes each field's name, after `m` or `i` for its mutability, and last any uid
/// or label.
fn description(record: &RecordType) -> String {
    let (uid, is_labelled) = match &record.generativity {
        Generativity::Nongenerative(uid) => (Some(&**uid), false),
        Generativity::Labelled(label) => (Some(&**label), true),
        Generativity::Generative => (None, false),
    };
    let traits = [
        (record.children == Children::Sealed, 's'),
        (record.is_opaque, 'o'),
        (uid.is_some(), 'n'),
        (is_labelled, 'l'),
        (record.stamped, 't'),
    ];
    let traits = traits
        .iter()
        .filter_map(|&(has, letter)| has.then_some(letter));
    let written = record.fields.iter().skip(record.stamped.into());
    let fields = written.map(|it| format!("{}{}", if it.is_mutable { 'm' } else { 'i' }, it.name));
    let items = [traits.collect()]
        .into_iter()
        .chain(fields)
        .chain(uid.map(String::from));
    items
        .map(|it| format!("{}:{it}", it.encode_utf16().count()))
        .collect()
}

impl FunctionWriter<'_, '_, '_> {
    pub fn new_record(&mut self, record: RecordId, values: &[Operand]) -> Type {
        let fields = self.method.emitter.code.module.all_fields(record);
        for ((owner, field), value) in fields.into_iter().zip(values) {
            let field = self.record_field(owner, field);
            self.load_parts(field, value);
        }
        if let Some(spare) = self.method.emitter.spare_parameter() {
            self.method.il.null();
            self.method.il.assume(spare);
        }
        let constructor = self.method.emitter.record_class(record).constructor;
        self.method.new_object(constructor)
    }

    pub fn record_name(&mut self, record: RecordId, operands: &[Operand]) -> Type {
        operands.iter().for_each(|it| self.load_object(it));
        let class = self.method.emitter.record_class(record).class;
        let metadata = &mut self.method.emitter.metadata;
        let token = metadata.type_token(class);
        self.method.il.type_object(metadata, token);
        self.method.call_runtime("SyntacticRecords", "NameOfClass")
    }

    pub fn test_record(&mut self, record: RecordId, operand: &Operand) -> Type {
        self.load_object(operand);
        let children = self.method.emitter.code.module.records[record].children;
        let &RecordClass {
            class, extended, ..
        } = self.method.emitter.record_class(record);
        match extended {
            None => self.method.test_type(&TypeTest::Class(class)),
            Some(_) if children == Children::Compiled => self.method.test_subclass(class),
            // Two comparisons cost less than the call that would search the object's base classes.
            Some(extended) => {
                let object = self.scratch(Type::Object);
                self.method.store(object);
                for class in [class, extended] {
                    self.method.il.load(object);
                    self.method.test_type(&TypeTest::Class(class));
                }
                self.method
                    .apply(Opcode::Or, &[Type::Boolean; 2], Type::Boolean)
            }
        }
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
        let Some(flonum) = self.record_field(record, field).flonum else {
            return self.load_object_part(record, field);
        };
        let holder = self.keep_record(record);
        self.method.il.load(holder);
        self.load_object_part(record, field);
        self.method.il.load(holder);
        self.method.load_field(flonum);
        self.method.call_runtime("FlonumFields", "Join")
    }

    /// Stores `value` in a field of the record on the stack.
    pub fn write_field(&mut self, record: RecordId, field: u32, value: &Operand) -> Type {
        let may_tear = self.may_tear(record, field);
        let field = self.record_field(record, field);
        self.load_parts(field, value);
        if let Some(flonum) = field.flonum {
            let (number, object) = (self.scratch(Type::Double), self.scratch(Type::Object));
            self.method.store(number);
            self.method.store(object);
            let object_part = self.method.il.new_label();
            if may_tear {
                self.method.il.load(object);
                self.method.il.branch(Condition::True, object_part);
            }
            self.method.il.duplicate();
            self.method.il.load(number);
            self.method.store_field(flonum);
            self.method.il.place(object_part);
            self.method.il.load(object);
        }
        if may_tear {
            self.method.il.volatile();
        }
        self.method.store_field(field.object);
        Type::Void
    }

    pub fn holds_flonum(&mut self, record: RecordId, field: u32, operand: &Operand) -> Type {
        let class = self.method.emitter.record_class(record).class;
        self.load_operand(operand, class, Check::Proven);
        self.load_object_part(record, field);
        self.method.call_runtime("FlonumFields", "IsFlonum")
    }

    pub fn load_flonum(&mut self, record: RecordId, field: u32, operand: &Operand) -> Type {
        let class = self.method.emitter.record_class(record).class;
        self.load_operand(operand, class, Check::Proven);
        let flonum = self.record_field(record, field).flonum;
        self.method
            .load_field(flonum.expect("the field is one of the flonum fields"))
    }

    /// Whether the field has two parts, which one thread may store while another loads them.
    fn may_tear(&mut self, record: RecordId, field: u32) -> bool {
        let code = self.method.emitter.code;
        !code.is_only_scheme
            && code.module.records[record].fields[field as usize].is_mutable
            && self.record_field(record, field).flonum.is_some()
    }

    fn load_object_part(&mut self, record: RecordId, field: u32) -> Type {
        let object = self.record_field(record, field).object;
        if self.may_tear(record, field) {
            self.method.il.volatile();
        }
        self.method.load_field(object)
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
