//! Finds the calls that may return more than once, because a continuation is captured during them.

use index_vec::{IndexVec, index_vec};
use lower::{Call, Callee, Code, FunctionId};

/// For each function, whether a continuation may be captured during a call of it.
pub struct Reentry(IndexVec<FunctionId, bool>);

impl Reentry {
    pub fn of(code: &Code) -> Reentry {
        let mut callers: IndexVec<FunctionId, Vec<FunctionId>> =
            index_vec![Vec::new(); code.functions.len()];
        let mut pending = Vec::new();
        for (caller, function) in code.functions.iter_enumerated() {
            for call in function.calls() {
                match call.callee {
                    Callee::Function(callee) => callers[callee].push(caller),
                    // What a handler captures never returns from a `raise`.
                    _ if call.never_returns() || call.only_waits() => {}
                    Callee::Value | Callee::FlonumEntry | Callee::Operator(_) => {
                        pending.push(caller)
                    }
                }
            }
        }
        let mut may_capture = index_vec![false; code.functions.len()];
        while let Some(function) = pending.pop() {
            may_capture[function] = true;
            pending.append(&mut callers[function]);
        }
        Reentry(may_capture)
    }

    pub fn returns_once(&self, function: FunctionId) -> bool {
        !self.0[function]
    }

    pub fn call_returns_once(&self, call: &Call) -> bool {
        call.only_waits()
            || matches!(call.callee, Callee::Function(callee) if self.returns_once(callee))
    }
}
