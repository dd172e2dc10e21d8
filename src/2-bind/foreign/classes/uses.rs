//! Uses of the members of Scheme's own classes.

use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{ForeignType, Heritage, Member, TYPE_EXPORT, Visibility};
use ir::{LibraryName, View};
use parse::Syntax;

use crate::binder::Binder;
use crate::host::ForeignMember;
use crate::special::at;

impl Binder<'_> {
    /// `None` unless the library is that of a class.
    pub(in crate::foreign) fn class_member(
        &self,
        library: &LibraryName,
        name: &str,
    ) -> Option<ForeignMember> {
        let named = &self.classes.known.get(library)?.named;
        let member = match name {
            TYPE_EXPORT => Some(Member::Type),
            // One that is missing has been reported where it is declared.
            _ => self.member_of(named, name),
        };
        Some(Arc::new((
            named.clone(),
            member.unwrap_or(Member::Procedure(None)),
        )))
    }

    /// A class's names reach all its members. The runtime calls those that compiled code may not.
    pub(in crate::foreign) fn inner_member(
        &self,
        heritage: &Heritage,
        name: &str,
    ) -> Option<Member> {
        let mut member = heritage.member(name, |_| true)?;
        if let Member::Procedure(Some(overloads)) | Member::ReadOnly(overloads) = &mut member {
            for overload in overloads {
                overload.is_complete &= match overload.visibility {
                    Visibility::Public => true,
                    Visibility::Internal => self.classes.is_own(&overload.owner),
                    Visibility::Protected | Visibility::Private => false,
                };
            }
        }
        Some(member)
    }

    pub(in crate::foreign) fn view_of(&self, owner: &ForeignType) -> View {
        self.classes
            .of_type(owner)
            .map_or(View::Outside, |_| View::Inside)
    }

    /// A transformer runs before its own unit has been compiled, and so before that unit's classes exist.
    pub(in crate::foreign) fn check_stage(&mut self, used: &ForeignType, place: &Syntax) -> bool {
        let is_too_early = self.staging.inside.is_some() && self.classes.is_own(used);
        if is_too_early {
            let message =
                format!("a transformer can't use {used}, which is compiled along with it");
            let error = at(Diagnostic::new(Code::WrongPhase, message), place);
            self.report(error.note("define the class in a library, and import that"));
        }
        !is_too_early
    }
}
