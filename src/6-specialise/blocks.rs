//! Compiles one version of a function, by following its blocks with what is known at each point.

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};
use lower::Representation::{self, Object};
use lower::{
    Action, Block, BlockId, Exit, Function, FunctionId, Local, LocalInfo, Operand, Operation,
    Statement,
};
use rustc_hash::FxHashMap;

use super::demand::{Demand, Demands};
use super::facts::Fact;
use super::paths::{Origin, Path, Value};
use super::template::Template;
use super::versions::{Returns, Specialiser};

/// Past this many versions of a block, new ones unbox only what the first does, and then nothing.
const MOST_FREE_VERSIONS: usize = 4;
const MOST_VERSIONS: usize = 6;

pub(super) fn compile(
    specialiser: &mut Specialiser<'_>,
    id: FunctionId,
    template: &Template,
) -> (Function, Returns) {
    let source = &template.function;
    let parameters = specialiser.versions[id].parameters.clone();
    let mut walker = Walker {
        source_id: specialiser.versions[id].source,
        specialiser,
        id,
        template,
        output: Function {
            parameter_count: source.parameter_count,
            ..Function::new(source.name.clone(), source.site)
        },
        current: Function::ENTRY,
        holders: index_vec![[None; 4]; source.locals.len()],
        versions: index_vec![Vec::new(); source.blocks.len()],
        stale: BTreeSet::new(),
        returns: Returns::NEVER,
    };
    let mut path = Path {
        block: walker.new_block(),
        values: FxHashMap::default(),
        is_cold: false,
        is_only_scheme: walker.specialiser.code.is_only_scheme,
    };
    for (local, parameter) in source.parameters().zip(parameters) {
        walker.holder(local, parameter.form);
        path.values
            .insert(local, Value::held_as(parameter.form, parameter.fact));
    }
    match walker.specialiser.versions[id].is_adapter {
        true => walker.adapt(path),
        false => walker.jump(path, Function::ENTRY),
    }
    while let Some((_, block, version)) = walker.stale.pop_first() {
        walker.walk(block, version);
    }
    (walker.output, walker.returns)
}

pub(super) struct Walker<'w, 'a> {
    pub specialiser: &'w mut Specialiser<'a>,
    pub id: FunctionId,
    pub source_id: FunctionId,
    pub template: &'w Template,
    pub output: Function,
    /// The source's block that is being followed.
    current: BlockId,
    /// For each local of the source, the local of the output that holds it in each form.
    holders: IndexVec<Local, [Option<Local>; 4]>,
    versions: IndexVec<BlockId, Vec<BlockVersion>>,
    /// The versions of blocks that are to be followed again, each after its block's turn.
    stale: BTreeSet<(usize, BlockId, usize)>,
    pub returns: Returns,
}

#[derive(Clone)]
struct BlockVersion {
    head: BlockId,
    is_cold: bool,
    /// Of the block's live locals, in order.
    values: Vec<Value>,
}

impl Walker<'_, '_> {
    fn walk(&mut self, id: BlockId, version: usize) {
        ir::effort::checkpoint();
        let (
            block,
            BlockVersion {
                head,
                is_cold,
                values,
            },
        ) = (
            &self.template.function.blocks[id],
            self.versions[id][version].clone(),
        );
        self.current = id;
        self.output.blocks[head] = Block::default();
        let path = Path {
            block: head,
            values: self.template.live[id].iter().copied().zip(values).collect(),
            is_cold,
            is_only_scheme: self.specialiser.code.is_only_scheme,
        };
        let mut paths = self.guess_before_loop(path, id);
        for statement in &block.statements {
            paths = paths
                .into_iter()
                .flat_map(|path| self.statement(path, statement))
                .collect();
        }
        for path in paths {
            match &block.exit {
                Exit::Jump(next) => self.jump(path, *next),
                Exit::Branch(test, yes, no) => self.branch(path, test, *yes, *no),
                Exit::Return(value) => self.return_value(path, value),
                Exit::TailCall(call) => self.tail_call(path, call),
                Exit::Call { call, returned, .. }
                    if self.is_flonum_call(&path, call, *returned) =>
                {
                    self.flonum_call(path, call, *returned)
                }
                Exit::Call { call, returned, .. } => self.call(path, call, *returned),
                Exit::Unreachable => {}
                Exit::Poll(_) | Exit::Suspend { .. } => {
                    unreachable!("these are added by this pass or later")
                }
            }
        }
    }

