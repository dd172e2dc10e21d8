//! References to the .NET types and members that a program imports.

use std::borrow::Cow;

use clr::foreign::{Access, CORE_TOKEN, Definition, ForeignType, Overload};
use dotnetdll::prelude as dll;

use crate::references::{Tables, version};

impl Tables<'_> {
    pub fn foreign_method(&mut self, overload: &Overload) -> dll::UserMethod {
        let declared = overload.parameters.iter().map(|it| &it.declared);
        let declared = declared
            .map(|it| dll::Parameter::value(self.foreign_signature(it)))
            .collect();
        let returned = match overload.result.is_void() {
            true => dll::ReturnType::VOID,
            false => dll::ReturnType::value(self.foreign_signature(&overload.result)),
        };
        let has_this = overload.access == Access::Constructor || overload.receiver.is_some();
        let signature = dll::ManagedMethod::new(has_this, returned, declared);
        let class = self.foreign_token(&overload.owner);
        self.refer_to_method(class, &overload.name, signature)
    }

    pub fn foreign_field(&mut self, overload: &Overload) -> dll::FieldSource {
        let class = self.foreign_token(&overload.owner);
        let field_type = self.encode(overload.field_type(), &dll::MemberType::TypeGeneric);
        self.refer_to_field(class, &overload.name, field_type)
    }

    /// The type as an instruction's operand, where even a primitive type is a row of a table.
    pub fn foreign_token(&mut self, foreign: &ForeignType) -> dll::MethodType {
        match foreign {
            ForeignType::Named(definition, arguments) if arguments.is_empty() => {
                dll::BaseType::class(self.foreign_reference(definition)).into()
            }
            _ => self.foreign_signature(foreign),
        }
    }

    fn foreign_signature(&mut self, foreign: &ForeignType) -> dll::MethodType {
        self.encode(foreign, &dll::MethodType::TypeGeneric)
    }

    pub fn encode<T: From<dll::BaseType<T>>>(
        &mut self,
        foreign: &ForeignType,
        variable: &dyn Fn(usize) -> T,
    ) -> T {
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
                let base = self.foreign_reference(definition).into();
                let parameters: Vec<_> = arguments
                    .iter()
                    .map(|it| self.encode(it, variable))
                    .collect();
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
            (_, ForeignType::Array(item)) => BaseType::vector(self.encode(item, variable)),
            (_, ForeignType::Variable(index)) => return variable(*index as usize),
            (_, ForeignType::Pointer | ForeignType::Unknown) => {
                unreachable!("code mentions only known types")
            }
        })
    }

    fn foreign_reference(&mut self, definition: &Definition) -> dll::TypeRefIndex {
        let identity = &definition.assembly;
        let assembly = *self
            .assemblies
            .entry(identity.name.clone())
            .or_insert_with(|| {
                let key = (!identity.public_key.is_empty())
                    .then(|| Cow::Owned(identity.public_key.clone()));
                self.resolution
                    .push_assembly_reference(dll::ExternalAssemblyReference {
                        version: version(identity.version),
                        has_full_public_key: identity.public_key.len() > CORE_TOKEN.len(),
                        public_key_or_token: key,
                        ..dll::ExternalAssemblyReference::new(identity.name.clone())
                    })
            });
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
        reference
    }
}
