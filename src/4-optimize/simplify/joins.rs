//! Passes multiple values from the branches of an expression to their receiver, with no object to
//! hold them. The receiver becomes a join point: a local procedure that each branch ends by calling.
//!
//! ```scheme
//! (let-values (((low high) (if (< a b) (values a b) (values b a))))
//!   (- high low))
//! ```
//!
//! becomes
//!
//! ```scheme
//! (letrec ((join (lambda (low high) (- high low))))
//!   (if (< a b) (join a b) (join b a)))
//! ```
//!
//! Lowering then turns the calls of `join` into jumps.
//!
//! # Invariants
//!
//! Every way out of the expression must give the same number of values, or never return. It may pass
//! through a local loop, provided that the loop is only ever called in tail position.

use ir::primitives::{Effect, WellKnown};
use ir::{Expr, Operator, SiteId, VariableId};

use super::simplifier::Simplifier;
use super::steps::Step;

impl Simplifier<'_> {
    /// If every way out of `value` gives the same number of values, has each of them jump to the
    /// rest of the scope, and leaves `value` as a plain use of `values`.
    pub(super) fn join_multiple_values(
        &mut self,
        variable: VariableId,
        value: &mut Expr,
        steps: &mut Vec<Step>,
    ) {
        if matches!(value, Expr::Operation(..) | Expr::Call(..))
            || self.census.get(variable).projections == 0
        {
            return;
        }
        let mut exits = Exits::default();
        if !exits.survey(value) || !exits.only_jumps_to_loops(value) {
            return;
        }
        let Some((count, site)) = exits.values else {
            return;
        };
        let label = self.module.temporary();
        redirect(value, label);
        let parameters: Vec<_> = (0..count).map(|_| self.module.temporary()).collect();
        let received = Expr::primitive(
            WellKnown::Values,
            parameters
                .iter()
                .map(|&parameter| Expr::Local(parameter, site))
                .collect(),
            site,
        );
        steps.push(Step::Join {
            label,
            parameters,
            entry: std::mem::replace(value, received),
            site,
        });
    }
}

#[derive(Default)]
struct Exits {
    values: Option<(usize, SiteId)>,
    /// The procedures that the expression defines on its way out, and how often it tail-calls them.
    loops: Vec<VariableId>,
    jumps: usize,
}

impl Exits {
    fn survey(&mut self, expr: &Expr) -> bool {
        match expr {
            Expr::Operation(operator, parts, site) if operator.is(WellKnown::Values) => {
                self.values.get_or_insert((parts.len(), *site)).0 == parts.len()
            }
            Expr::Operation(Operator::Primitive(primitive), ..) => {
                primitive.effect == Effect::Escapes
            }
            Expr::If(parts) => parts[1..].iter().all(|branch| self.survey(branch)),
            Expr::Sequence(parts) => parts.last().is_some_and(|last| self.survey(last)),
            Expr::Let(_, body) => self.survey(body),
            Expr::Fix(group, body) => {
                self.loops
                    .extend(group.iter().map(|member| member.variable));
                group
                    .iter()
                    .flat_map(|member| &member.value.clauses)
                    .all(|clause| self.survey(&clause.body))
                    && self.survey(body)
            }
            Expr::Call(callee, ..) => {
                self.jumps += 1;
                matches!(&**callee, Expr::Local(called, _) if self.loops.contains(called))
            }
            _ => false,
        }
    }

    /// Whether the loops are used in no other way, so that their results are the expression's.
    fn only_jumps_to_loops(&self, expr: &Expr) -> bool {
        let mut references = 0;
        if !self.loops.is_empty() {
            expr.walk(&mut |part| {
                references +=
                    usize::from(matches!(part, Expr::Local(used, _) if self.loops.contains(used)))
            });
        }
        references == self.jumps
    }
}

fn redirect(expr: &mut Expr, label: VariableId) {
    match expr {
        Expr::Operation(operator, parts, site) if operator.is(WellKnown::Values) => {
            *expr = Expr::Call(
                Box::new(Expr::Local(label, *site)),
                std::mem::take(parts),
                *site,
            );
        }
        Expr::If(parts) => parts[1..]
            .iter_mut()
            .for_each(|branch| redirect(branch, label)),
        Expr::Sequence(parts) => parts
            .last_mut()
            .into_iter()
            .for_each(|last| redirect(last, label)),
        Expr::Let(_, body) => redirect(body, label),
        Expr::Fix(..) => expr.for_each_child_mut(|body| redirect(body, label)),
        _ => {}
    }
}
