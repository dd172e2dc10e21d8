//! Finds the overloads that the runtime is certain to choose, so that they can be called directly.
//!
//! The runtime's `Fit.cs` and `Candidate.cs` alone define the choice. The proofs here rely only on
//! these facts about it, and where they prove nothing the call is left to the runtime:
//!
//! - A fixnum with no .NET type of its own fits `Int64` best and, if that holds it, `Int32` next.
//!   A flonum fits `Double` best, and a boolean, a
//!   character, a string or a bytevector fits its own .NET type best.
//! - An object fits its own type best, and any type that it has better than `Object`.
//! - Only numbers convert to a number type, and only exact ones to an integer type. Nothing else
//!   converts to `Boolean` or `Char`, and only `#f` to `String`. An object's own operator may, but
//!   an overload that needs one wins no tie.
//! - An overload that takes a span is chosen only if no other takes the arguments.
//! - Of overloads that take the same types, one that is [`Form::is_plain`] wins, then an instance
//!   member, and then the one that is declared nearest.

use std::ops::RangeInclusive;

use base::{Constant, Datum};
use serde::{Deserialize, Serialize};

use super::{Access, ForeignType, Kind, Overload, Scalar};
use crate::Type;

/// A call tests for no more overloads than this.
const MOST_DIRECT_CALLS: usize = 6;

/// A longer literal is converted on each call, to spare the assembly's heap of strings.
const LONGEST_LITERAL: usize = 1000;

/// An overload, and what the arguments must be for the runtime to choose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DirectCall {
    pub overload: Overload,
    /// With each argument's type, starting with the receiver.
    pub arguments: Vec<(Passing, ForeignType)>,
}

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
    Bytevector,
    /// An object of the parameter's type, other than a vector or a number.
    Instance,
    /// A receiver that is a struct, which these fields, if any, lead to from a holder of this type.
    /// The argument is that holder, or the runtime's `Variable` for it. A static field has none.
    Place(Option<ForeignType>, Vec<Overload>),
    Anything,
}

/// One way in which an overload takes a number of arguments.
struct Form {
    types: Vec<ForeignType>,
    /// Whether it is not generic, and each parameter takes one argument by value.
    is_plain: bool,
}

/// `literals` has an entry for each argument. At most one of the calls suits any arguments.
pub fn direct_calls(overloads: &[Overload], literals: &[Option<&Constant>]) -> Vec<DirectCall> {
    let forms: Vec<_> = overloads
        .iter()
        .filter(|overload| !overload.parameters.iter().any(|it| it.is_span))
        .flat_map(|overload| {
            forms(overload, literals.len())
                .into_iter()
                .map(move |it| (overload, it))
        })
        .collect();
    let direct_call = |(index, (overload, form)): (usize, &(&Overload, Form))| {
        let wins = |call: &DirectCall| {
            let mut rivals = forms
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != index);
            rivals.all(|(_, (rival, form))| call.beats(rival, form))
        };
        [Passing::Real, Passing::Flonum]
            .iter()
            .filter_map(|for_double| DirectCall::of(overload, form, literals, for_double))
            .find(wins)
    };
    let mut calls: Vec<_> = forms.iter().enumerate().filter_map(direct_call).collect();
    // The tests for Scheme's own types are the quickest, and the likeliest to be folded.
    calls.sort_by_key(|call| {
        call.arguments
            .iter()
            .filter(|(it, _)| *it == Passing::Instance)
            .count()
    });
    calls.truncate(MOST_DIRECT_CALLS);
    calls
}

/// False if no overload can take the arguments, whatever those that aren't literals are.
pub fn may_match(overloads: &[Overload], literals: &[Option<&Constant>]) -> bool {
    let may_take = |(literal, parameter): (&Option<&Constant>, &ForeignType)| {
        let passing = literal.and_then(Passing::of_literal);
        passing.is_none_or(|passing| passing.may_convert(&ForeignType::Unknown, parameter))
    };
    let mut forms = overloads
        .iter()
        .flat_map(|overload| forms(overload, literals.len()));
    forms.any(|form| literals.iter().zip(&form.types).all(may_take))
}

