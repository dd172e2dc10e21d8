//! Puts the finished versions in the place of the program's functions.

use index_vec::IndexVec;
use lower::{Callee, Code, Exit, Function, FunctionId, Representation};
use rustc_hash::FxHashMap;

use super::versions::Version;

/// Replaces the program's functions with the versions that its procedures reach.
pub fn install(
    code: &mut Code,
    mut versions: IndexVec<FunctionId, Version>,
    entries: &FxHashMap<FunctionId, FunctionId>,
) {
    let mut reached = indexmap::IndexSet::<FunctionId>::new();
    for entry in code
        .procedures
        .iter_mut()
        .flat_map(|procedure| &mut procedure.entries)
    {
        entry.function = FunctionId::new(reached.insert_full(entries[&entry.function]).0);
    }
    code.functions.clear();
    while let Some(&next) = reached.get_index(code.functions.len()) {
        let version = &mut versions[next];
        let mut function = version
            .code
            .take()
            .expect("every version has been compiled");
        function.result = version.returns.form.unwrap_or(Representation::Object);
        lower::tidy::tidy(&mut function);
        change_callees(&mut function, |callee| {
            FunctionId::new(reached.insert_full(callee).0)
        });
        code.functions.push(function);
    }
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
