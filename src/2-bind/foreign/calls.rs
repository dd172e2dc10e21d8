//! A call of a .NET member: a test and a direct call for each overload that is certain to be chosen,
//! and the runtime's choice for all other arguments. The optimizer drops the tests that it can decide.

use std::collections::BTreeSet;

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{
    self, Call, DirectCall, ForeignType, Kind, Known, Layout, Member, Overload, Passing,
    TEST_EXPORT,
};
use ir::primitives::WellKnown;
use ir::{Binding, Constant, Expr, Foreign, Name, Operator, SiteId};
use parse::Syntax;

use super::{let_expr, operation};
use crate::binder::Binder;
use crate::environment::{GlobalSlot, Meaning};
use crate::expression::{UNSPECIFIED, boolean, if_expr};
use crate::forms::procedure;
use crate::special::{Malformed, Special, at, identifier};
use crate::unbound::nearest;

/// No real choice of overloads nests this deep, but a macro's output could.
const MOST_CHOICES: usize = 16;

/// The member that a call names.
pub struct Callee {
    /// What messages call it.
    pub title: String,
    /// Those that the compiler knows, if it knows any.
    pub overloads: Vec<Overload>,
    pub certainty: Certainty,
    /// The runtime's `Member`. It binds no variable, unless the overloads are uncertain.
    pub procedure: Expr,
    /// The parameters that the call's last arguments name.
    pub names: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// The runtime chooses among just these overloads.
    Certain,
    /// The same, but it is the runtime's to say if none takes the arguments.
    Chosen,
    Uncertain,
}

impl Callee {
    pub fn layout(&self, count: usize) -> Layout<'_> {
        let names = &self.names;
        Layout { count, names }
    }
}

