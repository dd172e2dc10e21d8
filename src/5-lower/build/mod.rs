//! Makes the procedures and functions of the lowered code.

mod body;
mod layout;

use index_vec::IndexVec;
use ir::{LibraryName, Program, Storage, VariableId};
use rustc_hash::FxHashSet;

use super::closures::{Access, Plans};
use super::{Captures, ClosureStyle, Code, EntryPoint, Function, Procedure, Representation};
use layout::Layout;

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
            entries.push(EntryPoint {
                required: clause.parameters.len(),
                has_rest: clause.rest.is_some(),
                function,
            });
        }
        let captures = match (plan.access, style) {
            (Access::Arguments, _) => Captures::None,
            (Access::Closure, ClosureStyle::Flat) if plan.captures.len() <= MOST_CAPTURE_FIELDS => {
                Captures::Fields(vec![Representation::Object; plan.captures.len()])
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
            flonum_entry: None,
            number_versions: Vec::new(),
            shows_run: program.run.is_some() && plan.escapes && takes_self,
            takes_self,
            needs_driver: true,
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
        _ => None,
    };
    let global_procedures = program
        .storage
        .iter_enumerated()
        .filter_map(global_procedure)
        .collect();
    let allows_packing = program.allows_packing();
    let mut storage = program.storage;
    for &copy in &program.sharing.copies {
        let is_procedure = matches!(storage[copy], Storage::Procedure(_));
        storage[copy] = Storage::Sibling { is_procedure };
    }
    Code {
        module: program.module,
        storage,
        shared_literals: program.sharing.literals,
        functions,
        procedures,
        global_procedures,
        flonum_fields: FxHashSet::default(),
        starts,
        is_only_scheme: program.is_only_scheme,
        allows_packing,
        is_optimized: style == ClosureStyle::Flat,
        is_library: false,
        is_called_by_host: false,
        packs_vectors: false,
    }
}