    /// Ends the path with a jump to a version of the source's block `target`.
    pub fn jump(&mut self, mut path: Path, target: BlockId) {
        let live = &self.template.live[target];
        let mut values: Vec<_> = live
            .iter()
            .map(|&local| self.arriving(&path, local, target))
            .collect();
        if values.iter().any(|value| value.origin == Origin::Missed) {
            for value in values
                .iter_mut()
                .filter(|value| value.origin == Origin::Guessed)
            {
                (value.form, value.origin) = (Object, Origin::Missed);
            }
        }
        let index = self.choose_version(target, path.is_cold, &mut values);
        for (&local, value) in live.iter().zip(&mut values) {
            self.hold(&mut path, local, value.form);
            value.is_boxed = path.values[&local].is_boxed;
        }
        if index == self.versions[target].len() {
            let head = self.new_block();
            self.versions[target].push(BlockVersion {
                head,
                is_cold: path.is_cold,
                values: values.clone(),
            });
            self.stale
                .insert((self.template.turns[target], target, index));
        }
        let version = &mut self.versions[target][index];
        for (own, arriving) in version.values.iter_mut().zip(values) {
            let mut fact = own.fact.join(arriving.fact);
            if self.template.is_loop_header[target] && fact.range != own.fact.range {
                fact.range = fact.range.rounded();
            }
            let joined = Value {
                fact,
                form: own.form,
                is_boxed: own.is_boxed && arriving.is_boxed,
                origin: own.origin.max(arriving.origin),
            };
            if std::mem::replace(own, joined) != joined {
                self.stale
                    .insert((self.template.turns[target], target, index));
            }
        }
        self.output.blocks[path.block].exit = Exit::Jump(version.head);
    }

    /// A live value as it would best arrive at `target`.
    fn arriving(&self, path: &Path, local: Local, target: BlockId) -> Value {
        let mut value = path.values[&local];
        value.fact.extent.take_if(|extent| {
            self.template.live[target]
                .binary_search(&extent.vector())
                .is_err()
        });
        if path.is_cold {
            (value.form, value.origin) = (Object, Origin::Certain);
        } else if self.template.is_loop_header[target] {
            (value.form, value.origin) = (self.best_form(path, local, value.fact), Origin::Certain);
        }
        value
    }

    /// Gives the index of the version to jump to, which may be the next new one, and sets the
    /// forms of `values` to that version's.
    fn choose_version(&self, target: BlockId, is_cold: bool, values: &mut [Value]) -> usize {
        let versions = &self.versions[target];
        // Away from a loop's head, a version is as good if getting there allocates nothing.
        let is_flexible = !self.template.is_loop_header[target];
        let find = |values: &[Value]| {
            let suits = |(own, value): (&Value, &Value)| {
                own.form == value.form
                    || (is_flexible
                        && value.is_boxed
                        && (own.form == Object || own.form == value.fact.unboxed_form()))
            };
            versions.iter().position(|version| {
                version.is_cold == is_cold && version.values.iter().zip(values).all(suits)
            })
        };
        if find(values).is_none() && versions.len() >= MOST_FREE_VERSIONS {
            for (value, first) in values.iter_mut().zip(&versions[0].values) {
                if value.form != first.form || versions.len() >= MOST_VERSIONS {
                    value.form = Object;
                }
            }
        }
        let Some(index) = find(values) else {
            return versions.len();
        };
        values
            .iter_mut()
            .zip(&versions[index].values)
            .for_each(|(value, own)| value.form = own.form);
        index
    }

    /// Whether a jump to the loop's head would find or make a version with just the path's forms.
    pub fn has_room_for_version(&self, path: &Path, header: BlockId) -> bool {
        let live = self.template.live[header].iter();
        let wanted: Vec<_> = live.map(|&it| self.arriving(path, it, header)).collect();
        let mut given = wanted.clone();
        self.choose_version(header, path.is_cold, &mut given);
        given == wanted
    }

    /// The form in which a value of `local` is best held.
    pub fn best_form(&self, path: &Path, local: Local, fact: Fact) -> Representation {
        if path.is_cold || self.demand(local) == Demand::None {
            Object
        } else {
            fact.unboxed_form()
        }
    }

    pub fn demand(&self, local: Local) -> Demand {
        self.demands().of_local(self.source_id, local)
    }

    pub fn demands(&self) -> &Demands {
        self.specialiser.demands_for(self.is_for_host())
    }

