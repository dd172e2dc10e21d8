//! The forms that name members without importing them: `clr-send`, `clr-base` and `clr-new`.

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{
    CONSTRUCTOR_EXPORT, Dispatch, ForeignType, Kind, Member, Overload, Visibility, setter_name,
};
use ir::primitives::WellKnown;
use ir::{Binding, Expr, Foreign, Name, View};
use parse::Syntax;

use super::calls::{Callee, Certainty};
use super::{head_and_arguments, let_expr, operation};
use crate::binder::Binder;
use crate::expression::{UNSPECIFIED, boolean, sequence};
use crate::special::{Shaped, at, identifier, list, malformed};
use crate::unbound::nearest;

/// `Name` or `(Name argument ...)`.
struct Step<'s> {
    form: &'s Syntax,
    name: &'s Name,
    arguments: &'s [Syntax],
}

impl<'s> Step<'s> {
    fn parse(form: &'s Syntax) -> Shaped<Step<'s>> {
        let (name, arguments) = head_and_arguments(form);
        let name = &identifier(name)?.name;
        Ok(Step {
            form,
            name,
            arguments,
        })
    }
}

impl Binder<'_> {
    /// Each step's member is found as the program runs, in the type of the value before it.
    pub fn send(&mut self, object: &Syntax, steps: &[Syntax]) -> Shaped<Expr> {
        self.classes.uses_dotnet = true;
        let mut value = self.expression(object);
        let mut bindings = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let step = Step::parse(step)?;
            let (variable, site) = (self.module.temporary(), self.site(step.form));
            bindings.push(Binding { variable, value });
            let message = operation(Foreign::Message(step.name.clone()), Vec::new(), site);
            let extension = self.extension(&step).unwrap_or(boolean(false));
            let operands = vec![
                message,
                Expr::Local(variable, site),
                boolean(index > 0),
                extension,
            ];
            let callee = Callee {
                title: step.name.to_string(),
                overloads: Vec::new(),
                certainty: Certainty::Uncertain,
                procedure: self.call_primitive(WellKnown::ClrMemberOf, operands, site),
                names: Vec::new(),
            };
            value = self.take_step(&step, callee, Expr::Local(variable, site));
        }
        Ok(let_expr(bindings, value))
    }

    /// The static method that has been imported under the step's name, if one has.
    fn extension(&mut self, step: &Step<'_>) -> Option<Expr> {
        let (name, _) = head_and_arguments(step.form);
        let slot = self.foreign_slot(self.meaning(name))?;
        let found = self.find_member(slot).ok()?;
        (found.0.kind() == Some(Kind::StaticClass) && matches!(found.1, Member::Procedure(_))).then(
            || {
                self.note_use(name, self.meaning(name));
                self.callee_of_slot(name, slot).procedure
            },
        )
    }

    pub fn base_call(&mut self, form: &Syntax, object: &Syntax, step: &Syntax) -> Shaped<Expr> {
        let step = Step::parse(step)?;
        let object = self.expression(object);
        let Some(base) = self.classes.enclosing_base.clone() else {
            let message = "`clr-base` has a meaning only inside a `define-clr-class`";
            self.error(Code::MisplacedForm, form, message);
            return Ok(UNSPECIFIED);
        };
        let Some(heritage) = self.heritage(&base) else {
            return Ok(UNSPECIFIED);
        };
        let is_inherited =
            |it: &Overload| it.receiver.is_some() && it.visibility != Visibility::Private;
        let Some(member) = heritage.member(step.name, is_inherited) else {
            self.report_no_member(&base, &step);
            return Ok(UNSPECIFIED);
        };
        let mut callee = self.callee(step.form, &base, step.name, &member);
        if !callee.overloads.is_empty()
            && callee
                .overloads
                .iter()
                .all(|it| it.dispatch == Dispatch::Abstract)
        {
            let message = format!("{} is abstract, so there is nothing to call", callee.title);
            self.error(Code::ClassDefinition, step.form, message);
        }
        // A direct call would be virtual.
        callee
            .overloads
            .iter_mut()
            .for_each(|it| it.is_complete = false);
        let inherited = Foreign::Member(base, step.name.clone(), View::Base);
        callee.procedure = operation(inherited, Vec::new(), self.site(step.form));
        Ok(self.take_step(&step, callee, object))
    }

    /// `(clr-new (type argument ...) (Name value ...) ...)`.
    pub fn new_object(&mut self, construction: &Syntax, steps: &[Syntax]) -> Shaped<Expr> {
        let [written, arguments @ ..] = list(construction)? else {
            return malformed(construction);
        };
        let Some(made) = self.type_of_values(written, &[], false) else {
            return Ok(UNSPECIFIED);
        };
        let Some(constructor) = self.member_of(&made, CONSTRUCTOR_EXPORT) else {
            let message = match self.host.grants_clr() {
                true => format!("{made} has no public constructor"),
                false => format!("the host has not exposed a constructor of {made}"),
            };
            self.error(Code::NoOverload, written, message);
            return Ok(UNSPECIFIED);
        };
        let callee = self.callee(written, &made, &CONSTRUCTOR_EXPORT.into(), &constructor);
        let value = self.call_with(construction, callee, arguments);
        let (variable, site) = (self.module.temporary(), self.site(construction));
        let mut body = Vec::new();
        for step in steps {
            list(step)?;
            body.push(self.initialise(&made, &Step::parse(step)?, Expr::Local(variable, site)));
        }
        body.push(Expr::Local(variable, site));
        Ok(let_expr(vec![Binding { variable, value }], sequence(body)))
    }

    /// Sets a property or a field, or else calls a method such as `Add`.
    fn initialise(&mut self, made: &ForeignType, step: &Step<'_>, object: Expr) -> Expr {
        let is_getter = |it: &Overload| it.is_field() || it.has_special_name;
        let names: [Name; 2] = [setter_name(step.name).into(), step.name.clone()];
        match names.map(|name| (self.member_of(made, &name), name)) {
            [(None, _), (Some(member), _)] if member.overloads().iter().any(is_getter) => {
                let message = match self.host.grants_clr() {
                    true => format!("{made}.{} can't be set", step.name),
                    false => format!("the host has not exposed {made}.{}", setter_name(step.name)),
                };
                self.error(Code::NoOverload, step.form, message);
            }
            [(Some(member @ Member::Procedure(_)), name), _] | [_, (Some(member), name)] => {
                let callee = self.callee(step.form, made, &name, &member);
                return self.take_step(step, callee, object);
            }
            _ => self.report_no_member(made, step),
        }
        UNSPECIFIED
    }

    fn take_step(&mut self, step: &Step<'_>, mut callee: Callee, object: Expr) -> Expr {
        let arguments = self.name_arguments(&mut callee, step.arguments);
        let values = [object].into_iter().chain(self.expressions(&arguments));
        self.dispatch(step.form, &callee, values.collect())
    }

    pub(super) fn no_member(&self, owner: &ForeignType, name: &str, code: Code) -> Diagnostic {
        let message = match self.host.grants_clr() {
            true => format!("{owner} has no member `{name}`"),
            false => format!("the host has not exposed {owner}.{name}"),
        };
        let mut error = Diagnostic::new(code, message);
        let names = self
            .heritage(owner)
            .map(|it| it.names())
            .unwrap_or_default();
        (error.notes).extend(nearest(name, names.iter().filter(|it| ***it != *name)));
        error
    }

    fn report_no_member(&mut self, owner: &ForeignType, step: &Step<'_>) {
        self.report(at(
            self.no_member(owner, step.name, Code::NoOverload),
            step.form,
        ));
    }
}
