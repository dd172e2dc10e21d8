//! Adds classes, methods and fields to a unit's metadata, each reference once and each name unique.

use clr::foreign::{Access, Definition, ForeignType, Home, Identity, Kind, Overload};
use clr::{ClassId, Type};
use ir::AssemblyName;
use rustc_hash::FxHashMap;

use crate::names::{UniqueNames, legal_name};
use crate::object::{
    Accessor, Class, FieldDefinition, FieldId, FieldOrigin, FrameworkMethod, Metadata, Method,
    MethodDefinition, MethodId, MethodKind, MethodOrigin, ParameterDefinition, Relocation, Role,
    Visibility,
};

#[derive(Default)]
pub struct Declarations {
    pub tables: Metadata,
    method_names: UniqueNames<ClassId>,
    field_names: UniqueNames<ClassId>,
    shared_classes: FxHashMap<String, ClassId>,
    runtime_methods: FxHashMap<*const clr::Method, MethodId>,
    runtime_fields: FxHashMap<(&'static str, &'static str), Field>,
    framework_methods: FxHashMap<FrameworkMethod, MethodId>,
}

/// A field, with what the IL builder needs to check its uses.
#[derive(Clone, Copy)]
pub struct Field {
    pub id: FieldId,
    /// The class of its object, unless it is static.
    pub owner: Option<Type>,
    pub clr_type: Type,
}

impl Declarations {
    pub fn define_class(
        &mut self,
        namespace: &str,
        name: &str,
        base: Type,
        visibility: Visibility,
    ) -> ClassId {
        self.tables.classes.push(Class {
            namespace: namespace.into(),
            name: legal_name(name),
            base,
            interfaces: Vec::new(),
            is_sealed: true,
            is_abstract: base == Type::Object,
            visibility,
            identity: None,
            is_initialised_early: false,
            known_as: None,
            attributes: Vec::new(),
        })
    }

    /// A static class that is the same class in every unit that gives this `identity`.
    pub fn shared_class(
        &mut self,
        identity: String,
        namespace: &str,
        name: &str,
        visibility: Visibility,
    ) -> ClassId {
        if let Some(&known) = self.shared_classes.get(&identity) {
            return known;
        }
        let class = self.define_class(namespace, name, Type::Object, visibility);
        self.tables.classes[class].identity = Some(identity.clone());
        self.shared_classes.insert(identity, class);
        class
    }

    pub fn define_field(&mut self, class: ClassId, name: &str, clr_type: Type) -> Field {
        let field = self.define_static_field(class, name, clr_type, Visibility::Internal);
        self.field_definition(field).is_static = false;
        Field {
            owner: Some(Type::Defined(class)),
            ..field
        }
    }

    pub fn define_static_field(
        &mut self,
        class: ClassId,
        name: &str,
        clr_type: Type,
        visibility: Visibility,
    ) -> Field {
        let definition = FieldDefinition {
            class,
            name: self.field_names.claim(class, legal_name(name)),
            clr_type,
            is_static: true,
            visibility,
            is_read_only: false,
            attributes: Vec::new(),
        };
        self.add_field(FieldOrigin::Defined(definition), None, clr_type)
    }

    /// Adds a static field whose address is that of `content` in the image.
    pub fn define_data(&mut self, class: ClassId, content: Vec<u8>) -> Field {
        self.add_field(FieldOrigin::Data { class, content }, None, Type::Void)
    }

    /// Adds a method with no body yet. `parameters` leaves out `this`.
    pub fn define_method(
        &mut self,
        class: ClassId,
        name: &str,
        kind: MethodKind,
        parameters: &[Type],
        result: Type,
    ) -> MethodId {
        let name = match kind {
            MethodKind::Static => self.method_names.claim(class, legal_name(name)),
            MethodKind::Constructor | MethodKind::Initialiser => name.into(),
            _ => legal_name(name),
        };
        let origin = MethodOrigin::Defined(MethodDefinition {
            class,
            name,
            visibility: Visibility::Public,
            accessor: None,
            type_parameters: Vec::new(),
            parameters: Vec::new(),
            attributes: Vec::new(),
            is_unoptimized: false,
            overrides: Vec::new(),
        });
        self.add_method(origin, kind, Type::Defined(class), parameters, result)
    }

