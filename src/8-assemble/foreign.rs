//! References to the .NET types and members that a program imports.

use std::borrow::Cow;

use clr::foreign::{CORE_TOKEN, Definition, ForeignType, Home, Overload};
use dotnetdll::binary::signature::kinds::CallingConvention;
use dotnetdll::prelude as dll;

use crate::references::{Tables, version};

/// A signature's type. dotnetdll has one kind for fields and another for methods.
pub trait Encoded: From<dll::BaseType<Self>> {
    fn of_type(variable: usize) -> Self;
    fn of_method(variable: usize) -> Self;
}

impl Encoded for dll::MethodType {
    fn of_type(variable: usize) -> Self {
        dll::MethodType::TypeGeneric(variable)
    }

    fn of_method(variable: usize) -> Self {
        dll::MethodType::MethodGeneric(variable)
    }
}

impl Encoded for dll::MemberType {
    fn of_type(variable: usize) -> Self {
        dll::MemberType::TypeGeneric(variable)
    }

    fn of_method(_: usize) -> Self {
        unreachable!("only a method has type parameters")
    }
}

impl Tables<'_> {
    /// A generic method is referred to without its type arguments.
    pub fn foreign_method(&mut self, overload: &Overload) -> dll::UserMethod {
        let declared = overload
            .parameters
            .iter()
            .map(|it| match it.is_by_reference {
                true => dll::Parameter::reference(self.encode(&it.declared)),
                false => dll::Parameter::value(self.encode(&it.declared)),
            });
        let declared = declared.collect();
        let returned = match overload.result.is_void() {
            true => dll::ReturnType::VOID,
            false => dll::ReturnType::value(self.encode(&overload.result)),
        };
        let mut signature = dll::ManagedMethod::new(overload.has_this(), returned, declared);
        if let count @ 1.. = overload.type_parameters.len() {
            signature.calling_convention = CallingConvention::Generic(count);
        }
        let class = self.foreign_token(&overload.owner);
        self.refer_to_method(class, &overload.name, signature)
    }

    pub fn foreign_field(&mut self, overload: &Overload) -> dll::FieldSource {
        let class = self.foreign_token(&overload.owner);
        let field_type = self.encode(overload.field_type());
        self.refer_to_field(class, &overload.name, field_type)
    }

    /// The type as an instruction's operand, where even a primitive type is a row of a table.
    pub fn foreign_token(&mut self, foreign: &ForeignType) -> dll::MethodType {
        match foreign {
            ForeignType::Named(definition, arguments) if arguments.is_empty() => {
                dll::BaseType::class(self.foreign_reference(definition)).into()
            }
            _ => self.encode(foreign),
        }
    }

    /// Where a signature has a reference, this is the type that it refers to.
    pub fn encode<T: Encoded>(&mut self, foreign: &ForeignType) -> T {
        use dll::BaseType;
        T::from(match (foreign.system_name().unwrap_or_default(), foreign) {
            ("Boolean", _) => BaseType::Boolean,
            ("Char", _) => BaseType::Char,
            ("SByte", _) => BaseType::Int8,
            ("Byte", _) => BaseType::UInt8,
            ("Int16", _) => BaseType::Int16,
            ("UInt16", _) => BaseType::UInt16,
            ("Int32", _) => BaseType::Int32,
            ("UInt32", _) => BaseType::UInt32,
            ("Int64", _) => BaseType::Int64,
            ("UInt64", _) => BaseType::UInt64,
            ("Single", _) => BaseType::Float32,
            ("Double", _) => BaseType::Float64,
            ("IntPtr", _) => BaseType::IntPtr,
            ("UIntPtr", _) => BaseType::UIntPtr,
            ("Object", _) => BaseType::Object,
            ("String", _) => BaseType::String,
            (_, ForeignType::Named(definition, arguments)) => {
                let base = self.foreign_reference(definition);
                let parameters: Vec<_> = arguments.iter().map(|it| self.encode(it)).collect();
                let source = match parameters.is_empty() {
                    true => dll::TypeSource::User(base),
                    false => dll::TypeSource::Generic { base, parameters },
                };
                if foreign.is_value_type() {
                    BaseType::valuetype(source)
                } else {
                    BaseType::class(source)
                }
            }
            (_, ForeignType::Array(item)) => BaseType::vector(self.encode(item)),
            (_, ForeignType::Reference(held)) => return self.encode(held),
            (_, ForeignType::Variable(index)) => return T::of_type(*index as usize),
            (_, ForeignType::MethodVariable(index)) => return T::of_method(*index as usize),
            (_, ForeignType::Pointer | ForeignType::Unknown) => {
                unreachable!("code mentions only known types")
            }
        })
    }

    pub fn foreign_reference(&mut self, definition: &Definition) -> dll::UserType {
        if let Some(&class) = self.classes.get(definition) {
            return class.into();
        }
        let assembly = self.assembly_reference(&definition.home);
        let mut path = format!("{}.{}", definition.namespace, definition.names[0]);
        let mut reference =
            self.type_reference(assembly, &definition.namespace, &definition.names[0]);
        for name in &definition.names[1..] {
            path.extend(["+", name]);
            let nested = dll::ExternalTypeReference::new(
                None,
                name.clone(),
                dll::ResolutionScope::Nested(reference),
            );
            let known = self.type_references.entry((assembly, path.clone()));
            reference = *known.or_insert_with(|| self.resolution.push_type_reference(nested));
        }
        reference.into()
    }

    fn assembly_reference(&mut self, home: &Home) -> dll::AssemblyRefIndex {
        let identity = match home {
            Home::Assembly(identity) => identity,
            Home::Library(library) => {
                let assembly = self.assembly_of(library);
                return self.assembly(&assembly.name, assembly.version, None);
            }
        };
        let known = self.assemblies.entry(identity.name.clone());
        *known.or_insert_with(|| {
            let key =
                (!identity.public_key.is_empty()).then(|| Cow::Owned(identity.public_key.clone()));
            self.resolution
                .push_assembly_reference(dll::ExternalAssemblyReference {
                    version: version(identity.version),
                    has_full_public_key: identity.public_key.len() > CORE_TOKEN.len(),
                    public_key_or_token: key,
                    ..dll::ExternalAssemblyReference::new(identity.name.clone())
                })
        })
    }
}
