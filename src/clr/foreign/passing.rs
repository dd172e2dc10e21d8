//! The sets of values that a direct call passes, and what is certain about how they convert.
//!
//! The facts at the top of `overloads` are the only ones that this may rely on.

use std::ops::RangeInclusive;

use base::{Constant, Datum};
use serde::{Deserialize, Serialize};

use super::{Definition, ForeignType, Integer, Kind, Overload, Scalar};
use crate::Type;

/// A longer literal is converted on each call, to spare the assembly's heap of strings.
const LONGEST_LITERAL: usize = 1000;

/// The values that a direct call passes for one argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Passing {
    Fixnum(RangeInclusive<i64>),
    Flonum,
    /// A flonum or a fixnum.
    Real,
    /// A flonum that a `Single` can hold.
    Single,
    Boolean,
    /// A character that one `Char` can hold.
    Character,
    String,
    /// A string that is written in the call, and so can't have been changed.
    Literal(String),
    /// A symbol that is written in the call, and names this member of the parameter's enumeration.
    Enumerator(Integer),
    /// A `lambda` that is written in the call, for a delegate that has this `Invoke`.
    Lambda(Box<Overload>),
    Bytevector,
    /// An object of the parameter's type, other than a vector or a number.
    Instance,
    /// A struct that is the receiver, or a variable for a `ref` parameter, which these fields, if any,
    /// lead to from a holder of this type. The argument is that holder, or the runtime's `Variable`
    /// for it. A static field has none.
    Place(Option<ForeignType>, Vec<Overload>),
    /// The runtime's `Variable` for a `ref` parameter, which is of that parameter's type.
    Variable,
    /// A string or a number, as an object.
    Atom,
    Anything,
}

impl Passing {
    pub fn operand(&self) -> Option<Type> {
        match self {
            Passing::Fixnum(_) | Passing::Character => Some(Type::Int64),
            Passing::Flonum | Passing::Real | Passing::Single => Some(Type::Double),
            Passing::Literal(_) | Passing::Enumerator(_) | Passing::Place(None, _) => None,
            _ => Some(Type::Object),
        }
    }

    /// With `is_narrow`, fewer values pass, of which more can be proved.
    pub(super) fn of_parameter(parameter: &ForeignType, is_narrow: bool) -> Option<Passing> {
        Some(match (parameter.scalar(), parameter) {
            (Some(Scalar::Integer(range)), _) => Passing::Fixnum(range),
            (Some(Scalar::Double), _) if is_narrow => Passing::Flonum,
            (Some(Scalar::Double), _) => Passing::Real,
            (Some(Scalar::Single), _) => Passing::Single,
            (Some(Scalar::Boolean), _) => Passing::Boolean,
            (Some(Scalar::Char), _) => Passing::Character,
            (Some(Scalar::String), _) => Passing::String,
            (_, ForeignType::Array(item)) if item.system_name() == Some("Byte") => {
                Passing::Bytevector
            }
            _ if parameter.is_object() && is_narrow => Passing::Atom,
            _ if parameter.is_object() => Passing::Anything,
            _ if parameter.is_converted() => return None,
            _ => Passing::Instance,
        })
    }

    pub(super) fn of_literal(literal: &Constant) -> Option<Passing> {
        Some(match literal {
            Constant::Fixnum(value) => Passing::Fixnum(*value..=*value),
            Constant::Flonum(_) => Passing::Flonum,
            Constant::Boolean(_) => Passing::Boolean,
            Constant::Character(_) => Passing::Character,
            Constant::Object(datum) => match &**datum {
                Datum::String(text) if text.len() <= LONGEST_LITERAL => {
                    Passing::Literal(text.clone())
                }
                Datum::String(_) => Passing::String,
                _ => return None,
            },
            Constant::Unspecified | Constant::Null | Constant::Symbol(_) => return None,
        })
    }

    /// What is left of these values, given that the argument is this literal.
    pub(super) fn narrowed_to(self, literal: &Constant) -> Option<Passing> {
        use Passing::*;
        match (self, Passing::of_literal(literal)) {
            (own @ (Anything | Atom), _) | (own, None) => Some(own),
            (String, Some(literal @ Literal(_))) | (Real, Some(literal @ Flonum)) => Some(literal),
            (own @ (Fixnum(_) | Real), Some(Fixnum(_))) | (own @ Single, Some(Flonum)) => Some(own),
            (own, Some(literal)) => (own == literal).then_some(own),
        }
    }

    /// False if none of these values, as passed for `own`, converts to `other`.
    pub(super) fn may_convert(&self, own: &ForeignType, other: &ForeignType) -> bool {
        use Passing::*;
        let Some(scalar) = other.scalar() else {
            let is_refused_to_atoms = matches!(other, ForeignType::Array(_))
                || other.system_name() == Some("IFormatProvider");
            let is_atom = matches!(
                self,
                Fixnum(_) | Flonum | Real | Single | Character | String | Literal(_) | Atom
            );
            return !(is_refused_to_atoms && is_atom);
        };
        let is_real = matches!(scalar, Scalar::Single | Scalar::Double);
        match self {
            Fixnum(_) | Real => is_real || matches!(scalar, Scalar::Integer(_)),
            Flonum | Single => is_real,
            Boolean => matches!(scalar, Scalar::Boolean | Scalar::String),
            Character => scalar == Scalar::Char,
            String | Literal(_) => scalar == Scalar::String,
            Bytevector | Enumerator(_) | Lambda(_) => false,
            // Numbers and strings implement interfaces.
            Instance => own.kind() == Some(Kind::Interface),
            Place(..) | Variable | Atom | Anything => true,
        }
    }

    /// Whether these values fit `own` better than `other`, or `other` is inferred to be `own`.
    pub(super) fn prefers(&self, own: &ForeignType, other: &ForeignType) -> bool {
        let may_be_its_own = || {
            let is_of_scheme = |it: &Definition| it.namespace == "Feersum";
            other.kind() == Some(Kind::Interface) || other.definition().is_some_and(is_of_scheme)
        };
        match self {
            Passing::Fixnum(_) => match (own.system_name(), other.system_name()) {
                (Some("Int64"), _) => true,
                (Some("Int32"), Some("Int64" | "Nullable`1")) => false,
                (Some("Int32"), _) => *other != ForeignType::Unknown,
                _ => false,
            },
            Passing::Instance => {
                other.is_object() || own.is_value_type() || own.kind() == Some(Kind::SealedClass)
            }
            Passing::Enumerator(_) => !other.is_value_type() && !may_be_its_own(),
            Passing::Lambda(_) => other.kind() != Some(Kind::Delegate) && !may_be_its_own(),
            Passing::Place(..) | Passing::Variable => true,
            Passing::Real | Passing::Single | Passing::Atom | Passing::Anything => false,
            Passing::Flonum
            | Passing::Boolean
            | Passing::Character
            | Passing::String
            | Passing::Literal(_)
            | Passing::Bytevector => true,
        }
    }
}
