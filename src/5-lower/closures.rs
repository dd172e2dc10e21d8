//! Finds what each procedure captures, and decides how it gets those variables.
//!
//! Unoptimized, a closure holds its captures in an `object[]` environment. Optimized, it is a flat
//! closure, with a field for each. And if every use of a procedure is a direct call, it needs no
//! closure at all, since its callers can pass the captures as further arguments. That is lambda lifting:
//!
//! ```scheme
//! (define (scale factor items)
//!   (define (walk items) ... factor ... (walk (cdr items)) ...)
//!   (walk items))
//! ```
//!
//! ```text
//! function scale(factor, items)    tail call walk(items, factor)
//! function walk(items, factor)     ... call walk(Cdr(items), factor) ...
//! ```
//!
//! # Invariants
//!
//! - A capture is a copy of a value. That is sound because no variable is assigned after linking.
//! - A procedure that calls a lifted one captures what that one needs.
//! - Top-level procedures capture nothing, and are never captured.
//! - In shared code, any other procedure that escapes has [`Program::run`] as its first capture.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use ir::{Binding, Expr, Lambda, Program, Storage, VariableId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A procedure that would need more arguments than this keeps its closure.
const MOST_LIFTED_PARAMETERS: usize = 9;

/// How procedures reach the variables that they capture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClosureStyle {
    /// Through an `object[]` environment.
    Environments,
    /// As extra arguments if every call is known, and otherwise through the closure's own fields.
    Flat,
}

/// One for every procedure that is not a label, outer ones first.
pub type Plans = IndexMap<VariableId, Plan, FxBuildHasher>;

pub struct Plan {
    pub access: Access,
    /// The variables, and the closures of other procedures, that it needs from outside.
    pub captures: Vec<VariableId>,
    /// Whether it is used other than by a direct call.
    pub escapes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Callers pass the captures, if there are any, after the arguments.
    Arguments,
    /// Callers pass the closure before the arguments.
    Closure,
}

pub fn plan(program: &Program, labels: &FxHashSet<VariableId>, style: ClosureStyle) -> Plans {
    let mut survey = Survey::new(labels, program.run);
    survey.group(&program.procedures, None);
    for global in program.exposed() {
        if let Storage::Procedure(variable) = program.storage[global] {
            survey.escaping.insert(variable);
        }
    }
    let mut plans = Plans::default();
    for group in &survey.groups {
        survey.plan_group(group, style, &mut plans);
    }
    plans
}

struct Survey<'a> {
    labels: &'a FxHashSet<VariableId>,
    run: Option<VariableId>,
    /// Each comes after the groups whose scope it is in.
    groups: Vec<&'a [Binding<Lambda>]>,
    lambdas: FxHashMap<VariableId, &'a Lambda>,
    escaping: FxHashSet<VariableId>,
    /// For each variable, the number of procedures around its binding.
    depths: FxHashMap<VariableId, usize>,
    free: FxHashMap<VariableId, BTreeSet<VariableId>>,
    /// The free variables so far of each procedure around the expression being visited.
    open: Vec<BTreeSet<VariableId>>,
}

impl<'a> Survey<'a> {
    fn new(labels: &'a FxHashSet<VariableId>, run: Option<VariableId>) -> Self {
        Survey {
            labels,
            run,
            groups: Vec::new(),
            lambdas: FxHashMap::default(),
            escaping: FxHashSet::default(),
            depths: FxHashMap::default(),
            free: FxHashMap::default(),
            open: Vec::new(),
        }
    }

