//! Calls that may change an argument where it lies, such as `(Point.set-X! (Shape.Corner s) 5)`.
//!
//! Reading a struct or a number gives a copy. So a struct's own member and a `ref` parameter are
//! given what C# counts as a **variable** instead: a field that isn't read-only, an item of an array,
//! or a `ref` result. That is the runtime's `Variable`, except that a direct call takes the address
//! of a field for itself.
//!
//! A property has no address. For a setter alone its struct is copied and stored back, and it is an
//! error if nothing can store it:
//!
//! ```scheme
//! (let* ((corner (Shape.Corner s)) (before (%clr-copy corner)) (result (Point.set-X! corner 5)))
//!   (if (%clr-changed? corner before) (Shape.set-Corner! s corner))
//!   result)
//! ```
//!
//! To overload resolution a `Variable` has a by-reference type, and the runtime's `Forwarders` calls
//! the chosen overload on its address.

use clr::foreign::{self, Access, ForeignType, Kind, Known, Member, Overload, Passing};
use ir::primitives::WellKnown;
use ir::{Binding, Constant, Datum, Expr, VariableId};
use parse::Syntax;

use super::calls::Callee;
use super::let_expr;
use crate::binder::Binder;
use crate::environment::GlobalSlot;
use crate::expression::{Expanded, UNSPECIFIED, if_expr};
use crate::host::ForeignMember;

/// No real struct lies this deep in others, but a macro's output could.
const MOST_DEPTH: usize = 16;

/// What a member may do to an argument.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value,
    Reference,
    Receiver,
    SetterReceiver,
}

/// An argument whose own operands have been evaluated, so that it can be used more than once.
#[derive(Clone)]
enum Place {
    Value(Expr),
    Variable(Read, Role),
}

/// A form that reads a variable or a property.
#[derive(Clone)]
struct Read {
    form: Syntax,
    callee: Syntax,
    /// `None` for `vector-ref`.
    member: Option<(GlobalSlot, ForeignMember)>,
    operands: Vec<Place>,
}

/// What must surround a call.
#[derive(Default)]
struct Preparation {
    operands: Vec<Binding<Expr>>,
    /// The structs to store back, the outermost first, and what holds each meanwhile.
    copies: Vec<(Read, VariableId)>,
}

