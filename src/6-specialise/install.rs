//! Puts the finished versions in the place of the program's functions and procedures.

use index_vec::IndexVec;
use indexmap::IndexSet;
use lower::{
    Action, Callee, Captures, Code, EntryPoint, Exit, Function, FunctionId, Procedure, ProcedureId,
    Representation,
};
use rustc_hash::FxHashMap;

use super::versions::{Closures, Specialiser, Version};

/// What a [`Specialiser`] has made, apart from the code that it borrowed.
pub struct Finished {
    versions: IndexVec<FunctionId, Version>,
    entries: FxHashMap<FunctionId, FunctionId>,
    closures: Closures,
    flonum_entries: Vec<(ProcedureId, FunctionId)>,
    number_entries: Vec<(ProcedureId, Vec<FunctionId>)>,
}

impl From<Specialiser<'_>> for Finished {
    fn from(specialiser: Specialiser<'_>) -> Finished {
        Finished {
            versions: specialiser.versions,
            entries: specialiser.entries,
            closures: specialiser.closures,
            flonum_entries: specialiser.flonum_entries,
            number_entries: specialiser.number_entries,
        }
    }
}

/// Replaces the program's functions with the versions that its procedures reach.
pub fn install(code: &mut Code, finished: Finished) {
    let Finished {
        mut versions,
        entries,
        closures,
        flonum_entries,
        number_entries,
    } = finished;
    let mut reached = IndexSet::<FunctionId>::new();
    let mut closure_entries = add_closures(code, &closures);
    for procedure in &mut code.procedures {
        // A closure that no code makes has not been compiled.
        procedure
            .entries
            .retain(|it| entries.contains_key(&it.function));
        for entry in &mut procedure.entries {
            entry.function = reach(&mut reached, entries[&entry.function]);
        }
    }
    for (procedure, id) in flonum_entries {
        if forms(&versions[id]).any(|form| form == Representation::Double) {
            code.procedures[procedure].flonum_entry = Some(reach(&mut reached, id));
        }
    }
    for (procedure, mut ids) in number_entries {
        ids.retain(|&id| spares_a_box(&versions[id]));
        let ids = ids.into_iter().map(|id| reach(&mut reached, id));
        code.procedures[procedure].number_versions = ids.collect();
    }
    code.functions.clear();
    while let Some(&next) = reached.get_index(code.functions.len()) {
        let version = &mut versions[next];
        let mut function = version
            .code
            .take()
            .expect("every version has been compiled");
        function.result = version.returns.form.unwrap_or(Representation::Object);
        function.returns_cold_results = version.returns.form == Some(Representation::Object);
        function.is_for_host = version.is_for_host;
        lower::tidy::tidy(&mut function);
        change_callees(&mut function, |callee| reach(&mut reached, callee));
        for statement in function.blocks.iter().flat_map(|it| &it.statements) {
            if let Action::NewClosure(id) = statement.operation.action
                && let Some(mut entry) = closure_entries.remove(&id)
            {
                entry.function = reach(&mut reached, entry.function);
                code.procedures[id].entries = vec![entry];
            }
        }
        code.functions.push(function);
    }
}

/// How a version takes its arguments and gives its result.
fn forms(version: &Version) -> impl Iterator<Item = Representation> {
    let parameters = version.parameters.iter().map(|it| it.form);
    parameters.chain(version.returns.form)
}

/// Whether it can return, and takes or gives some number unboxed.
fn spares_a_box(version: &Version) -> bool {
    let code = version.code.as_ref().expect("it has been compiled");
    let returned = code.blocks.iter().filter_map(|block| match &block.exit {
        Exit::Return(value) => Some(code.locals[value.local()?].representation),
        _ => None,
    });
    !version.returns.any.types.is_empty()
        && (forms(version).chain(returned)).any(|form| form != Representation::Object)
}

fn reach(reached: &mut IndexSet<FunctionId>, version: FunctionId) -> FunctionId {
    FunctionId::new(reached.insert_full(version).0)
}

/// Makes a procedure of each version of a closure. Gives their entries, which are still to be reached.
fn add_closures(code: &mut Code, closures: &Closures) -> FxHashMap<ProcedureId, EntryPoint> {
    let mut entries = FxHashMap::default();
    for (&id, closure) in closures {
        let source = &code.procedures[closure.source];
        let function = closure.entry;
        entries.insert(
            id,
            EntryPoint {
                function,
                ..source.entries[0]
            },
        );
        let procedure = Procedure {
            captures: Captures::Fields(closure.captures.iter().map(|it| it.form).collect()),
            ..source.clone()
        };
        match code.procedures.get_mut(id) {
            Some(replaced) => *replaced = procedure,
            None => assert_eq!(code.procedures.push(procedure), id),
        }
    }
    entries
}

pub fn change_callees(function: &mut Function, mut change: impl FnMut(FunctionId) -> FunctionId) {
    for block in &mut function.blocks {
        if let Exit::TailCall(call) | Exit::Call { call, .. } = &mut block.exit
            && let Callee::Function(callee) = &mut call.callee
        {
            *callee = change(*callee);
        }
    }
}