/// Whether an overload takes this one of `count` arguments by reference, and no other takes the
/// same types by value, which would win.
pub fn takes_reference(overloads: &[Overload], count: usize, position: usize) -> bool {
    let is_reference = |overload: &&Overload| {
        let mut inputs = overload.parameters.iter().filter(|it| !it.is_out);
        let index = position.checked_sub(overload.receiver.iter().len());
        (index.and_then(|index| inputs.nth(index))).is_some_and(|it| it.is_by_reference)
    };
    let has_plain_twin = |form: Form| {
        let mut others = overloads.iter().flat_map(|it| forms(it, count));
        others.any(|other| other.is_plain && other.types == form.types)
    };
    let takers = overloads.iter().filter(is_reference);
    !takers.flat_map(|it| forms(it, count)).all(has_plain_twin)
}

fn forms(overload: &Overload, count: usize) -> Vec<Form> {
    let Some(given) = count.checked_sub(overload.receiver.iter().len()) else {
        return Vec::new();
    };
    let inputs: Vec<_> = overload.parameters.iter().filter(|it| !it.is_out).collect();
    let form = |single: &[&super::Parameter], repeated: Option<&ForeignType>| {
        let declared = single
            .iter()
            .map(|it| &it.declared)
            .chain(repeated.into_iter().cycle());
        let types = declared.take(given).map(|it| overload.actual(it));
        let form = Form {
            types: overload.receiver.iter().cloned().chain(types).collect(),
            is_plain: repeated.is_none()
                && given == single.len()
                && overload.type_parameters.is_empty()
                && overload.parameters.iter().all(|it| !it.is_by_reference),
        };
        (form.types.len() == count && single.iter().skip(given).all(|it| it.is_optional))
            .then_some(form)
    };
    let expanded = inputs.split_last().filter(|(last, _)| last.is_params);
    let expanded =
        expanded.and_then(|(last, single)| form(single, Some(last.declared.arguments().first()?)));
    form(&inputs, None).into_iter().chain(expanded).collect()
}

impl DirectCall {
    /// The type in which compiled code receives the result.
    pub fn result(&self) -> Type {
        let result = self.overload.value_type();
        match result.scalar() {
            Some(Scalar::Integer(_)) => Type::Int64,
            Some(Scalar::Single | Scalar::Double) => Type::Double,
            Some(Scalar::Boolean) => Type::Boolean,
            _ if result.is_void() => Type::Void,
            _ => Type::Object,
        }
    }

    /// The types in which compiled code gives the arguments, apart from literal strings.
    pub fn operands(&self) -> impl Iterator<Item = Type> {
        self.arguments
            .iter()
            .filter_map(|(passing, _)| passing.operand())
    }

    fn of(
        overload: &Overload,
        form: &Form,
        literals: &[Option<&Constant>],
        for_double: &Passing,
    ) -> Option<DirectCall> {
        let argument = |(parameter, literal): (&ForeignType, &Option<&Constant>)| {
            let passing = Passing::of_parameter(parameter, for_double)?;
            let passing = match (passing, literal.and_then(Passing::of_literal)) {
                (passing @ Passing::Anything, _) | (passing, None) => passing,
                (Passing::String, Some(literal @ Passing::Literal(_))) => literal,
                (Passing::Real, Some(Passing::Flonum)) => Passing::Flonum,
                (passing, Some(literal)) => passing.overlaps(&literal).then_some(passing)?,
            };
            Some((passing, parameter.clone()))
        };
        let mentioned = [&overload.owner, &overload.result, &overload.value_type()];
        // A number's methods would need the address of a copy, and those of an enumeration a box.
        let has_simple_receiver = (overload.receiver.as_ref())
            .is_none_or(|it| !it.is_converted() || it.scalar() == Some(Scalar::String));
        let can_be_mentioned = mentioned
            .into_iter()
            .chain(&form.types)
            .all(ForeignType::is_known);
        if !(form.is_plain && overload.is_complete && has_simple_receiver && can_be_mentioned) {
            return None;
        }
        Some(DirectCall {
            overload: overload.clone(),
            arguments: form
                .types
                .iter()
                .zip(literals)
                .map(argument)
                .collect::<Option<_>>()?,
        })
    }

    fn beats(&self, rival: &Overload, form: &Form) -> bool {
        let mut pairs = self.arguments.iter().zip(&form.types);
        if pairs
            .clone()
            .any(|((passing, own), other)| !passing.may_convert(own, other))
        {
            return true;
        }
        if pairs.clone().any(|((_, own), other)| own != other) {
            return pairs
                .all(|((passing, own), other)| own == other || passing.prefers(own, other));
        }
        let order = |it: &Overload| (it.receiver.is_none(), it.distance);
        !form.is_plain || order(&self.overload) < order(rival)
    }