    /// Adds an accessor of the property or event `member`. A static one's kind is `Overload`.
    pub fn define_accessor(
        &mut self,
        class: ClassId,
        (role, member): (Role, &str),
        kind: MethodKind,
        parameters: &[Type],
        result: Type,
    ) -> MethodId {
        let name = format!("{}{member}", role.prefix());
        let method = self.define_method(class, &name, kind, parameters, result);
        let definition = self.definition(method);
        definition.name = name;
        definition.accessor = Some(Accessor {
            role,
            member: member.into(),
            attributes: Vec::new(),
        });
        method
    }

    /// Overrides a method of the runtime, whose name may be another.
    pub fn define_override(
        &mut self,
        class: ClassId,
        name: &str,
        overridden: &'static clr::Method,
    ) -> MethodId {
        let declaration = self.runtime_method(overridden);
        let parameters = self.tables.methods[declaration].parameters[1..].to_vec();
        let kind = MethodKind::Override;
        let method = self.define_method(class, name, kind, &parameters, overridden.result);
        if name != overridden.name {
            // Whatever its name, it must override nothing else.
            self.tables.methods[method].kind = MethodKind::Virtual;
            self.definition(method).overrides.push(declaration);
        }
        method
    }

    pub fn name_parameters(&mut self, method: MethodId, names: &[impl AsRef<str>]) {
        let named = names.iter().map(|name| ParameterDefinition {
            name: legal_name(name.as_ref()),
            ..ParameterDefinition::default()
        });
        self.definition(method).parameters = named.collect();
    }

    pub fn definition(&mut self, method: MethodId) -> &mut MethodDefinition {
        match &mut self.tables.methods[method].origin {
            MethodOrigin::Defined(definition) => definition,
            _ => unreachable!("the method is defined here"),
        }
    }

    pub fn field_definition(&mut self, field: Field) -> &mut FieldDefinition {
        match &mut self.tables.fields[field.id] {
            FieldOrigin::Defined(definition) => definition,
            _ => unreachable!("the field is defined here"),
        }
    }

    pub fn runtime_method(&mut self, method: &'static clr::Method) -> MethodId {
        if let Some(&known) = self.runtime_methods.get(&std::ptr::from_ref(method)) {
            return known;
        }
        let kind = match (method.name, method.is_static) {
            (".ctor", _) => MethodKind::Constructor,
            (_, true) => MethodKind::Static,
            (_, false) => MethodKind::Override,
        };
        let parameters: Vec<_> = method.parameters.iter().map(|it| it.clr_type).collect();
        let (class, name) = (Type::Runtime(method.class), method.name.into());
        let origin = MethodOrigin::Runtime { class, name };
        let id = self.add_method(origin, kind, class, &parameters, method.result);
        self.runtime_methods.insert(method, id);
        id
    }

    pub fn runtime_field(&mut self, class: &'static str, name: &'static str) -> Field {
        if let Some(&known) = self.runtime_fields.get(&(class, name)) {
            return known;
        }
        let found = clr::runtime().field(class, name);
        let origin = FieldOrigin::Runtime {
            class: Type::Runtime(class),
            name: name.into(),
            clr_type: found.clr_type,
        };
        let owner = (!found.is_static).then_some(Type::Runtime(class));
        let field = self.add_field(origin, owner, found.clr_type);
        self.runtime_fields.insert((class, name), field);
        field
    }

    /// Refers to a static method of `class`, a namespace and a name, in another Scheme assembly.
    pub fn external_method(
        &mut self,
        assembly: &AssemblyName,
        class: (&str, &str),
        name: &str,
        parameters: &[Type],
        result: Type,
    ) -> MethodId {
        let origin = MethodOrigin::External {
            assembly: assembly.clone(),
            class: (class.0.into(), legal_name(class.1)),
            name: legal_name(name),
        };
        self.add_method(origin, MethodKind::Static, Type::Object, parameters, result)
    }

