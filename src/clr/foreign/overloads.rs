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
//! - No number, character or string converts to an array or to `IFormatProvider`.
//! - A symbol fits an enumeration best, and a procedure a delegate whose arguments it takes, apart
//!   from Scheme's own classes. Neither converts to one of the types above.
//! - A variable fits a `ref` parameter of its own type best, and no other `ref` parameter.
//! - A type argument that only fixnums, only flonums or only strings are given for is `Int64`,
//!   `Double` or `String`.
//! - The items of a `params` array are taken one by one only if the array can't be the last argument.
//! - An overload that takes a span is chosen only if no other takes the arguments.
//! - Of overloads that take the same types, the one with the least [`Form::indirectness`] wins.

use std::sync::Arc;

use base::Constant;

use super::forms::Form;
use super::{
    DirectCall, ForeignType, Heritage, Kind, Layout, Literal, Member, Overload, Parameter, Passing,
    Scalar, Supply,
};

/// A call tests for no more overloads than this.
const MOST_DIRECT_CALLS: usize = 6;

/// What the text of a call shows about one argument.
#[derive(Clone)]
pub enum Known<'a> {
    Nothing,
    Literal(&'a Constant),
    /// A `lambda` with this many parameters.
    Lambda(usize),
    /// A field of this type, which is reached as the [`Passing::Place`] says.
    Field(ForeignType, Passing),
    /// It may be the runtime's `Variable`, of any type.
    Variable,
}

/// A call, as far as the compiler can see it.
pub struct Call<'a> {
    pub arguments: &'a [Known<'a>],
    /// The parameters that the last arguments name.
    pub names: &'a [String],
    /// Tells the members of a delegate type or an enumeration.
    pub look_up: &'a dyn Fn(&ForeignType) -> Option<Arc<Heritage>>,
}