    /// Whether the member is known to write nothing to the console.
    pub fn is_quiet(&self) -> bool {
        const NAMESPACES: [&str; 3] = ["System.Collections", "System.Numerics", "System.Text"];
        let owner = &self.overload.owner;
        let is_in_quiet_namespace = owner.definition().is_some_and(|it| {
            it.is_of_framework()
                && NAMESPACES
                    .iter()
                    .any(|quiet| it.namespace.starts_with(quiet))
        });
        let is_quiet_in_system = owner.system_name().is_some_and(|name| {
            owner.is_value_type()
                || [
                    "BitConverter",
                    "Convert",
                    "Math",
                    "MathF",
                    "Random",
                    "String",
                ]
                .contains(&name)
        });
        is_in_quiet_namespace
            || is_quiet_in_system
            || matches!(self.overload.access, Access::LoadField | Access::StoreField)
    }

    /// Whether its type ties what it holds to a thread. The runtime's `ThreadBoundTypes` has the same list.
    pub fn is_thread_bound(&self) -> bool {
        const THREAD_BOUND: [&str; 8] = [
            "Lock",
            "Monitor",
            "Mutex",
            "ReaderWriterLock",
            "ReaderWriterLockSlim",
            "SpinLock",
            "ThreadLocal`1",
            "WaitHandle",
        ];
        self.overload.owner.definition().is_some_and(|it| {
            it.namespace == "System.Threading" && THREAD_BOUND.contains(&&*it.names[0])
        })
    }
}

impl Passing {
    pub fn operand(&self) -> Option<Type> {
        match self {
            Passing::Fixnum(_) | Passing::Character => Some(Type::Int64),
            Passing::Flonum | Passing::Real | Passing::Single => Some(Type::Double),
            Passing::Literal(_) | Passing::Place(None, _) => None,
            _ => Some(Type::Object),
        }
    }

    fn of_parameter(parameter: &ForeignType, for_double: &Passing) -> Option<Passing> {
        Some(match (parameter.scalar(), parameter) {
            (Some(Scalar::Integer(range)), _) => Passing::Fixnum(range),
            (Some(Scalar::Double), _) => for_double.clone(),
            (Some(Scalar::Single), _) => Passing::Single,
            (Some(Scalar::Boolean), _) => Passing::Boolean,
            (Some(Scalar::Char), _) => Passing::Character,
            (Some(Scalar::String), _) => Passing::String,
            (_, ForeignType::Array(item)) if item.system_name() == Some("Byte") => {
                Passing::Bytevector
            }
            _ if parameter.is_object() => Passing::Anything,
            _ if parameter.is_converted() => return None,
            _ => Passing::Instance,
        })
    }

    fn of_literal(literal: &Constant) -> Option<Passing> {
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

    fn overlaps(&self, literal: &Passing) -> bool {
        matches!(
            (self, literal),
            (Passing::Fixnum(_) | Passing::Real, Passing::Fixnum(_))
                | (Passing::Single, Passing::Flonum)
        ) || self == literal
    }

    /// False if none of these values, as passed for `own`, converts to `other`.
    fn may_convert(&self, own: &ForeignType, other: &ForeignType) -> bool {
        let Some(scalar) = other.scalar() else {
            return true;
        };
        let is_real = matches!(scalar, Scalar::Single | Scalar::Double);
        match self {
            Passing::Fixnum(_) | Passing::Real => is_real || matches!(scalar, Scalar::Integer(_)),
            Passing::Flonum | Passing::Single => is_real,
            Passing::Boolean => matches!(scalar, Scalar::Boolean | Scalar::String),
            Passing::Character => scalar == Scalar::Char,
            Passing::String | Passing::Literal(_) => scalar == Scalar::String,
            Passing::Bytevector | Passing::Place(..) => false,
            // Numbers and strings implement interfaces.
            Passing::Instance => own.kind() == Some(Kind::Interface),
            Passing::Anything => true,
        }
    }

    /// Whether these values fit `own` better than `other`, or `other` is inferred to be `own`.
    fn prefers(&self, own: &ForeignType, other: &ForeignType) -> bool {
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
            Passing::Real | Passing::Single | Passing::Anything => false,
            _ => true,
        }
    }
}
