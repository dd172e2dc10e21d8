//! Finds the locals whose values are still needed.

use index_vec::{IndexVec, index_vec};

use super::flow::predecessors;
use super::{BlockId, Function, Local};

/// For each block, the locals that are live as it starts, in order.
pub type LiveIn = IndexVec<BlockId, Vec<Local>>;

/// Gives `None`, in linear time, if the sets together would be out of all proportion to the code.
pub fn live_in(function: &Function) -> Option<LiveIn> {
    let blocks = &function.blocks;
    let predecessors = predecessors(function);
    // For each local, the blocks that read it before assigning it, and those that assign it.
    let mut readers: IndexVec<Local, Vec<BlockId>> = index_vec![Vec::new(); function.locals.len()];
    let mut writers = readers.clone();
    for (id, block) in blocks.iter_enumerated() {
        let steps = block
            .statements
            .iter()
            .map(|statement| (statement.operation.operands.as_slice(), statement.target));
        for (operands, target) in steps.chain([(block.exit.operands(), None)]) {
            for operand in operands {
                operand.for_each_local(&mut |local| {
                    if writers[local].last() != Some(&id) {
                        readers[local].push(id);
                    }
                });
            }
            target.into_iter().for_each(|local| writers[local].push(id));
        }
        block
            .exit
            .results()
            .for_each(|local| writers[local].push(id));
    }

    let mut room = 20_000 + 40 * blocks.len();
    let mut live: LiveIn = index_vec![Vec::new(); blocks.len()];
    for (local, mut pending) in readers.into_iter_enumerated() {
        while let Some(block) = pending.pop() {
            if live[block].last() != Some(&local) {
                live[block].push(local);
                room = room.checked_sub(1)?;
                pending.extend(
                    predecessors[block]
                        .iter()
                        .filter(|earlier| writers[local].binary_search(earlier).is_err()),
                );
            }
        }
    }
    Some(live)
}
