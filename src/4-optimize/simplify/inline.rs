//! Decides which calls to replace with the callee's code. This is inlining, or beta reduction.
//!
//! Given `(define (square x) (* x x))`, the call `(square (car p))` becomes
//! `(let ((x (car p))) (* x x))`. A rest parameter is bound to a new list of the further arguments.
//!
//! A procedure with only one call is **moved** there, so the program doesn't grow, unless it is a
//! top-level one that loops. Any other is **copied**, if it is small. It may be larger where the copy is
//! likely to save more than a call: when it calls an argument that is a known procedure, or returns
//! values that are taken apart.
//!
//! # Invariants
//!
//! - A procedure that mentions itself is never copied, and limits on depth end any other chain.
//! - The procedure that receives the code, the **host**, stays within the limit in `sizes`.
//! - Inlined code records the call that it replaced, so that backtraces still show that call.
//! - A call with the wrong number of arguments is left to fail when it runs.

use ir::primitives::{self, WellKnown};
use ir::{Binding, Clause, Constant, Expr, Lambda, SiteId, Types, VariableId};

use super::context::Context;
use super::simplifier::{Host, Procedure, Simplifier};
use super::steps::Step;
use crate::copy::{self, copy_for_call};
use crate::sizes::{LARGEST_HOST, LARGEST_MOVED, LARGEST_SPECIALISED, SMALL, TINY, own_size};

/// Inlining inside inlined code, and simplifying one procedure for the sake of another, stop here.
const MOST_DEPTH: usize = 24;
/// A procedure that is passed to itself, as by the Y combinator, shows new calls of itself in each
/// copy, so that copying would otherwise multiply the code at every level and in every round.
const MOST_COPY_DEPTH: u8 = 4;

