//! Uses of .NET types.

use std::fmt;

use clr::Type;
use clr::foreign::{DirectCall, ForeignType, Integer, Scalar};
use serde::{Deserialize, Serialize};

use super::{GlobalId, Name};

/// An operation on a .NET type. All but a test count as touching the world outside the program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Foreign {
    /// The `System.Type`.
    Type(ForeignType),
    /// A member as a procedure, which chooses among its overloads when it is called.
    Member(ForeignType, Name),
    /// A member of an enumeration.
    Enumerator(ForeignType, Integer),
    /// Whether the operand is an object of the type.
    Test(ForeignType),
    /// The operands have been tested.
    Call(DirectCall),
}

/// The types with which other .NET languages call an exported procedure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TypedExport {
    pub global: GlobalId,
    pub parameters: Vec<ForeignType>,
    pub result: ForeignType,
}

impl Foreign {
    pub fn operands(&self) -> Vec<Type> {
        match self {
            Foreign::Type(_) | Foreign::Member(..) | Foreign::Enumerator(..) => Vec::new(),
            Foreign::Test(_) => vec![Type::Object],
            Foreign::Call(call) => call.operands().collect(),
        }
    }

    pub fn result(&self) -> Type {
        match self {
            Foreign::Type(_) | Foreign::Member(..) | Foreign::Enumerator(..) => Type::Object,
            Foreign::Test(_) => Type::Boolean,
            Foreign::Call(call) => call.result(),
        }
    }

    /// The least and the greatest result, if that is a fixnum.
    pub fn result_range(&self) -> Option<(i64, i64)> {
        match self {
            Foreign::Call(call) => match call.overload.value_type().scalar()? {
                Scalar::Integer(range) => Some(range.into_inner()),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn is_test(&self) -> bool {
        matches!(self, Foreign::Test(_))
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Foreign::Type(named) => write!(f, "typeof:{named}"),
            Foreign::Member(owner, name) => write!(f, "member:{owner}.{name}"),
            Foreign::Enumerator(owner, value) => write!(f, "enum:{owner}.{}", value.bits),
            Foreign::Test(tested) => write!(f, "is:{tested}"),
            Foreign::Call(DirectCall { overload, .. }) => {
                write!(f, "clr:{}.{}{overload}", overload.owner, overload.name)
            }
        }
    }
}
