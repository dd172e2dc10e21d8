//! The members of `(clr ...)` libraries.
//!
//! A library such as `(clr System.Math)` has externs and no module, so nothing defines its names.
//! Instead, the binder turns each use of one into [`ir::Foreign`] operations. Because that happens
//! after the name is resolved, it works through re-exports, macros and `eval`.
//!
//! The runtime alone defines overload resolution. But `Math.Abs` of a flonum, for example, is certain
//! to choose the overload for `double`. The crate `clr` finds the overloads that the runtime is
//! certain to choose for some arguments. The binder emits a test for such arguments and a *direct
//! call*, and leaves all other arguments to the runtime's `Member`. The optimizer sees only ordinary
//! tests. Compiled libraries hold these direct calls, so the facts at the top of
//! `src/clr/foreign/overloads.rs` may never change.
//!
//! In an engine that lacks the permission Clr, the runtime must check each use of a member against
//! what the host has exposed. There the binder emits nothing of which [`ir::Module::needs_clr`] is
//! true: it leaves every call, constant and test to the runtime, and refuses classes.
//!
//! | Where | Job |
//! |---|---|
//! | `calls.rs`, `places.rs` | Calls of members, and arguments that they may change |
//! | `type_syntax.rs` | Types as forms write them |
//! | `sends.rs`, `enumerations.rs` | `clr-send`, `clr-base`, `clr-new` and `clr-case` |
//! | `classes/` | `define-clr-class` |
//! | `implementation.rs`, `typed_lambda.rs`, `trees.rs` | `clr-implement` and `clr-lambda`, which make classes too |

mod calls;
mod classes;
mod enumerations;
mod implementation;
mod places;
mod sends;
mod trees;
mod type_syntax;
mod typed_lambda;

use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{Kind, Member, TYPE_EXPORT};
use ir::primitives::WellKnown;
use ir::{Binding, Expr, Foreign, LibraryName, Name, Operator, SiteId, TypedExport};
use parse::Syntax;

pub use classes::Classes;

use super::binder::Binder;
use super::environment::{GlobalSlot, Meaning};
use super::expression::UNSPECIFIED;
use super::host::ForeignMember;
use super::special::{Shaped, Special, at, identifier, list, malformed};

const OBJECT_MEMBERS: [&str; 5] = [
    "Equals",
    "GetHashCode",
    "GetType",
    "ReferenceEquals",
    "ToString",
];

