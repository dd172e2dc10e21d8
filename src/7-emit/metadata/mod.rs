//! The classes, methods and fields of the assembly being written, and those that it refers to.

mod annotations;
mod foreign;

use std::borrow::Cow;

use clr::foreign::ForeignType;
use clr::{ClassId, Type};
use dotnetdll::prelude as dll;
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
use ir::AssemblyName;
use rustc_hash::{FxHashMap, FxHashSet};

/// C# refuses an assembly that names the framework by any other token.
const FRAMEWORK_TOKEN: [u8; 8] = [0xb0, 0x3f, 0x5f, 0x7f, 0x11, 0xd5, 0x0a, 0x3a];

define_index_type! { pub struct MethodId = u32; }

pub struct Metadata {
    pub(super) resolution: dll::Resolution<'static>,
    pub methods: IndexVec<MethodId, Method>,
    classes: IndexVec<ClassId, Class>,
    names: FxHashSet<(Scope, String)>,
    suffixes: FxHashMap<String, usize>,
    assemblies: FxHashMap<String, dll::AssemblyRefIndex>,
    type_references: FxHashMap<(dll::AssemblyRefIndex, String), dll::TypeRefIndex>,
    runtime_methods: FxHashMap<*const clr::Method, MethodId>,
    runtime_fields: FxHashMap<(&'static str, &'static str), Field>,
    framework_methods: FxHashMap<FrameworkMethod, dll::UserMethod>,
    empty_string: Option<dll::FieldSource>,
    foreign_types: IndexSet<ForeignType>,
}

/// Where a name must be unique.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Scope {
    Namespace(String),
    Class(ClassId),
}

struct Class {
    index: dll::TypeIndex,
    base: Type,
}

#[derive(Clone)]
pub struct Method {
    pub(super) source: dll::UserMethod,
    pub kind: MethodKind,
    /// Starting with `this`, unless the method is static.
    pub parameters: Vec<Type>,
    pub result: Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MethodKind {
    Static,
    /// Static, and free to share its name with methods that take other parameters.
    Overload,
    /// Virtual, and overriding the base class's method of its name.
    Override,
    Constructor,
    /// Runs before the first use of its class.
    Initialiser,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub(super) source: dll::FieldSource,
    /// The class of its object, unless it is static.
    pub owner: Option<Type>,
    pub clr_type: Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Internal,
}

/// The few methods of the framework that compiled code calls directly.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum FrameworkMethod {
    GetType,
    GetTypeFromHandle,
    TypesEqual,
}

impl Metadata {
    pub fn new(name: &AssemblyName) -> Metadata {
        let mut resolution = dll::Resolution::new(dll::Module::new(format!("{}.dll", name.name)));
        resolution.assembly = Some(dll::Assembly {
            version: version(name.version),
            ..dll::Assembly::new(name.name.clone())
        });
        Metadata {
            resolution,
            methods: IndexVec::new(),
            classes: IndexVec::new(),
            names: FxHashSet::default(),
            suffixes: FxHashMap::default(),
            assemblies: FxHashMap::default(),
            type_references: FxHashMap::default(),
            runtime_methods: FxHashMap::default(),
            runtime_fields: FxHashMap::default(),
            framework_methods: FxHashMap::default(),
            empty_string: None,
            foreign_types: IndexSet::new(),
        }
    }

    /// Adds a sealed class. One that derives from `object` is static.
    pub fn define_class(
        &mut self,
        namespace: &str,
        name: &str,
        base: Type,
        visibility: Visibility,
    ) -> ClassId {
        let name = self.unique_name(Scope::Namespace(namespace.into()), name);
        let namespace = (!namespace.is_empty()).then(|| namespace.to_string().into());
        let mut definition = dll::TypeDefinition::new(namespace, name);
        definition.flags.sealed = true;
        definition.flags.abstract_type = base == Type::Object;
        if visibility == Visibility::Public {
            definition.flags.accessibility = dll::TypeAccessibility::Public;
        }
        definition.set_extends(self.user_type(base));
        let index = self.resolution.push_type_definition(definition);
        self.classes.push(Class { index, base })
    }

    /// Lets the CLR run the class's initialiser at any time before a field is used.
    pub fn relax_initialisation(&mut self, class: ClassId) {
        self.resolution[self.classes[class].index]
            .flags
            .before_field_init = true;
    }

