//! `clr-case`, which is `case` for the members of an enumeration.

use base::diagnostic::Code;
use clr::foreign::{ForeignType, Integer, Kind, Literal, Member};
use ir::primitives::WellKnown;
use ir::{Binding, Constant, Expr, Foreign, Name};
use parse::Syntax;

use super::{let_expr, operation};
use crate::binder::Binder;
use crate::expression::{UNSPECIFIED, boolean, if_expr};
use crate::special::{Shaped, at, identifier};

impl Binder<'_> {
    /// The key's number is compared with the members', so a clause also takes a member's other names.
    pub fn enumeration_case(
        &mut self,
        written: &Syntax,
        key: &Syntax,
        clauses: &[Syntax],
    ) -> Shaped<Expr> {
        let Some(owner) = self.written_type(written, &[]) else {
            return Ok(UNSPECIFIED);
        };
        let heritage = self
            .heritage(&owner)
            .filter(|_| owner.kind() == Some(Kind::Enum));
        let example = heritage.and_then(|it| {
            it.members.iter().find_map(|member| match member.literal {
                Some(Literal::Integer(value)) => Some(value),
                _ => None,
            })
        });
        let Some(example) = example else {
            let message = match self.host.grants_clr() {
                true => format!("{owner} is not an enumeration that has members"),
                false => {
                    format!("the host has not exposed {owner} as an enumeration that has members")
                }
            };
            self.error(Code::MissingType, written, message);
            return Ok(UNSPECIFIED);
        };
        let (value, site) = (self.expression(key), self.site(key));
        let [given, member, number] = [(); 3].map(|()| self.module.temporary());
        let local = |variable| Expr::Local(variable, site);
        let of_type = operation(Foreign::Type(owner.clone()), Vec::new(), site);
        let converted =
            self.call_primitive(WellKnown::ClrEnumerator, vec![of_type, local(given)], site);
        let is_member = match self.host.grants_clr() {
            true => operation(Foreign::Test(owner.clone()), vec![local(given)], site),
            false => boolean(false),
        };
        let bits = operation(
            Foreign::Number(owner.clone(), example),
            vec![local(member)],
            site,
        );
        let values = [
            (given, value),
            (member, if_expr(is_member, local(given), converted)),
            (number, bits),
        ];
        let chain = self.case_clauses([number, member], clauses, &|binder, name| {
            let value = binder.enumerator(&owner, &identifier(name)?.name, name);
            Ok(value.map_or(UNSPECIFIED, |it| Expr::Constant(Constant::Fixnum(it.bits))))
        })?;
        let bindings = values.map(|(variable, value)| Binding { variable, value });
        Ok(let_expr(bindings.into(), chain))
    }

    /// `None` if an error was reported.
    fn enumerator(&mut self, owner: &ForeignType, name: &Name, place: &Syntax) -> Option<Integer> {
        if let Some(Member::Enumerator(value)) = self.member_of(owner, name) {
            return Some(value);
        }
        self.report(at(self.no_member(owner, name, Code::NoOverload), place));
        None
    }
}
