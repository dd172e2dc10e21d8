//! `clr-lambda`: a procedure that is also an object with a typed `Invoke`, of which delegates are made.

use clr::foreign::ForeignType;
use ir::primitives::WellKnown;
use ir::{Class, ClassKind, Expr, Foreign, Method, Name, Work};
use parse::Syntax;

use super::classes::MethodSyntax;
use super::operation;
use crate::binder::Binder;
use crate::expression::UNSPECIFIED;
use crate::special::{Shaped, Special};

impl Binder<'_> {
    pub fn typed_lambda(&mut self, form: &Syntax, name: Option<&Name>) -> Shaped<Expr> {
        if !self.may_make_class(Special::ClrLambda, form) {
            return Ok(UNSPECIFIED);
        }
        let written = MethodSyntax::of_lambda(form)?;
        let signature = self.signature(&written, &ForeignType::object());
        let Some(body) = written.body() else {
            unreachable!("a lambda has one")
        };
        let procedure = self.body_procedure(body, name)?;
        let Some(signature) = signature else {
            return Ok(UNSPECIFIED);
        };
        let mut invoke = Method::new(signature, Work::Call(0));
        invoke.nullable_parameters = written.nullable_parameters();
        self.add_attributes(&mut invoke, &written);
        let site = self.site(form);
        let parts = vec![self.tree_of(&procedure, site), procedure];
        let parts = self.call_primitive(WellKnown::Cons, parts, site);
        let class = Class::new(ClassKind::TypedProcedure, vec![invoke]);
        Ok(operation(Foreign::Instantiate(class), vec![parts], site))
    }
}