impl Binder<'_> {
    pub(super) fn call_on_places(
        &mut self,
        form: &Syntax,
        callee: &Callee,
        arguments: &[Syntax],
    ) -> Expr {
        let roles = roles(callee, arguments.len());
        if roles.iter().all(|&role| role == Role::Value) {
            let values = self.expressions(arguments);
            return self.dispatch(form, callee, values);
        }
        let mut preparation = Preparation::default();
        let places: Vec<_> = (arguments.iter().zip(roles))
            .map(|(argument, role)| self.place(argument, role, 0, &mut preparation))
            .collect();
        let mut call = self.apply_to_places(form, callee, &places);
        let changer = form.kind.children().next().unwrap_or(form);
        for (read, copy) in preparation.copies.into_iter().rev() {
            call = self.storing_back(call, changer, read, copy);
        }
        let_expr(preparation.operands, call)
    }

    fn place(
        &mut self,
        syntax: &Syntax,
        role: Role,
        depth: usize,
        preparation: &mut Preparation,
    ) -> Place {
        if role == Role::Value || depth == MOST_DEPTH {
            return self.evaluated(syntax, depth, preparation);
        }
        let Some(expanded) = self.expand(syntax) else {
            return Place::Value(UNSPECIFIED);
        };
        let Some((mut read, operands)) = self.read(&expanded, role) else {
            return self.evaluated(&expanded.form, depth, preparation);
        };
        let is_variable = self.is_variable(&read, role);
        let is_within_struct = read.member.as_ref().is_some_and(|(_, found)| {
            is_struct(&found.0) && found.1.overloads().iter().all(|it| it.receiver.is_some())
        });
        let mut inner_role = match role {
            _ if !is_within_struct || !(is_variable || self.setter_of(&read).is_some()) => {
                Role::Value
            }
            Role::Reference => Role::Receiver,
            _ => role,
        };
        for operand in operands {
            let role = std::mem::replace(&mut inner_role, Role::Value);
            (read.operands).push(self.place(operand, role, depth + 1, preparation));
        }
        if is_variable {
            return Place::Variable(read, role);
        }
        let (copy, site) = (self.module.temporary(), self.site(&read.form));
        preparation.copies.push((read, copy));
        Place::Value(Expr::Local(copy, site))
    }

    /// Operands are evaluated once, in order, before anything is read.
    fn evaluated(&mut self, syntax: &Syntax, depth: usize, preparation: &mut Preparation) -> Place {
        Place::Value(match self.expression(syntax) {
            // A literal with a location can't be repeated, but only an inner operand is.
            Expr::Constant(it) if depth == 0 || !matches!(it, Constant::Object(_)) => {
                Expr::Constant(it)
            }
            value => {
                let variable = self.module.temporary();
                preparation.operands.push(Binding { variable, value });
                Expr::Local(variable, self.site(syntax))
            }
        })
    }

    /// The form and its operands, if it reads what a change in this role must reach.
    fn read<'e>(&mut self, expanded: &'e Expanded, role: Role) -> Option<(Read, &'e [Syntax])> {
        let form = &expanded.form;
        let (callee, operands, meaning) = match &form.kind {
            parse::Kind::List(items) => (items.first()?, &items[1..], expanded.head),
            parse::Kind::Identifier(name) => (form, &[][..], self.environment.resolve(name)),
            _ => return None,
        };
        let mut read = Read {
            form: form.clone(),
            callee: callee.clone(),
            member: None,
            operands: Vec::new(),
        };
        if self.is_primitive(meaning, WellKnown::VectorRef) && operands.len() == 2 {
            return Some((read, operands));
        }
        let slot = self.foreign_slot(meaning)?;
        let found = self.find_member(slot).ok()?;
        let may_give_struct = match &found.1 {
            Member::Procedure(_) if form.as_identifier().is_some() => return None,
            Member::Procedure(None) => true,
            member => (member.overloads().iter()).any(|it| may_hold_struct(&it.value_type())),
        };
        read.member = Some((slot, found));
        let is_wanted = (may_give_struct || role == Role::Reference)
            && (role == Role::SetterReceiver || self.is_variable(&read, role));
        is_wanted.then(|| {
            self.note_use(callee, meaning);
            (read, operands)
        })
    }

    /// The runtime has the last word, and gives a value for what turns out to have no address.
    fn is_variable(&mut self, read: &Read, role: Role) -> bool {
        let Some((_, found)) = &read.member else {
            return true;
        };
        match &**found {
            (ForeignType::Array(_), Member::Procedure(None)) => true,
            (_, Member::Procedure(None)) => role != Role::SetterReceiver,
            (_, member) => member.overloads().iter().any(|it| {
                it.returns_variable
                    || (it.access == Access::LoadField && self.setter_of(read).is_some())
            }),
        }
    }

    /// An `init` accessor doesn't count, since the object that has it is meant never to change.
    fn setter_of(&mut self, read: &Read) -> Option<GlobalSlot> {
        let global = &self.globals[read.member.as_ref()?.0];
        let (library, name) = (global.library.clone(), format!("set-{}!", global.name));
        let setter = self.global_slot(&library, &name.into());
        let found = self.find_member(setter).ok()?;
        (!found.1.overloads().iter().any(|it| it.is_init_only)).then_some(setter)
    }

    fn apply_to_places(&mut self, form: &Syntax, callee: &Callee, places: &[Place]) -> Expr {
        let paths: Vec<_> = places.iter().map(fields_to).collect();
        let values: Vec<_> = (paths.iter())
            .map(|(holder, _)| holder.map_or(UNSPECIFIED, |it| self.locate(it)))
            .collect();
        let known = |((place, (_, fields)), value): ((_, &Path<'_>), _)| match (place, &**fields) {
            (&Place::Value(_), _) => self.known(value),
            (_, [(_, first), ..]) => {
                let path: Vec<_> = fields.iter().map(|&(_, field)| field.clone()).collect();
                Known::Field(
                    path[path.len() - 1].value_type(),
                    Passing::Place(first.receiver.clone(), path),
                )
            }
            (_, []) => Known::Variable,
        };
        let known: Vec<_> = places.iter().zip(&paths).zip(&values).map(known).collect();
        let calls = self.direct_calls(form, callee, &known);

        let site = self.site(form);
        let (bindings, arguments) = self.temporaries(values, site);
        let mut located = arguments.clone();
        for ((_, fields), variable) in paths.into_iter().zip(&mut located) {
            for (read, field) in fields {
                let holder = field.receiver.as_ref().map(|_| variable.clone());
                *variable = self.variable_of(read, Vec::from_iter(holder));
            }
        }
        let otherwise = self.call_member(WellKnown::ClrCall, callee, located, site);
        let_expr(
            bindings,
            self.first_of(callee, calls, &arguments, otherwise, site),
        )
    }

    /// The value, or what the runtime takes for a variable.
    fn locate(&mut self, place: &Place) -> Expr {
        let (read, role) = match place {
            Place::Value(value) => return value.clone(),
            Place::Variable(read, role) => (read, *role),
        };
        let operands = read.operands.iter().map(|it| self.locate(it)).collect();
        let variable = self.variable_of(read, operands);
        if role == Role::Reference {
            return variable;
        }
        let site = self.site(&read.form);
        self.call_primitive(WellKnown::ClrReceiver, vec![variable], site)
    }

    fn variable_of(&mut self, read: &Read, operands: Vec<Expr>) -> Expr {
        let site = self.site(&read.form);
        let Some((slot, _)) = read.member else {
            return self.call_primitive(WellKnown::ClrVectorRef, operands, site);
        };
        let callee = self.callee_of_slot(&read.callee, slot);
        let known: Vec<_> = operands.iter().map(|it| self.known(it)).collect();
        self.check_overloads(&read.form, &callee, &known);
        self.call_member(WellKnown::ClrVariable, &callee, operands, site)
    }

    /// Reads the struct into `copy`, makes the `call` of `changer`, and stores any change.
    fn storing_back(&mut self, call: Expr, changer: &Syntax, read: Read, copy: VariableId) -> Expr {
        let Some((getter, _)) = read.member else {
            return call;
        };
        let site = self.site(&read.form);
        let [before, result] = [(); 2].map(|()| self.module.temporary());
        let local = |variable| Expr::Local(variable, site);
        let getter = self.callee_of_slot(&read.callee, getter);
        let load = self.apply_to_places(&read.form, &getter, &read.operands);
        let original = self.call_primitive(WellKnown::ClrCopy, vec![local(copy)], site);
        let has_changed = self.call_primitive(
            WellKnown::ClrChanged,
            vec![local(copy), local(before)],
            site,
        );
        let store = if let Some(setter) = self.setter_of(&read) {
            let operands = [read.operands, vec![Place::Value(local(copy))]].concat();
            let setter = self.callee_of_slot(&read.callee, setter);
            self.apply_to_places(&read.form, &setter, &operands)
        } else {
            let message = format!(
                "{changer}: this changes only a copy of the struct that {} gives, which can't be stored back",
                read.callee
            );
            let message = Expr::Constant(Datum::String(message).into());
            self.call_primitive(WellKnown::Error, vec![message], site)
        };
        let end = Expr::Sequence(vec![
            if_expr(has_changed, store, UNSPECIFIED),
            local(result),
        ]);
        let stages = [(copy, load), (before, original), (result, call)];
        stages.into_iter().rfold(end, |body, (variable, value)| {
            let_expr(vec![Binding { variable, value }], body)
        })
    }
}

