//! Chooses the vectors that hold their numbers without boxes.
//!
//! ```scheme
//! (define v (make-vector n 0.0))
//! (vector-set! v i (* 2.0 (vector-ref v i)))
//! ```
//!
//! A plain vector is an `object[]`, so that store would allocate. A **packed** vector has 64 bits
//! for each item, which hold a fixnum or a flonum. This pass puts the primitives that make and
//! expect such vectors in place of the usual ones, and the specialiser then unboxes the numbers:
//!
//! ```scheme
//! (define v (%make-packed n 0.0))
//! (%packed-set! v i (* 2.0 (%packed-ref v i)))
//! ```
//!
//! `classes.rs` finds the operations that may meet the same vectors, and `evidence.rs` weighs what they
//! store and how they use what they read. `(vector x y z)` is packed if it would otherwise box
//! several flonums.
//!
//! # Invariants
//!
//! - A packed vector can hold any value, and every operation works on either kind. So the choice
//!   affects only speed, and needs no proof.
//! - Once a program has one packed vector, all its operations on vectors test for them. It must
//!   therefore be one unit, which tells the runtime so as it starts.
//! - .NET code expects an `object[]`, so a program that can reach any has none.

mod classes;
mod evidence;

use ir::Constant;
use ir::primitives::{self, WellKnown};
use lower::{Code, FunctionId, Local, Operand, Operation, Statement};
use rustc_hash::FxHashMap;

use super::demand::{Demand, Demands};
use super::guesses::has_flonums;
use classes::{Class, Classes};
use evidence::{Source, Sources};

/// A packed vector is two objects, so making one must save at least this many boxes.
const LEAST_BOXES_SAVED: usize = 2;

/// For each class that has packed vectors, the primitive with which to read them.
type Readers = FxHashMap<Class, WellKnown>;

pub fn pack_vectors(code: &mut Code) {
    let makes_vector = |it: &Statement| {
        it.operation.is(WellKnown::MakeVector) || it.operation.is(WellKnown::Vector)
    };
    let has_vectors = (code.functions.iter()).any(|it| it.statements().any(makes_vector));
    if !code.allows_packing || !has_vectors {
        return;
    }
    let (mut classes, demands) = (Classes::of(code), Demands::of(code));
    let evidence = evidence::weigh(code, &mut classes, &demands);
    let mut packer = Packer {
        has_flonums: has_flonums(code),
        has_small_vectors: false,
        classes,
        readers: Readers::default(),
    };
    for (id, function) in code.functions.iter_mut_enumerated() {
        let sources = Sources::of(id, function, &demands);
        for block in &mut function.blocks {
            for mut statement in std::mem::take(&mut block.statements) {
                let stores = packer.make(id, &mut statement, &sources, &evidence);
                block.statements.push(statement);
                block.statements.extend(stores);
            }
        }
    }
    code.packs_vectors = !packer.readers.is_empty();
    for (id, function) in code.functions.iter_mut_enumerated() {
        for block in &mut function.blocks {
            for statement in &mut block.statements {
                packer.expect(id, statement, &demands);
            }
        }
    }
}

struct Packer {
    has_flonums: bool,
    /// Whether any use of `vector` has been packed.
    has_small_vectors: bool,
    classes: Classes,
    readers: Readers,
}

impl Packer {
    /// Has the statement make a packed vector, if it should. Gives the statements that must then fill it.
    fn make(
        &mut self,
        id: FunctionId,
        Statement { target, operation }: &mut Statement,
        sources: &Sources,
        evidence: &FxHashMap<Class, evidence::Evidence>,
    ) -> Vec<Statement> {
        let Some(vector) = *target else {
            return Vec::new();
        };
        if operation.is(WellKnown::MakeVector) {
            let class = self.classes.of_local(id, vector);
            if let Some(evidence) = evidence.get(&class).filter(|it| it.favours_packing()) {
                replace(operation, WellKnown::MakePacked);
                self.readers.insert(class, evidence.reader());
            }
        } else if operation.is(WellKnown::Vector) && self.boxes_flonums(vector, operation, sources)
        {
            let class = self.classes.of_local(id, vector);
            self.readers
                .entry(class)
                .or_insert(WellKnown::PackedFlonumRef);
            self.has_small_vectors = true;
            return fill_by_stores(vector, operation);
        }
        Vec::new()
    }

    fn boxes_flonums(&self, vector: Local, operation: &Operation, sources: &Sources) -> bool {
        let items = || operation.operands.iter();
        let is_computed = |item: &&Operand| {
            item.local().is_some()
                && matches!(
                    sources.of_operand(item),
                    Source::Arithmetic | Source::Flonum
                )
        };
        let rules_out = |item: &Operand| {
            item.local() == Some(vector) || sources.of_operand(item) == Source::NotANumber
        };
        self.has_flonums
            && items().filter(is_computed).count() >= LEAST_BOXES_SAVED.max(items().len() / 2)
            && !items().any(rules_out)
    }

    /// Has the statement expect a packed vector, if it may meet one.
    fn expect(&mut self, id: FunctionId, statement: &mut Statement, demands: &Demands) {
        let Statement { target, operation } = statement;
        let Some(vector) = operation.operands.first().and_then(Operand::local) else {
            return;
        };
        let mut reader = || {
            self.readers
                .get(&self.classes.of_local(id, vector))
                .copied()
        };
        let replacement = match operation.well_known() {
            Some(WellKnown::VectorLength) => reader().map(|_| WellKnown::PackedLength),
            Some(WellKnown::VectorSet) => reader().map(|_| WellKnown::PackedSet),
            // Small vectors of flonums go everywhere, often by ways that the classes don't follow.
            Some(WellKnown::VectorRef) => reader().or_else(|| {
                let is_number = target.is_some_and(|it| demands.of_local(id, it) == Demand::Number);
                (self.has_small_vectors && is_number).then_some(WellKnown::PackedRef)
            }),
            _ => None,
        };
        if let Some(replacement) = replacement {
            replace(operation, replacement);
        }
    }
}

fn replace(operation: &mut Operation, primitive: WellKnown) {
    operation.action = primitives::require(primitive, operation.operands.len()).into();
}

fn fill_by_stores(vector: Local, operation: &mut Operation) -> Vec<Statement> {
    let number = |index: usize| Operand::Constant(Constant::Fixnum(index as i64));
    let (items, site) = (std::mem::take(&mut operation.operands), operation.site);
    *operation = Operation::primitive(
        WellKnown::MakeUnfilledPacked,
        vec![number(items.len())],
        site,
    );
    let store = |(index, item)| Statement {
        target: None,
        operation: Operation::primitive(
            WellKnown::PackedSet,
            vec![Operand::Local(vector), number(index), item],
            site,
        ),
    };
    items.into_iter().enumerate().map(store).collect()
}
