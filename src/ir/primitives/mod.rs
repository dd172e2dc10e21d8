//! The table of primitives, read from the `[Primitive]` attributes in the runtime assembly.

mod calls;
mod library;
mod predicates;
mod table;

use std::ops::Deref;

use index_vec::define_index_type;

pub use calls::call;
pub use library::library;
pub use predicates::Predicate;

use super::{LibraryName, Types};
use table::TABLE;

define_index_type! { pub struct PrimitiveId = u32; }

/// One method of the runtime. A procedure with optional arguments has several.
#[derive(Debug)]
pub struct Primitive {
    pub name: &'static str,
    pub method: &'static clr::Method,
    pub effect: Effect,
    pub arguments: Arguments,
    /// Those that take Scheme arguments, apart from a rest array.
    pub parameters: Vec<Parameter>,
    pub result: Types,
    /// Whether it can fail when its parameters' types have been checked.
    pub may_fail: bool,
    /// Whether it takes a stack budget, and may unwind the stack.
    pub is_control: bool,
    pub predicate: Option<Predicate>,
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

/// The most that a primitive does, apart from failing. The runtime's `Effect` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Pure,
    Reads,
    Allocates,
    Writes,
    World,
    Escapes,
}

/// How the parameters take a call's arguments. The runtime's `Arguments` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arguments {
    Fixed,
    Rest,
    Fold,
    Chain,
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
    /// Whether only the compiler and the standard libraries use it.
    pub fn is_private(&self) -> bool {
        self.name.starts_with('%')
    }

    /// What its errors call it. A private primitive such as `%assoc` goes by the name of the
    /// procedure that wraps it, and has none if it serves several.
    pub fn name_in_errors(&self) -> Option<&'static str> {
        match self.name {
            "%expect-values" | "%make-draft" | "%unpack" => None,
            "%clr-dispose!" => Some("clr-using"),
            name => Some(name.trim_start_matches('%')),
        }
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
pub fn require(name: &str, count: usize) -> PrimitiveId {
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
