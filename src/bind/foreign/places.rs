//! Calls that may change a struct where it lies, such as `(Point.set-X! (Shape.Corner s) 5)`.
//!
//! Reading a struct gives a copy in a new box. So such a call becomes this, for each struct on the way:
//!
//! ```scheme
//! (let* ((corner (Shape.Corner s)) (before (%clr-copy corner)) (result (Point.set-X! corner 5)))
//!   (if (%clr-changed? corner before) (Shape.set-Corner! s corner))
//!   result)
//! ```
//!
//! A method does this for what C# counts as a variable: a field, or an item of an array. A setter
//! does it for anything that a member gives, and raises an error if nothing can store the result.

use crate::bind::binder::Binder;
use crate::bind::environment::{GlobalSlot, Meaning};
use crate::bind::expression::{Expanded, UNSPECIFIED, if_expr};
use crate::clr::foreign::{Access, ForeignType, Kind, Member, Overload};
use crate::ir::{Binding, Constant, Datum, Expr, SiteId, VariableId};
use crate::syntax::{self, Syntax};

/// No real struct lies this deep in others, but a macro's output could.
const MOST_STEPS: usize = 16;

/// A form that reads a struct from where it lies.
struct Step {
    form: Syntax,
    callee: Syntax,
    operands: Vec<Syntax>,
    load: Accessor,
    store: Option<Accessor>,
    /// Whether the first operand is a struct too, which the store would change.
    is_within_struct: bool,
}

#[derive(Clone, Copy)]
enum Accessor {
    Member(GlobalSlot),
    Primitive(&'static str),
}

impl Binder<'_> {
    /// `None`, having bound nothing, unless the member may change a struct that is its first argument.
    pub(super) fn call_on_struct(
        &mut self,
        form: &Syntax,
        callee: &Syntax,
        slot: GlobalSlot,
        arguments: &[Syntax],
    ) -> Option<Expr> {
        let (receiver, others) = arguments.split_first()?;
        let found = self.find_member(slot).ok()?;
        if !(is_struct(&found.0) && overloads(&found.1).iter().any(may_change_receiver)) {
            return None;
        }
        let is_setter = self.globals[slot].name.starts_with("set-");
        let Some((base, steps)) = self.path_to(receiver, is_setter) else {
            return Some(UNSPECIFIED);
        };

        // The operands are evaluated once, in order, before anything is read.
        let site = self.site(form);
        let mut bindings = Vec::new();
        let mut holder = base.map(|base| self.operand(&base, &mut bindings, site));
        let mut reads = Vec::new();
        for step in steps.into_iter().rev() {
            let mut operands = Vec::from_iter(holder);
            for operand in &step.operands[operands.len()..] {
                operands.push(self.operand(operand, &mut bindings, site));
            }
            let value = self.module.temporary();
            holder = Some(Expr::Local(value, site));
            reads.push((step, operands, value));
        }
        let mut values = Vec::from_iter(holder);
        values.extend(
            others
                .iter()
                .map(|it| self.operand(it, &mut bindings, site)),
        );

        let mut call = self.apply_member(form, callee, slot, values);
        for (step, operands, value) in reads.into_iter().rev() {
            call = self.storing_back(call, callee, &step, operands, value);
        }
        Some(super::let_expr(bindings, call))
    }

    /// The steps, the last first, and any expression that they start from. `None` after an error.
    fn path_to(
        &mut self,
        receiver: &Syntax,
        is_setter: bool,
    ) -> Option<(Option<Syntax>, Vec<Step>)> {
        let (mut form, mut steps) = (receiver.clone(), Vec::new());
        loop {
            let expanded = self.expand(&form)?;
            let step = self.step(&expanded, is_setter);
            let Some(step) = step.filter(|_| steps.len() < MOST_STEPS) else {
                return Some((Some(expanded.form), steps));
            };
            let holder = step
                .operands
                .first()
                .filter(|_| step.is_within_struct)
                .cloned();
            steps.push(step);
            match holder {
                Some(holder) => form = holder,
                None => return Some((None, steps)),
            }
        }
    }