fn roles(callee: &Callee, count: usize) -> Vec<Role> {
    let overloads = &callee.overloads;
    let is_setter = |it: &Overload| it.export_name().starts_with("set-");
    let role = |position| match position {
        _ if foreign::takes_reference(overloads, callee.layout(count), position) => Role::Reference,
        0 if !overloads.iter().any(may_change_receiver) => Role::Value,
        0 if overloads.iter().any(is_setter) => Role::SetterReceiver,
        0 => Role::Receiver,
        _ => Role::Value,
    };
    (0..count).map(role).collect()
}

/// What some fields start from, unless the first is static, and those fields, the outermost first.
type Path<'p> = (Option<&'p Place>, Vec<(&'p Read, &'p Overload)>);

/// The fields that lead to a variable, as far as compiled code can take their addresses.
fn fields_to(place: &Place) -> Path<'_> {
    if let Place::Variable(read, role) = place
        && let Some((_, found)) = &read.member
        && let [field] = found.1.overloads()
        && field.access == Access::LoadField
        && field.is_complete
        && field.owner.is_known()
        && field.value_type().is_known()
        && (*role == Role::Reference || is_struct(&field.value_type()))
        && field.receiver.iter().len() == read.operands.len()
    {
        let (holder, mut fields) = match read.operands.first().map(fields_to) {
            Some((_, inner))
                if inner
                    .last()
                    .is_some_and(|it| it.1.value_type() != field.owner) =>
            {
                (read.operands.first(), Vec::new())
            }
            inner => inner.unwrap_or_default(),
        };
        fields.push((read, field));
        return (holder, fields);
    }
    (Some(place), Vec::new())
}

fn is_struct(owner: &ForeignType) -> bool {
    owner.kind() == Some(Kind::Struct) && !owner.is_converted()
}

/// An interface is left out, because its box is shared already.
fn may_hold_struct(declared: &ForeignType) -> bool {
    is_struct(declared)
        || *declared == ForeignType::Unknown
        || matches!(
            declared.system_name(),
            Some("Object" | "ValueType" | "Nullable`1")
        )
}

/// What a struct inherits from a class can't change it.
fn may_change_receiver(overload: &Overload) -> bool {
    (is_struct(&overload.owner) || overload.owner.kind() == Some(Kind::Interface))
        && overload.receiver.is_some()
        && !overload.is_read_only
}
