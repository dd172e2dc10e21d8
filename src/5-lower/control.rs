//! Decides which functions take a stack budget, and which loops return to the driver now and then.
//!
//! Tail calls, deep recursion and `call/cc` all rely on generalized stack inspection, in which
//! compiled code moves its own frames to the heap. `runtime-lib/Feersum.Runtime/Control/README.md`
//! describes it. It costs a parameter, and a test after each call, so this pass spares the functions
//! that can't be affected:
//!
//! ```text
//! function square(x)              ; calls nothing
//! function twice(f, x) unwinds    ; calls an unknown procedure
//! function length(items) unwinds  ; recurses, and so may run out of stack
//! ```
//!
//! # Invariants
//!
//! - A function that calls one that may unwind may unwind too.
//! - A chain of calls that take no budget uses a bounded amount of stack.

use index_vec::{IndexVec, index_vec};
use ir::primitives::{Effect, WellKnown};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::flow::{back_edges, loop_body, predecessors};
use super::{Block, Callee, Code, Exit, Function, FunctionId};

/// The most budget that a chain of calls may use without any of them counting it.
const MOST_UNCOUNTED_COST: usize = 64;

/// Where every loop polls, the most calls that one call may lead to without the driver having a turn.
const MOST_UNCOUNTED_CALLS: usize = 1000;

pub fn assign_budgets(code: &mut Code, every_loop_polls: bool) {
    let mut uncounted_cost: IndexVec<FunctionId, usize> = index_vec![0; code.functions.len()];
    let mut uncounted_calls = uncounted_cost.clone();
    let mut effects: IndexVec<FunctionId, Effects> =
        index_vec![Effects::default(); code.functions.len()];
    for (group, is_recursive) in callees_first(code) {
        let together = Effects::of(
            group.iter().flat_map(|&id| &code.functions[id].blocks),
            &effects,
        );
        group.iter().for_each(|&id| effects[id] = together);
        for id in group {
            add_polls(&mut code.functions[id], &effects, every_loop_polls);
            let function = &code.functions[id];
            let callees = || {
                function.calls().filter_map(|call| match call.callee {
                    Callee::Function(callee) => Some(callee),
                    Callee::Value | Callee::FlonumEntry | Callee::Operator(_) => None,
                })
            };
            let deepest = callees().map(|callee| uncounted_cost[callee]).max();
            uncounted_cost[id] = function.frame_cost() + deepest.unwrap_or(0);
            let calls = callees().map(|callee| uncounted_calls[callee]);
            uncounted_calls[id] = calls.fold(1, usize::saturating_add);
            let passes_unwinding = function.blocks.iter().any(|block| {
                block
                    .exit
                    .may_unwind(|callee| code.functions[callee].unwinds)
            });
            code.functions[id].unwinds = is_recursive
                || passes_unwinding
                || uncounted_cost[id] > MOST_UNCOUNTED_COST
                || (every_loop_polls && uncounted_calls[id] > MOST_UNCOUNTED_CALLS);
        }
    }
    for procedure in &mut code.procedures {
        let mut functions = procedure.entries.iter().map(|entry| entry.function);
        procedure.needs_driver =
            functions.any(|id| code.functions[id].unwinds || effects[id].sets_dynamic_state);
    }
}

/// The groups of functions that call each other, each after those that it calls, with whether
/// the group is recursive.
fn callees_first(code: &Code) -> Vec<(Vec<FunctionId>, bool)> {
    let mut calls = DiGraph::<(), ()>::new();
    code.functions.iter().for_each(|_| _ = calls.add_node(()));
    for (caller, function) in code.functions.iter_enumerated() {
        for call in function.calls() {
            if let Callee::Function(callee) = call.callee {
                calls.add_edge(
                    NodeIndex::new(caller.index()),
                    NodeIndex::new(callee.index()),
                    (),
                );
            }
        }
    }
    let mut order = Vec::new();
    for component in kosaraju_scc(&calls) {
        let is_recursive = component.len() > 1 || calls.contains_edge(component[0], component[0]);
        order.push((
            component
                .iter()
                .map(|node| FunctionId::new(node.index()))
                .collect(),
            is_recursive,
        ));
    }
    order
}

#[derive(Clone, Copy, Default)]
struct Effects {
    allocates: bool,
    writes: bool,
    sets_dynamic_state: bool,
}

impl Effects {
    const ANY: Effects = Effects {
        allocates: true,
        writes: true,
        sets_dynamic_state: true,
    };

    fn of<'a>(
        blocks: impl Iterator<Item = &'a Block>,
        callees: &IndexVec<FunctionId, Effects>,
    ) -> Effects {
        let mut effects = Effects::default();
        for block in blocks {
            for statement in &block.statements {
                effects.allocates |= statement.operation.effect() == Effect::Allocates;
                effects.writes |= statement.operation.effect() == Effect::Writes;
                effects.sets_dynamic_state |= statement.operation.is(WellKnown::SetDynamicState);
            }
            let called = block
                .exit
                .call()
                .map_or(Effects::default(), |call| match call.callee {
                    Callee::Function(callee) => callees[callee],
                    _ if call.only_waits() => Effects::default(),
                    Callee::Value | Callee::FlonumEntry | Callee::Operator(_) => Effects::ANY,
                });
            effects.allocates |= called.allocates;
            effects.writes |= called.writes;
            effects.sets_dynamic_state |= called.sets_dynamic_state;
        }
        effects
    }
}

/// The JIT's unoptimized frames keep dead variables alive. A loop that hangs new objects from old
/// ones, as walking a stream does, would keep them all, unless it sometimes leaves those frames.
fn add_polls(
    function: &mut Function,
    callees: &IndexVec<FunctionId, Effects>,
    every_loop_polls: bool,
) {
    let (predecessors, mut back_edges) = (predecessors(function), back_edges(function));
    back_edges.retain(|&(latch, header)| {
        let body = || {
            loop_body(&predecessors, vec![latch], header)
                .into_iter()
                .map(|block| &function.blocks[block])
        };
        every_loop_polls
            || matches!(
                Effects::of(body(), callees),
                Effects {
                    allocates: true,
                    writes: true,
                    ..
                }
            )
    });
    for &(latch, header) in &back_edges {
        let poll = function.blocks.push(Block {
            statements: Vec::new(),
            exit: Exit::Poll(header),
        });
        function.blocks[latch]
            .exit
            .change_successors(|next| if next == header { poll } else { next });
    }
    if !back_edges.is_empty() {
        super::tidy::tidy(function);
    }
}