impl Binder<'_> {
    /// `None`, having bound nothing, unless the callee is a member or a choice among its overloads.
    pub fn member_call(
        &mut self,
        form: &Syntax,
        callee: &Syntax,
        meaning: Option<Meaning>,
        arguments: &[Syntax],
    ) -> Option<Expr> {
        let slot = (self.foreign_slot(meaning)).or_else(|| self.chosen_member(callee, 0))?;
        let Some(found) = self.foreign_member(callee, slot) else {
            self.named_arguments(arguments);
            return Some(UNSPECIFIED);
        };
        let is_procedure = matches!(found.1, Member::Procedure(_));
        if callee.as_identifier().is_none() && !is_procedure {
            return None;
        }
        let is_test = &*self.globals[slot].name == TEST_EXPORT
            && self.host.grants_clr()
            && !found.0.is_converted()
            && found.0.kind() != Some(Kind::Interface);
        Some(match (&found.1, arguments) {
            (_, [tested]) if is_test && callee.as_identifier().is_some() => {
                let tested = vec![self.expression(tested)];
                operation(Foreign::Test(found.0.clone()), tested, self.site(form))
            }
            (Member::Procedure(_), _) => {
                let chosen = self.choice(callee, slot);
                self.call_with(form, chosen, arguments)
            }
            (Member::ReadOnly(field), _) if field[0].result.kind() == Some(Kind::Delegate) => {
                let procedure = Box::new(self.foreign_variable(callee, slot));
                Expr::Call(procedure, self.expressions(arguments), self.site(form))
            }
            // Whether `Empty` is a field or a property is hard to remember, so both can be called.
            (_, []) => self.foreign_variable(callee, slot),
            _ => {
                let message = format!("`{callee}` is a constant, not a procedure");
                self.error(Code::NoOverload, form, message);
                UNSPECIFIED
            }
        })
    }

    pub(super) fn call_with(
        &mut self,
        form: &Syntax,
        mut callee: Callee,
        arguments: &[Syntax],
    ) -> Expr {
        let arguments = self.name_arguments(&mut callee, arguments);
        self.call_on_places(form, &callee, &arguments)
    }

    /// Tells the callee of the named arguments, and gives the expressions of all.
    pub(super) fn name_arguments(
        &mut self,
        callee: &mut Callee,
        arguments: &[Syntax],
    ) -> Vec<Syntax> {
        let reported = self.diagnostics.len();
        let (values, names) = self.named_arguments(arguments);
        callee.names = names;
        if self.diagnostics.len() > reported {
            callee.certainty = Certainty::Uncertain;
        }
        values
    }

    /// The expression of each argument, and the names of those that are `clr-named`.
    pub(super) fn named_arguments(&mut self, arguments: &[Syntax]) -> (Vec<Syntax>, Vec<String>) {
        let (mut values, mut names) = (Vec::new(), Vec::new());
        for argument in arguments {
            let (name, value) = self.named_argument(argument);
            match name {
                Some(name) if names.contains(&name.to_string()) => self.error(
                    Code::DuplicateName,
                    argument,
                    format!("`{name}` is given twice"),
                ),
                Some(name) => names.push(name.to_string()),
                None if names.is_empty() => {}
                None => {
                    let message = "an argument with no name can't follow one that has a name";
                    self.error(Code::MisplacedForm, argument, message)
                }
            }
            values.push(value.clone());
        }
        (values, names)
    }

    fn named_argument<'s>(&mut self, argument: &'s Syntax) -> (Option<&'s Name>, &'s Syntax) {
        match argument.as_list() {
            Some([keyword, operands @ ..]) if self.is_keyword(keyword, Special::ClrNamed) => {
                if let [name, value] = operands
                    && let Ok(name) = identifier(name)
                {
                    return (Some(&name.name), value);
                }
                self.report_malformed(Special::ClrNamed, &Malformed::at(argument));
                (None, argument)
            }
            _ => (None, argument),
        }
    }

    /// The member among whose overloads a `clr-overload` or a `clr-generic` chooses.
    fn chosen_member(&self, choice: &Syntax, depth: usize) -> Option<GlobalSlot> {
        let [head, member, ..] = choice.as_list()? else {
            return None;
        };
        self.chooser(head).filter(|_| depth < MOST_CHOICES)?;
        (self.foreign_slot(self.meaning(member))).or_else(|| self.chosen_member(member, depth + 1))
    }

    fn chooser(&self, head: &Syntax) -> Option<WellKnown> {
        let mut choosers = [WellKnown::ClrOverload, WellKnown::ClrGeneric].into_iter();
        choosers.find(|&it| self.is_primitive(self.meaning(head), it))
    }

    /// `syntax` is the member that has this slot, inside any number of choices.
    fn choice(&mut self, syntax: &Syntax, slot: GlobalSlot) -> Callee {
        let Some([head, inner, types @ ..]) = syntax.as_list() else {
            self.note_use(syntax, Some(Meaning::Global(slot)));
            return self.callee_of_slot(syntax, slot);
        };
        self.note_use(head, self.meaning(head));
        let chooser = self.chooser(head).expect("`chosen_member` has seen it");
        let mut callee = self.choice(inner, slot);
        let types = self.expressions(types);
        let known = types.iter().map(|it| written_type(it).cloned());
        match (known.collect::<Option<Vec<_>>>(), callee.certainty) {
            (None, _) | (_, Certainty::Uncertain) => callee.certainty = Certainty::Uncertain,
            (Some(types), _) => {
                callee.certainty = Certainty::Chosen;
                (callee.overloads).retain_mut(|it| choose(chooser, it, &types));
            }
        }
        let (operands, site) = (
            [callee.procedure].into_iter().chain(types),
            self.site(syntax),
        );
        callee.procedure = self.call_primitive(chooser, operands.collect(), site);
        callee
    }

    pub(super) fn callee_of_slot(&mut self, place: &Syntax, slot: GlobalSlot) -> Callee {
        let found = self.find_member(slot).expect("it has been found");
        self.callee(place, &found.0, &self.globals[slot].name.clone(), &found.1)
    }

    pub(super) fn callee(
        &mut self,
        place: &Syntax,
        owner: &ForeignType,
        name: &Name,
        member: &Member,
    ) -> Callee {
        let procedure = Foreign::Member(owner.clone(), name.clone(), self.view_of(owner));
        Callee {
            title: format!("{owner}.{name}"),
            overloads: member.overloads().to_vec(),
            certainty: match member {
                Member::Procedure(None) | Member::Literal(_) | Member::Enumerator(_) => {
                    Certainty::Uncertain
                }
                _ => Certainty::Certain,
            },
            procedure: operation(procedure, Vec::new(), self.site(place)),
            names: Vec::new(),
        }
    }

    /// What the text of an argument shows. In evaluated code, a constant with a location may stand
    /// for any object.
    pub(super) fn known<'v>(&self, value: &'v Expr) -> Known<'v> {
        match value {
            Expr::Constant(Constant::Object(_)) if self.evaluation.is_some() => Known::Nothing,
            Expr::Constant(constant) => Known::Literal(constant),
            Expr::Lambda(lambda) => (lambda.only_clause())
                .map_or(Known::Nothing, |it| Known::Lambda(it.parameters.len())),
            _ => Known::Nothing,
        }
    }

    /// Calls the member on values that are already bound.
    pub(super) fn dispatch(&mut self, form: &Syntax, callee: &Callee, values: Vec<Expr>) -> Expr {
        let known: Vec<_> = values.iter().map(|it| self.known(it)).collect();
        let calls = self.direct_calls(form, callee, &known);
        let site = self.site(form);
        let (bindings, arguments) = self.temporaries(values, site);
        let otherwise = self.call_member(WellKnown::ClrCall, callee, arguments.clone(), site);
        let_expr(
            bindings,
            self.first_of(callee, calls, &arguments, otherwise, site),
        )
    }

    pub(super) fn direct_calls(
        &mut self,
        form: &Syntax,
        callee: &Callee,
        arguments: &[Known<'_>],
    ) -> Vec<DirectCall> {
        self.check_overloads(form, callee, arguments);
        let call = Call {
            arguments,
            names: &callee.names,
            look_up: &|it| self.heritage(it),
        };
        match callee.certainty {
            _ if !self.host.grants_clr() => Vec::new(),
            Certainty::Certain | Certainty::Chosen => call.direct_calls(&callee.overloads),
            Certainty::Uncertain => Vec::new(),
        }
    }

    /// It is an error if no overload can take the arguments.
    pub(super) fn check_overloads(
        &mut self,
        form: &Syntax,
        callee: &Callee,
        arguments: &[Known<'_>],
    ) {
        let unknown = vec![Known::Nothing; arguments.len()];
        let call = Call {
            // A template's call is often guarded by a test of the very literal that it is given.
            arguments: if form.template.is_some() {
                &unknown
            } else {
                arguments
            },
            names: &callee.names,
            look_up: &|_| None,
        };
        if callee.certainty == Certainty::Certain && !call.may_match(&callee.overloads) {
            self.report(at(no_overload(callee), form));
        }
    }

    /// A variable for each value, and a use of each.
    pub(super) fn temporaries(
        &mut self,
        values: Vec<Expr>,
        site: SiteId,
    ) -> (Vec<Binding<Expr>>, Vec<Expr>) {
        let bind = |value| {
            let variable = self.module.temporary();
            (Binding { variable, value }, Expr::Local(variable, site))
        };
        values.into_iter().map(bind).unzip()
    }

    /// Calls a primitive that takes the member and then its arguments.
    pub(super) fn call_member(
        &mut self,
        primitive: WellKnown,
        callee: &Callee,
        mut arguments: Vec<Expr>,
        site: SiteId,
    ) -> Expr {
        let mut member = callee.procedure.clone();
        if !callee.names.is_empty() {
            let names = Expr::Constant(Constant::Symbol(callee.names.join(" ").into()));
            member = self.call_primitive(WellKnown::ClrNamed, vec![member, names], site);
        }
        arguments.insert(0, member);
        self.call_primitive(primitive, arguments, site)
    }

    /// Makes the first of the calls whose test the arguments pass.
    pub(super) fn first_of(
        &mut self,
        callee: &Callee,
        calls: Vec<DirectCall>,
        arguments: &[Expr],
        mut otherwise: Expr,
        site: SiteId,
    ) -> Expr {
        let count = foreign::value_count(&callee.overloads, callee.layout(arguments.len()));
        if let Some(count @ 2..) = count.filter(|_| !calls.is_empty()) {
            otherwise = self.as_values(otherwise, count, site);
        }
        calls.into_iter().rfold(otherwise, |later, call| {
            let (test, direct) = self.direct_call(call, arguments, site);
            if_expr(test, direct, later)
        })
    }

    /// Shows the optimizer how many values a call gives, so that no branch needs an object for them.
    fn as_values(&mut self, call: Expr, count: usize, site: SiteId) -> Expr {
        let received: Vec<_> = (0..count).map(|_| self.module.temporary()).collect();
        let again = received.iter().map(|&it| Expr::Local(it, site)).collect();
        let again = self.call_primitive(WellKnown::Values, again, site);
        let [producer, consumer] =
            [(Vec::new(), call), (received, again)].map(|it| procedure(None, site, it.0, it.1));
        self.call_primitive(WellKnown::CallWithValues, vec![producer, consumer], site)
    }

    /// The test of the arguments, and the call.
    fn direct_call(&mut self, call: DirectCall, arguments: &[Expr], site: SiteId) -> (Expr, Expr) {
        let (mut tests, mut operands) = (Vec::new(), Vec::new());
        for position in call.order() {
            let ((passing, parameter), argument) =
                (&call.arguments[position], &arguments[position]);
            if passing.operand().is_none() {
                continue;
            }
            tests.extend(self.test_of(passing, parameter, argument, site));
            let mut apply =
                |primitive| self.call_primitive(primitive, vec![argument.clone()], site);
            let operand = match passing {
                Passing::Real => apply(WellKnown::Inexact),
                Passing::Character => apply(WellKnown::CharToInteger),
                _ => argument.clone(),
            };
            if let Some([least, most]) = bounds(passing) {
                let chain = vec![Expr::Constant(least), operand.clone(), Expr::Constant(most)];
                tests.push(self.call_primitive(WellKnown::LessOrEqual, chain, site));
            }
            operands.push(operand);
        }
        let all = |later, test| if_expr(test, later, boolean(false));
        let test = tests.into_iter().rev().reduce(all).unwrap_or(boolean(true));
        (test, self.with_outputs(call, operands, site))
    }

    fn test_of(
        &mut self,
        passing: &Passing,
        parameter: &ForeignType,
        argument: &Expr,
        site: SiteId,
    ) -> Option<Expr> {
        let is_a =
            |it: &ForeignType| operation(Foreign::Test(it.clone()), vec![argument.clone()], site);
        let with_type = |it: &ForeignType| {
            vec![
                argument.clone(),
                operation(Foreign::Type(it.clone()), Vec::new(), site),
            ]
        };
        let mut apply = |primitive| self.call_primitive(primitive, vec![argument.clone()], site);
        let mut either = |first, second| if_expr(apply(first), boolean(true), apply(second));
        Some(match passing {
            Passing::Real => either(WellKnown::IsPlainFlonum, WellKnown::IsPlainFixnum),
            Passing::Atom => either(WellKnown::IsString, WellKnown::IsNumber),
            Passing::Instance if parameter.kind() == Some(Kind::Interface) => {
                let is_converted = either(WellKnown::IsVector, WellKnown::IsNumber);
                let is_not = if_expr(is_converted, boolean(false), boolean(true));
                if_expr(is_a(parameter), is_not, boolean(false))
            }
            Passing::Instance => is_a(parameter),
            Passing::Fixnum(_) => apply(WellKnown::IsPlainFixnum),
            Passing::Flonum | Passing::Single => apply(WellKnown::IsPlainFlonum),
            Passing::Boolean => apply(WellKnown::IsBoolean),
            Passing::Character => apply(WellKnown::IsChar),
            Passing::String => apply(WellKnown::IsString),
            Passing::Bytevector => apply(WellKnown::IsBytevector),
            Passing::Place(Some(holder), _) if !holder.is_value_type() => is_a(holder),
            Passing::Place(Some(holder), _) => {
                self.call_primitive(WellKnown::ClrHolds, with_type(holder), site)
            }
            Passing::Variable => {
                self.call_primitive(WellKnown::IsClrVariable, with_type(parameter), site)
            }
            Passing::Literal(_)
            | Passing::Enumerator(_)
            | Passing::Lambda(_)
            | Passing::Place(None, _)
            | Passing::Anything => return None,
        })
    }

    /// The call, as an expression that gives its result and then its `out` and `ref` parameters.
    fn with_outputs(&mut self, call: DirectCall, operands: Vec<Expr>, site: SiteId) -> Expr {
        let overload = &call.overload;
        let output = |(index, it): (usize, &foreign::Parameter)| {
            operation(
                Foreign::Output(index, overload.actual(&it.declared)),
                Vec::new(),
                site,
            )
        };
        let mut steps: Vec<_> = overload.outputs().enumerate().map(output).collect();
        let is_void = overload.value_type().is_void();
        let call = operation(Foreign::Call(call), operands, site);
        if steps.is_empty() {
            return call;
        }
        steps.insert(0, call);
        let (bindings, mut values) = self.temporaries(steps, site);
        values.drain(..usize::from(is_void));
        let result = match values.len() {
            1 => values.remove(0),
            _ => self.call_primitive(WellKnown::Values, values, site),
        };
        let_expr(bindings, result)
    }
}

/// The type, if the expression is a `typeof`.
pub fn written_type(value: &Expr) -> Option<&ForeignType> {
    match value {
        Expr::Operation(Operator::Foreign(foreign), ..) => match &**foreign {
            Foreign::Type(named) => Some(named),
            _ => None,
        },
        _ => None,
    }
}

/// Whether the overload is among those that a `clr-overload` or a `clr-generic` leaves.
fn choose(chooser: WellKnown, overload: &mut Overload, types: &[ForeignType]) -> bool {
    if chooser == WellKnown::ClrOverload {
        let mut pairs = overload.parameters.iter().zip(types);
        return overload.parameters.len() == types.len()
            && pairs.all(|(own, wanted)| overload.actual(&own.declared).is_same(wanted));
    }
    let fits = overload.type_arguments.is_empty()
        && overload.type_parameters.len() == types.len()
        && !types.is_empty()
        && types.iter().all(|it| it.can_be_boxed() && !it.is_void());
    overload.type_arguments = types.to_vec();
    fits
}

fn no_overload(callee: &Callee) -> Diagnostic {
    let Callee {
        title, overloads, ..
    } = callee;
    let parameters = overloads.iter().flat_map(|it| &it.parameters);
    let parameters: Vec<Name> = parameters.map(|it| it.name.as_str().into()).collect();
    let is_unknown = |name: &&String| !parameters.iter().any(|it| **it == ***name);
    if let Some(name) = callee.names.iter().find(is_unknown) {
        let message = format!("{title} has no parameter `{name}`");
        let all = Vec::from_iter(BTreeSet::from_iter(parameters.clone())).join(", ");
        let hint = nearest(name, parameters.iter()).unwrap_or(format!("its parameters are {all}"));
        return Diagnostic::new(Code::NoOverload, message).note(hint);
    }
    let message = format!("no overload of {title} takes these arguments");
    let mut error = Diagnostic::new(Code::NoOverload, message);
    let candidates = overloads.iter().map(|it| format!("candidate: {title}{it}"));
    error.notes.extend(BTreeSet::from_iter(candidates));
    if overloads.is_empty() {
        error =
            error.note("each takes or gives a pointer or a ref struct, which no Scheme value is");
    }
    error
}

fn bounds(passing: &Passing) -> Option<[Constant; 2]> {
    match passing {
        Passing::Fixnum(range) if *range.end() < i64::MAX => {
            Some([*range.start(), *range.end()].map(Constant::Fixnum))
        }
        Passing::Character => Some([0, u16::MAX.into()].map(Constant::Fixnum)),
        Passing::Single => Some([f32::MIN, f32::MAX].map(|it| Constant::Flonum(it.into()))),
        _ => None,
    }
}
