//! Where a function can be resumed, and how its frames are laid out.

use clr::Type;
use ir::OutputKind;
use lower::{BlockId, FunctionId};

use crate::emitter::Emitter;
use crate::il::Label;
use crate::object::{MethodId, SiteRow};

/// The fields of the runtime's small frames, each in the first class that has it.
pub const FRAME_FIELDS: [(&str, &str); 8] = [
    ("Frame1", "A"),
    ("Frame2", "B"),
    ("Frame3", "C"),
    ("Frame4", "D"),
    ("Frame5", "E"),
    ("Frame6", "F"),
    ("Frame7", "G"),
    ("Frame8", "H"),
];

/// The places at which a function can be resumed.
pub struct Resumption {
    pub method: MethodId,
    /// In order, after the function's start if it checks its budget.
    pub exits: Vec<BlockId>,
    pub checks_budget: bool,
    pub first_row: SiteRow,
}

pub enum ColdPath {
    OutOfBudget(Label),
    /// The call that ends `block` signalled unwinding. If it may have meant a number, go back to `false_alarm`.
    Unwinding {
        label: Label,
        block: BlockId,
        false_alarm: Option<Label>,
    },
}

impl Resumption {
    pub fn plan(emitter: &mut Emitter<'_>, id: FunctionId) -> Option<Resumption> {
        let code = emitter.code;
        let function = &code.functions[id];
        let unwinding = || {
            function.blocks.iter_enumerated().filter(|(_, block)| {
                block
                    .exit
                    .may_unwind(|callee| code.functions[callee].unwinds)
            })
        };
        let checks_budget = unwinding().any(|(_, block)| block.exit.call().is_some());
        let exits: Vec<_> = unwinding()
            .filter(|(_, block)| block.exit.resumption().is_some())
            .map(|(id, _)| id)
            .collect();
        let call_sites = exits
            .iter()
            .map(|&block| function.blocks[block].exit.call().map(|call| call.site));
        let sites: Vec<_> = checks_budget
            .then_some(None)
            .into_iter()
            .chain(call_sites)
            .collect();
        (!sites.is_empty()).then(|| {
            let name = format!("resume {}", function.name);
            let method = emitter.define_static_method(
                &name,
                &[Type::FRAME, Type::Object, Type::Int32],
                Type::Object,
            );
            Resumption {
                method,
                exits,
                checks_budget,
                first_row: emitter.sites.consecutive_rows(&code.module, &sites),
            }
        })
    }

    pub fn row_of(&self, block: BlockId) -> SiteRow {
        let index = self
            .exits
            .binary_search(&block)
            .expect("the exit can save a frame");
        SiteRow(self.first_row.0 + u32::from(self.checks_budget) + index as u32)
    }
}

impl Emitter<'_> {
    /// A frame's pointer to its resume method doesn't keep an assembly from being unloaded, so
    /// evaluated code saves an object of its own after the variables.
    pub fn frame_size(&self, variables: usize) -> usize {
        variables + usize::from(self.kind == OutputKind::Evaluated)
    }

    /// Whether a frame holds its variables in fields, and not in an array.
    pub fn is_small_frame(&self, variables: usize) -> bool {
        self.frame_size(variables) <= FRAME_FIELDS.len()
    }
}
