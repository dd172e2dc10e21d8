//! Numbers the procedures and their functions, before any is built.

use ir::{Binding, Expr, Lambda, Program, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::closures::Plans;
use crate::code::{FunctionId, ProcedureId};

/// What every function needs to know about the others.
pub struct Layout<'a> {
    pub program: &'a Program,
    pub labels: &'a FxHashSet<VariableId>,
    pub plans: &'a Plans,
    pub known: FxHashMap<VariableId, Known<'a>>,
}

#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub lambda: &'a Lambda,
    pub procedure: ProcedureId,
    /// Each further clause has the next function.
    pub first_function: FunctionId,
}

impl<'a> Layout<'a> {
    pub fn new(program: &'a Program, labels: &'a FxHashSet<VariableId>, plans: &'a Plans) -> Self {
        let mut lambdas = FxHashMap::default();
        let mut note = |group: &'a [Binding<Lambda>]| {
            lambdas.extend(group.iter().map(|member| (member.variable, &member.value)))
        };
        note(&program.procedures);
        for root in program.roots() {
            root.walk(&mut |expr| {
                if let Expr::Fix(group, _) = expr {
                    note(group);
                }
            });
        }
        let mut known = FxHashMap::default();
        let mut first_function = FunctionId::new(0);
        for (index, variable) in plans.keys().enumerate() {
            let lambda = lambdas[variable];
            known.insert(
                *variable,
                Known {
                    lambda,
                    procedure: ProcedureId::new(index),
                    first_function,
                },
            );
            first_function += lambda.clauses.len();
        }
        Layout {
            program,
            labels,
            plans,
            known,
        }
    }
}
