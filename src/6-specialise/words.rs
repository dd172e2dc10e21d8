//! Reads a number from a packed cell or vector without boxing it.
//!
//! ```text
//! b0: x:double = PeekFlonum(v, i); if Fits(x) then b1 else b2
//! b1: ...
//! b2: x = Ref(v, i); ...
//! ```
//!
//! What is packed keeps each number in a **word** of 64 bits, as the runtime's `Words.cs` describes.
//! To **peek** is to read the word as one kind of number. If it holds anything else, or there is no
//! such item, the result is a number that fits no word, and the general operation follows. What is
//! packed was only expected to hold numbers, so that path is cold only where that costs little.

use ir::Types;
use ir::primitives::{self, WellKnown};
use lower::{Action, Local, Operand, Operation, Representation, Statement};

use super::blocks::Walker;
use super::demand::Demand;
use super::facts::Fact;
use super::paths::{Origin, Path, Value};
use super::ranges::Range;
use super::template::peeks_for;

impl Walker<'_, '_> {
    /// Gives the paths on which the statement finishes, unless it is not worth peeking for.
    pub fn peek(&mut self, path: &Path, statement: &Statement) -> Option<Vec<Path>> {
        let (target, operation) = (statement.target?, &statement.operation);
        let [for_fixnum, for_flonum] = peeks_for(operation)?;
        if !self.is_worth_guessing(path, target) {
            return None;
        }
        let guesses = self.guess_word(path, operation, target);
        let origin = if guesses.len() > 1 {
            Origin::Guessed
        } else {
            Origin::Certain
        };
        let (mut outcomes, mut path) = (Vec::new(), path.clone());
        for &guess in guesses {
            let (peek, test, fact) = match guess {
                Types::FIXNUM => (
                    for_fixnum,
                    WellKnown::FixnumFitsWord,
                    Fact::fixnum(Range::IN_WORDS),
                ),
                _ => (for_flonum, WellKnown::FlonumFitsWord, Fact::of(guess)),
            };
            let peek = primitives::require(peek, operation.operands.len());
            let peek = self.resolve(&mut path, operation, peek.into());
            // The target may also be an operand, which the next peek needs.
            let number = self.output.new_temporary(fact.unboxed_form());
            self.push(&path, Some(number), peek);
            let on_number = vec![Operand::Local(number)];
            let test = Operation::primitive(test, on_number.clone(), operation.site);
            let (passed, failed) = self.fork(path, test);
            let keep = Operation::new(Action::Move, on_number, operation.site);
            outcomes.push((
                passed,
                keep,
                Value {
                    origin,
                    ..Value::held_as(fact.unboxed_form(), fact)
                },
            ));
            path = failed;
        }
        let (mut path, origin) = match self.is_going_cold_cheap() {
            true => (self.go_cold_before(path, operation), Origin::Certain),
            false => (path, Origin::Missed),
        };
        let general = self.resolve(&mut path, operation, operation.action.clone());
        let boxed = Value::held_as(Representation::Object, Fact::ANYTHING);
        outcomes.push((path, general, Value { origin, ..boxed }));

        let finish = |(mut path, output, value): (Path, Operation, Value)| {
            let holder = self.holder(target, value.form);
            self.push(&path, Some(holder), output);
            let goes_on = self.learn_from_success(&mut path, operation);
            path.values.insert(target, value);
            goes_on.then_some(path)
        };
        Some(outcomes.into_iter().filter_map(finish).collect())
    }

    /// It is if the stack needn't unwind, and no loop would have to go on with its numbers boxed.
    fn is_going_cold_cheap(&self) -> bool {
        self.demands().of_result(self.source_id) == Demand::None && !self.template.has_loops
    }

    fn guess_word(&self, path: &Path, operation: &Operation, target: Local) -> &'static [Types] {
        if operation.is(WellKnown::PackedIntegerRef)
            || self.demand(target) == Demand::Integer
            || !self.has_flonums()
        {
            &[Types::FIXNUM]
        } else if operation.is(WellKnown::PackedFlonumRef) || path.holds_double() {
            &[Types::FLONUM]
        } else {
            &[Types::FLONUM, Types::FIXNUM]
        }
    }
}
