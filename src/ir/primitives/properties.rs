//! What a declaration can say about a primitive.
//!
//! Each type here has a namesake in the runtime's PrimitiveAttribute.cs, which explains its members.

use std::cmp::Ordering;

use crate::Types;

/// An enumeration whose members are read from the runtime's metadata, by name.
pub(super) trait Mirrored: Sized {
    fn named(member: &str) -> Option<Self>;
}

macro_rules! mirrored {
    ($($(#[$attribute:meta])* pub enum $name:ident { $($member:ident,)* })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($member,)*
        }

        impl Mirrored for $name {
            fn named(member: &str) -> Option<Self> {
                match member {
                    $(stringify!($member) => Some(Self::$member),)*
                    _ => None,
                }
            }
        }
    )*};
}

mirrored! {
    /// The most that a primitive does, apart from failing.
    #[derive(PartialOrd, Ord)]
    pub enum Effect {
        Pure,
        Reads,
        Allocates,
        Writes,
        World,
        Escapes,
    }

    /// Whether prepacking may run a primitive, and what it must then watch for.
    pub enum BuildTime {
        Never,
        MayCapture,
        NeedsWorld,
        Runs,
        ChangesPair,
        ChangesVector,
        ChangesString,
        ChangesBytevector,
        ChangesCell,
        ChangesPromise,
        ChangesTable,
    }

    /// How the parameters take a call's arguments.
    pub enum Arguments {
        Fixed,
        Rest,
        Fold,
        Chain,
    }

    /// A fact that some pass asks for.
    pub enum Trait {
        Projects,
        KeepsListPrivate,
        ReturnsTail,
        AlwaysFresh,
        ChecksIndex,
        KeepsExactness,
        MakesFlonums,
        Equivalence,
        RejectsTypedNumbers,
        CapturesContinuation,
        MakesComplex,
    }

    /// How a comparison's first operand must relate to its second, or to zero if it has only one.
    pub enum Relation {
        Equal,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
    }

    /// The one IL instruction that does a method's work.
    pub enum Instruction {
        Add,
        Subtract,
        Multiply,
        Divide,
        Equal,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
    }
}

impl Relation {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Relation::Equal => order.is_eq(),
            Relation::Less => order.is_lt(),
            Relation::LessOrEqual => order.is_le(),
            Relation::Greater => order.is_gt(),
            Relation::GreaterOrEqual => order.is_ge(),
        }
    }
}

impl Mirrored for Types {
    fn named(member: &str) -> Option<Types> {
        let is_same = |name: &str| name.replace('_', "").eq_ignore_ascii_case(member);
        let found = Types::all().iter_names().find(|(name, _)| is_same(name));
        found.map(|(_, types)| types)
    }
}

/// What a type predicate says about its argument.
#[derive(Clone, Copy, Debug)]
pub struct Predicate {
    /// It is true of every value of these types.
    pub always: Types,
    /// It is false of every value that has none of these.
    pub possibly: Types,
}

impl Predicate {
    /// The result for any value of these types, if they all give the same.
    pub fn decide(self, argument: Types) -> Option<bool> {
        if self.always.contains(argument) {
            Some(true)
        } else {
            (!self.possibly.intersects(argument)).then_some(false)
        }
    }
}
