//! Finds the functions that a host can call with no machine of the runtime beneath them.
//!
//! A **formula** such as `(lambda (x) (if (> x 0) (* x rate) 0))` only reads variables and computes
//! with unboxed numbers. It ends promptly and can reach nothing, so it needs no limits or sandbox. And
//! since it changes nothing, the host can start again in the usual way if it fails or needs its cold code.

use ir::primitives::{Effect, Parameter, WellKnown};
use ir::{Operator, Types};

use crate::code::{Action, BlockId, Exit, Function, Operand, Operation};

impl Function {
    pub fn is_formula(&self) -> bool {
        let mut is_hot = vec![false; self.blocks.len()];
        is_hot[0] = true;
        for (id, block) in self.blocks.iter_enumerated() {
            if !is_hot[id.index()] {
                continue;
            }
            let goes_on = match block.exit {
                Exit::Jump(_) | Exit::Branch(..) => block.exit.successors().all(|next| next > id),
                Exit::Return(_) | Exit::Suspend { .. } | Exit::Unreachable => true,
                Exit::TailCall(_) | Exit::Call { .. } | Exit::Poll(_) => false,
            };
            let is_prompt = block.operations().all(|(_, it)| is_prompt(it))
                && block.exit.operands().iter().all(has_prompt_parts);
            if !(goes_on && is_prompt) {
                return false;
            }
            if !matches!(block.exit, Exit::Suspend { .. }) {
                let mark = |next: BlockId| is_hot[next.index()] = true;
                block.exit.successors().for_each(mark);
            }
        }
        true
    }
}

fn is_prompt(operation: &Operation) -> bool {
    // A number in a box may be of any size.
    let is_small = |it: &Parameter| !it.clr_type.is_reference() || it.accepts == Types::all();
    let is_itself = match &operation.action {
        Action::Move | Action::LoadCapture(..) => true,
        Action::Operator(Operator::Primitive(it)) => {
            operation.is(WellKnown::VariableRef)
                || (it.effect == Effect::Pure
                    && !it.method.result.is_reference()
                    && it.parameters.iter().all(is_small))
        }
        _ => false,
    };
    is_itself && operation.operands.iter().all(has_prompt_parts)
}

fn has_prompt_parts(operand: &Operand) -> bool {
    match operand {
        Operand::Nested(operation) => is_prompt(operation),
        Operand::Local(_) | Operand::Constant(_) | Operand::Procedure(_) => true,
    }
}