    fn step(&mut self, Expanded { form, head }: &Expanded, is_setter: bool) -> Option<Step> {
        let (callee, operands, meaning) = match &form.kind {
            syntax::Kind::List(items) => (items.first()?, &items[1..], (*head)?),
            syntax::Kind::Identifier(name) => (form, &[][..], self.environment.resolve(name)?),
            _ => return None,
        };
        let step = |load, store, is_within_struct| Step {
            form: form.clone(),
            callee: callee.clone(),
            operands: operands.to_vec(),
            load,
            store,
            is_within_struct,
        };
        let Meaning::Global(slot) = meaning else {
            return None;
        };
        let (library, name) = (
            self.globals[slot].library.clone(),
            self.globals[slot].name.clone(),
        );
        if library == self.primitives && &*name == "vector-ref" && operands.len() == 2 {
            let store = Accessor::Primitive("vector-set!");
            return Some(step(Accessor::Primitive("vector-ref"), Some(store), false));
        }

        self.foreign_slot(Some(meaning))?;
        let found = self.find_member(slot).ok()?;
        let (owner, member) = &*found;
        if form.as_identifier().is_some() && !matches!(member, Member::ReadOnly(_)) {
            return None;
        }
        let setter = self.global_slot(&library, &format!("set-{name}!").into());
        let store = self
            .find_member(setter)
            .ok()
            .map(|_| Accessor::Member(setter));
        let is_variable = |it: &Overload| {
            it.returns_reference || (it.access == Access::LoadField && store.is_some())
        };
        let is_item = matches!(owner, ForeignType::Array(_)) && store.is_some();
        if !(is_setter || is_item || overloads(member).iter().any(is_variable)) {
            return None;
        }
        self.note_use(callee, Some(meaning));
        let has_receiver = overloads(member).iter().any(|it| it.receiver.is_some());
        let is_within_struct = is_struct(owner) && has_receiver && store.is_some();
        Some(step(Accessor::Member(slot), store, is_within_struct))
    }

    /// An expression for the operand's value that can be repeated.
    fn operand(
        &mut self,
        syntax: &Syntax,
        bindings: &mut Vec<Binding<Expr>>,
        site: SiteId,
    ) -> Expr {
        match self.expression(syntax) {
            Expr::Constant(atom) if !matches!(atom, Constant::Object(_)) => Expr::Constant(atom),
            value => {
                let variable = self.module.temporary();
                bindings.push(Binding { variable, value });
                Expr::Local(variable, site)
            }
        }
    }

    /// Reads the struct into `variable`, makes the `call` of `changer`, and stores any change.
    fn storing_back(
        &mut self,
        call: Expr,
        changer: &Syntax,
        step: &Step,
        mut operands: Vec<Expr>,
        variable: VariableId,
    ) -> Expr {
        let site = self.site(&step.form);
        let [before, result] = [(); 2].map(|()| self.module.temporary());
        let local = |variable| Expr::Local(variable, site);
        let load = self.access(step, step.load, operands.clone());
        let copy = self.call_primitive("%clr-copy", vec![local(variable)], site);
        let has_changed =
            self.call_primitive("%clr-changed?", vec![local(variable), local(before)], site);
        operands.push(local(variable));
        let store = match step.store {
            Some(store) => self.access(step, store, operands),
            None => {
                let message = format!(
                    "{changer}: this changes only a copy of the struct that {} gives, which can't be stored back",
                    step.callee
                );
                self.call_primitive(
                    "error",
                    vec![Expr::Constant(Datum::String(message).into())],
                    site,
                )
            }
        };
        let end = Expr::Sequence(vec![
            if_expr(has_changed, store, UNSPECIFIED),
            local(result),
        ]);
        let stages = [(variable, load), (before, copy), (result, call)];
        stages.into_iter().rfold(end, |body, (variable, value)| {
            super::let_expr(vec![Binding { variable, value }], body)
        })
    }

    fn access(&mut self, step: &Step, accessor: Accessor, operands: Vec<Expr>) -> Expr {
        match accessor {
            Accessor::Member(slot) => self.apply_member(&step.form, &step.callee, slot, operands),
            Accessor::Primitive(name) => {
                let site = self.site(&step.form);
                self.call_primitive(name, operands, site)
            }
        }
    }
}

fn is_struct(owner: &ForeignType) -> bool {
    owner.kind() == Some(Kind::Struct) && !owner.is_converted()
}

fn overloads(member: &Member) -> &[Overload] {
    match member {
        Member::Procedure(Some(overloads)) => overloads,
        _ => &[],
    }
}

/// What a struct inherits can't change it, and a getter is trusted not to.
fn may_change_receiver(overload: &Overload) -> bool {
    overload.receiver.is_some()
        && overload.distance == 0
        && overload.access != Access::LoadField
        && !overload.name.starts_with("get_")
}
