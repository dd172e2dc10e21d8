//! Turns a cell into a plain local. This undoes assignment conversion where escape analysis allows.
//!
//! ```text
//! x = MakeCell(0); SetCell(x, 1); t = CellValue(x)    becomes    x = 0; x = 1; t = x
//! ```
//!
//! Nothing may be able to tell the difference. So no other function may have the cell, and no
//! continuation that could be re-entered may be captured while it is live, since a frame would then
//! save a copy of the value.

use index_vec::{IndexVec, index_vec};
use ir::Constant;
use ir::primitives::WellKnown;
use lower::{Action, Code, Exit, Function, Local, Operand, Operation, Statement, liveness};

use super::reentry::Reentry;

pub fn move_cells_to_registers(code: &mut Code) {
    let reentry = Reentry::of(code);
    for function in &mut code.functions {
        if let Some(is_private) = private_cells(function, &reentry) {
            for block in &mut function.blocks {
                block.statements = std::mem::take(&mut block.statements)
                    .into_iter()
                    .flat_map(|s| rewrite(s, &is_private))
                    .flatten()
                    .collect();
                if let Exit::Branch(test, ..) = &mut block.exit
                    && accessed_cell(test).is_some_and(|cell| is_private[cell])
                {
                    test.action = Action::Move;
                }
            }
        }
    }
}

/// Which locals are such cells, unless none is a cell at all.
fn private_cells(function: &Function, reentry: &Reentry) -> Option<IndexVec<Local, bool>> {
    let mut is_private = index_vec![false; function.locals.len()];
    let cells = function
        .statements()
        .filter(|statement| makes_cell(&statement.operation))
        .filter_map(|statement| statement.target);
    cells.map(|cell| is_private[cell] = true).last()?;
    let live = liveness::live_in(function)?;
    let mut share = |operands: &[Operand]| {
        operands
            .iter()
            .for_each(|operand| operand.for_each_local(&mut |local| is_private[local] = false))
    };
    for operation in function.statements().map(|statement| &statement.operation) {
        share(&operation.operands[usize::from(accessed_cell(operation).is_some())..]);
    }
    for block in &function.blocks {
        match &block.exit {
            Exit::Branch(test, ..) if reads_cell(test) => {}
            exit => share(exit.operands()),
        }
    }
    for block in &function.blocks {
        if let Exit::Call { call, returned, .. } = &block.exit
            && !reentry.call_returns_once(call)
        {
            live[returned.block]
                .iter()
                .for_each(|&local| is_private[local] = false);
        }
    }
    Some(is_private)
}

fn makes_cell(operation: &Operation) -> bool {
    operation.is(WellKnown::Cell) || operation.is(WellKnown::PackedCell)
}

fn reads_cell(operation: &Operation) -> bool {
    operation.is(WellKnown::CellRef) || operation.is(WellKnown::PackedCellRef)
}

fn sets_cell(operation: &Operation) -> bool {
    operation.is(WellKnown::CellSet) || operation.is(WellKnown::PackedCellSet)
}

fn accessed_cell(operation: &Operation) -> Option<Local> {
    match operation.operands.first() {
        Some(&Operand::Local(cell)) if reads_cell(operation) || sets_cell(operation) => Some(cell),
        _ => None,
    }
}

fn rewrite(mut statement: Statement, is_private: &IndexVec<Local, bool>) -> [Option<Statement>; 2] {
    let Statement { target, operation } = &mut statement;
    let cell = if makes_cell(operation) {
        *target
    } else {
        accessed_cell(operation)
    };
    if !cell.is_some_and(|cell| is_private[cell]) {
        return [Some(statement), None];
    }
    let mut result = None;
    if sets_cell(operation) {
        let unspecified = Operation::new(
            Action::Move,
            vec![Operand::Constant(Constant::Unspecified)],
            operation.site,
        );
        result = std::mem::replace(target, cell).map(|target| Statement {
            target: Some(target),
            operation: unspecified,
        });
        operation.operands.remove(0);
    }
    operation.action = Action::Move;
    [Some(statement), result]
}
