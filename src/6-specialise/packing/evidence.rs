//! Weighs, for each class of vectors, whether they would be quicker packed.

use index_vec::{IndexVec, index_vec};
use ir::primitives::{Trait, WellKnown};
use ir::{Operator, Types};
use lower::{Action, Block, Code, Function, FunctionId, Local, Operand, Operation, flow};
use rustc_hash::FxHashMap;

use super::classes::{Class, Classes};
use crate::demand::{Demand, Demands, gives_integer};

/// What an operation counts for, for each loop that it is in.
const TURNS_OF_A_LOOP: usize = 8;

/// Reading an item boxed loses about as much as this many unboxed reads and stores gain.
const COST_OF_A_BOX: usize = 3;

/// What the code does with the vectors of a class. The counts are of operations, weighed by their loops.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    stores_numbers: usize,
    stores_unknown: usize,
    stores_others: bool,
    reads_numbers: usize,
    reads_boxes: usize,
    has_integers: bool,
    has_flonums: bool,
}

impl Evidence {
    pub fn favours_packing(self) -> bool {
        !self.stores_others
            && self.stores_numbers >= self.stores_unknown.max(1)
            && self.stores_numbers + self.reads_numbers >= COST_OF_A_BOX * self.reads_boxes
    }

    /// The primitive with which to read the vectors, once they are packed.
    pub fn reader(self) -> WellKnown {
        match (self.has_integers, self.has_flonums) {
            (true, false) => WellKnown::PackedIntegerRef,
            (false, true) => WellKnown::PackedFlonumRef,
            _ => WellKnown::PackedRef,
        }
    }
}

/// Where a value seems to come from. Of several, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Unknown,
    /// It is read from a vector.
    Item,
    Integer,
    /// Arithmetic that may give a flonum.
    Arithmetic,
    Flonum,
    NotANumber,
}

/// Those of one function's values.
pub struct Sources(IndexVec<Local, Source>);

impl Sources {
    pub fn of(id: FunctionId, function: &Function, demands: &Demands) -> Sources {
        let of_use = |local| match demands.of_local(id, local) {
            Demand::Integer => Source::Integer,
            Demand::Number | Demand::Passed | Demand::None => Source::Unknown,
        };
        let mut sources = Sources(function.locals.indices().map(of_use).collect());
        for statement in function.statements() {
            if let Some(target) = statement.target {
                let is_integer = demands.of_local(id, target) == Demand::Integer;
                let source = sources.of_result(&statement.operation, is_integer);
                sources.0[target] = source.max(sources.0[target]);
            }
        }
        sources
    }

    pub fn of_operand(&self, operand: &Operand) -> Source {
        match operand {
            Operand::Local(local) => self.0[*local],
            Operand::Constant(constant) => of_types(Types::of(constant)),
            Operand::Procedure(_) | Operand::Nested(_) => Source::NotANumber,
        }
    }

    fn of_result(&self, operation: &Operation, is_integer: bool) -> Source {
        let has_flonum = || {
            let mut operands = operation.operands.iter();
            operands.any(|it| self.of_operand(it) == Source::Flonum)
        };
        match operation.action {
            Action::Move => self.of_operand(&operation.operands[0]),
            _ if operation.is(WellKnown::VectorRef) => Source::Item,
            _ if operation.has(Trait::MakesFlonums) => Source::Flonum,
            Action::Operator(Operator::Primitive(it)) if it.is_arithmetic() => {
                match (
                    is_integer || gives_integer(it, &operation.operands),
                    has_flonum(),
                ) {
                    (true, _) => Source::Integer,
                    (false, true) => Source::Flonum,
                    (false, false) => Source::Arithmetic,
                }
            }
            Action::Operator(Operator::Primitive(it)) => of_types(it.result),
            Action::Operator(Operator::RecordNew(_)) | Action::NewClosure(_) => Source::NotANumber,
            _ => Source::Unknown,
        }
    }
}