    /// A host may pass flonums, whatever the code says itself.
    pub fn has_flonums(&self) -> bool {
        self.specialiser.has_flonums || self.is_for_host()
    }

    fn is_for_host(&self) -> bool {
        self.specialiser.versions[self.id].is_for_host
    }

    /// Boxes or unboxes `local`, unless it is already held in that form.
    fn hold(&mut self, path: &mut Path, local: Local, form: Representation) {
        let value = path.values[&local];
        if form == value.form || (form == Object && value.is_boxed) {
            return;
        }
        let (from, to) = (self.holder(local, value.form), self.holder(local, form));
        self.push(
            path,
            Some(to),
            Operation::new(Action::Move, vec![Operand::Local(from)], self.output.site),
        );
        path.values.insert(
            local,
            Value {
                form: value.form.max(form),
                is_boxed: true,
                ..value
            },
        );
    }

    /// Holds a number whose type is known without its box from here on.
    pub fn unbox(&mut self, path: &mut Path, local: Local) {
        let fact = path.values[&local].fact;
        self.hold(path, local, fact.unboxed_form());
        path.values
            .insert(local, Value::held_as(fact.unboxed_form(), fact));
    }

    /// The output's operand for a use that wants a box, or one that doesn't. A value that has
    /// other uses is boxed only once.
    pub fn read(&mut self, path: &mut Path, operand: &Operand, wants_box: bool) -> Operand {
        let Operand::Local(local) = *operand else {
            return operand.clone();
        };
        if wants_box && self.template.reads[local] > 1 {
            self.hold(path, local, Object);
        }
        let value = path.values[&local];
        Operand::Local(self.holder(
            local,
            if wants_box && value.is_boxed {
                Object
            } else {
                value.form
            },
        ))
    }

    pub fn holder(&mut self, local: Local, form: Representation) -> Local {
        let info = LocalInfo {
            representation: form,
            ..self.template.function.locals[local]
        };
        *self.holders[local][form as usize].get_or_insert_with(|| self.output.locals.push(info))
    }

    pub fn push(&mut self, path: &Path, target: Option<Local>, operation: Operation) {
        self.output.blocks[path.block]
            .statements
            .push(Statement { target, operation });
    }

    pub fn new_block(&mut self) -> BlockId {
        self.output.blocks.push(Block::default())
    }

    /// Ends the path with a branch on an operation of the output, and gives the two that follow.
    pub fn fork(&mut self, path: Path, test: Operation) -> (Path, Path) {
        let (yes, no) = (self.new_block(), self.new_block());
        self.output.blocks[path.block].exit = Exit::Branch(test, yes, no);
        (
            Path {
                block: yes,
                ..path.clone()
            },
            Path { block: no, ..path },
        )
    }

    /// Leaves the function's own method, just before `operation`, which ends the current block.
    pub fn go_cold_before(&mut self, path: Path, operation: &Operation) -> Path {
        let successors = self.template.function.blocks[self.current]
            .exit
            .successors();
        let mut needed: Vec<_> = successors
            .flat_map(|next| &self.template.live[next])
            .copied()
            .collect();
        for operand in &operation.operands {
            operand.for_each_local(&mut |local| needed.push(local));
        }
        needed.retain(|local| path.values.contains_key(local));
        needed.sort_unstable();
        needed.dedup();
        self.go_cold(path, &needed)
    }

    /// Leaves the function's own method, and goes on at the source's block `target`.
    pub fn jump_to_cold(&mut self, path: Path, target: BlockId) {
        let path = self.go_cold(path, &self.template.live[target]);
        self.jump(path, target);
    }

    fn go_cold(&mut self, path: Path, needed: &[Local]) -> Path {
        if path.is_cold {
            return path;
        }
        let best = |&local: &Local| {
            let value = path.values[&local];
            Operand::Local(self.holder(local, if value.is_boxed { Object } else { value.form }))
        };
        let values = needed.iter().map(best).collect();
        let targets = needed.iter().map(|&it| self.holder(it, Object)).collect();
        let block = self.new_block();
        self.output.blocks[path.block].exit = Exit::Suspend {
            values,
            targets,
            block,
        };
        let boxed = |&local: &Local| (local, Value::held_as(Object, path.values[&local].fact));
        Path {
            block,
            values: needed.iter().map(boxed).collect(),
            is_cold: true,
            ..path
        }
    }
}
