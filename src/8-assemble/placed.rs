//! Where an object's classes and members are in the assembly, and how its types are written there.

use clr::foreign::ForeignType;
use clr::{ClassId, Type};
use dotnetdll::prelude as dll;
use emit::object::{FieldId, Metadata, Method, MethodId, MethodOrigin};
use index_vec::IndexVec;

use crate::foreign::Encoded;
use crate::references::{Signature, Tables, class_token};

/// What the classes and members of one object have become.
pub struct Placed<'a> {
    pub metadata: &'a Metadata,
    pub classes: IndexVec<ClassId, dll::TypeIndex>,
    pub methods: IndexVec<MethodId, dll::UserMethod>,
    pub fields: IndexVec<FieldId, dll::FieldSource>,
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

    pub fn signature(&self, tables: &mut Tables<'_>, method: &Method) -> Signature {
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

    pub fn user_type(&self, tables: &mut Tables<'_>, clr_type: Type) -> dll::UserType {
        match clr_type {
            Type::Defined(class) => self.classes[class].into(),
            _ => tables.outside_class(clr_type).into(),
        }
    }
}
