//! A use of `clr-implement` whose interface is known makes a class. The runtime has a proxy for the others.

use base::diagnostic::Code;
use clr::foreign::{Dispatch, Heritage, Kind, Member, Overload, can_be_implemented};
use ir::primitives::WellKnown;
use ir::{Class, ClassKind, Duty, Expr, Foreign, Method, Name, Work};
use parse::Syntax;

use super::classes::explicit_implementation;
use super::operation;
use crate::binder::Binder;
use crate::expression::UNSPECIFIED;
use crate::special::at;

/// A name, where it is written, and its procedure.
type Given<'s> = (&'s Name, &'s Syntax, &'s Syntax);

impl Binder<'_> {
    /// `operands` are those of `(%clr-implement interface (list (cons 'name procedure) ...))`.
    /// `None`, having bound nothing, if it takes a proxy.
    pub fn implementation(&mut self, form: &Syntax, operands: &[Syntax]) -> Option<Expr> {
        let ([interface, members], true) = (operands, self.host.grants_clr()) else {
            return None;
        };
        let found = self
            .find_member(self.foreign_slot(self.meaning(interface))?)
            .ok()?;
        let (contract, Member::Type) = &*found else {
            return None;
        };
        let given = members
            .as_list()?
            .iter()
            .skip(1)
            .map(|member| match member.as_list()? {
                [_, quotation, procedure] => {
                    let place = quotation.as_list()?.get(1)?;
                    Some((&place.as_identifier()?.name, place, procedure))
                }
                _ => None,
            });
        let given: Vec<_> = given.collect::<Option<_>>()?;
        if contract.kind() != Some(Kind::Interface) {
            let message = format!("{contract} is not an interface");
            self.error(Code::Implementation, interface, message);
            return Some(UNSPECIFIED);
        }
        let heritage = self.heritage(contract)?;
        self.check_names(&heritage, &given);
        let mut class = Class::new(ClassKind::Implementation, methods(&heritage, &given)?);
        let interfaces = heritage.supertypes.iter().filter(|it| !it.is_object());
        class.interfaces = [contract].into_iter().chain(interfaces).cloned().collect();
        self.note_use(interface, self.meaning(interface));
        let procedures = given.iter().map(|it| self.expression(it.2)).collect();
        let site = self.site(form);
        let contract = operation(Foreign::Type(contract.clone()), Vec::new(), site);
        let bodies = [vec![contract], procedures].concat();
        let bodies = self.call_primitive(WellKnown::ClrBodies, bodies, site);
        Some(operation(Foreign::Instantiate(class), vec![bodies], site))
    }

    fn check_names(&mut self, heritage: &Heritage, given: &[Given<'_>]) {
        for &(name, place, _) in given {
            let mut members = heritage.members.iter().filter(|it| is_to_implement(it));
            if !members.any(|it| it.export_name() == **name) {
                let mut error = self.no_member(&heritage.owner, name, Code::Implementation);
                error.message.push_str(" to implement");
                self.report(at(error, place));
            }
        }
    }
}

/// Those that an interface has from `Object` are not.
fn is_to_implement(member: &Overload) -> bool {
    member.receiver.is_some() && !member.owner.is_object() && member.dispatch != Dispatch::Fixed
}

/// Each procedure serves all the overloads of its name. The runtime reports a member that has none or two.
fn methods(heritage: &Heritage, given: &[Given<'_>]) -> Option<Vec<Method>> {
    let mut methods: Vec<Method> = Vec::new();
    for member in &heritage.members {
        let name = member.export_name();
        let mut bodies =
            (0..given.len()).filter(|&it| **given[it].0 == name && is_to_implement(member));
        let body = match (bodies.next(), bodies.next()) {
            (Some(only), None) => only,
            (None, _) if member.dispatch != Dispatch::Abstract => continue,
            _ => return None,
        };
        let is_constrained = member.type_parameters.iter().any(|it| it.needs_struct);
        (can_be_implemented(member) && !is_constrained).then_some(())?;
        let mut method = Method::new(member.implemented(), Work::Call(body));
        // An event needs both of its accessors, and a default may stand for one.
        method.signature.has_special_name &= ["get_", "set_"]
            .iter()
            .any(|it| member.name.starts_with(it));
        method.duty = Duty::Implements;
        if methods
            .iter()
            .any(|it| it.signature.is_like(&method.signature))
        {
            method = explicit_implementation(member, method.work);
        }
        methods.push(method);
    }
    Some(methods)
}