impl Call<'_> {
    /// At most one of the calls suits any arguments.
    pub fn direct_calls(&self, overloads: &[Overload]) -> Vec<DirectCall> {
        let mut forms = Form::all(overloads, self.layout());
        forms.retain(|form| !form.overload.parameters.iter().any(|it| it.is_span));
        let mut calls = Vec::new();
        for (index, form) in forms.iter().enumerate() {
            let rivals = forms[..index].iter().chain(&forms[index + 1..]);
            for overload in &self.instances(form) {
                let own = Form {
                    overload,
                    supplies: form.supplies.clone(),
                };
                let is_inferred = overload.type_arguments != form.overload.type_arguments;
                let wins = |call: &DirectCall| {
                    rivals.clone().all(|rival| {
                        let is_own = std::ptr::eq(rival.overload, form.overload);
                        self.beats(call, &own, rival, is_own)
                    })
                };
                let widths = [false, true].into_iter().skip(is_inferred.into());
                calls.extend(widths.filter_map(|it| self.direct(&own, it)).find(wins));
            }
        }
        // The tests for Scheme's own types are the quickest, and the likeliest to be folded.
        calls.sort_by_key(|call| {
            let arguments = call.arguments.iter();
            arguments.filter(|it| it.0 == Passing::Instance).count()
        });
        calls.truncate(MOST_DIRECT_CALLS);
        calls
    }

    /// False if no overload can take the arguments, whatever those that aren't literals are.
    pub fn may_match(&self, overloads: &[Overload]) -> bool {
        let may_take = |form: &Form, (position, known): (usize, &Known)| match known {
            Known::Literal(literal) => Passing::of_literal(literal)
                .is_none_or(|it| it.may_convert(&ForeignType::Unknown, &form.actual(position))),
            _ => true,
        };
        let forms = Form::all(overloads, self.layout());
        (forms.iter()).any(|form| (self.arguments.iter().enumerate()).all(|it| may_take(form, it)))
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout {
            count: self.arguments.len(),
            names: self.names,
        }
    }

    /// The overload itself, or else a generic one with each type argument that it is worth testing for.
    fn instances(&self, form: &Form) -> Vec<Overload> {
        let overload = form.overload;
        if overload.type_parameters.len() == overload.type_arguments.len() {
            return vec![overload.clone()];
        }
        let mut generic = (0..self.arguments.len())
            .filter(|&position| !form.actual(position).is_known())
            .peekable();
        let is_told_by_values = overload.type_parameters.len() == 1
            && generic.peek().is_some()
            && generic.all(|position| {
                *form.declared(position) == ForeignType::MethodVariable(0)
                    && matches!(self.arguments[position], Known::Nothing | Known::Literal(_))
            });
        let [fixnum, flonum] = ["Int64", "Double"].map(|it| ForeignType::system(it, Kind::Struct));
        let instance = |argument| Overload {
            type_arguments: vec![argument],
            ..overload.clone()
        };
        let guesses = [fixnum, flonum, ForeignType::string()].into_iter();
        guesses
            .filter(|_| is_told_by_values)
            .map(instance)
            .collect()
    }

    fn direct(&self, form: &Form, is_narrow: bool) -> Option<DirectCall> {
        let argument = |(position, known)| {
            let passing = self.passing(form, position, known, is_narrow)?;
            Some((passing, form.actual(position)))
        };
        let arguments = self.arguments.iter().enumerate().map(argument);
        can_be_called(form).then_some(())?;
        Some(DirectCall {
            overload: form.overload.clone(),
            arguments: arguments.collect::<Option<_>>()?,
            supplies: form.supplies.clone(),
        })
    }

    fn passing(
        &self,
        form: &Form,
        position: usize,
        known: &Known,
        is_narrow: bool,
    ) -> Option<Passing> {
        let wanted = form.actual(position);
        let (parameter, is_reference) = (form.parameter(position), form.is_by_reference(position));
        // What a struct inherits from a class takes a box.
        let is_own_struct =
            parameter.is_none() && wanted.is_value_type() && form.overload.owner == wanted;
        let by_type = || Passing::of_parameter(&wanted, is_narrow);
        match known {
            Known::Field(held, place) => {
                (held.is_same(&wanted) && (is_reference || is_own_struct)).then(|| place.clone())
            }
            Known::Variable if is_reference => Some(Passing::Variable),
            Known::Variable if is_own_struct => Some(Passing::Place(Some(wanted), Vec::new())),
            // A `Variable` fails any test of its type, but an `object` has none.
            Known::Variable => by_type().filter(|it| *it != Passing::Anything),
            // An extension method would change the box itself.
            _ if is_reference && position == 0 && by_type() == Some(Passing::Instance) => None,
            // A collection of delegates is searched later, so the runtime must note what it was given.
            Known::Lambda(_) if matches!(form.declared(position), ForeignType::Variable(_)) => {
                by_type()
            }
            Known::Lambda(count) if wanted.kind() == Some(Kind::Delegate) => {
                let invoke = self.invoke_of(&wanted).filter(|_| parameter.is_some())?;
                (invoke.inputs().count() == *count && can_be_implemented(&invoke) && !is_reference)
                    .then(|| Passing::Lambda(Box::new(invoke)))
            }
            Known::Literal(Constant::Symbol(name)) if wanted.kind() == Some(Kind::Enum) => {
                match (self.look_up)(&wanted)?.public_member(name)? {
                    Member::Enumerator(value) => parameter.map(|_| Passing::Enumerator(value)),
                    _ => None,
                }
            }
            Known::Literal(literal) => by_type()?.narrowed_to(literal),
            Known::Nothing | Known::Lambda(_) => by_type(),
        }
    }

    /// `is_own` tells that the rival is the same overload, with its `params` array taken otherwise.
    fn beats(&self, call: &DirectCall, form: &Form, rival: &Form, is_own: bool) -> bool {
        let count = self.arguments.len();
        let mut triples = (call.arguments.iter().enumerate())
            .map(|(position, (passing, own))| (position, passing, own, rival.actual(position)));
        let may_take = |(position, passing, own, other): (_, &Passing, &ForeignType, _)| {
            let is_output = rival.parameter(position).is_some_and(Parameter::is_output);
            match passing {
                Passing::Place(..) | Passing::Variable if is_output => {
                    !ForeignType::is_known(&other) || own.is_same(&other)
                }
                Passing::Lambda(invoke) if other.kind() == Some(Kind::Delegate) => (self
                    .invoke_of(&other))
                .is_none_or(|it| it.inputs().count() == invoke.inputs().count()),
                _ => passing.may_convert(own, &other),
            }
        };
        if !triples.clone().all(may_take) {
            return true;
        }
        if is_own {
            return !form.is_expanded();
        }
        let is_better_somewhere =
            (triples.clone()).any(|(_, _, own, other)| other.is_known() && !own.is_same(&other));
        triples.all(|(_, passing, own, other)| own.is_same(&other) || passing.prefers(own, &other))
            && (is_better_somewhere || form.indirectness(count) < rival.indirectness(count))
    }

    fn invoke_of(&self, delegate: &ForeignType) -> Option<Overload> {
        (self.look_up)(delegate)?.invoke().cloned()
    }
}