impl Binder<'_> {
    pub fn foreign_slot(&self, meaning: Option<Meaning>) -> Option<GlobalSlot> {
        match meaning? {
            Meaning::Global(slot) if self.globals[slot].library.is_clr() => Some(slot),
            _ => None,
        }
    }

    /// A member that the unit doesn't use hasn't been read, and is taken for a procedure.
    pub fn is_foreign_procedure(&self, meaning: Meaning) -> bool {
        self.foreign_slot(Some(meaning)).is_some_and(|slot| {
            let found = self
                .foreign_members
                .get(&slot)
                .and_then(|it| it.as_ref().ok());
            found.is_none_or(|found| matches!(found.1, Member::Procedure(_)))
        })
    }

    /// What a name means that two types export. Nearly any two share some, so only a use is an error.
    /// What an interface has from `Object` gives way to anything else.
    pub fn foreign_clash(
        &mut self,
        name: &Name,
        first: Meaning,
        second: Meaning,
    ) -> Option<Meaning> {
        let slots = [first, second].map(|it| self.foreign_slot(Some(it)));
        match slots.map(|slot| slot.is_some_and(|it| self.is_inherited_from_object(it))) {
            [true, false] => return Some(second),
            [false, true] => return Some(first),
            _ => {}
        }
        let slots = [slots[0]?, slots[1]?];
        let [one, other] = slots.map(|slot| &self.globals[slot].library);
        if clashing_libraries(one).is_some() {
            return Some(first);
        }
        let both = LibraryName::new(["clr", "", &one.to_string(), &other.to_string()]);
        Some(Meaning::Global(self.global_slot(&both, name)))
    }

    pub fn foreign_variable(&mut self, place: &Syntax, slot: GlobalSlot) -> Expr {
        let Some(found) = self.foreign_member(place, slot) else {
            return UNSPECIFIED;
        };
        let is_direct = self.host.grants_clr();
        let value = match &found.1 {
            Member::Literal(constant) if is_direct => return Expr::Constant(constant.clone()),
            Member::Type => Foreign::Type(found.0.clone()),
            Member::Enumerator(value) if is_direct => Foreign::Enumerator(found.0.clone(), *value),
            Member::Literal(_) | Member::Enumerator(_) | Member::ReadOnly(_) => {
                let field = self.callee_of_slot(place, slot);
                return self.dispatch(place, &field, Vec::new());
            }
            Member::Procedure(_) => return self.callee_of_slot(place, slot).procedure,
        };
        operation(value, Vec::new(), self.site(place))
    }

    /// `(clr-typeof type)`.
    pub fn type_value(&mut self, form: &Syntax, written: &Syntax) -> Expr {
        if self.is_type_parameter(written) {
            return self.expression(written);
        }
        match self.written_type(written, &[]) {
            Some(named) => operation(Foreign::Type(named), Vec::new(), self.site(form)),
            None => UNSPECIFIED,
        }
    }

    /// Forms that make the assembly refer to those of the types that importers can reach, so
    /// that builds find them beside it.
    pub fn mention_types(&mut self, libraries: &[LibraryName]) -> Vec<Expr> {
        let reached = (libraries.iter()).filter(|it| it.is_clr() && !self.classes.has_library(it));
        let types: Vec<_> = reached
            .filter_map(|it| self.host.foreign_member(it, TYPE_EXPORT).ok())
            .collect();
        let referenced = types.iter().filter(|found| !found.0.is_of_framework());
        let mention = |found: &ForeignMember| {
            let site = self.module.sites.push(ir::Site::nowhere());
            operation(Foreign::Type(found.0.clone()), Vec::new(), site)
        };
        referenced.map(mention).collect()
    }

    /// `(clr-signature (name type ...) type)`.
    pub fn typed_export(&mut self, call: &Syntax, result: &Syntax) -> Shaped<Expr> {
        let [place, parameters @ ..] = list(call)? else {
            return malformed(call);
        };
        let name = identifier(place)?;
        let written = parameters
            .iter()
            .map(|it| (it, false))
            .chain([(result, true)]);
        let mut types: Vec<_> = written
            .filter_map(|(syntax, may_be_void)| self.type_of_values(syntax, &[], may_be_void))
            .collect();
        let is_exported = self
            .unit
            .exports
            .iter()
            .any(|it| it.inside.name == name.name);
        let slot = match self.environment.resolve(name) {
            Some(Meaning::Global(slot))
                if is_exported && self.globals[slot].library == self.unit.name =>
            {
                slot
            }
            _ => {
                let message = format!(
                    "`{}` is not a variable that this library defines and exports",
                    name.name
                );
                self.error(Code::TypedExport, place, message);
                return Ok(UNSPECIFIED);
            }
        };
        self.check_count_later(call, Meaning::Global(slot), parameters.len());
        let global = self.global_id(slot);
        if let Some(result) = types.pop().filter(|_| types.len() == parameters.len()) {
            let exports = &mut self.module.typed_exports;
            if exports
                .iter()
                .any(|it| it.global == global && it.parameters == types)
            {
                self.error(
                    Code::TypedExport,
                    call,
                    "an earlier signature has the same parameters",
                );
            } else {
                exports.push(TypedExport {
                    global,
                    parameters: types,
                    result,
                });
            }
        }
        Ok(UNSPECIFIED)
    }

    /// Reports a form that makes a class, unless code may have one.
    fn may_make_class(&mut self, keyword: Special, form: &Syntax) -> bool {
        let is_granted = self.host.grants_clr();
        if !is_granted {
            let message = format!(
                "cannot use `{}`: the host has not granted the permission Clr",
                keyword.name()
            );
            self.error(Code::MisplacedForm, form, message);
        }
        is_granted
    }

    fn foreign_member(&mut self, place: &Syntax, slot: GlobalSlot) -> Option<ForeignMember> {
        let (library, name) = (&self.globals[slot].library, &self.globals[slot].name);
        if let Some((first, second)) = clashing_libraries(library) {
            let message = format!("`{name}` is imported from both {first} and {second}");
            let error = at(Diagnostic::new(Code::ImportClash, message), place);
            let note = format!("give one a prefix, as in (prefix {first} a.)");
            self.report(error.note(note));
            return None;
        }
        let found = self.find_member(slot);
        let found = found.map_err(|reason| self.error(Code::MissingType, place, reason));
        found.ok().filter(|it| self.check_stage(&it.0, place))
    }

    fn find_member(&mut self, slot: GlobalSlot) -> Result<ForeignMember, String> {
        let (library, name) = (&self.globals[slot].library, &self.globals[slot].name);
        if clashing_libraries(library).is_some() {
            return Err(format!("`{name}` is ambiguous"));
        }
        if let Some(known) = self.foreign_members.get(&slot) {
            return known.clone();
        }
        let found = self.class_member(library, name);
        let found = found.map_or_else(|| self.host.foreign_member(library, name), Ok);
        self.foreign_members.insert(slot, found.clone());
        found
    }

    /// Whether an interface exports this only because every object has it.
    fn is_inherited_from_object(&mut self, slot: GlobalSlot) -> bool {
        OBJECT_MEMBERS.contains(&&*self.globals[slot].name)
            && self.find_member(slot).is_ok_and(|found| match &*found {
                (owner, Member::Procedure(Some(overloads))) => {
                    owner.kind() == Some(Kind::Interface)
                        && overloads.iter().all(|it| it.owner.is_object())
                }
                _ => false,
            })
    }

    fn meaning(&self, name: &Syntax) -> Option<Meaning> {
        self.environment.resolve(name.as_identifier()?)
    }

    pub fn is_primitive(&self, meaning: Option<Meaning>, primitive: WellKnown) -> bool {
        matches!(meaning, Some(Meaning::Global(slot))
            if self.globals[slot].library == self.primitives && &*self.globals[slot].name == primitive.name())
    }

    /// The same, for bound code.
    fn is_use_of(&self, callee: &Expr, primitive: WellKnown) -> bool {
        matches!(callee, Expr::Global(global, _)
            if self.module.globals[*global].library == self.primitives
                && &*self.module.globals[*global].name == primitive.name())
    }
}

fn let_expr(bindings: Vec<Binding<Expr>>, body: Expr) -> Expr {
    if bindings.is_empty() {
        body
    } else {
        Expr::Let(bindings, Box::new(body))
    }
}

/// Of `(head argument ...)`, or of a head alone.
fn head_and_arguments(form: &Syntax) -> (&Syntax, &[Syntax]) {
    match form.as_list() {
        Some([head, arguments @ ..]) => (head, arguments),
        _ => (form, &[]),
    }
}

fn operation(foreign: Foreign, operands: Vec<Expr>, site: SiteId) -> Expr {
    Expr::Operation(Operator::Foreign(Arc::new(foreign)), operands, site)
}

/// The two libraries, if this is the home that [`Binder::foreign_clash`] gives a name.
fn clashing_libraries(library: &LibraryName) -> Option<(&Name, &Name)> {
    match &*library.0 {
        [_, mark, first, second] if mark.is_empty() => Some((first, second)),
        _ => None,
    }
}
