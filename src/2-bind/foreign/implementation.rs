//! Checks a use of `clr-implement` whose interface is known. The runtime checks the others.

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{Kind, Member};
use ir::{LibraryName, Name};
use parse::Syntax;

use crate::binder::Binder;
use crate::special::{at, list};
use crate::unbound::nearest;

impl Binder<'_> {
    /// `operands` are those of `(%clr-implement interface (list (cons 'name procedure) ...))`.
    pub fn check_implementation(&mut self, operands: &[Syntax]) -> Option<()> {
        let [interface, members] = operands else {
            return None;
        };
        let slot = self.foreign_slot(self.environment.resolve(interface.as_identifier()?))?;
        let found = self.find_member(slot).ok()?;
        let (contract, Member::Type) = &*found else {
            return None;
        };
        if contract.kind() != Some(Kind::Interface) {
            self.error(
                Code::Implementation,
                interface,
                format!("{contract} is not an interface"),
            );
            return None;
        }
        let library = self.globals[slot].library.clone();
        for member in list(members).ok()?.iter().skip(1) {
            let quotation = list(member).ok()?.get(1)?;
            let place = list(quotation).ok()?.get(1)?;
            let name = &place.as_identifier()?.name;
            if !self.can_be_implemented(&library, name) {
                let message = format!("{contract} has no member `{name}` to implement");
                let mut error = at(Diagnostic::new(Code::Implementation, message), place);
                let exports = self.globals.iter().filter(|it| it.library == library);
                error.notes.extend(nearest(
                    name,
                    exports.map(|it| &it.name).filter(|it| *it != name),
                ));
                self.report(error);
            }
        }
        Some(())
    }

    /// Those that an interface has from `Object` can't be.
    fn can_be_implemented(&self, library: &LibraryName, name: &Name) -> bool {
        self.host
            .foreign_member(library, name)
            .is_ok_and(|found| match &found.1 {
                Member::Procedure(Some(overloads)) => {
                    overloads.is_empty()
                        || overloads
                            .iter()
                            .any(|it| it.receiver.is_some() && !it.owner.is_object())
                }
                other => matches!(other, Member::Procedure(None)),
            })
    }
}
