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
use lower::{
    Action, Callee, Code, Exit, Function, FunctionId, Local, Operand, Operation, Statement,
    liveness,
};

pub fn move_cells_to_registers(code: &mut Code) {
    let may_capture = functions_that_may_capture(code);
    for function in &mut code.functions {
        if let Some(is_private) = private_cells(function, &may_capture) {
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

fn functions_that_may_capture(code: &Code) -> IndexVec<FunctionId, bool> {
    let mut callers: IndexVec<FunctionId, Vec<FunctionId>> =
        index_vec![Vec::new(); code.functions.len()];
    let mut pending = Vec::new();
    for (caller, function) in code.functions.iter_enumerated() {
        for call in function.calls() {
            match call.callee {
                Callee::Function(callee) => callers[callee].push(caller),
                // What a handler captures never returns from a `raise`.
                _ if call.never_returns() => {}
                Callee::Value | Callee::Operator(_) => pending.push(caller),
            }
        }
    }
    let mut may_capture = index_vec![false; code.functions.len()];
    while let Some(function) = pending.pop() {
        may_capture[function] = true;
        pending.append(&mut callers[function]);
    }
    may_capture
}

/// Which locals are such cells, unless none is a cell at all.
fn private_cells(
    function: &Function,
    may_capture: &IndexVec<FunctionId, bool>,
) -> Option<IndexVec<Local, bool>> {
    let statements = || function.blocks.iter().flat_map(|block| &block.statements);
    let mut is_private = index_vec![false; function.locals.len()];
    let cells = statements()
        .filter(|statement| statement.operation.is(WellKnown::Cell))
        .filter_map(|statement| statement.target);
    cells.map(|cell| is_private[cell] = true).last()?;
    let live = liveness::live_in(function)?;
    let mut share = |operands: &[Operand]| {
        operands
            .iter()
            .for_each(|operand| operand.for_each_local(&mut |local| is_private[local] = false))
    };
    for operation in statements().map(|statement| &statement.operation) {
        share(&operation.operands[usize::from(accessed_cell(operation).is_some())..]);
    }
    for block in &function.blocks {
        match &block.exit {
            Exit::Branch(test, ..) if test.is(WellKnown::CellRef) => {}
            exit => share(exit.operands()),
        }
    }
    for block in &function.blocks {
        if let Exit::Call { call, returned, .. } = &block.exit
            && !matches!(call.callee, Callee::Function(callee) if !may_capture[callee])
        {
            live[returned.block]
                .iter()
                .for_each(|&local| is_private[local] = false);
        }
    }
    Some(is_private)
}

fn accessed_cell(operation: &Operation) -> Option<Local> {
    match operation.operands.first() {
        Some(&Operand::Local(cell))
            if operation.is(WellKnown::CellRef) || operation.is(WellKnown::CellSet) =>
        {
            Some(cell)
        }
        _ => None,
    }
}

fn rewrite(mut statement: Statement, is_private: &IndexVec<Local, bool>) -> [Option<Statement>; 2] {
    let Statement { target, operation } = &mut statement;
    let cell = if operation.is(WellKnown::Cell) {
        *target
    } else {
        accessed_cell(operation)
    };
    if !cell.is_some_and(|cell| is_private[cell]) {
        return [Some(statement), None];
    }
    let mut result = None;
    if operation.is(WellKnown::CellSet) {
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
