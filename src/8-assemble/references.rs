//! References to what other assemblies define, each added once.

use std::borrow::Cow;
use std::sync::Arc;

use clr::Type;
use clr::foreign::{CORE_ASSEMBLY, CORE_TOKEN, CORE_VERSION, Definition};
use dotnetdll::prelude as dll;
use emit::object::FrameworkMethod;
use ir::{AssemblyName, External, LibraryName};
use rustc_hash::FxHashMap;

/// dotnetdll's model of the assembly, and what is known to be in it.
pub struct Tables<'a> {
    pub resolution: dll::Resolution<'a>,
    pub assemblies: FxHashMap<String, dll::AssemblyRefIndex>,
    pub type_references: FxHashMap<(dll::AssemblyRefIndex, String), dll::TypeRefIndex>,
    /// The classes of this assembly that code knows as foreign types.
    pub classes: FxHashMap<Arc<Definition>, dll::TypeIndex>,
    pub generic_parents: Vec<GenericParent>,
    name: &'a AssemblyName,
    externals: &'a [External<'a>],
    /// The overloads of each name in each class.
    methods: FxHashMap<(dll::MethodType, String), Vec<dll::MethodRefIndex>>,
    fields: FxHashMap<(dll::MethodType, String), dll::FieldSource>,
}

/// A base class or an interface that has type arguments, which dotnetdll fails to write.
pub struct GenericParent {
    pub class: dll::TypeIndex,
    pub instance: dll::MethodType,
}

pub type Signature = dll::ManagedMethod<dll::MethodType>;

impl<'a> Tables<'a> {
    pub fn new(name: &'a AssemblyName, externals: &'a [External<'a>]) -> Self {
        let mut resolution = dll::Resolution::new(dll::Module::new(format!("{}.dll", name.name)));
        resolution.assembly = Some(dll::Assembly {
            version: version(name.version),
            ..dll::Assembly::new(name.name.clone())
        });
        Tables {
            resolution,
            assemblies: FxHashMap::default(),
            type_references: FxHashMap::default(),
            classes: FxHashMap::default(),
            generic_parents: Vec::new(),
            name,
            externals,
            methods: FxHashMap::default(),
            fields: FxHashMap::default(),
        }
    }

    /// The assembly that has a library, which may be this one.
    pub fn assembly_of(&self, library: &LibraryName) -> &'a AssemblyName {
        let external = self.externals.iter().find(|it| it.library == *library);
        external.map_or(self.name, |it| &it.assembly)
    }

    pub fn refer_to_method(
        &mut self,
        class: dll::MethodType,
        name: &str,
        signature: Signature,
    ) -> dll::UserMethod {
        let overloads = self
            .methods
            .entry((class.clone(), name.into()))
            .or_default();
        if let Some(&known) = overloads
            .iter()
            .find(|&&it| self.resolution[it].signature == signature)
        {
            return known.into();
        }
        let parent = dll::MethodReferenceParent::Type(class);
        let reference = dll::ExternalMethodReference::new(parent, name.to_string(), signature);
        let added = self.resolution.push_method_reference(reference);
        overloads.push(added);
        added.into()
    }

    pub fn refer_to_field(
        &mut self,
        class: dll::MethodType,
        name: &str,
        field_type: dll::MemberType,
    ) -> dll::FieldSource {
        *self
            .fields
            .entry((class, name.into()))
            .or_insert_with_key(|(class, name)| {
                let parent = dll::FieldReferenceParent::Type(class.clone());
                let reference =
                    dll::ExternalFieldReference::new(parent, field_type, name.clone().into());
                self.resolution.push_field_reference(reference).into()
            })
    }

    pub fn framework_method(&mut self, method: FrameworkMethod) -> dll::UserMethod {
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
        self.refer_to_method(class_token(parent), name, signature)
    }

    /// The class of the runtime that `clr_type` is, or else `System.Object`.
    pub fn outside_class(&mut self, clr_type: Type) -> dll::TypeRefIndex {
        let Type::Runtime(class) = clr_type else {
            return self.framework_type("System", "Object");
        };
        let runtime = clr::runtime();
        let assembly = self.assembly(runtime.name, runtime.version, None);
        self.type_reference(assembly, runtime.class(class).namespace, class)
    }

    pub fn framework_type(&mut self, namespace: &str, name: &str) -> dll::TypeRefIndex {
        let assembly = self.assembly(CORE_ASSEMBLY, CORE_VERSION, Some(&CORE_TOKEN));
        self.type_reference(assembly, namespace, name)
    }

    pub fn type_reference(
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

    pub fn assembly(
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
}

/// A class as the parent of a reference, or as an instruction's operand.
pub fn class_token(class: impl Into<dll::UserType>) -> dll::MethodType {
    dll::BaseType::class(class.into()).into()
}

pub fn version([major, minor, build, revision]: [u16; 4]) -> dll::Version {
    dll::Version {
        major,
        minor,
        build,
        revision,
    }
}
