//! What all the versions of a function need to know about it.

use index_vec::{IndexVec, index_vec};
use ir::Operator;
use ir::primitives::WellKnown;
use lower::liveness::{self, LiveIn};
use lower::{Action, Block, BlockId, Code, Exit, Function, Local, Operation, flow};
use rustc_hash::FxHashSet;

use super::demand::external_locals;

/// The JIT doesn't optimize a method that is much larger.
const MOST_LOCALS: usize = 3000;

pub struct Template {
    /// A statement that may go more than one way is the last of its block, which then jumps.
    pub function: Function,
    pub live: LiveIn,
    pub is_loop_header: IndexVec<BlockId, bool>,
    pub has_loops: bool,
    /// When each block is followed, among those that are waiting.
    pub turns: IndexVec<BlockId, usize>,
    pub reads: IndexVec<Local, u32>,
    pub assignments: IndexVec<Local, u32>,
    pub externals: FxHashSet<Local>,
}

impl Template {
    /// `None` if the function is too large to be worth it.
    pub fn of(code: &Code, source: &Function) -> Option<Template> {
        if source.locals.len() > MOST_LOCALS {
            return None;
        }
        let function = Function {
            blocks: split_blocks(code, source),
            ..source.clone()
        };
        let mut is_loop_header = index_vec![false; function.blocks.len()];
        let mut reads: IndexVec<Local, u32> = index_vec![0; function.locals.len()];
        let mut assignments = reads.clone();
        function
            .parameters()
            .for_each(|parameter| assignments[parameter] += 1);
        for (_, header) in flow::back_edges(&function) {
            is_loop_header[header] = true;
        }
        for block in &function.blocks {
            block
                .operands()
                .for_each(|operand| operand.for_each_local(&mut |local| reads[local] += 1));
            block.assigned().for_each(|local| assignments[local] += 1);
        }
        Some(Template {
            externals: external_locals(code, &function),
            live: liveness::live_in(&function)?,
            turns: inner_loops_first(&function),
            function,
            has_loops: is_loop_header.raw.contains(&true),
            is_loop_header,
            reads,
            assignments,
        })
    }
}

/// A reverse postorder in which each loop's body comes before what follows the loop. What is known
/// in a loop then settles before anything is worked out from it.
fn inner_loops_first(function: &Function) -> IndexVec<BlockId, usize> {
    let depths = flow::loop_depths(function);
    let order = flow::reverse_postorder(&function.blocks, |block| depths[block]);
    let mut turns = depths;
    order
        .into_iter()
        .enumerate()
        .for_each(|(turn, block)| turns[block] = turn);
    turns
}

pub fn may_split(code: &Code, operation: &Operation) -> bool {
    match operation.action {
        Action::Operator(Operator::Primitive(primitive)) => {
            !primitive.variants.is_empty() || peeks_for(operation).is_some()
        }
        Action::Operator(Operator::RecordGet { record, field, .. }) => {
            code.flonum_fields.contains(&(record, field))
        }
        _ => false,
    }
}

/// The primitives that peek for a fixnum and for a flonum, if the operation reads what is packed.
pub fn peeks_for(operation: &Operation) -> Option<[WellKnown; 2]> {
    use WellKnown::*;
    match operation.well_known()? {
        PackedCellRef => Some([PackedCellFixnum, PackedCellFlonum]),
        PackedRef | PackedIntegerRef | PackedFlonumRef => Some([PackedFixnum, PackedFlonum]),
        _ => None,
    }
}

fn split_blocks(code: &Code, source: &Function) -> IndexVec<BlockId, Block> {
    let mut starts: IndexVec<BlockId, BlockId> = IndexVec::new();
    let mut count = 0;
    for block in &source.blocks {
        starts.push(BlockId::new(count));
        count += 1 + block
            .statements
            .iter()
            .filter(|statement| may_split(code, &statement.operation))
            .count();
    }
    let mut blocks = IndexVec::with_capacity(count);
    for block in &source.blocks {
        let mut statements = Vec::new();
        for statement in &block.statements {
            statements.push(statement.clone());
            if may_split(code, &statement.operation) {
                blocks.push(Block {
                    statements: std::mem::take(&mut statements),
                    exit: Exit::Jump(blocks.next_idx() + 1),
                });
            }
        }
        let mut exit = block.exit.clone();
        exit.change_successors(|next| starts[next]);
        blocks.push(Block { statements, exit });
    }
    blocks
}