    pub fn define_field(&mut self, class: ClassId, name: &str, clr_type: Type) -> Field {
        let field = dll::Field::instance(
            dll::Accessibility::Assembly,
            self.unique_name(Scope::Class(class), name),
            self.signature_type(clr_type),
        );
        self.add_field(class, field, clr_type)
    }

    pub fn define_static_field(
        &mut self,
        class: ClassId,
        name: &str,
        clr_type: Type,
        visibility: Visibility,
    ) -> Field {
        let field = dll::Field::static_member(
            visibility.into(),
            self.unique_name(Scope::Class(class), name),
            self.signature_type(clr_type),
        );
        self.add_field(class, field, clr_type)
    }

    /// Tells the JIT that a static field keeps the value that its class's initialiser gives it.
    pub fn make_read_only(&mut self, field: Field) {
        if let dll::FieldSource::Definition(index) = field.source {
            self.resolution[index].init_only = true;
        }
    }

    /// Adds a static field whose address is that of `data` in the image.
    pub fn define_data(&mut self, class: ClassId, mut data: Vec<u8>) -> Field {
        super::workarounds::align_data(&mut data);
        let mut layout =
            dll::TypeDefinition::new(None, self.unique_name(Scope::Namespace("".into()), "Data"));
        layout.flags.sealed = true;
        layout.flags.layout = dll::Layout::Explicit(Some(dll::ExplicitLayout {
            class_size: data.len(),
        }));
        layout.set_extends(self.framework_type("System", "ValueType"));
        let layout = dll::BaseType::valuetype(self.resolution.push_type_definition(layout));
        let mut field =
            dll::Field::static_member(dll::Accessibility::Private, "data", layout.into());
        field.initial_value = Some(data.into());
        self.add_field(class, field, Type::Void)
    }

