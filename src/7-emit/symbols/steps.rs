//! What each statement and exit of lowered code shows a debugger.

use ir::{Module, Name, SiteId};
use lower::{Action, BlockId, Exit, Function, Local, Operand, Operation};

/// Where the code of a statement or of a block's exit starts.
#[derive(Clone, Copy)]
pub struct Step {
    pub block: BlockId,
    /// One past the last statement for the exit.
    pub index: usize,
    pub offset: usize,
}

/// The name of the variable that `local` holds, if the source gives it one.
pub fn name_of<'a>(module: &'a Module, function: &Function, local: Local) -> Option<&'a Name> {
    let variable = &module.variables[function.locals[local].variable?];
    (!variable.is_temporary()).then_some(&variable.name)
}

impl Step {
    pub fn site(self, function: &Function) -> Option<SiteId> {
        // An operation without a place of its own has its function's.
        let of_operation = |operation: &Operation| {
            let is_placed =
                matches!(operation.action, Action::Operator(_)) || operation.site != function.site;
            is_placed.then_some(operation.site)
        };
        let block = &function.blocks[self.block];
        match (block.statements.get(self.index), &block.exit) {
            (Some(statement), _) => of_operation(&statement.operation),
            (None, Exit::Branch(test, ..)) => of_operation(test),
            (None, Exit::Return(Operand::Nested(value))) => of_operation(value),
            (None, exit) => exit.call().map(|call| call.site),
        }
    }

    /// Visits the locals that it reads or assigns.
    pub fn for_each_local(self, function: &Function, mut visit: impl FnMut(Local)) {
        let block = &function.blocks[self.block];
        let statement = block.statements.get(self.index);
        let operands = statement.map_or(block.exit.operands(), |it| &it.operation.operands);
        for operand in operands {
            operand.for_each_local(&mut visit);
        }
        match statement {
            Some(statement) => statement.target.into_iter().for_each(visit),
            None => block.exit.results().for_each(visit),
        }
    }
}
