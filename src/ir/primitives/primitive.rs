//! What the compiler knows about one method of a primitive.

use index_vec::define_index_type;

use super::properties::{Arguments, BuildTime, Effect, Instruction, Predicate, Relation, Trait};
use super::well_known::WellKnown;
use crate::Types;

define_index_type! { pub struct PrimitiveId = u32; }

/// One method of the runtime. A procedure with optional arguments has several.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub name: &'static str,
    /// Which one it is, or acts as: that of `fx+` is `+`.
    pub well_known: Option<WellKnown>,
    pub method: &'static clr::Method,
    pub effect: Effect,
    pub build_time: BuildTime,
    /// What to call a private primitive in a report to the user.
    pub feature: Option<&'static str>,
    /// The name that its errors give.
    pub shown_name: &'static str,
    pub arguments: Arguments,
    /// Those that take Scheme arguments, apart from a rest array.
    pub parameters: Vec<Parameter>,
    pub result: Types,
    /// Whether it can fail when its parameters' types have been checked.
    pub may_fail: bool,
    /// Whether it takes a stack budget, and may unwind the stack.
    pub is_control: bool,
    pub(super) traits: Vec<Trait>,
    pub predicate: Option<Predicate>,
    pub relation: Option<Relation>,
    /// The result is a fixnum from zero up to this.
    pub largest: Option<i64>,
    pub instruction: Option<Instruction>,
    /// Faster methods for arguments of known types, the best first.
    pub variants: Vec<PrimitiveId>,
    /// For a variant, the test of its arguments that must pass first.
    pub guard: Option<PrimitiveId>,
    /// The control method that suspends where this one would block.
    pub waiting_form: Option<PrimitiveId>,
    /// Whether it is such a method. It may unwind, but it captures no continuation.
    pub is_waiting_form: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub clr_type: clr::Type,
    /// The call fails for a value of any other type.
    pub accepts: Types,
}

impl Primitive {
    pub fn is(&self, primitive: WellKnown) -> bool {
        self.well_known == Some(primitive)
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// Whether it computes a number, and can do so without boxes.
    pub fn is_arithmetic(&self) -> bool {
        let gives_number = |it: &PrimitiveId| Types::NUMBER.contains(it.result);
        self.variants.iter().any(gives_number)
    }

    /// Whether only the compiler and the standard libraries use it.
    pub fn is_private(&self) -> bool {
        self.name.starts_with('%')
    }

    pub(super) fn takes(&self, count: usize) -> bool {
        match self.arguments {
            Arguments::Fixed => count == self.parameters.len(),
            Arguments::Rest | Arguments::Fold | Arguments::Chain => count >= self.parameters.len(),
        }
    }
}

impl Parameter {
    /// Whether the compiler checks an argument of these types before the call.
    pub fn needs_check(self, argument: Types) -> bool {
        let is_exact = !Types::OTHER.intersects(self.accepts);
        self.clr_type != clr::Type::Object && !(is_exact && self.accepts.contains(argument))
    }
}
