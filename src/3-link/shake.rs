//! Drops the top-level definitions that nothing reaches, and keeps every effect.

use index_vec::{IndexVec, index_vec};
use ir::{Expr, GlobalId, Lambda, Operator, Program, Storage, VariableId};
use rustc_hash::FxHashMap;

pub fn shake(program: &mut Program) {
    let Reach {
        used,
        unreached_procedures,
        ..
    } = Reach::of(program);
    let dead: rustc_hash::FxHashSet<VariableId> = unreached_procedures.into_keys().collect();
    program
        .procedures
        .retain(|procedure| !dead.contains(&procedure.variable));
    for body in &mut program.module.bodies {
        // The last form stays, since a program's value may be its exit code.
        let mut last = body.forms.pop();
        body.forms.retain(|form| is_needed(form, &used));
        last.take_if(|form| matches!(form, Expr::Define(..)) && !is_needed(form, &used));
        body.forms.push(last.unwrap_or(Expr::UNSPECIFIED));
    }
}

fn is_needed(form: &Expr, used: &IndexVec<GlobalId, bool>) -> bool {
    match form {
        Expr::Define(global, value) => used[*global] || !value.is_removable(),
        other => !other.is_removable(),
    }
}

struct Reach<'a> {
    used: IndexVec<GlobalId, bool>,
    /// The values without effects that a global is defined as, until it is used.
    unreached_values: IndexVec<GlobalId, Vec<&'a Expr>>,
    unreached_procedures: FxHashMap<VariableId, &'a Lambda>,
    pending: Vec<&'a Expr>,
}

impl<'a> Reach<'a> {
    fn of(program: &'a Program) -> Self {
        let count = program.module.globals.len();
        let mut reach = Reach {
            used: index_vec![false; count],
            unreached_values: index_vec![Vec::new(); count],
            unreached_procedures: program
                .procedures
                .iter()
                .map(|p| (p.variable, &p.value))
                .collect(),
            pending: Vec::new(),
        };
        for body in &program.module.bodies {
            for (index, form) in body.forms.iter().enumerate() {
                match form {
                    Expr::Define(global, value) if value.is_removable() => {
                        reach.unreached_values[*global].push(value)
                    }
                    _ if index + 1 < body.forms.len() && form.is_removable() => {}
                    _ => reach.pending.push(form),
                }
            }
        }
        for global in program.exposed() {
            reach.global(global);
            if let Storage::Procedure(variable) = program.storage[global] {
                reach.procedure(variable);
            }
        }
        while let Some(code) = reach.pending.pop() {
            code.walk(&mut |expr| match *expr {
                Expr::Local(variable, _) => reach.procedure(variable),
                Expr::Global(global, _) | Expr::Operation(Operator::CheckDefined(global), ..) => {
                    reach.global(global)
                }
                _ => {}
            });
        }
        reach
    }

    fn global(&mut self, global: GlobalId) {
        self.used[global] = true;
        self.pending.append(&mut self.unreached_values[global]);
    }

    fn procedure(&mut self, variable: VariableId) {
        if let Some(lambda) = self.unreached_procedures.remove(&variable) {
            self.pending
                .extend(lambda.clauses.iter().map(|clause| &clause.body));
        }
    }
}
