//! Uses of attributes.

use std::fmt;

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

/// What an attribute is put on. Each has the value of its `System.AttributeTargets`.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Class = 4,
    Constructor = 32,
    Method = 64,
    Property = 128,
    Field = 256,
    Event = 512,
    Parameter = 2048,
}

/// What the `AttributeUsage` of an attribute's class says.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Usage {
    targets: u32,
    pub allows_multiple: bool,
}

impl Usage {
    /// Takes the arguments, as ECMA-335 II.23.3 encodes them.
    pub(super) fn read(blob: &[u8]) -> Option<Usage> {
        const MULTIPLE: &[u8] = b"AllowMultiple\x01";
        Some(Usage {
            targets: u32::from_le_bytes(*blob.get(2..)?.first_chunk()?),
            allows_multiple: blob.windows(MULTIPLE.len()).any(|it| it == MULTIPLE),
        })
    }

    pub fn allows(self, target: Target) -> bool {
        self.targets & target as u32 != 0
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let article = if matches!(self, Target::Event) {
            "an"
        } else {
            "a"
        };
        write!(f, "{article} {}", format!("{self:?}").to_lowercase())
    }
}

impl Attribute {
    /// Whether its class has this full name.
    pub fn is(&self, class: &str) -> bool {
        (self.constructor.owner.definition()).is_some_and(|it| it.full_name() == class)
    }

    /// Whether it is one of the pseudo-attributes (ECMA-335 II.21.2.1) that describe native code or layouts.
    pub fn is_of_native_code(&self) -> bool {
        [
            "ComImport",
            "DllImport",
            "FieldOffset",
            "In",
            "MarshalAs",
            "Optional",
            "Out",
            "PreserveSig",
            "StructLayout",
        ]
        .iter()
        .any(|name| self.is(&format!("System.Runtime.InteropServices.{name}Attribute")))
    }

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
