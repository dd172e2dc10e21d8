//! Recovers the scopes of variables from a function's blocks.
//!
//! A scope opens at a variable's first mention. After the last, it stays open until control can
//! arrive without having passed the first, or until a variable that it shadows is used again.

use index_vec::{IndexVec, index_vec};
use ir::{Module, Name};
use lower::{BlockId, Function, Local};
use rustc_hash::FxHashMap;

use super::steps::{Step, name_of};
use crate::il::Slot;
use crate::object::Scope;

pub fn find(
    module: &Module,
    function: &Function,
    slots: &IndexVec<Local, Option<Slot>>,
    steps: &[Step],
    end: usize,
) -> Vec<Scope> {
    let mut last_mentions: IndexVec<Local, usize> = index_vec![0; function.locals.len()];
    let mut first_predecessors: IndexVec<BlockId, _> = function.blocks.indices().collect();
    for step in steps {
        step.for_each_local(function, |local| last_mentions[local] = step.offset);
        if step.index == 0 {
            for next in function.blocks[step.block].exit.successors() {
                first_predecessors[next] = step.block.min(first_predecessors[next]);
            }
        }
    }

    let mut finder = Finder::default();
    let mut is_seen: IndexVec<Local, bool> = index_vec![false; function.locals.len()];
    for step in steps {
        if step.index == 0 {
            let from = first_predecessors[step.block];
            while finder.close_innermost(step.offset, |open| open.block > from) {}
        }
        step.for_each_local(function, |local| {
            let Some(name) = name_of(module, function, local) else {
                return;
            };
            match (slots[local], std::mem::replace(&mut is_seen[local], true)) {
                (Some(Slot::Local(index)), false) => {
                    finder.open(*step, local, (index, name), last_mentions[local])
                }
                _ => finder.reveal(local, name, step.offset),
            }
        });
    }
    for open in finder.open {
        finder.scopes[open.scope].offsets.end = end;
    }
    finder.scopes
}

#[derive(Default)]
struct Finder<'a> {
    scopes: Vec<Scope>,
    /// The innermost is last.
    open: Vec<Open<'a>>,
    by_name: FxHashMap<&'a Name, Vec<Local>>,
}

struct Open<'a> {
    scope: usize,
    name: &'a Name,
    block: BlockId,
    last_mention: usize,
}

impl<'a> Finder<'a> {
    fn open(&mut self, at: Step, local: Local, variable: (u16, &'a Name), last_mention: usize) {
        let (index, name) = variable;
        self.open.push(Open {
            scope: self.scopes.len(),
            name,
            block: at.block,
            last_mention,
        });
        self.scopes.push(Scope {
            offsets: at.offset..at.offset,
            variable: (index, name.clone()),
        });
        self.by_name.entry(name).or_default().push(local);
    }

    /// Closes the scopes that hide `local`, as far as they are no longer needed.
    fn reveal(&mut self, local: Local, name: &Name, offset: usize) {
        let is_hidden = |finder: &Self| {
            let innermost = finder.by_name.get(name).and_then(|locals| locals.last());
            innermost.is_some_and(|&innermost| innermost != local)
        };
        while is_hidden(self) && self.close_innermost(offset, |_| true) {}
    }

    fn close_innermost(&mut self, offset: usize, may_close: impl Fn(&Open<'_>) -> bool) -> bool {
        let is_over = |open: &mut Open<'_>| open.last_mention < offset && may_close(open);
        let Some(closed) = self.open.pop_if(is_over) else {
            return false;
        };
        self.scopes[closed.scope].offsets.end = offset;
        self.by_name.entry(closed.name).or_default().pop();
        true
    }
}
