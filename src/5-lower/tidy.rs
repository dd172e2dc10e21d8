//! Puts a function's blocks in their canonical form.

use index_vec::{IndexVec, index_vec};

use super::flow::reverse_postorder;
use super::{Block, BlockId, Exit, Function};

/// Skips blocks that only jump, joins a block to the only one that jumps to it, drops those that
/// nothing reaches, and puts the rest in reverse postorder.
pub fn tidy(function: &mut Function) {
    let blocks = &mut function.blocks;
    skip_empty_blocks(blocks);
    let mut order = reverse_postorder(blocks, |_| 0);
    let mut predecessors: IndexVec<BlockId, u32> = index_vec![0; blocks.len()];
    predecessors[Function::ENTRY] = 1;
    order
        .iter()
        .flat_map(|&block| blocks[block].exit.successors())
        .for_each(|next| predecessors[next] += 1);
    for &block in &order {
        while let Exit::Jump(next) = blocks[block].exit
            && predecessors[next] == 1
        {
            let Block {
                mut statements,
                exit,
            } = std::mem::take(&mut blocks[next]);
            blocks[block].statements.append(&mut statements);
            blocks[block].exit = exit;
            predecessors[next] = 0;
        }
    }
    order.retain(|&block| predecessors[block] > 0);

    let mut renumbered = index_vec![Function::ENTRY; blocks.len()];
    order
        .iter()
        .enumerate()
        .for_each(|(index, &block)| renumbered[block] = BlockId::new(index));
    *blocks = order
        .iter()
        .map(|&block| std::mem::take(&mut blocks[block]))
        .collect();
    blocks
        .iter_mut()
        .for_each(|block| block.exit.change_successors(|next| renumbered[next]));
}

fn skip_empty_blocks(blocks: &mut IndexVec<BlockId, Block>) {
    let mut destinations: IndexVec<BlockId, Option<BlockId>> = index_vec![None; blocks.len()];
    for start in blocks.indices() {
        let mut path = Vec::new();
        let mut block = start;
        // Marking each block as its own destination ends the search in an empty loop.
        while destinations[block].is_none() {
            destinations[block] = Some(block);
            if let (Exit::Jump(next), true) =
                (&blocks[block].exit, blocks[block].statements.is_empty())
            {
                path.push(std::mem::replace(&mut block, *next));
            }
        }
        let destination = destinations[block];
        path.into_iter()
            .for_each(|skipped| destinations[skipped] = destination);
    }
    for block in blocks {
        block
            .exit
            .change_successors(|next| destinations[next].unwrap_or(next));
    }
}
