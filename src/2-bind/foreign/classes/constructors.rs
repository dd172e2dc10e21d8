//! A constructor, and its choice among those of the base class or its own. .NET needs that made before the run.

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{
    ForeignType, Kind, Known, Literal, Overload, Scalar, Visibility, can_be_implemented,
    has_plain_default,
};
use ir::primitives::WellKnown;
use ir::{Constant, Expr, Method, Name, Work};
use parse::Syntax;

use super::add_body;
use super::syntax::{Body, MethodSyntax};
use crate::binder::Binder;
use crate::foreign::calls::written_type;
use crate::forms::procedure;
use crate::special::{Shaped, at, operands};

/// The order in which the runtime's `Fit.cs` prefers the types of numbers.
const FOR_INTEGER: [&str; 11] = [
    "Int64", "Int32", "UInt64", "UInt32", "Decimal", "Double", "Single", "Int16", "UInt16", "Byte",
    "SByte",
];
const FOR_REAL: [&str; 2] = ["Double", "Single"];

/// What the text of an argument of `base` shows.
enum Evidence {
    None,
    Literal(Constant),
    /// It is one of the constructor's own parameters, or a `clr-cast`.
    Type(ForeignType),
}

impl Binder<'_> {
    /// `None` if an error has been reported, as one has if there is no `signature`.
    pub(super) fn construction(
        &mut self,
        base: &ForeignType,
        signature: Option<&Overload>,
        (call, body, place): (Option<&Syntax>, &Body, &Syntax),
        name: &Name,
        bodies: &mut Vec<Expr>,
    ) -> Shaped<Option<Work>> {
        let (mut arguments, mut evidence) = (None, Vec::new());
        if let Some(call) = call.filter(|it| it.as_list().is_some_and(|it| it.len() > 1)) {
            let bind =
                |it: &mut Self| it.scoped(|it| it.base_arguments(call, body, signature, name));
            let procedure;
            (procedure, evidence) = self.inside_procedure(Some(name), bind)?;
            arguments = Some((add_body(bodies, procedure), evidence.len()));
        }
        let own = (!body.forms.is_empty()).then(|| self.body_procedure(body, Some(name)));
        let own = own.transpose()?.map(|it| add_body(bodies, it));
        let is_chained = call
            .and_then(Syntax::as_named_list)
            .is_some_and(|it| it.0 == "this");
        let chosen = signature.and_then(|own| {
            let class = if is_chained { &own.owner } else { base };
            self.base_constructor(class, &evidence, call.unwrap_or(place))
        });
        Ok(chosen.map(|base| Work::Construct {
            base: Box::new(base),
            arguments,
            body: own,
        }))
    }

    /// Reports each constructor whose `this` leads back to it.
    pub(super) fn check_chains(&mut self, written: &[MethodSyntax], methods: &[Method]) {
        let next = |&index: &usize| match &methods[index].work {
            Work::Construct { base, .. } => (methods.iter())
                .position(|it| it.signature.owner == base.owner && it.signature.is_like(base)),
            _ => None,
        };
        for (index, method) in written.iter().enumerate() {
            let mut chain = std::iter::successors(next(&index), next).take(methods.len());
            if chain.any(|it| it == index) {
                let message = "this constructor calls itself through `this`";
                self.error(Code::ClassDefinition, &method.place, message);
            }
        }
    }

    /// A procedure that takes the constructor's arguments, without the object, and gives those of `base`.
    fn base_arguments(
        &mut self,
        call: &Syntax,
        body: &Body,
        signature: Option<&Overload>,
        name: &Name,
    ) -> Shaped<(Expr, Vec<Evidence>)> {
        let formals = body.formals[1..].iter().map(|it| self.bind_local(it));
        let variables = formals.collect::<Shaped<Vec<_>>>()?;
        let values = self.expressions(operands(call)?);
        let evidence = |value: &Expr| match value {
            _ if let Known::Literal(constant) = self.known(value) => {
                Some(Evidence::Literal(constant.clone()))
            }
            Expr::Local(used, _) => {
                let own = signature?
                    .inputs()
                    .nth(variables.iter().position(|it| it == used)?)?;
                Some(Evidence::Type(own.declared.clone()))
            }
            Expr::Call(callee, operands, _) if self.is_use_of(callee, WellKnown::ClrCast) => {
                Some(Evidence::Type(written_type(operands.first()?)?.clone()))
            }
            _ => None,
        };
        let evidence = values
            .iter()
            .map(|it| evidence(it).unwrap_or(Evidence::None))
            .collect();
        let site = self.site(call);
        let values = self.call_primitive(WellKnown::Values, values, site);
        Ok((
            procedure(Some(name.clone()), site, variables, values),
            evidence,
        ))
    }

    fn base_constructor(
        &mut self,
        base: &ForeignType,
        evidence: &[Evidence],
        place: &Syntax,
    ) -> Option<Overload> {
        let heritage = self.heritage(base)?;
        let is_usable = |it: &&Overload| {
            can_be_implemented(it)
                && !it.parameters.iter().any(|it| it.is_by_reference)
                && (it.visibility != Visibility::Internal || self.classes.is_own(base))
        };
        let all: Vec<_> = heritage.constructors().filter(is_usable).collect();
        let costs = |candidate: &Overload| {
            let omitted = candidate.parameters.get(evidence.len()..)?;
            let pairs = evidence.iter().zip(&candidate.parameters);
            let costs = pairs.map(|(given, it)| self.cost(given, &candidate.actual(&it.declared)));
            (omitted.iter().all(|it| has_plain_default(candidate, it)))
                .then_some((costs.collect::<Option<Vec<_>>>()?, !omitted.is_empty()))
        };
        let able = Vec::from_iter(all.iter().filter_map(|it| Some((it, costs(it)?))));
        // As at run time, one overload beats another only if it suits no argument worse.
        let beats = |one: &(Vec<usize>, bool), other: &(Vec<usize>, bool)| {
            one < other && std::iter::zip(&one.0, &other.0).all(|(one, other)| one <= other)
        };
        let unbeaten = (able.iter()).filter(|it| !able.iter().any(|other| beats(&other.1, &it.1)));
        let best: Vec<_> = unbeaten.map(|it| it.0).collect();
        let (message, listed, hint) = match best.as_slice() {
            [only] => return Some((**only).clone()),
            [] if all.is_empty() => (
                format!("{base} has no constructor that Scheme can call"),
                all,
                None,
            ),
            [] => (
                format!("no constructor of {base} takes these arguments"),
                all,
                Some("a constructor passes them on with a first form such as (base name 1)"),
            ),
            tied => (
                format!("several constructors of {base} could take these arguments"),
                tied.iter().map(|it| **it).collect(),
                Some("give an argument a type, as in (clr-cast (clr-typeof System.String) text)"),
            ),
        };
        let mut error = at(Diagnostic::new(Code::NoOverload, message), place);
        error
            .notes
            .extend(listed.iter().map(|it| format!("candidate: {base}{it}")));
        error.notes.extend(hint.map(String::from));
        self.report(error);
        None
    }

    /// How well an argument suits a parameter, the best being 0. `None` if it is sure not to.
    fn cost(&self, given: &Evidence, wanted: &ForeignType) -> Option<usize> {
        const ASSIGNABLE: usize = FOR_INTEGER.len() + 1;
        const OBJECT: usize = ASSIGNABLE + 1;
        const DOUBTFUL: usize = OBJECT + 1;
        let name = wanted.system_name().unwrap_or_default();
        let number = |order: &[&str]| Some(1 + order.iter().position(|&it| it == name)?);
        let otherwise = || wanted.scalar().is_none().then_some(DOUBTFUL);
        match given {
            Evidence::None => Some(0),
            Evidence::Type(own) if own.is_same(wanted) => Some(0),
            _ if wanted.is_object() => Some(OBJECT),
            Evidence::Type(own) if self.is_a(own, wanted) => Some(ASSIGNABLE),
            Evidence::Type(own) => match own.scalar() {
                Some(Scalar::Integer(_)) => number(&FOR_INTEGER).or_else(otherwise),
                Some(Scalar::Single | Scalar::Double) => number(&FOR_REAL).or_else(otherwise),
                Some(_) => otherwise(),
                None => Some(DOUBTFUL),
            },
            Evidence::Literal(Constant::Symbol(_)) if wanted.kind() == Some(Kind::Enum) => Some(0),
            Evidence::Literal(constant) => match (constant, Literal::of(constant, wanted)) {
                (_, Some(Literal::Null)) => Some(DOUBTFUL),
                (_, None) if wanted.scalar().is_some() => None,
                (Constant::Fixnum(_), _) => number(&FOR_INTEGER).or_else(otherwise),
                (Constant::Flonum(_), _) => number(&FOR_REAL).or_else(otherwise),
                (_, literal) => literal.map(|_| 0).or_else(otherwise),
            },
        }
    }
}
