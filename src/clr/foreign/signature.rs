//! What is known of one method, constructor or use of a field.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ForeignType, Kind, Literal};

pub const CONSTRUCTOR_EXPORT: &str = "new";
pub const CONSTRUCTOR: &str = ".ctor";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overload {
    /// The type that declares it. The other types here may mention its parameters.
    pub owner: ForeignType,
    pub name: String,
    pub access: Access,
    /// For an instance member, the type that was imported.
    pub receiver: Option<ForeignType>,
    pub parameters: Vec<Parameter>,
    pub result: ForeignType,
    /// How far `owner` is from the type that was imported. All inherited interfaces are equally far,
    /// and `Object` is further.
    pub distance: usize,
    pub visibility: Visibility,
    pub dispatch: Dispatch,
    /// Whether it belongs to a property or an event, or is an operator.
    pub has_special_name: bool,
    pub type_parameters: Vec<TypeParameter>,
    /// One for each type parameter, once they have been chosen.
    pub type_arguments: Vec<ForeignType>,
    /// The value of a field that is a constant.
    pub literal: Option<Literal>,
    /// Whether its result is `ref`, and not `ref readonly`.
    pub returns_variable: bool,
    /// Whether it is declared to leave its struct unchanged.
    pub is_read_only: bool,
    /// Whether it is an `init` accessor, or reads a `readonly` field.
    pub is_init_only: bool,
    /// Whether the fields above hold all that a reference to it needs.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Method,
    Constructor,
    LoadField,
    StoreField,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    Public,
    Protected,
    Internal,
    Private,
}

impl Visibility {
    /// Whether another assembly can use the member, if only in a derived class.
    pub fn is_exposed(self) -> bool {
        matches!(self, Visibility::Public | Visibility::Protected)
    }
}

/// Whether a derived class may override a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dispatch {
    Fixed,
    Virtual,
    Abstract,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub declared: ForeignType,
    pub is_by_reference: bool,
    /// Whether Scheme gives no argument for it.
    pub is_out: bool,
    /// Whether it is by reference, but Scheme gets no value back from it.
    pub is_in: bool,
    pub is_optional: bool,
    /// That of a `decimal` or a date is known only to the runtime.
    pub default: Option<Literal>,
    pub is_params: bool,
    /// Whether it is a span, and `declared` is the array or string that is passed for that.
    pub is_span: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TypeParameter {
    pub name: String,
    pub needs_class: bool,
    pub needs_struct: bool,
    pub needs_constructor: bool,
    /// The types that its argument must have.
    pub bounds: Vec<ForeignType>,
}

/// The name by which a type's library exports a method. The runtime's `Members.cs` agrees.
pub fn export_name(method: &str, is_special: bool) -> String {
    match method.split_once('_').filter(|_| is_special) {
        _ if method == CONSTRUCTOR => CONSTRUCTOR_EXPORT.into(),
        Some(("get", property)) => property.into(),
        Some((verb @ ("set" | "add" | "remove" | "raise"), target)) => format!("{verb}-{target}!"),
        _ => method.into(),
    }
}

pub fn setter_name(member: &str) -> String {
    format!("set-{member}!")
}

impl Overload {
    /// A public, static member that takes nothing and gives nothing.
    pub fn new(owner: &ForeignType, name: &str, access: Access) -> Overload {
        Overload {
            owner: owner.clone(),
            name: name.into(),
            access,
            receiver: None,
            parameters: Vec::new(),
            result: ForeignType::system("Void", Kind::Struct),
            distance: 0,
            visibility: Visibility::Public,
            dispatch: Dispatch::Fixed,
            has_special_name: false,
            type_parameters: Vec::new(),
            type_arguments: Vec::new(),
            literal: None,
            returns_variable: false,
            is_read_only: false,
            is_init_only: false,
            is_complete: true,
        }
    }

    pub fn constructor(
        owner: &ForeignType,
        parameters: impl IntoIterator<Item = ForeignType>,
    ) -> Overload {
        Overload {
            parameters: parameters.into_iter().map(Parameter::plain).collect(),
            ..Overload::new(owner, CONSTRUCTOR, Access::Constructor)
        }
    }

    pub fn field(
        owner: &ForeignType,
        name: &str,
        declared: ForeignType,
        access: Access,
    ) -> Overload {
        let mut field = Overload::new(owner, name, access);
        match access {
            Access::StoreField => field.parameters.push(Parameter::plain(declared)),
            _ => (field.result, field.is_read_only) = (declared, true),
        }
        field
    }

