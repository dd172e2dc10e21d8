//! Which operators may run at build time. A primitive says so in its declaration.

use ir::primitives::{BuildTime, Effect, Primitive, Trait, WellKnown};
use ir::{Foreign, Operator};

use super::messages::Mutable;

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
            | Operator::RecordName(_)
            | Operator::RecordTest(_)
            | Operator::RecordGet { .. }
            | Operator::RecordSet { .. } => Nature::Harmless,
            Operator::Foreign(foreign) => Nature::Foreign {
                may_write: matches!(
                    **foreign,
                    Foreign::Member(..)
                        | Foreign::Message(_)
                        | Foreign::Call(_)
                        | Foreign::Install(_)
                ),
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
    match primitive.build_time {
        BuildTime::Never | BuildTime::MayCapture => Nature::Foreign {
            may_write: primitive.effect > Effect::Allocates,
            may_capture: primitive.is_control || primitive.build_time == BuildTime::MayCapture,
        },
        BuildTime::NeedsWorld => Nature::Worldly,
        BuildTime::Runs => Nature::Harmless,
        BuildTime::ChangesPair => Nature::Writes(Mutable::Pair),
        BuildTime::ChangesVector => Nature::Writes(Mutable::Vector),
        BuildTime::ChangesString => Nature::Writes(Mutable::String),
        BuildTime::ChangesBytevector => Nature::Writes(Mutable::Bytevector),
        BuildTime::ChangesCell => Nature::Writes(Mutable::Cell),
        BuildTime::ChangesPromise => Nature::Writes(Mutable::Promise),
        BuildTime::ChangesTable => Nature::Writes(Mutable::Table),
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