fn of_types(types: Types) -> Source {
    match types {
        Types::FIXNUM => Source::Integer,
        Types::FLONUM => Source::Flonum,
        _ if types.intersects(Types::FIXNUM | Types::FLONUM) => Source::Unknown,
        _ => Source::NotANumber,
    }
}

pub fn weigh(code: &Code, classes: &mut Classes, demands: &Demands) -> FxHashMap<Class, Evidence> {
    join_copies(code, classes);
    let mut all: FxHashMap<Class, Evidence> = FxHashMap::default();
    for (id, function) in code.functions.iter_enumerated() {
        let (sources, is_only_stored) = (Sources::of(id, function, demands), only_stored(function));
        for (block, depth) in function.blocks.iter().zip(flow::loop_depths(function)) {
            let weight = TURNS_OF_A_LOOP.pow(depth.min(4) as u32);
            for (target, operation) in block.operations() {
                let (vector, stored) = match (operation.well_known(), &*operation.operands) {
                    (Some(WellKnown::MakeVector), [_, fill]) => (target, Some(fill)),
                    (Some(WellKnown::VectorSet), [vector, _, value]) => {
                        (vector.local(), Some(value))
                    }
                    (Some(WellKnown::VectorRef), [vector, _]) => (vector.local(), None),
                    _ => continue,
                };
                let Some(vector) = vector else { continue };
                let evidence = all.entry(classes.of_local(id, vector)).or_default();
                match (
                    stored,
                    target.map(|it| (demands.of_local(id, it), is_only_stored[it])),
                ) {
                    (Some(value), _) => {
                        let is_fill = operation.is(WellKnown::MakeVector);
                        evidence.store(sources.of_operand(value), is_fill, weight)
                    }
                    (None, Some((Demand::None, true))) => {}
                    (None, Some((Demand::None, false)) | None) => evidence.reads_boxes += weight,
                    (None, Some((demand, _))) => {
                        evidence.reads_numbers += weight;
                        evidence.has_integers |= demand == Demand::Integer;
                    }
                }
            }
        }
    }
    all
}

impl Evidence {
    /// `make-vector` looks at its fill when it runs, so that counts only as a hint of the kind.
    fn store(&mut self, source: Source, is_fill: bool, weight: usize) {
        self.has_integers |= source == Source::Integer && !is_fill;
        self.has_flonums |= source == Source::Flonum;
        match source {
            Source::NotANumber => self.stores_others = true,
            Source::Flonum => self.stores_numbers += weight,
            _ if is_fill => {}
            Source::Item => {}
            Source::Unknown => self.stores_unknown += weight,
            Source::Integer | Source::Arithmetic => self.stores_numbers += weight,
        }
    }
}

/// Puts two vectors in one class if an item is copied from one to the other.
fn join_copies(code: &Code, classes: &mut Classes) {
    for (id, function) in code.functions.iter_enumerated() {
        let mut read_from = FxHashMap::default();
        for (target, operation) in function.blocks.iter().flat_map(Block::operations) {
            let local = |index: usize| operation.operands[index].local();
            if operation.is(WellKnown::VectorRef) {
                read_from.extend(target.zip(local(0)));
            } else if operation.is(WellKnown::VectorSet)
                && let (Some(copy), Some(item)) = (local(0), local(2))
                && let Some(&original) = read_from.get(&item)
            {
                let [copy, original] = [copy, original].map(|it| classes.of_local(id, it));
                classes.unify(copy, original);
            }
        }
    }
}

/// Which locals have no use but to be put in a vector.
fn only_stored(function: &Function) -> IndexVec<Local, bool> {
    let mut other_uses: IndexVec<Local, isize> = index_vec![0; function.locals.len()];
    for block in &function.blocks {
        let used = block.operands().filter_map(Operand::local);
        used.for_each(|local| other_uses[local] += 1);
        let stores = block
            .operations()
            .filter(|(_, it)| it.is(WellKnown::VectorSet));
        let stored = stores.filter_map(|(_, it)| it.operands[2].local());
        stored.for_each(|local| other_uses[local] -= 1);
    }
    other_uses.iter().map(|&uses| uses == 0).collect()
}