    fn add_field(&mut self, class: ClassId, field: dll::Field<'static>, clr_type: Type) -> Field {
        let owner = (!field.static_member).then_some(Type::Defined(class));
        Field {
            source: self
                .resolution
                .push_field(self.classes[class].index, field)
                .into(),
            owner,
            clr_type,
        }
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
            MethodKind::Static => self.unique_name(Scope::Class(class), name),
            MethodKind::Overload | MethodKind::Override => legal_name(name),
            MethodKind::Constructor | MethodKind::Initialiser => name.to_string(),
        };
        let signature = self.signature(kind, parameters, result);
        let mut method = dll::Method::new(dll::Accessibility::Public, signature, name, None);
        method.virtual_member = kind == MethodKind::Override;
        method.special_name = matches!(kind, MethodKind::Constructor | MethodKind::Initialiser);
        method.runtime_special_name = method.special_name;
        let source = self
            .resolution
            .push_method(self.classes[class].index, method)
            .into();
        self.add_method(source, kind, Type::Defined(class), parameters, result)
    }

    pub fn set_entry_point(&mut self, method: MethodId) {
        if let dll::UserMethod::Definition(index) = self.methods[method].source {
            self.resolution.set_entry_point(index);
        }
    }

    pub fn add_resource(&mut self, name: String, content: Vec<u8>) {
        self.resolution
            .manifest_resources
            .push(dll::resource::ManifestResource {
                attributes: Vec::new(),
                name: name.into(),
                visibility: dll::resource::Visibility::Public,
                implementation: dll::resource::Implementation::CurrentFile(content.into()),
            });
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
        let parameters: Vec<_> = method
            .parameters
            .iter()
            .map(|parameter| parameter.clr_type)
            .collect();
        let (class, signature) = (
            Type::Runtime(method.class),
            self.signature(kind, &parameters, method.result),
        );
        let parent = self.user_type(class);
        let source = self.refer_to_method(parent, method.name.to_string(), signature);
        let id = self.add_method(source, kind, class, &parameters, method.result);
        self.runtime_methods.insert(method, id);
        id
    }

    pub fn runtime_field(&mut self, class: &'static str, name: &'static str) -> Field {
        if let Some(&known) = self.runtime_fields.get(&(class, name)) {
            return known;
        }
        let found = clr::runtime().field(class, name);
        let parent = dll::FieldReferenceParent::Type(self.token_type(Type::Runtime(class)));
        let reference = dll::ExternalFieldReference::new(
            parent,
            self.signature_type(found.clr_type),
            name.into(),
        );
        let source = self.resolution.push_field_reference(reference).into();
        let field = Field {
            source,
            owner: (!found.is_static).then_some(Type::Runtime(class)),
            clr_type: found.clr_type,
        };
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
        let assembly = self.assembly(&assembly.name, assembly.version, None);
        let parent = self
            .type_reference(assembly, class.0, &legal_name(class.1))
            .into();
        let signature = self.signature(MethodKind::Static, parameters, result);
        let source = self.refer_to_method(parent, legal_name(name), signature);
        self.add_method(source, MethodKind::Static, Type::Object, parameters, result)
    }

    pub(super) fn framework_method(&mut self, method: FrameworkMethod) -> dll::UserMethod {
        if let Some(&known) = self.framework_methods.get(&method) {
            return known;
        }
        let class = self.framework_type("System", "Type");
        let a_type = || dll::MethodType::from(dll::BaseType::class(class));
        let (parent, name, parameters, result) = match method {
            FrameworkMethod::GetType => (
                self.framework_type("System", "Object"),
                "GetType",
                vec![],
                a_type(),
            ),
            FrameworkMethod::GetTypeFromHandle => {
                let handle =
                    dll::BaseType::valuetype(self.framework_type("System", "RuntimeTypeHandle"));
                (class, "GetTypeFromHandle", vec![handle.into()], a_type())
            }
            FrameworkMethod::TypesEqual => (
                class,
                "op_Equality",
                vec![a_type(), a_type()],
                dll::BaseType::Boolean.into(),
            ),
        };
        let parameters = parameters.into_iter().map(dll::Parameter::value).collect();
        let signature = dll::ManagedMethod::new(
            method == FrameworkMethod::GetType,
            dll::ReturnType::value(result),
            parameters,
        );
        let source = self.refer_to_method(parent.into(), name.to_string(), signature);
        self.framework_methods.insert(method, source);
        source
    }

    /// The framework's `String.Empty`.
    pub(super) fn empty_string(&mut self) -> dll::FieldSource {
        if let Some(known) = self.empty_string {
            return known;
        }
        let class = dll::BaseType::class(self.framework_type("System", "String"));
        let reference = dll::ExternalFieldReference::new(
            dll::FieldReferenceParent::Type(class.into()),
            self.signature_type(Type::String),
            "Empty".into(),
        );
        let source = self.resolution.push_field_reference(reference).into();
        *self.empty_string.insert(source)
    }

    /// Whether a value of type `from` can stand where `to` is expected, as it is.
    pub fn is_assignable(&self, from: Type, to: Type) -> bool {
        from == to
            || match from {
                Type::Runtime(class) => self.is_assignable(clr::runtime().class(class).base, to),
                Type::Defined(class) => self.is_assignable(self.classes[class].base, to),
                _ => from.is_reference() && to == Type::Object,
            }
    }

    /// The type as an instruction's operand.
    pub(super) fn token_type(&mut self, clr_type: Type) -> dll::MethodType {
        dll::BaseType::class(self.user_type(clr_type)).into()
    }

    pub(super) fn signature_type<T: From<dll::BaseType<T>>>(&mut self, clr_type: Type) -> T {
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
            Type::Rune => BaseType::valuetype(self.framework_type("System.Text", "Rune")),
            Type::Site => BaseType::valuetype(self.user_type(Type::Runtime("Site"))),
            Type::Runtime(_) | Type::Defined(_) => BaseType::class(self.user_type(clr_type)),
            Type::Foreign(index) => {
                let foreign = self.foreign_types[index].clone();
                return self.encode(&foreign, &|_| BaseType::Object.into());
            }
        })
    }

    fn signature(
        &mut self,
        kind: MethodKind,
        parameters: &[Type],
        result: Type,
    ) -> dll::ManagedMethod<dll::MethodType> {
        let parameter = |&clr_type: &Type| match clr_type {
            Type::ObjectSlot => dll::Parameter::reference(self.signature_type(clr_type)),
            _ => dll::Parameter::value(self.signature_type(clr_type)),
        };
        let parameters = parameters.iter().map(parameter).collect();
        let result = match result {
            Type::Void => dll::ReturnType::VOID,
            Type::ObjectSlot => dll::ReturnType::reference(self.signature_type(result)),
            _ => dll::ReturnType::value(self.signature_type(result)),
        };
        dll::ManagedMethod::new(kind.has_this(), result, parameters)
    }

    fn add_method(
        &mut self,
        source: dll::UserMethod,
        kind: MethodKind,
        class: Type,
        parameters: &[Type],
        result: Type,
    ) -> MethodId {
        let parameters = kind
            .has_this()
            .then_some(class)
            .into_iter()
            .chain(parameters.iter().copied())
            .collect();
        self.methods.push(Method {
            source,
            kind,
            parameters,
            result,
        })
    }

    fn refer_to_method(
        &mut self,
        class: dll::UserType,
        name: String,
        signature: dll::ManagedMethod<dll::MethodType>,
    ) -> dll::UserMethod {
        let parent = dll::MethodReferenceParent::Type(dll::BaseType::class(class).into());
        self.resolution
            .push_method_reference(dll::ExternalMethodReference::new(parent, name, signature))
            .into()
    }

    fn user_type(&mut self, clr_type: Type) -> dll::UserType {
        match clr_type {
            Type::Defined(class) => self.classes[class].index.into(),
            Type::Runtime(class) => {
                let runtime = clr::runtime();
                let assembly = self.assembly(runtime.name, runtime.version, None);
                self.type_reference(assembly, runtime.class(class).namespace, class)
                    .into()
            }
            _ => self.framework_type("System", "Object").into(),
        }
    }

    fn framework_type(&mut self, namespace: &str, name: &str) -> dll::TypeRefIndex {
        let assembly = self.assembly("System.Runtime", [10, 0, 0, 0], Some(&FRAMEWORK_TOKEN));
        self.type_reference(assembly, namespace, name)
    }

    fn type_reference(
        &mut self,
        assembly: dll::AssemblyRefIndex,
        namespace: &str,
        name: &str,
    ) -> dll::TypeRefIndex {
        *self
            .type_references
            .entry((assembly, format!("{namespace}.{name}")))
            .or_insert_with(|| {
                let scope = dll::ResolutionScope::Assembly(assembly);
                self.resolution
                    .push_type_reference(dll::ExternalTypeReference::new(
                        Some(namespace.to_string().into()),
                        name.to_string(),
                        scope,
                    ))
            })
    }

    fn assembly(
        &mut self,
        name: &str,
        parts: [u16; 4],
        token: Option<&'static [u8]>,
    ) -> dll::AssemblyRefIndex {
        *self.assemblies.entry(name.to_string()).or_insert_with(|| {
            self.resolution
                .push_assembly_reference(dll::ExternalAssemblyReference {
                    version: version(parts),
                    public_key_or_token: token.map(Cow::Borrowed),
                    ..dll::ExternalAssemblyReference::new(name.to_string())
                })
        })
    }

    fn unique_name(&mut self, scope: Scope, wanted: &str) -> String {
        let wanted = legal_name(wanted);
        let mut name = wanted.clone();
        while !self.names.insert((scope.clone(), name.clone())) {
            let suffix = self.suffixes.entry(wanted.clone()).or_insert(1);
            *suffix += 1;
            name = format!("{wanted}~{suffix}");
        }
        name
    }
}

impl MethodKind {
    pub fn has_this(self) -> bool {
        matches!(self, MethodKind::Override | MethodKind::Constructor)
    }
}

impl From<Visibility> for dll::Accessibility {
    fn from(visibility: Visibility) -> Self {
        match visibility {
            Visibility::Public => dll::Accessibility::Public,
            Visibility::Internal => dll::Accessibility::Assembly,
        }
    }
}

fn version([major, minor, build, revision]: [u16; 4]) -> dll::Version {
    dll::Version {
        major,
        minor,
        build,
        revision,
    }
}

/// Any text can be a Scheme name, but the CLR limits a name's length, ends it at a NUL, and gives
/// those that start with a dot a meaning.
fn legal_name(name: &str) -> String {
    if (1..=200).contains(&name.len()) && !name.contains('\0') && !name.starts_with('.') {
        return name.to_string();
    }
    let start: String = name
        .chars()
        .filter(|&character| character != '\0')
        .take(40)
        .collect();
    format!("~{start}~{}", &blake3::hash(name.as_bytes()).to_hex()[..16])
}
