//! Decides which method each function becomes.

use index_vec::{IndexVec, index_vec};
use lower::{Callee, Code, Function, FunctionId, ProcedureId, Representation};

/// `Procedure` has an entry without an array for each count up to this.
pub const MOST_DIRECT_ARGUMENTS: usize = 6;

/// Which method a function is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Static,
    /// The procedure's entry for this many arguments.
    Entry(ProcedureId, usize),
}

/// A function is its procedure's entry where the signatures agree, unless direct calls would then
/// need an object that they otherwise don't.
pub fn homes(code: &Code) -> IndexVec<FunctionId, Home> {
    let mut is_called: IndexVec<FunctionId, bool> = index_vec![false; code.functions.len()];
    for call in code.functions.iter().flat_map(Function::calls) {
        if let Callee::Function(callee) = call.callee {
            is_called[callee] = true;
        }
    }
    let mut homes = index_vec![Home::Static; code.functions.len()];
    for (id, procedure) in code.procedures.iter_enumerated() {
        for count in 0..=MOST_DIRECT_ARGUMENTS {
            if let Some(entry) = procedure.entry_for(count)
                && !entry.has_rest
                && code.functions[entry.function].result == Representation::Object
                && (procedure.takes_self || !is_called[entry.function])
            {
                homes[entry.function] = Home::Entry(id, count);
            }
        }
    }
    homes
}
