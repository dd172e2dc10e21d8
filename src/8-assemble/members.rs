//! Adds each object's classes, methods and fields to the assembly, merging those that units share.

use clr::foreign::ForeignType;
use clr::{ClassId, Type};
use dotnetdll::prelude as dll;
use emit::UniqueNames;
use emit::object::{
    Class, FieldId, FieldOrigin, Metadata, Method, MethodId, MethodOrigin, Visibility,
};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::definitions::{define_field, define_method};
use crate::foreign::Encoded;
use crate::references::{Signature, Tables, class_token};
use crate::workarounds;

/// What the classes and members of one object have become.
pub struct Placed<'a> {
    pub metadata: &'a Metadata,
    pub classes: IndexVec<ClassId, dll::TypeIndex>,
    pub methods: IndexVec<MethodId, dll::UserMethod>,
    pub fields: IndexVec<FieldId, dll::FieldSource>,
}

type Parameters = Vec<dll::Parameter<dll::MethodType>>;

pub struct Joiner<'t, 'a> {
    tables: &'t mut Tables<'a>,
    class_names: UniqueNames<&'a str>,
    shared_classes: FxHashMap<&'a str, dll::TypeIndex>,
    shared_methods: FxHashMap<(dll::TypeIndex, &'a str, Parameters), dll::UserMethod>,
    shared_fields: FxHashMap<(dll::TypeIndex, &'a str), dll::FieldSource>,
}

impl<'t, 'a> Joiner<'t, 'a> {
    pub fn new(tables: &'t mut Tables<'a>) -> Self {
        Joiner {
            tables,
            class_names: UniqueNames::default(),
            shared_classes: FxHashMap::default(),
            shared_methods: FxHashMap::default(),
            shared_fields: FxHashMap::default(),
        }
    }

    /// Any object's members may mention any other's classes, so all the classes come first.
    pub fn add_classes(&mut self, metadata: &'a Metadata) -> Placed<'a> {
        Placed {
            metadata,
            classes: metadata.classes.iter().map(|it| self.class(it)).collect(),
            methods: IndexVec::with_capacity(metadata.methods.len()),
            fields: IndexVec::with_capacity(metadata.fields.len()),
        }
    }

    pub fn add_members(&mut self, mut placed: Placed<'a>) -> Placed<'a> {
        let metadata = placed.metadata;
        for (class, &index) in metadata.classes.iter().zip(&placed.classes) {
            if self.tables.resolution[index].extends.is_none() {
                self.describe(&placed, class, index);
            }
        }
        for field in &metadata.fields {
            placed.fields.push(self.field(&placed, field));
        }
        for method in &metadata.methods {
            placed.methods.push(self.method(&placed, method));
        }
        if let Some(dll::UserMethod::Definition(main)) =
            metadata.entry_point.map(|it| placed.methods[it])
        {
            self.tables.resolution.set_entry_point(main);
        }
        placed
    }

    fn class(&mut self, class: &'a Class) -> dll::TypeIndex {
        let identity = class.identity.as_deref();
        if let Some(&known) = identity.and_then(|it| self.shared_classes.get(it)) {
            return known;
        }
        let name = self.class_names.claim(&class.namespace, class.name.clone());
        let namespace = (!class.namespace.is_empty()).then(|| class.namespace.as_str().into());
        let mut definition = dll::TypeDefinition::new(namespace, name);
        definition.flags.sealed = class.is_sealed;
        definition.flags.abstract_type = class.is_abstract;
        definition.flags.before_field_init = class.is_initialised_early;
        if class.visibility == Visibility::Public {
            definition.flags.accessibility = dll::TypeAccessibility::Public;
        }
        let index = self.tables.resolution.push_type_definition(definition);
        self.shared_classes.extend(identity.map(|it| (it, index)));
        (self.tables.classes).extend(class.known_as.clone().map(|it| (it, index)));
        index
    }

    /// Gives a class its base class, its interfaces and its attributes.
    fn describe(&mut self, placed: &Placed<'a>, class: &Class, index: dll::TypeIndex) {
        let tables = &mut *self.tables;
        let base = match class.base {
            Type::Foreign(base) => {
                workarounds::parent(tables, index, &placed.metadata.foreign_types[base])
            }
            base => placed.user_type(tables, base),
        };
        tables.resolution[index].set_extends(base);
        for interface in &class.interfaces {
            let interface = workarounds::parent(tables, index, interface);
            tables.resolution[index].add_implementation(interface);
        }
        tables.resolution[index].attributes = tables.attributes(&class.attributes);
    }

    fn field(&mut self, placed: &Placed<'a>, field: &'a FieldOrigin) -> dll::FieldSource {
        match field {
            FieldOrigin::Defined(definition) => {
                let key = (placed.classes[definition.class], &*definition.name);
                let mut define = || define_field(self.tables, placed, definition);
                match placed.metadata.classes[definition.class].identity {
                    Some(_) => *self.shared_fields.entry(key).or_insert_with(define),
                    None => define(),
                }
            }
            FieldOrigin::Data { class, content } => self.data(placed.classes[*class], content),
            FieldOrigin::Runtime {
                class,
                name,
                clr_type,
            } => {
                let class = placed.type_token(self.tables, *class);
                let field_type = placed.signature_type(self.tables, *clr_type);
                self.tables.refer_to_field(class, name, field_type)
            }
            FieldOrigin::Foreign(overload) => self.tables.foreign_field(overload),
        }
    }

    /// The field's type is a struct of the data's size.
    fn data(&mut self, class: dll::TypeIndex, content: &[u8]) -> dll::FieldSource {
        let content = workarounds::aligned(content);
        let mut layout = dll::TypeDefinition::new(None, self.class_names.claim("", "Data".into()));
        layout.flags.sealed = true;
        layout.flags.layout = dll::Layout::Explicit(Some(dll::ExplicitLayout {
            class_size: content.len(),
        }));
        layout.set_extends(self.tables.framework_type("System", "ValueType"));
        let layout = dll::BaseType::valuetype(self.tables.resolution.push_type_definition(layout));
        let mut field =
            dll::Field::static_member(dll::Accessibility::Private, "data", layout.into());
        field.initial_value = Some(content.into());
        self.tables.resolution.push_field(class, field).into()
    }

    fn method(&mut self, placed: &Placed<'a>, method: &'a Method) -> dll::UserMethod {
        let (class, name) = match &method.origin {
            MethodOrigin::Defined(definition) => {
                let signature = placed.signature(self.tables, method);
                let class = placed.classes[definition.class];
                let mut define =
                    |signature| define_method(self.tables, placed, method, definition, signature);
                return match placed.metadata.classes[definition.class].identity {
                    Some(_) => *(self.shared_methods)
                        .entry((class, &definition.name, signature.parameters.clone()))
                        .or_insert_with(|| define(signature)),
                    None => define(signature),
                };
            }
            MethodOrigin::Framework(method) => return self.tables.framework_method(*method),
            MethodOrigin::Foreign(overload) => return self.tables.foreign_method(overload),
            MethodOrigin::Runtime { class, name } => (self.tables.outside_class(*class), name),
            MethodOrigin::External {
                assembly,
                class,
                name,
            } => {
                let assembly = self.tables.assembly(&assembly.name, assembly.version, None);
                (
                    self.tables.type_reference(assembly, &class.0, &class.1),
                    name,
                )
            }
        };
        let signature = placed.signature(self.tables, method);
        self.tables
            .refer_to_method(class_token(class), name, signature)
    }
}

impl Placed<'_> {
    /// The type as an instruction's operand.
    pub fn type_token(&self, tables: &mut Tables<'_>, clr_type: Type) -> dll::MethodType {
        match clr_type {
            Type::Foreign(index) => tables.foreign_token(&self.metadata.foreign_types[index]),
            Type::Int64 => class_token(tables.framework_type("System", "Int64")),
            Type::Double => class_token(tables.framework_type("System", "Double")),
            Type::Object | Type::Runtime(_) | Type::Defined(_) => {
                class_token(self.user_type(tables, clr_type))
            }
            _ => self.signature_type(tables, clr_type),
        }
    }

    pub fn signature_type<T: Encoded>(&self, tables: &mut Tables<'_>, clr_type: Type) -> T {
        use dll::BaseType;
        T::from(match clr_type {
            Type::Boolean => BaseType::Boolean,
            Type::Int32 => BaseType::Int32,
            Type::Int64 => BaseType::Int64,
            Type::Double => BaseType::Float64,
            Type::NativeInt => BaseType::IntPtr,
            Type::Object | Type::ObjectSlot | Type::Void => BaseType::Object,
            Type::String => BaseType::String,
            Type::Objects => BaseType::vector(BaseType::Object.into()),
            Type::Bytes => BaseType::vector(BaseType::UInt8.into()),
            Type::Rune => BaseType::valuetype(tables.framework_type("System.Text", "Rune")),
            Type::Complex => {
                BaseType::valuetype(self.user_type(tables, Type::Runtime("UnboxedComplex")))
            }
            Type::Site => BaseType::valuetype(self.user_type(tables, Type::Runtime("Site"))),
            Type::Runtime(_) | Type::Defined(_) => {
                BaseType::class(self.user_type(tables, clr_type))
            }
            Type::Foreign(index) => return tables.encode(&self.metadata.foreign_types[index]),
        })
    }

    pub fn parameter<T: Encoded>(
        &self,
        tables: &mut Tables<'_>,
        clr_type: Type,
    ) -> dll::Parameter<T> {
        let is_reference = match clr_type {
            Type::Foreign(index) => {
                matches!(
                    self.metadata.foreign_types[index],
                    ForeignType::Reference(_)
                )
            }
            _ => clr_type == Type::ObjectSlot,
        };
        match is_reference {
            true => dll::Parameter::reference(self.signature_type(tables, clr_type)),
            false => dll::Parameter::value(self.signature_type(tables, clr_type)),
        }
    }

    /// The method as an instruction's operand, with any type arguments.
    pub fn method_token(&self, tables: &mut Tables<'_>, method: MethodId) -> dll::MethodSource {
        match &self.metadata.methods[method].origin {
            MethodOrigin::Foreign(overload) if !overload.type_arguments.is_empty() => {
                let arguments = overload.type_arguments.iter().map(|it| tables.encode(it));
                dll::GenericMethodInstantiation::new(self.methods[method], arguments.collect())
                    .into()
            }
            _ => self.methods[method].into(),
        }
    }

    fn signature(&self, tables: &mut Tables<'_>, method: &Method) -> Signature {
        let (has_this, result) = (method.kind.has_this(), method.result);
        let parameters = &method.parameters[usize::from(has_this)..];
        let parameters = parameters.iter().map(|&it| self.parameter(tables, it));
        let parameters = parameters.collect();
        let result = match result {
            Type::Void => dll::ReturnType::VOID,
            Type::ObjectSlot => dll::ReturnType::reference(self.signature_type(tables, result)),
            _ => dll::ReturnType::value(self.signature_type(tables, result)),
        };
        dll::ManagedMethod::new(has_this, result, parameters)
    }

    fn user_type(&self, tables: &mut Tables<'_>, clr_type: Type) -> dll::UserType {
        match clr_type {
            Type::Defined(class) => self.classes[class].into(),
            _ => tables.outside_class(clr_type).into(),
        }
    }
}