/// Whether a method with this signature can be written, and can convert what it takes and gives.
pub fn can_be_implemented(method: &Overload) -> bool {
    let declared = method.parameters.iter().map(|it| &it.declared);
    method.is_complete
        && !method.parameters.iter().any(|it| it.is_span || it.is_in)
        && (declared.chain([&method.result]))
            .map(|it| method.as_inherited(it))
            .all(|it| it.is_known() && it.can_be_boxed())
}

/// Whether compiled code can make the call, and the runtime would add nothing to it.
fn can_be_called(form: &Form) -> bool {
    let overload = form.overload;
    let declared = overload.parameters.iter().map(|it| &it.declared);
    let can_be_mentioned = (declared.chain([&overload.owner, &overload.result]))
        .chain(&overload.receiver)
        .all(|it| overload.actual(it).is_known());
    // A number's methods would need the address of a copy, and those of an enumeration a box.
    let has_simple_receiver = (overload.receiver.as_ref())
        .is_none_or(|it| !it.is_converted() || it.system_name() == Some("String"));
    // Objects may bring a comparer or a serializer of Scheme's own.
    let mut type_arguments = overload
        .type_parameters
        .iter()
        .zip(&overload.type_arguments);
    let has_plain_type_arguments = type_arguments
        .all(|(parameter, argument)| parameter.is_sure_to_take(argument) && !argument.is_object());
    let can_be_supplied = |(parameter, supply): (&Parameter, &Supply)| match supply {
        Supply::Default => has_plain_default(overload, parameter),
        Supply::Items(_) => matches!(parameter.declared, ForeignType::Array(_)),
        Supply::Argument(_) | Supply::Nothing => true,
    };
    overload.is_complete
        && can_be_mentioned
        && has_simple_receiver
        && has_plain_type_arguments
        && (overload.parameters.iter().zip(&form.supplies)).all(can_be_supplied)
}

/// Whether one instruction loads the parameter's default.
pub fn has_plain_default(overload: &Overload, parameter: &Parameter) -> bool {
    let declared = overload.actual(&parameter.declared);
    let is_plain = |default: &Literal| match (default, declared.scalar()) {
        (Literal::Integer(it), Some(Scalar::Integer(range))) => {
            (it.size == 8) == (*range.end() == i64::MAX)
        }
        (Literal::Integer(_), _) => declared.kind() == Some(Kind::Enum),
        (Literal::Null, _)
        | (Literal::Boolean(_), Some(Scalar::Boolean))
        | (Literal::Char(_), Some(Scalar::Char))
        | (Literal::Single(_), Some(Scalar::Single))
        | (Literal::Double(_), Some(Scalar::Double))
        | (Literal::String(_), Some(Scalar::String)) => true,
        _ => false,
    };
    !parameter.is_by_reference && parameter.default.as_ref().is_some_and(is_plain)
}
