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

mod implementation;
mod places;

use std::collections::BTreeSet;
use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{self, DirectCall, ForeignType, Kind, Member, Overload, Passing, TYPE_EXPORT};
use ir::primitives::WellKnown;
use ir::{Binding, Constant, Expr, Foreign, LibraryName, Name, Operator, SiteId, TypedExport};
use parse::Syntax;

use super::binder::Binder;
use super::environment::{GlobalSlot, Meaning};
use super::expression::{UNSPECIFIED, boolean, if_expr};
use super::host::ForeignMember;
use super::import_set::type_library;
use super::special::{Shaped, at, identifier, list, malformed};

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
        let (owner, site) = (found.0.clone(), self.site(place));
        let value = match &found.1 {
            Member::Literal(constant) => return Expr::Constant(constant.clone()),
            Member::ReadOnly(field) => {
                return self.dispatch(place, slot, &found.0, field, Vec::new());
            }
            Member::Type => Foreign::Type(owner),
            Member::Enumerator(value) => Foreign::Enumerator(owner, *value),
            Member::Procedure(_) => Foreign::Member(owner, self.globals[slot].name.clone()),
        };
        operation(value, Vec::new(), site)
    }

    pub fn foreign_call(
        &mut self,
        form: &Syntax,
        callee: &Syntax,
        slot: GlobalSlot,
        arguments: &[Syntax],
    ) -> Expr {
        let values = self.expressions(arguments);
        self.apply_member(form, callee, slot, values)
    }

    fn apply_member(
        &mut self,
        form: &Syntax,
        callee: &Syntax,
        slot: GlobalSlot,
        values: Vec<Expr>,
    ) -> Expr {
        let Some(found) = self.foreign_member(callee, slot) else {
            return UNSPECIFIED;
        };
        match &found.1 {
            Member::Procedure(None) => self.dispatch(form, slot, &found.0, &[], values),
            Member::Procedure(Some(overloads)) => {
                self.check_overloads(form, slot, &found.0, overloads, &self.literals(&values));
                self.dispatch(form, slot, &found.0, overloads, values)
            }
            Member::ReadOnly(field) if field[0].result.kind() == Some(Kind::Delegate) => {
                let procedure = Box::new(self.foreign_variable(callee, slot));
                Expr::Call(procedure, values, self.site(form))
            }
            // Whether `Empty` is a field or a property is hard to remember, so both can be called.
            _ if values.is_empty() => self.foreign_variable(callee, slot),
            _ => {
                let message = format!("`{callee}` is a constant, not a procedure");
                self.error(Code::NoOverload, form, message);
                UNSPECIFIED
            }
        }
    }

    /// Forms that make the assembly refer to those of the types that importers can reach, so
    /// that builds find them beside it.
    pub fn mention_types(&mut self, libraries: &[LibraryName]) -> Vec<Expr> {
        let reached = libraries.iter().filter(|library| library.is_clr());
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
        let mut types = Vec::new();
        for syntax in parameters.iter().chain([result]) {
            match self
                .host
                .foreign_member(&type_library(syntax)?, TYPE_EXPORT)
            {
                Err(reason) => self.error(Code::MissingType, syntax, reason),
                Ok(found)
                    if found.0.can_be_boxed()
                        && (!found.0.is_void() || types.len() == parameters.len()) =>
                {
                    types.push(found.0.clone())
                }
                Ok(found) => self.error(
                    Code::TypedExport,
                    syntax,
                    format!("no Scheme value is a {}", found.0),
                ),
            }
        }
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

    fn foreign_member(&mut self, place: &Syntax, slot: GlobalSlot) -> Option<ForeignMember> {
        let (library, name) = (&self.globals[slot].library, &self.globals[slot].name);
        if let Some((first, second)) = clashing_libraries(library) {
            let message = format!("`{name}` is imported from both {first} and {second}");
            let error = at(Diagnostic::new(Code::ImportClash, message), place);
            let note = format!("give one a prefix, as in (prefix {first} a.)");
            self.report(error.note(note));
            return None;
        }
        self.find_member(slot)
            .map_err(|reason| self.error(Code::MissingType, place, reason))
            .ok()
    }

    fn find_member(&mut self, slot: GlobalSlot) -> Result<ForeignMember, String> {
        let (library, name) = (&self.globals[slot].library, &self.globals[slot].name);
        if clashing_libraries(library).is_some() {
            return Err(format!("`{name}` is ambiguous"));
        }
        let found = self.foreign_members.entry(slot);
        found
            .or_insert_with(|| self.host.foreign_member(library, name))
            .clone()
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

    fn check_overloads(
        &mut self,
        form: &Syntax,
        slot: GlobalSlot,
        owner: &ForeignType,
        overloads: &[Overload],
        literals: &[Option<&Constant>],
    ) {
        let mut literals = literals.to_vec();
        // A template's call is often guarded by a test of the very literal that it is given.
        if form.template.is_some() {
            literals.fill(None);
        }
        if foreign::may_match(overloads, &literals) {
            return;
        }
        let name = format!("{owner}.{}", self.globals[slot].name);
        let message = format!("no overload of {name} takes these arguments");
        let mut error = at(Diagnostic::new(Code::NoOverload, message), form);
        let candidates = overloads.iter().map(|it| format!("candidate: {name}{it}"));
        error.notes.extend(BTreeSet::from_iter(candidates));
        if overloads.is_empty() {
            error = error
                .note("each takes or gives a pointer or a ref struct, which no Scheme value is");
        }
        self.report(error);
    }

    /// In evaluated code, a constant with a location may stand for any object.
    fn literals<'v>(&self, values: &'v [Expr]) -> Vec<Option<&'v Constant>> {
        let literal = |value: &'v Expr| match value {
            Expr::Constant(Constant::Object(_)) if self.evaluation.is_some() => None,
            Expr::Constant(constant) => Some(constant),
            _ => None,
        };
        values.iter().map(literal).collect()
    }

    /// Tests for each overload that can be called directly, and leaves the rest to the runtime.
    /// The optimizer drops the tests that it can decide.
    fn dispatch(
        &mut self,
        form: &Syntax,
        slot: GlobalSlot,
        owner: &ForeignType,
        overloads: &[Overload],
        values: Vec<Expr>,
    ) -> Expr {
        let site = self.site(form);
        let calls = foreign::direct_calls(overloads, &self.literals(&values));
        let (bindings, arguments) = self.temporaries(values, site);
        let otherwise = self.call_member(WellKnown::ClrCall, slot, owner, arguments.clone(), site);
        let_expr(bindings, self.first_of(calls, &arguments, otherwise, site))
    }

    /// A variable for each value, and a use of each.
    fn temporaries(&mut self, values: Vec<Expr>, site: SiteId) -> (Vec<Binding<Expr>>, Vec<Expr>) {
        let bind = |value| {
            let variable = self.module.temporary();
            (Binding { variable, value }, Expr::Local(variable, site))
        };
        values.into_iter().map(bind).unzip()
    }

    /// Calls a primitive that takes the member and then its arguments.
    fn call_member(
        &mut self,
        primitive: WellKnown,
        slot: GlobalSlot,
        owner: &ForeignType,
        mut arguments: Vec<Expr>,
        site: SiteId,
    ) -> Expr {
        let member = Foreign::Member(owner.clone(), self.globals[slot].name.clone());
        arguments.insert(0, operation(member, Vec::new(), site));
        self.call_primitive(primitive, arguments, site)
    }

    /// Makes the first of the calls whose test the arguments pass.
    fn first_of(
        &mut self,
        calls: Vec<DirectCall>,
        arguments: &[Expr],
        otherwise: Expr,
        site: SiteId,
    ) -> Expr {
        calls.into_iter().rfold(otherwise, |later, call| {
            let (test, direct) = self.direct_call(call, arguments, site);
            if_expr(test, direct, later)
        })
    }

    /// The test of the arguments, and the call.
    fn direct_call(&mut self, call: DirectCall, arguments: &[Expr], site: SiteId) -> (Expr, Expr) {
        let (mut tests, mut operands) = (Vec::new(), Vec::new());
        for ((passing, parameter), argument) in call.arguments.iter().zip(arguments) {
            let mut apply =
                |primitive| self.call_primitive(primitive, vec![argument.clone()], site);
            let operand = match passing {
                Passing::Real => apply(WellKnown::Inexact),
                Passing::Character => apply(WellKnown::CharToInteger),
                _ => argument.clone(),
            };
            match passing {
                Passing::Fixnum(_) => tests.push(apply(WellKnown::IsPlainFixnum)),
                Passing::Flonum | Passing::Single => tests.push(apply(WellKnown::IsPlainFlonum)),
                Passing::Real => tests.push(if_expr(
                    apply(WellKnown::IsPlainFlonum),
                    boolean(true),
                    apply(WellKnown::IsPlainFixnum),
                )),
                Passing::Boolean => tests.push(apply(WellKnown::IsBoolean)),
                Passing::Character => tests.push(apply(WellKnown::IsChar)),
                Passing::String => tests.push(apply(WellKnown::IsString)),
                Passing::Bytevector => tests.push(apply(WellKnown::IsBytevector)),
                Passing::Instance => {
                    tests.push(operation(
                        Foreign::Test(parameter.clone()),
                        vec![argument.clone()],
                        site,
                    ));
                    if parameter.kind() == Some(Kind::Interface) {
                        let is_converted = if_expr(
                            apply(WellKnown::IsVector),
                            boolean(true),
                            apply(WellKnown::IsNumber),
                        );
                        tests.push(if_expr(is_converted, boolean(false), boolean(true)));
                    }
                }
                Passing::Place(Some(holder), _) if !holder.is_value_type() => {
                    let test = Foreign::Test(holder.clone());
                    tests.push(operation(test, vec![argument.clone()], site));
                }
                Passing::Place(Some(holder), _) => {
                    let holder = operation(Foreign::Type(holder.clone()), Vec::new(), site);
                    let operands = vec![argument.clone(), holder];
                    tests.push(self.call_primitive(WellKnown::ClrHolds, operands, site));
                }
                Passing::Literal(_) | Passing::Place(None, _) => continue,
                Passing::Anything => {}
            }
            if let Some([least, most]) = bounds(passing) {
                let chain = vec![Expr::Constant(least), operand.clone(), Expr::Constant(most)];
                tests.push(self.call_primitive(WellKnown::LessOrEqual, chain, site));
            }
            operands.push(operand);
        }
        let all = |later, test| if_expr(test, later, boolean(false));
        let test = tests.into_iter().rev().reduce(all).unwrap_or(boolean(true));
        (test, operation(Foreign::Call(call), operands, site))
    }
}

fn let_expr(bindings: Vec<Binding<Expr>>, body: Expr) -> Expr {
    if bindings.is_empty() {
        body
    } else {
        Expr::Let(bindings, Box::new(body))
    }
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
