//! Uses of .NET types.

use std::fmt;

use clr::Type;
use clr::foreign::{DirectCall, ForeignType, Integer, Scalar};
use serde::{Deserialize, Serialize};

use super::{Class, GlobalId, Name};

/// An operation on a .NET type. All but a test count as touching the world outside the program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Foreign {
    /// The `System.Type`.
    Type(ForeignType),
    /// A member as a procedure, which chooses among its overloads when it is called.
    Member(ForeignType, Name, View),
    /// What finds the member of this name in the type of each object that a `clr-send` meets.
    Message(Name),
    /// A member of an enumeration.
    Enumerator(ForeignType, Integer),
    /// The number of the operand, which is a member of this enumeration, as is the example.
    Number(ForeignType, Integer),
    /// Whether the operand is an object of the type.
    Test(ForeignType),
    /// The operands have been tested.
    Call(DirectCall),
    /// An `out` or a `ref` parameter of the call just before, by its place among those.
    Output(usize, ForeignType),
    /// Puts a named class in the assembly. It comes before any other form, so it is never dead.
    Declare(Class),
    /// Gives a named class the list of its procedures.
    Install(ForeignType),
    /// An object of a class that has no name.
    Instantiate(Class),
}

/// Which of a type's members a name can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum View {
    Outside,
    /// Also the protected and private ones, of a class that Scheme defines.
    Inside,
    /// As a derived class calls them, past its own overrides.
    Base,
}

/// The types with which other .NET languages call an exported procedure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TypedExport {
    pub global: GlobalId,
    pub parameters: Vec<ForeignType>,
    pub result: ForeignType,
}

impl Foreign {
    /// Whether it reaches .NET without the runtime's check of what an engine's host has exposed.
    pub(crate) fn is_unchecked(&self) -> bool {
        match self {
            // A number is only taken of a member that a test or the runtime has passed.
            Foreign::Type(_)
            | Foreign::Member(_, _, View::Outside)
            | Foreign::Message(_)
            | Foreign::Number(..) => false,
            Foreign::Member(_, _, View::Inside | View::Base)
            | Foreign::Enumerator(..)
            | Foreign::Test(_)
            | Foreign::Call(_)
            | Foreign::Output(..)
            | Foreign::Declare(_)
            | Foreign::Install(_)
            | Foreign::Instantiate(_) => true,
        }
    }

    pub fn operands(&self) -> Vec<Type> {
        match self {
            Foreign::Type(_)
            | Foreign::Member(..)
            | Foreign::Message(_)
            | Foreign::Enumerator(..)
            | Foreign::Output(..)
            | Foreign::Declare(_) => Vec::new(),
            Foreign::Number(..)
            | Foreign::Test(_)
            | Foreign::Install(_)
            | Foreign::Instantiate(_) => vec![Type::Object],
            Foreign::Call(call) => call.operands().collect(),
        }
    }

    pub fn result(&self) -> Type {
        match self {
            Foreign::Type(_)
            | Foreign::Member(..)
            | Foreign::Message(_)
            | Foreign::Enumerator(..)
            | Foreign::Instantiate(_) => Type::Object,
            Foreign::Number(..) => Type::Int64,
            Foreign::Test(_) => Type::Boolean,
            Foreign::Call(call) => call.overload.value_type().received_as(),
            Foreign::Output(_, declared) => declared.received_as(),
            Foreign::Declare(_) | Foreign::Install(_) => Type::Void,
        }
    }

    /// The least and the greatest result, if that is a fixnum.
    pub fn result_range(&self) -> Option<(i64, i64)> {
        let scalar = match self {
            Foreign::Call(call) => call.overload.value_type().scalar(),
            Foreign::Output(_, declared) => declared.scalar(),
            Foreign::Number(..) => Some(Scalar::Integer(i64::MIN..=i64::MAX)),
            _ => None,
        };
        match scalar? {
            Scalar::Integer(range) => Some(range.into_inner()),
            _ => None,
        }
    }

    /// An output may be dropped, but not moved, since a later call would replace it.
    pub fn is_removable(&self) -> bool {
        match self {
            Foreign::Output(_, declared) => declared.received_as() != Type::Object,
            _ => self.is_test(),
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
            Foreign::Member(owner, name, _) => write!(f, "member:{owner}.{name}"),
            Foreign::Message(name) => write!(f, "message:{name}"),
            Foreign::Number(owner, _) => write!(f, "number:{owner}"),
            Foreign::Output(index, _) => write!(f, "output:{index}"),
            Foreign::Declare(_) => f.write_str("declare-class"),
            Foreign::Install(class) => write!(f, "install:{class}"),
            Foreign::Instantiate(class) => write!(f, "new:{:?}", class.kind),
            Foreign::Enumerator(owner, value) => write!(f, "enum:{owner}.{}", value.bits),
            Foreign::Test(tested) => write!(f, "is:{tested}"),
            Foreign::Call(DirectCall { overload, .. }) => {
                write!(f, "clr:{}.{}{overload}", overload.owner, overload.name)
            }
        }
    }
}
