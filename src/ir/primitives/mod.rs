//! The table of primitives, read from the `[Primitive]` attributes in the runtime assembly.

mod calls;
mod library;
mod properties;
mod table;
mod well_known;

use std::ops::Deref;

use index_vec::define_index_type;

pub use calls::call;
pub use library::library;
pub use properties::{Arguments, BuildTime, Effect, Instruction, Predicate, Relation, Trait};
pub use well_known::WellKnown;

use super::{LibraryName, Types};
use table::TABLE;

define_index_type! { pub struct PrimitiveId = u32; }

/// One method of the runtime. A procedure with optional arguments has several.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub name: &'static str,
    pub well_known: Option<WellKnown>,
    pub method: &'static clr::Method,
    pub effect: Effect,
    pub build_time: BuildTime,
    /// What to call a private primitive in a report to the user.
    pub feature: Option<&'static str>,
    pub arguments: Arguments,
    /// Those that take Scheme arguments, apart from a rest array.
    pub parameters: Vec<Parameter>,
    pub result: Types,
    /// Whether it can fail when its parameters' types have been checked.
    pub may_fail: bool,
    /// Whether it takes a stack budget, and may unwind the stack.
    pub is_control: bool,
    traits: Vec<Trait>,
    pub predicate: Option<Predicate>,
    pub relation: Option<Relation>,
    /// The result is a fixnum from zero up to this.
    pub largest: Option<i64>,
    pub instruction: Option<Instruction>,
    /// Faster methods for arguments of known types, the best first.
    pub variants: Vec<PrimitiveId>,
    /// For a variant, the test of its arguments that must pass first.
    pub guard: Option<PrimitiveId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub clr_type: clr::Type,
    /// The call fails for a value of any other type.
    pub accepts: Types,
}

impl Deref for PrimitiveId {
    type Target = Primitive;

    fn deref(&self) -> &Primitive {
        &TABLE.primitives[*self]
    }
}

impl Parameter {
    /// Whether the compiler checks an argument of these types before the call.
    pub fn needs_check(self, argument: Types) -> bool {
        let is_exact = !Types::OTHER.intersects(self.accepts);
        self.clr_type != clr::Type::Object && !(is_exact && self.accepts.contains(argument))
    }
}

impl Primitive {
    pub fn is(&self, primitive: WellKnown) -> bool {
        self.well_known == Some(primitive)
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// Whether only the compiler and the standard libraries use it.
    pub fn is_private(&self) -> bool {
        self.name.starts_with('%')
    }

    fn takes(&self, count: usize) -> bool {
        match self.arguments {
            Arguments::Fixed => count == self.parameters.len(),
            Arguments::Rest | Arguments::Fold | Arguments::Chain => count >= self.parameters.len(),
        }
    }
}

/// `(feersum primitives)`, which exports every primitive.
pub fn library_name() -> LibraryName {
    TABLE.library_name.clone()
}

/// The method of the primitive `name` that takes `count` arguments.
pub fn find(name: &str, count: usize) -> Option<PrimitiveId> {
    methods(name)
        .iter()
        .copied()
        .find(|primitive| primitive.takes(count))
}

/// As [`find`], for a primitive that the compiler relies on.
pub fn require(primitive: WellKnown, count: usize) -> PrimitiveId {
    let name = primitive.name();
    find(name, count).unwrap_or_else(|| panic!("the runtime has no {name} of {count} arguments"))
}

/// What the primitive `name` accepts for each of `count` arguments, or `None` if it can't
/// take that many.
pub fn argument_types(name: &str, count: usize) -> Option<Vec<Types>> {
    let primitive = find(name, count)?;
    let further = match primitive.arguments {
        Arguments::Fold | Arguments::Chain => primitive.parameters[1].accepts,
        Arguments::Fixed | Arguments::Rest => Types::all(),
    };
    let accepted = |index| {
        primitive
            .parameters
            .get(index)
            .map_or(further, |p: &Parameter| p.accepts)
    };
    Some((0..count).map(accepted).collect())
}

/// The least number of arguments that the primitive `name` takes, and the most if it has one.
pub fn arity(name: &str) -> (usize, Option<usize>) {
    let counts = || {
        methods(name)
            .iter()
            .map(|primitive| primitive.parameters.len())
    };
    let is_bounded = methods(name)
        .iter()
        .all(|method| method.arguments == Arguments::Fixed);
    (
        counts().min().unwrap_or(0),
        counts().max().filter(|_| is_bounded),
    )
}

/// The methods of the primitive `name`, those for one exact count first.
fn methods(name: &str) -> &'static [PrimitiveId] {
    TABLE.by_name.get(name).map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runtime_has_each_well_known_primitive() {
        for primitive in WellKnown::ALL {
            assert!(!methods(primitive.name()).is_empty(), "{primitive:?}");
        }
    }
}
