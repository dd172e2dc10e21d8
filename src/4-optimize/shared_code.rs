//! Makes code fit for several sandboxes to run at once, from one loaded assembly.
//!
//! A program can change a literal, so one that it may get hold of can't be a static object of such
//! code. These passes come after all the others, which therefore still see the literals.
//!
//! Shared evaluated code begins each **run**, a call of its entry, by copying them into a vector.
//! The vector's first item is the sandbox, and lowering has every procedure object capture it.
//!
//! ```scheme
//! (lambda (inputs) (lambda () "text"))
//!
//! (lambda (inputs)
//!   (let* ((run (#%begin-run '#(#f "text"))))
//!     (lambda () (#%input run 1))))
//! ```
//!
//! The standard libraries have no runs, so they copy such a literal each time that a sandbox
//! evaluates it.
//!
//! # Invariants
//!
//! - A literal is left in place only if nothing gets hold of it at any of its uses.

use std::sync::Arc;

use indexmap::IndexMap;
use ir::primitives::WellKnown;
use ir::{Binding, Constant, Datum, Expr, Program, Site, Variable};

use crate::simplify::Literals;

/// For the one procedure that [`link::evaluated::enclose`] makes.
pub fn separate_runs(program: &mut Program) {
    let run = program.module.variables.push(Variable::named("run".into()));
    let site = program.module.sites.push(Site::nowhere());
    let mut copied = IndexMap::new();
    replace_held_literals(program, |literal| {
        let (place, _) = copied.insert_full(Arc::as_ptr(literal), literal.clone());
        let index = Expr::Constant(Constant::Fixnum(1 + place as i64));
        Expr::primitive(WellKnown::Input, vec![Expr::Local(run, site), index], site)
    });
    let literals = copied.into_values().map(Constant::Object);
    let model = Datum::Vector(
        [Constant::Boolean(false)]
            .into_iter()
            .chain(literals)
            .collect(),
    );
    let binding = Binding {
        variable: run,
        value: Expr::primitive(
            WellKnown::BeginRun,
            vec![Expr::Constant(model.into())],
            site,
        ),
    };
    let [entry] = &mut program.procedures[..] else {
        unreachable!("evaluated code has one top-level procedure")
    };
    let body = &mut entry.value.clauses[0].body;
    *body = Expr::Let(vec![binding], Box::new(body.take()));
    program.run = Some(run);
}

/// For the standard libraries.
pub fn copy_held_literals(program: &mut Program) {
    let site = program.module.sites.push(Site::nowhere());
    replace_held_literals(program, |literal| {
        let original = Expr::Constant(Constant::Object(literal.clone()));
        Expr::primitive(WellKnown::CopyLiteral, vec![original], site)
    });
}

fn replace_held_literals(program: &mut Program, mut replace: impl FnMut(&Arc<Datum>) -> Expr) {
    let literals = Literals::of(program);
    program.change_roots(|_, root| {
        root.rewrite(&mut |expr| {
            if let Expr::Constant(Constant::Object(literal)) = expr
                && literals.may_change(literal)
            {
                *expr = replace(literal);
            }
        });
    });
}
