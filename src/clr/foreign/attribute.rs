//! Uses of attributes.

use serde::{Deserialize, Serialize};

use super::{ForeignType, Literal, Overload};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    pub constructor: Overload,
    /// One for each of the constructor's parameters.
    pub arguments: Vec<AttributeValue>,
    pub settings: Vec<Setting>,
}

/// A value for one of an attribute's fields or properties.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub is_field: bool,
    pub declared: ForeignType,
    pub value: AttributeValue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AttributeValue {
    Literal(Literal),
    Type(ForeignType),
    Array(Vec<AttributeValue>),
    /// A value of this type, where an object is wanted.
    Boxed(ForeignType, Box<AttributeValue>),
}

impl Attribute {
    /// Each argument comes with the type of its parameter.
    pub fn new(
        class: &ForeignType,
        arguments: impl IntoIterator<Item = (ForeignType, AttributeValue)>,
    ) -> Attribute {
        let (parameters, arguments): (Vec<_>, _) = arguments.into_iter().unzip();
        Attribute {
            constructor: Overload::constructor(class, parameters),
            arguments,
            settings: Vec::new(),
        }
    }
}