    fn visit(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Local(variable, _) => {
                self.escaping.insert(*variable);
                self.note_use(*variable);
            }
            Expr::Call(callee, arguments, _) => {
                match **callee {
                    Expr::Local(variable, _) if self.is_direct(variable, arguments.len()) => {
                        self.note_use(variable)
                    }
                    _ => self.visit(callee),
                }
                arguments.iter().for_each(|argument| self.visit(argument));
            }
            Expr::Fix(group, body) => self.group(group, Some(body)),
            _ => {
                if let Expr::Let(bindings, _) = expr {
                    bindings
                        .iter()
                        .for_each(|binding| self.bind(binding.variable));
                }
                expr.for_each_child(|child| self.visit(child));
            }
        }
    }

    fn is_direct(&self, callee: VariableId, count: usize) -> bool {
        self.lambdas
            .get(&callee)
            .is_some_and(|lambda| lambda.clause_for(count).is_some())
    }

    fn group(&mut self, group: &'a [Binding<Lambda>], body: Option<&'a Expr>) {
        let are_labels = group
            .iter()
            .any(|member| self.labels.contains(&member.variable));
        for member in group {
            self.bind(member.variable);
            self.lambdas.insert(member.variable, &member.value);
        }
        if are_labels {
            group.iter().for_each(|member| self.clauses(&member.value));
        } else {
            self.groups.push(group);
            for member in group {
                self.open.push(BTreeSet::new());
                self.clauses(&member.value);
                let free = self.open.pop().unwrap_or_default();
                free.iter().for_each(|&variable| self.note_use(variable));
                self.free.insert(member.variable, free);
            }
        }
        if let Some(body) = body {
            self.visit(body);
            group.iter().for_each(|it| self.capture_run(it.variable));
        }
    }

    /// Only at the end of its scope is it known whether a procedure escapes.
    fn capture_run(&mut self, procedure: VariableId) {
        if let Some(run) = self.run
            && self.escaping.contains(&procedure)
        {
            self.free.entry(procedure).or_default().insert(run);
            self.note_use(run);
        }
    }

    fn clauses(&mut self, lambda: &'a Lambda) {
        for clause in &lambda.clauses {
            clause.variables().for_each(|variable| self.bind(variable));
            self.visit(&clause.body);
        }
    }

    fn bind(&mut self, variable: VariableId) {
        self.depths.insert(variable, self.open.len());
    }

    fn note_use(&mut self, variable: VariableId) {
        // Top-level procedures, at depth 0, are never captured.
        if (1..self.open.len()).contains(&self.depths[&variable])
            && let Some(free) = self.open.last_mut()
        {
            free.insert(variable);
        }
    }

    fn plan_group(&self, group: &[Binding<Lambda>], style: ClosureStyle, plans: &mut Plans) {
        for Binding { variable, .. } in group {
            let escapes = self.escaping.contains(variable);
            plans.insert(
                *variable,
                Plan {
                    access: Access::Arguments,
                    captures: Vec::new(),
                    escapes,
                },
            );
        }
        // Captures only grow, and a procedure that needs a closure goes on needing it.
        let mut is_settled = false;
        while !is_settled {
            is_settled = true;
            for Binding { variable, value } in group {
                let captures = self.captures(*variable, plans);
                let parameters = value
                    .clauses
                    .iter()
                    .map(|clause| clause.variables().count())
                    .max()
                    .unwrap_or(0);
                let plan = &mut plans[variable];
                let can_lift = style == ClosureStyle::Flat
                    && !plan.escapes
                    && parameters + captures.len() <= MOST_LIFTED_PARAMETERS;
                let access = if captures.is_empty() || can_lift {
                    plan.access
                } else {
                    Access::Closure
                };
                is_settled &= access == plan.access && captures == plan.captures;
                (plan.access, plan.captures) = (access, captures);
            }
        }
    }

    fn captures(&self, procedure: VariableId, plans: &Plans) -> Vec<VariableId> {
        let mut captures: BTreeSet<_> = plans[&procedure].captures.iter().copied().collect();
        for variable in &self.free[&procedure] {
            match plans.get(variable) {
                Some(Plan {
                    access: Access::Arguments,
                    captures: needed,
                    ..
                }) => captures.extend(needed),
                Some(Plan {
                    access: Access::Closure,
                    ..
                })
                | None => captures.extend([variable]),
            }
        }
        captures.remove(&procedure);
        let run = self.run.and_then(|run| captures.take(&run));
        run.into_iter().chain(captures).collect()
    }
}
