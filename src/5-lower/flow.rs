//! The shape of a function's control-flow graph.

use std::collections::BTreeMap;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{Block, BlockId, Function};

pub type Predecessors = IndexVec<BlockId, Vec<BlockId>>;

pub fn predecessors(function: &Function) -> Predecessors {
    let mut predecessors = index_vec![Vec::new(); function.blocks.len()];
    for (id, block) in function.blocks.iter_enumerated() {
        block
            .exit
            .successors()
            .for_each(|next| predecessors[next].push(id));
    }
    predecessors
}

/// Each jump back, from a **latch** to its loop's **header**.
pub fn back_edges(function: &Function) -> Vec<(BlockId, BlockId)> {
    let of_block = |(latch, block): (BlockId, &Block)| {
        let headers = block
            .exit
            .successors()
            .filter(move |&header| header <= latch);
        headers.map(move |header| (latch, header))
    };
    function
        .blocks
        .iter_enumerated()
        .flat_map(of_block)
        .collect()
}

/// The header, and the blocks on the ways from it to the latches.
pub fn loop_body(
    predecessors: &Predecessors,
    latches: Vec<BlockId>,
    header: BlockId,
) -> FxHashSet<BlockId> {
    let mut body = FxHashSet::from_iter([header]);
    let mut pending = latches;
    while let Some(block) = pending.pop() {
        if block > header && body.insert(block) {
            pending.extend(&predecessors[block]);
        }
    }
    body
}

/// How many loops each block is in.
pub fn loop_depths(function: &Function) -> IndexVec<BlockId, usize> {
    let mut latches: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (latch, header) in back_edges(function) {
        latches.entry(header).or_default().push(latch);
    }
    let (predecessors, mut depths) = (predecessors(function), index_vec![0; function.blocks.len()]);
    for (header, latches) in latches {
        loop_body(&predecessors, latches, header)
            .into_iter()
            .for_each(|block| depths[block] += 1);
    }
    depths
}

/// The blocks that control can reach. Of a block's two successors, the one of higher `priority`
/// comes earlier, or else the first.
pub fn reverse_postorder(
    blocks: &IndexVec<BlockId, Block>,
    priority: impl Fn(BlockId) -> usize,
) -> Vec<BlockId> {
    let successors = |block: BlockId| {
        let mut successors = blocks[block].exit.successors();
        match (successors.next(), successors.next()) {
            (Some(first), Some(second)) if priority(second) > priority(first) => {
                [Some(second), Some(first)]
            }
            (first, second) => [first, second],
        }
        .into_iter()
        .flatten()
    };
    let mut seen: IndexVec<BlockId, bool> = index_vec![false; blocks.len()];
    seen[Function::ENTRY] = true;
    let mut order = Vec::new();
    let mut path = vec![(Function::ENTRY, successors(Function::ENTRY))];
    while let Some((block, unvisited)) = path.last_mut() {
        match unvisited.next_back() {
            Some(next) if !std::mem::replace(&mut seen[next], true) => {
                path.push((next, successors(next)))
            }
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
