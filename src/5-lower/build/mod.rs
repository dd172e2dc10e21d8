//! Makes the procedures and functions of the lowered code.

mod body;

use index_vec::IndexVec;
use ir::{Binding, Expr, Lambda, LibraryName, Program, Storage, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::closures::{Access, Plans};
use super::{Captures, ClosureStyle, Code, Entry, Function, FunctionId, Procedure, ProcedureId};

/// Each field is a parameter of the closure's constructor, and the CLR limits those.
const MOST_CAPTURE_FIELDS: usize = 256;

pub fn build(
    program: Program,
    labels: &FxHashSet<VariableId>,
    plans: &Plans,
    style: ClosureStyle,
    starts: Vec<(LibraryName, VariableId)>,
) -> Code {
    let layout = Layout::new(&program, labels, plans);
    let mut functions = IndexVec::new();
    let mut procedures = IndexVec::new();
    for (&variable, plan) in plans {
        let lambda = layout.known[&variable].lambda;
        let mut entries = Vec::new();
        for clause in &lambda.clauses {
            let function = functions.push(body::build_function(&layout, variable, clause));
            entries.push(Entry {
                required: clause.parameters.len(),
                has_rest: clause.rest.is_some(),
                function,
            });
        }
        let captures = match (plan.access, style) {
            (Access::Arguments, _) => Captures::None,
            (Access::Closure, ClosureStyle::Flat) if plan.captures.len() <= MOST_CAPTURE_FIELDS => {
                Captures::Fields(plan.captures.len() as u32)
            }
            (Access::Closure, _) => Captures::Environment,
        };
        if !plan.escapes && !starts.iter().any(|&(_, start)| start == variable) {
            entries.clear();
        }
        let takes_self = plan.access == Access::Closure;
        procedures.push(Procedure {
            name: lambda.name.clone(),
            site: lambda.site,
            captures,
            entries,
            takes_self,
        });
    }
    functions
        .iter_mut()
        .for_each(|function: &mut Function| super::tidy::tidy(function));

    let starts = starts
        .into_iter()
        .map(|(library, start)| (library, layout.known[&start].procedure))
        .collect();
    let global_procedure = |(global, storage): (_, &Storage)| match storage {
        Storage::Procedure(variable) => Some((global, layout.known.get(variable)?.procedure)),
        Storage::Constant | Storage::Variable | Storage::External => None,
    };
    let global_procedures = program
        .storage
        .iter_enumerated()
        .filter_map(global_procedure)
        .collect();
    Code {
        module: program.module,
        storage: program.storage,
        functions,
        procedures,
        global_procedures,
        flonum_fields: FxHashSet::default(),
        starts,
        is_only_scheme: program.is_only_scheme,
    }
}

/// What every function needs to know about the others.
struct Layout<'a> {
    program: &'a Program,
    labels: &'a FxHashSet<VariableId>,
    plans: &'a Plans,
    known: FxHashMap<VariableId, Known<'a>>,
}

#[derive(Clone, Copy)]
struct Known<'a> {
    lambda: &'a Lambda,
    procedure: ProcedureId,
    /// Each further clause has the next function.
    first_function: FunctionId,
}

impl<'a> Layout<'a> {
    fn new(program: &'a Program, labels: &'a FxHashSet<VariableId>, plans: &'a Plans) -> Self {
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
