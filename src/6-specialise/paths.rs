//! What is known at one point in a version of a function.

use ir::Types;
use lower::Representation::{self, Object};
use lower::{BlockId, Local, Operand};
use rustc_hash::FxHashMap;

use super::demand::Demand;
use super::facts::Fact;
use super::versions::Argument;

/// A point in the output, and what is known there about the source's locals.
#[derive(Clone)]
pub struct Path {
    pub block: BlockId,
    pub values: FxHashMap<Local, Value>,
    pub is_cold: bool,
    /// As in [`ir::Program`].
    pub is_only_scheme: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Value {
    pub fact: Fact,
    /// The best form that holds it.
    pub form: Representation,
    /// Whether it is also, or only, held as an object.
    pub is_boxed: bool,
    pub origin: Origin,
}

/// Whether a value's type follows from a guess that could have gone another way. Later guesses
/// follow those that are still live, so a run of arithmetic has three versions and not hundreds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Certain,
    Guessed,
    /// Every guess failed.
    Missed,
}

impl Value {
    pub fn held_as(form: Representation, fact: Fact) -> Value {
        Value {
            fact,
            form,
            is_boxed: form == Object,
            origin: Origin::Certain,
        }
    }
}

impl Path {
    pub fn fact(&self, operand: &Operand) -> Fact {
        match operand {
            Operand::Local(local) => self.values[local].fact,
            Operand::Constant(constant) => Fact::of_constant(constant),
            Operand::Procedure(_) => Fact::of(Types::PROCEDURE),
            Operand::Nested(_) => unreachable!("operations are nested later"),
        }
    }

    pub fn holds_double(&self) -> bool {
        (self.values.values()).any(|value| value.form == Representation::Double)
    }

    /// How best to pass the operands to code that has this `demand` for each.
    pub fn arguments(
        &self,
        operands: &[Operand],
        demand: impl Fn(usize) -> Demand,
    ) -> Vec<Argument> {
        let argument = |(index, operand)| {
            let fact = self.fact(operand);
            let is_unboxed = !self.is_cold && demand(index) != Demand::None;
            let form = if is_unboxed {
                fact.unboxed_form()
            } else {
                Object
            };
            Argument { form, fact }
        };
        operands.iter().enumerate().map(argument).collect()
    }

    /// Changes what is known about an operand. Returns whether any value is still possible.
    pub fn learn(&mut self, operand: &Operand, change: impl FnOnce(&mut Fact)) -> bool {
        let mut fact = self.fact(operand);
        let was_plain = fact.unboxed_form() != Object;
        change(&mut fact);
        fact.may_be_typed |= !self.is_only_scheme && !was_plain && fact.unboxed_form() != Object;
        self.record(operand, fact)
    }

    /// Learns that `%plain-fixnum?` or `%plain-flonum?` is true of an operand, if it can be.
    pub fn learn_plain(&mut self, operand: &Operand, types: Types) -> bool {
        let mut fact = self.fact(operand);
        (fact.types, fact.may_be_typed) = (fact.types & types, false);
        self.record(operand, fact)
    }

    fn record(&mut self, operand: &Operand, fact: Fact) -> bool {
        if let Operand::Local(local) = operand {
            self.values
                .entry(*local)
                .and_modify(|value| value.fact = fact);
        }
        !fact.types.is_empty()
    }
}
