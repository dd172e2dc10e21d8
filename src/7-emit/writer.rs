//! The state of the method that is being written for a function. Other files add what it writes.

use clr::Type;
use index_vec::{IndexVec, index_vec};
use lower::{BlockId, Exit, Frames, Function, FunctionId, Local, Representation};
use rustc_hash::FxHashMap;

use crate::frames::{ColdPath, Prefixes, Resumption};
use crate::il::{Label, Slot};
use crate::method::MethodWriter;

/// The JIT doesn't optimize a method of over 2,000 blocks, and a check that is written out adds two.
const LARGEST_WITH_OPEN_CHECKS: usize = 900;

/// Writes one of a function's two methods.
pub struct FunctionWriter<'w, 'e, 'a> {
    pub method: &'w mut MethodWriter<'e, 'a>,
    pub id: FunctionId,
    pub function: &'a Function,
    pub resumption: Option<&'w Resumption>,
    pub is_resume_method: bool,
    pub slots: IndexVec<Local, Option<Slot>>,
    pub scratch: FxHashMap<Type, Slot>,
    /// Where a call of a .NET member leaves each `out` or `ref` parameter, by its place and its type.
    pub outputs: FxHashMap<(usize, Type), Slot>,
    /// The array that holds every local of a function whose frames are `Spilled`.
    pub spilled: Option<Slot>,
    pub budget: Option<Slot>,
    /// Found once, since it takes a walk and every resumed exit needs it.
    pub frame_cost: usize,
    pub resumed_frame_cost: usize,
    /// Counts down the jumps back until a loop next goes by way of the driver.
    pub fuel: Option<Slot>,
    pub labels: IndexVec<BlockId, Label>,
    /// Code that saves frames, which comes after the blocks.
    pub cold: Vec<ColdPath>,
    /// The code so far that fills large frames: those that wait for the driver, and the others.
    pub saves: [Prefixes<Saved>; 2],
    /// For calls through flonum entries.
    pub result_slots: Option<[Slot; 2]>,
    /// Where each `double` is copied on its way into a frame.
    pub flonum_bits: FxHashMap<Local, Slot>,
}

/// Where a variable of a frame comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Saved {
    Slot(Slot),
    /// A `long` that has the bits of a `double`.
    FlonumBits(Slot),
}

impl<'w, 'e, 'a> FunctionWriter<'w, 'e, 'a> {
    pub fn new(
        method: &'w mut MethodWriter<'e, 'a>,
        id: FunctionId,
        resumption: Option<&'w Resumption>,
        is_resume_method: bool,
    ) -> Self {
        let function = &method.emitter.code.functions[id];
        let budget = if is_resume_method {
            2
        } else {
            method.emitter.first_argument(id) + function.parameter_count
        };
        let polls = function
            .blocks
            .iter()
            .any(|block| matches!(block.exit, Exit::Poll(_)));
        method.has_room_for_branches = function.size() <= LARGEST_WITH_OPEN_CHECKS;
        FunctionWriter {
            id,
            function,
            resumption,
            is_resume_method,
            slots: index_vec![None; function.locals.len()],
            scratch: FxHashMap::default(),
            outputs: FxHashMap::default(),
            spilled: matches!(function.frames, Frames::Spilled)
                .then(|| method.il.new_local(Type::Objects)),
            budget: function.unwinds.then_some(Slot::Argument(budget as u16)),
            frame_cost: function.frame_cost(),
            resumed_frame_cost: function.resumed_frame_cost(),
            fuel: polls.then(|| method.il.new_local(Type::Int32)),
            labels: function
                .blocks
                .iter()
                .map(|_| method.il.new_label())
                .collect(),
            cold: Vec::new(),
            saves: Default::default(),
            result_slots: None,
            flonum_bits: FxHashMap::default(),
            method,
        }
    }

    pub fn planned(&self) -> &'w Resumption {
        self.resumption
            .expect("a function that saves frames can be resumed")
    }

    pub fn live_at(&self, block: BlockId) -> &'a [Local] {
        match &self.function.frames {
            Frames::Live(frames) => &frames[&block],
            Frames::Spilled => &[],
        }
    }
}

pub fn clr_type(representation: Representation) -> Type {
    match representation {
        Representation::Object => Type::Object,
        Representation::Long => Type::Int64,
        Representation::Double => Type::Double,
        Representation::Complex => Type::Complex,
    }
}