impl Simplifier<'_> {
    pub(super) fn open_group(&mut self, group: Vec<Binding<Lambda>>) -> Vec<VariableId> {
        let open = |Binding { variable, value }| {
            self.procedures.insert(variable, Procedure::Waiting(value));
            variable
        };
        group.into_iter().map(open).collect()
    }

    /// Simplifies the procedures that are still waiting, and returns those that were not moved.
    pub(super) fn close_group(&mut self, group: &[VariableId]) -> Vec<Binding<Lambda>> {
        // One with a single use goes last, since the others may take its code.
        let (single, shared): (Vec<_>, Vec<_>) = group
            .iter()
            .partition(|&&member| self.census.get(member).references == 1);
        shared
            .into_iter()
            .chain(single.into_iter().rev())
            .for_each(|member| self.finish(member));
        let close = |&variable| match self.procedures.insert(variable, Procedure::InProgress)? {
            Procedure::Simplified(value) => Some(Binding { variable, value }),
            Procedure::Waiting(_) | Procedure::InProgress | Procedure::Moved => None,
        };
        group.iter().filter_map(close).collect()
    }

    fn finish(&mut self, variable: VariableId) {
        if let Some(state @ Procedure::Waiting(_)) = self.procedures.get_mut(&variable)
            && let Procedure::Waiting(lambda) = std::mem::replace(state, Procedure::InProgress)
        {
            let lambda = self.simplify_lambda(lambda);
            self.procedures
                .insert(variable, Procedure::Simplified(lambda));
        }
    }

    pub(super) fn simplify_lambda(&mut self, mut lambda: Lambda) -> Lambda {
        let outer = self.host;
        for clause in &mut lambda.clauses {
            self.host.size = own_size(&clause.body, LARGEST_HOST);
            clause.body = self.simplify(clause.body.take(), Context::Value);
        }
        self.host = outer;
        lambda
    }

    pub(super) fn flatten_call(
        &mut self,
        callee: Expr,
        mut arguments: Vec<Expr>,
        site: SiteId,
        context: Context,
        steps: &mut Vec<Step>,
    ) -> Expr {
        let is_immediate =
            matches!(&callee, Expr::Lambda(lambda) if lambda.clause_for(arguments.len()).is_some());
        let mut callee = if is_immediate {
            callee
        } else {
            self.flatten(callee, Context::Value, steps)
        };
        let inlined = match &mut callee {
            Expr::Lambda(lambda) => lambda
                .clause_for(arguments.len())
                .map(|index| lambda.clauses.swap_remove(index)),
            Expr::Local(variable, _) => self.inlinable_clause(*variable, &arguments, site, context),
            _ => None,
        };
        if let Some(clause) = inlined {
            self.host.depth += 1;
            let rest = self.flatten(apply(clause, arguments, site), context, steps);
            self.host.depth -= 1;
            return rest;
        }
        if let Some(name) = self.primitive_name(&callee).map(String::from)
            && let Some(operations) = primitives::call(self.module, &name, &mut arguments, site)
        {
            return self.flatten(operations, context, steps);
        }
        let mut operands = self.flatten_operands(vec![callee], arguments, site, steps);
        Expr::Call(Box::new(operands.remove(0)), operands, site)
    }

    fn inlinable_clause(
        &mut self,
        callee: VariableId,
        arguments: &[Expr],
        site: SiteId,
        context: Context,
    ) -> Option<Clause> {
        let size = self
            .clause(callee, arguments.len())?
            .body
            .size(LARGEST_MOVED);
        if self.host.depth >= MOST_DEPTH {
            return None;
        }
        let has_room = |host: Host, size| size <= TINY || host.size + size <= LARGEST_HOST;
        if self.census.get(callee).references == 1
            && size <= LARGEST_MOVED
            && has_room(self.host, size)
            && !(size > SMALL && self.is_better_apart(callee, arguments, context))
        {
            let (Procedure::Waiting(mut lambda) | Procedure::Simplified(mut lambda)) =
                self.procedures.insert(callee, Procedure::Moved)?
            else {
                return None;
            };
            let mut clause = lambda
                .clauses
                .swap_remove(lambda.clause_for(arguments.len())?);
            copy::mark_inlined(self.module, &self.census, &mut clause.body, site);
            self.host.size += size;
            return Some(clause);
        }
        if size > LARGEST_SPECIALISED || self.module.sites[site].copy_depth >= MOST_COPY_DEPTH {
            return None;
        }
        self.host.depth += 1;
        self.finish(callee);
        self.host.depth -= 1;
        let template = self.clause(callee, arguments.len())?;
        let size = template.body.size(LARGEST_SPECIALISED);
        let saves_allocation = context == Context::Parts
            && contains(
                &template.body,
                |expr| matches!(expr, Expr::Operation(operator, ..) if operator.is(WellKnown::Values)),
            );
        let limit = if saves_allocation || self.calls_known_argument(template, arguments) {
            LARGEST_SPECIALISED
        } else {
            SMALL
        };
        if size > limit
            || !has_room(self.host, size)
            || contains(
                &template.body,
                |expr| matches!(*expr, Expr::Local(used, _) if used == callee),
            )
        {
            return None;
        }
        let clause = template.clone();
        self.host.size += size;
        Some(copy_for_call(self.module, &mut self.census, clause, site))
    }

    /// A top-level procedure that loops gains little from losing its call. In a method of its own, the
    /// JIT can optimize it without its caller, and sooner.
    fn is_better_apart(&self, callee: VariableId, arguments: &[Expr], context: Context) -> bool {
        self.top_level.contains(&callee)
            && context != Context::Parts
            && self.clause(callee, arguments.len()).is_some_and(|clause| {
                contains(&clause.body, |expr| matches!(expr, Expr::Fix(..)))
                    && !self.calls_known_argument(clause, arguments)
            })
    }

    fn clause(&self, callee: VariableId, count: usize) -> Option<&Clause> {
        match self.procedures.get(&callee)? {
            Procedure::Waiting(lambda) | Procedure::Simplified(lambda) => {
                Some(&lambda.clauses[lambda.clause_for(count)?])
            }
            Procedure::InProgress | Procedure::Moved => None,
        }
    }

    fn calls_known_argument(&self, clause: &Clause, arguments: &[Expr]) -> bool {
        clause
            .parameters
            .iter()
            .zip(arguments)
            .any(|(&parameter, argument)| {
                let argument = if let Expr::Local(variable, _) = argument {
                    self.copies.get(variable).unwrap_or(argument)
                } else {
                    argument
                };
                self.census.get(parameter).calls > 0 && self.types_of(argument) == Types::PROCEDURE
            })
    }
}

/// The clause's body, with its parameters bound to the arguments.
fn apply(clause: Clause, arguments: Vec<Expr>, site: SiteId) -> Expr {
    let mut arguments = arguments.into_iter();
    let mut bindings: Vec<_> = clause
        .parameters
        .into_iter()
        .zip(&mut arguments)
        .map(|(variable, value)| Binding { variable, value })
        .collect();
    if let Some(variable) = clause.rest {
        // A short list is made of pairs, which may prove to be unneeded one by one.
        let value = if arguments.len() <= 4 {
            arguments.rfold(Expr::Constant(Constant::Null), |rest, item| {
                Expr::primitive(WellKnown::Cons, vec![item, rest], site)
            })
        } else {
            Expr::primitive(WellKnown::List, arguments.collect(), site)
        };
        bindings.push(Binding { variable, value });
    }
    Expr::Let(bindings, Box::new(clause.body))
}

fn contains(code: &Expr, is_wanted: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    code.walk(&mut |expr| found |= is_wanted(expr));
    found
}