    pub fn export_name(&self) -> String {
        match self.access {
            Access::StoreField => setter_name(&self.name),
            _ => export_name(&self.name, self.has_special_name),
        }
    }

    pub fn is_field(&self) -> bool {
        matches!(self.access, Access::LoadField | Access::StoreField)
    }

    /// The declared type of the field that it loads or stores.
    pub fn field_type(&self) -> &ForeignType {
        self.parameters
            .first()
            .map_or(&self.result, |it| &it.declared)
    }

    /// The type of a parameter or of the result, for the type that was imported. It is unknown
    /// where it depends on a type argument that hasn't been chosen.
    pub fn actual(&self, declared: &ForeignType) -> ForeignType {
        declared.substitute(self.owner.arguments(), &self.type_arguments)
    }

    /// The same, as a method that overrides this one declares it.
    pub fn as_inherited(&self, declared: &ForeignType) -> ForeignType {
        let own = (0..self.type_parameters.len() as u32).map(ForeignType::MethodVariable);
        declared.substitute(self.owner.arguments(), &Vec::from_iter(own))
    }

    /// The signature of a public method that implements this one.
    pub fn implemented(&self) -> Overload {
        let parameter = |it: &Parameter| Parameter {
            declared: self.as_inherited(&it.declared),
            default: None,
            is_optional: false,
            ..it.clone()
        };
        Overload {
            parameters: self.parameters.iter().map(parameter).collect(),
            result: self.as_inherited(&self.result),
            visibility: Visibility::Public,
            dispatch: Dispatch::Fixed,
            ..self.clone()
        }
    }

    pub fn has_this(&self) -> bool {
        self.receiver.is_some() || self.access == Access::Constructor
    }

    /// Whether the two have one name and take the same, so that one could override the other.
    pub fn is_like(&self, other: &Overload) -> bool {
        let is_same = |(own, theirs): (&Parameter, &Parameter)| {
            (own.is_by_reference, own.is_span) == (theirs.is_by_reference, theirs.is_span)
                && (self.as_inherited(&own.declared)).is_same(&other.as_inherited(&theirs.declared))
        };
        (&self.name, self.access) == (&other.name, other.access)
            && self.type_parameters.len() == other.type_parameters.len()
            && self.parameters.len() == other.parameters.len()
            && self.parameters.iter().zip(&other.parameters).all(is_same)
    }

    /// The type of what a call gives.
    pub fn value_type(&self) -> ForeignType {
        match self.access {
            Access::Constructor => self.owner.clone(),
            _ => self.actual(&self.result),
        }
    }

    /// The parameters for which Scheme gives an argument.
    pub fn inputs(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|it| !it.is_out)
    }

    /// The parameters for which Scheme gets a value back.
    pub fn outputs(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|it| it.is_output())
    }

    /// How many values a call gives, where nothing counts as none.
    pub fn value_count(&self) -> usize {
        usize::from(!self.value_type().is_void()) + self.outputs().count()
    }

    pub(super) fn is_usable(&self) -> bool {
        let declared = self.parameters.iter().map(|it| &it.declared);
        declared
            .chain(&self.receiver)
            .chain([&self.value_type()])
            .all(ForeignType::can_be_boxed)
    }
}

/// Its parameters, as the runtime lists them.
impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |parameter: &Parameter| {
            let actual = self.actual(&parameter.declared);
            match parameter {
                Parameter { is_out: true, .. } => format!("out {actual}"),
                Parameter {
                    is_by_reference: true,
                    ..
                } => format!("ref {actual}"),
                Parameter {
                    is_params: true, ..
                } => format!("params {actual}"),
                Parameter {
                    is_optional: true, ..
                } => format!("[{actual}]"),
                _ => actual.to_string(),
            }
        };
        let receiver = self.receiver.iter().map(ToString::to_string);
        let parameters: Vec<_> = receiver
            .chain(self.parameters.iter().map(describe))
            .collect();
        write!(f, "({})", parameters.join(", "))
    }
}

impl Parameter {
    pub fn plain(declared: ForeignType) -> Parameter {
        Parameter {
            name: "value".into(),
            declared,
            is_by_reference: false,
            is_out: false,
            is_in: false,
            is_optional: false,
            default: None,
            is_params: false,
            is_span: false,
        }
    }

    /// The type of what is passed, which may be an address.
    pub fn passed(&self) -> ForeignType {
        match self.is_by_reference {
            true => ForeignType::Reference(Box::new(self.declared.clone())),
            false => self.declared.clone(),
        }
    }

    pub fn is_output(&self) -> bool {
        self.is_by_reference && !self.is_in
    }
}
