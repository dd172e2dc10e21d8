//! Which operators may run at build time. One that isn't listed here never does.

use ir::primitives::{Effect, Primitive, Trait, WellKnown};
use ir::{Foreign, Operator};

use super::messages::Mutable;

/// The runtime's classes whose primitives depend on nothing but their arguments. A hash may also
/// depend on an address, which [`operand_check`] finds out.
const COMPUTING: &[&str] = &[
    "Arithmetic",
    "Bitwise",
    "Bytevectors",
    "Cells",
    "CharacterClasses",
    "CharacterRanges",
    "Characters",
    "Comparison",
    "ComplexParts",
    "CurrentPorts",
    "Drafts",
    "Equivalence",
    "Exactness",
    "HashTables",
    "Hashing",
    "Instructions",
    "IntegerDivision",
    "Is",
    "ListSearch",
    "Lists",
    "NumberPredicates",
    "NumberText",
    "Pairs",
    "Powers",
    "Promises",
    "RandomBits",
    "Rationals",
    "Sorting",
    "StringComparisons",
    "StringConversions",
    "Strings",
    "Substrings",
    "Symbols",
    "Transcendental",
    "Vectors",
];

/// Those whose effects end with the form. No port outlives one, and the console checks for itself.
const CONTAINED: &[&str] = &[
    "ControlPrimitives",
    "ErrorPrimitives",
    "Input",
    "Output",
    "Ports",
    "Raising",
];

/// Those that need the world outside, but change no object.
const WORLDLY: &[&str] = &[
    "FileSystem",
    "Identities",
    "Process",
    "SystemInterface",
    "Testing",
];

#[derive(Clone, Copy)]
pub enum Nature {
    Harmless,
    /// It changes its first operand, or for `list-set!` and promises what that leads to.
    Writes(Mutable),
    Worldly,
    Foreign {
        may_write: bool,
        may_capture: bool,
    },
}

impl Nature {
    /// That of a procedure in another assembly.
    pub const OPAQUE: Nature = Nature::Foreign {
        may_write: true,
        may_capture: true,
    };

    pub fn of(operator: &Operator) -> Nature {
        match operator {
            Operator::Primitive(primitive) | Operator::Spread(primitive) => of_primitive(primitive),
            Operator::CheckDefined(_)
            | Operator::RecordNew(_)
            | Operator::RecordTest(_)
            | Operator::RecordGet { .. }
            | Operator::RecordSet { .. } => Nature::Harmless,
            Operator::Foreign(foreign) => Nature::Foreign {
                may_write: matches!(**foreign, Foreign::Member(..) | Foreign::Call(_)),
                may_capture: false,
            },
            // A library starts on a machine of its own, before it has been given anything.
            Operator::Initialise(_) => Nature::Foreign {
                may_write: false,
                may_capture: false,
            },
        }
    }
}

fn of_primitive(primitive: &Primitive) -> Nature {
    let class = primitive.method.class;
    let changes_nothing = primitive.effect <= Effect::Allocates;
    match primitive.name {
        "set-car!" | "set-cdr!" | "list-set!" => Nature::Writes(Mutable::Pair),
        "vector-set!" | "%set-vector-item!" | "vector-copy!" | "vector-fill!" => {
            Nature::Writes(Mutable::Vector)
        }
        "string-set!" | "string-copy!" | "string-fill!" | "%string-reverse!" => {
            Nature::Writes(Mutable::String)
        }
        "bytevector-u8-set!" | "bytevector-copy!" | "read-bytevector!" => {
            Nature::Writes(Mutable::Bytevector)
        }
        "%cell-set!" => Nature::Writes(Mutable::Cell),
        "%promise-set!" | "%promise-absorb!" => Nature::Writes(Mutable::Promise),
        // A draft is full, and so is never written again, before its form ends.
        "%set-dynamic-state!" | "%draft-with" | "%draft-ending-with" => Nature::Harmless,
        // Only a table that another version packed needs this, and it keeps its keys and values.
        "%table-recode!" => Nature::Harmless,
        "%unpredictable-random-state" => Nature::Worldly,
        _ if class == "HashTables" && !changes_nothing => Nature::Writes(Mutable::Table),
        _ if class == "RandomBits" && !changes_nothing => Nature::Writes(Mutable::Bytevector),
        _ if COMPUTING.contains(&class) && changes_nothing => Nature::Harmless,
        _ if CONTAINED.contains(&class) && primitive.effect != Effect::Writes => Nature::Harmless,
        _ if WORLDLY.contains(&class) => Nature::Worldly,
        _ => Nature::Foreign {
            may_write: !changes_nothing,
            may_capture: primitive.is_control || class == "EvalPrimitives",
        },
    }
}

/// The primitive of the rehearsal that the operator's one operand must pass through.
pub fn operand_check(operator: &Operator) -> Option<WellKnown> {
    let Operator::Primitive(primitive) = operator else {
        return None;
    };
    match primitive.well_known? {
        WellKnown::EqvHash => Some(WellKnown::WithStableEqvHash),
        WellKnown::EqualHash => Some(WellKnown::WithStableEqualHash),
        _ => None,
    }
}

/// Whether the result is always an object that didn't exist before.
pub fn allocates(operator: &Operator) -> bool {
    matches!(operator, Operator::RecordNew(_)) || operator.has(Trait::AlwaysFresh)
}
