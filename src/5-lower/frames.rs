//! Decides what each frame saves: the locals that are live after its call.
//!
//! ```text
//! t = Car(items)
//! call walk(Cdr(items)) -> rest; saves [t]
//! return Cons(t, rest)
//! ```
//!
//! A frame holds nothing else, such as `items` here, so a deep recursion keeps no garbage alive.

use index_vec::IndexVec;

use super::{Callee, Exit, Frames, Function, FunctionId, liveness};

/// The CLR allows 65,534 locals in a method, and its JIT is slow long before that.
const MOST_LOCALS: usize = 20_000;

pub fn plan_frames(function: &mut Function, unwinds: &IndexVec<FunctionId, bool>) {
    let Some(live) = liveness::live_in(function).filter(|_| function.locals.len() <= MOST_LOCALS)
    else {
        function.frames = Frames::Spilled;
        return;
    };
    let frames = function.blocks.iter_enumerated().filter_map(|(id, block)| {
        let landing = block
            .exit
            .resumption()
            .filter(|_| !matches!(block.exit, Exit::Suspend { .. }))
            .filter(|_| block.exit.may_unwind(|callee| unwinds[callee]))?;
        Some((
            id,
            live[landing.block]
                .iter()
                .copied()
                .filter(|&local| Some(local) != landing.result)
                .collect(),
        ))
    });
    function.frames = Frames::Live(frames.collect());
}

impl Exit {
    /// Whether the stack can start or go on unwinding here, given which functions unwind.
    pub fn may_unwind(&self, unwinds: impl Fn(FunctionId) -> bool) -> bool {
        match self.call().map(|call| &call.callee) {
            Some(&Callee::Function(callee)) => unwinds(callee),
            Some(Callee::Value | Callee::FlonumEntry | Callee::Operator(_)) => true,
            None => matches!(self, Exit::Poll(_) | Exit::Suspend { .. }),
        }
    }
}
