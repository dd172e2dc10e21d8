//! A constructor, and its choice among those of the base class. .NET needs that made before the run.

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{ForeignType, Kind, Literal, Overload, can_be_implemented, has_plain_default};
use ir::primitives::WellKnown;
use ir::{Constant, Expr, Name, Work};
use parse::Syntax;

use super::add_body;
use super::syntax::Body;
use crate::binder::Binder;
use crate::foreign::calls::written_type;
use crate::forms::procedure;
use crate::special::{Shaped, at, operands};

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
        let chosen =
            signature.and_then(|_| self.base_constructor(base, &evidence, call.unwrap_or(place)));
        Ok(chosen.map(|base| Work::Construct {
            base: Box::new(base),
            arguments,
            body: own,
        }))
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
            Expr::Constant(Constant::Object(_)) if self.evaluation.is_some() => None,
            Expr::Constant(constant) => Some(Evidence::Literal(constant.clone())),
            Expr::Local(used, _) => {
                let mut inputs = signature?.parameters.iter().filter(|it| !it.is_out);
                let own = inputs.nth(variables.iter().position(|it| it == used)?)?;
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
            can_be_implemented(it) && !it.parameters.iter().any(|it| it.is_by_reference)
        };
        let all: Vec<_> = heritage.constructors().filter(is_usable).collect();
        let cost = |candidate: &Overload| {
            let omitted = candidate.parameters.get(evidence.len()..)?;
            let pairs = evidence.iter().zip(&candidate.parameters);
            let costs = pairs.map(|(given, it)| self.cost(given, &candidate.actual(&it.declared)));
            (omitted.iter().all(|it| has_plain_default(candidate, it)))
                .then_some((costs.sum::<Option<u32>>()?, !omitted.is_empty()))
        };
        let least = all.iter().filter_map(|it| cost(it)).min();
        let best: Vec<_> = all
            .iter()
            .filter(|it| least.is_some() && cost(it) == least)
            .collect();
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
    fn cost(&self, given: &Evidence, wanted: &ForeignType) -> Option<u32> {
        match given {
            Evidence::None => Some(0),
            Evidence::Type(own) if own.is_same(wanted) => Some(0),
            Evidence::Type(own) if self.heritage(own).is_some_and(|it| it.is_a(wanted)) => {
                Some(1 + u32::from(wanted.is_object()))
            }
            Evidence::Type(own) if own.scalar().is_some() && wanted.scalar().is_some() => {
                (own.received_as() != clr::Type::Object
                    && wanted.received_as() != clr::Type::Object)
                    .then_some(3)
            }
            Evidence::Type(_) => Some(3),
            Evidence::Literal(Constant::Symbol(_)) if wanted.kind() == Some(Kind::Enum) => Some(0),
            Evidence::Literal(constant) => match Literal::of(constant, wanted) {
                Some(Literal::Null) => Some(2),
                Some(Literal::Integer(it)) => Some(u32::from(it.size != 4)),
                Some(Literal::Single(_) | Literal::Double(_)) => {
                    Some(1 + u32::from(matches!(constant, Constant::Fixnum(_))))
                }
                Some(_) => Some(0),
                None => wanted.scalar().is_none().then_some(3),
            },
        }
    }
}