    /// The IL builder tracks a `System.Type` as an object, and its handle as an integer.
    pub fn framework_method(&mut self, method: FrameworkMethod) -> MethodId {
        if let Some(&known) = self.framework_methods.get(&method) {
            return known;
        }
        let (kind, parameters, result): (_, &[_], _) = match method {
            FrameworkMethod::GetType => (MethodKind::Override, &[], Type::Object),
            FrameworkMethod::GetTypeFromHandle => {
                (MethodKind::Static, &[Type::NativeInt], Type::Object)
            }
            FrameworkMethod::TypesEqual => (MethodKind::Static, &[Type::Object; 2], Type::Boolean),
        };
        let origin = MethodOrigin::Framework(method);
        let id = self.add_method(origin, kind, Type::Object, parameters, result);
        self.framework_methods.insert(method, id);
        id
    }

    /// The type that the IL builder tracks for a value that is not yet, or no longer, a Scheme value.
    pub fn foreign_type(&mut self, foreign: &ForeignType) -> Type {
        match foreign.system_name() {
            Some("Void") => Type::Void,
            Some("Object") => Type::Object,
            Some("String") => Type::String,
            Some("Boolean") => Type::Boolean,
            Some("Int64") => Type::Int64,
            Some("Double") => Type::Double,
            _ => Type::Foreign(self.tables.foreign_types.insert_full(foreign.clone()).0),
        }
    }

    /// A public class of the runtime, as an attribute or a base class names it.
    pub fn runtime_class(class: &str) -> ForeignType {
        let runtime = clr::runtime();
        let assembly = Identity {
            name: runtime.name.into(),
            version: runtime.version,
            public_key: Vec::new(),
            is_framework: false,
        };
        let definition = Definition {
            home: Home::Assembly(assembly.into()),
            namespace: runtime.class(class).namespace.into(),
            names: vec![class.into()],
            kind: Kind::Class,
        };
        ForeignType::Named(definition.into(), Vec::new())
    }

    /// `parameters` are the types that are tracked for the arguments, starting with the receiver.
    pub fn foreign_method(&mut self, overload: &Overload, mut parameters: Vec<Type>) -> MethodId {
        let result = self.foreign_type(&overload.value_type());
        let kind = match (overload.access, &overload.receiver) {
            (Access::Constructor, _) => {
                parameters.insert(0, result);
                MethodKind::Constructor
            }
            (_, Some(_)) => MethodKind::Override,
            (_, None) => MethodKind::Static,
        };
        self.tables.methods.push(Method {
            kind,
            parameters,
            result,
            origin: MethodOrigin::Foreign(Box::new(overload.clone())),
        })
    }

    pub fn foreign_field(&mut self, overload: &Overload, owner: Option<Type>) -> Field {
        let clr_type = self.foreign_type(&overload.actual(overload.field_type()));
        let origin = FieldOrigin::Foreign(Box::new(overload.clone()));
        self.add_field(origin, owner, clr_type)
    }

    /// The type as an instruction's operand.
    pub fn type_token(&mut self, clr_type: Type) -> Relocation {
        Relocation::Type(self.tables.types.insert_full(clr_type).0)
    }

    pub fn foreign_token(&mut self, foreign: &ForeignType) -> Relocation {
        let index = self.tables.foreign_types.insert_full(foreign.clone()).0;
        self.type_token(Type::Foreign(index))
    }

    /// Whether a value of type `from` can stand where `to` is expected, as it is.
    pub fn is_assignable(&self, from: Type, to: Type) -> bool {
        from == to
            || match from {
                Type::Runtime(class) => self.is_assignable(clr::runtime().class(class).base, to),
                Type::Defined(class) => {
                    to == Type::Object || self.is_assignable(self.tables.classes[class].base, to)
                }
                _ => from.is_reference() && to == Type::Object,
            }
    }

    fn add_field(&mut self, origin: FieldOrigin, owner: Option<Type>, clr_type: Type) -> Field {
        Field {
            id: self.tables.fields.push(origin),
            owner,
            clr_type,
        }
    }

    fn add_method(
        &mut self,
        origin: MethodOrigin,
        kind: MethodKind,
        class: Type,
        parameters: &[Type],
        result: Type,
    ) -> MethodId {
        let this = kind.has_this().then_some(class);
        self.tables.methods.push(Method {
            kind,
            parameters: this.into_iter().chain(parameters.iter().copied()).collect(),
            result,
            origin,
        })
    }
}
