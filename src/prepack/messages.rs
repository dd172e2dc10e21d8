//! What the compiler and a rehearsal tell each other, as JSON. `Prepack/Messages.cs` is the other end.
//!
//! A **slot** is a global or, after those, a literal. A **unit** is a piece of code: a top-level
//! procedure, a group of closures or a form.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ir::{Name, RecordId};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Serialize)]
pub struct Plan {
    pub steps: u64,
    pub inspection_arity: usize,
    pub global_count: usize,
    /// Those that are set only once.
    pub constant_globals: Vec<usize>,
    pub units: Vec<Unit>,
    pub forms: Vec<Form>,
}

/// What a piece of code might do, apart from what the procedures that it calls do.
#[derive(Default, Serialize)]
pub struct Unit {
    /// All that it mentions.
    pub slots: BTreeSet<usize>,
    pub assigned: BTreeSet<usize>,
    /// The units of the top-level procedures that it mentions.
    pub procedures: BTreeSet<usize>,
    pub writes: BTreeSet<Mutable>,
    pub written_records: BTreeSet<RecordId>,
    /// Whether it may capture a continuation that outlives its form.
    pub may_capture: bool,
    pub is_packable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Mutable {
    Pair,
    Vector,
    String,
    Bytevector,
    Cell,
    Promise,
    Table,
}

#[derive(Serialize)]
pub struct Form {
    pub unit: usize,
    pub role: Role,
    /// Why it stays, if that is already known.
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Role {
    Code,
    /// Always stays, and captures no continuation.
    Bookkeeping,
    /// Stands for whatever other assemblies do with a compiled library once it has started.
    EndOfLibrary,
}

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub reason: Reason,
    pub detail: String,
    pub slot: Option<usize>,
}

/// Why a form stays.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Reason {
    World,
    Foreign,
    ReadsShared,
    WritesShared,
    Continuation,
    Error,
    Steps,
    Memory,
    Size,
    Unpackable,
}

#[derive(Deserialize)]
pub struct Outcome {
    /// For each form, why it stays.
    pub verdicts: Vec<Option<Verdict>>,
    /// For each form, the bytes that its objects take in the image.
    pub sizes: Vec<u64>,
    pub stores: Vec<Store>,
    /// The literals that the code must take from the image, because they changed or it shares them.
    pub moved_literals: Vec<MovedLiteral>,
    pub promoted: Vec<Promoted>,
    /// The procedures that unpacking needs.
    pub links: Vec<Reference>,
    #[serde(deserialize_with = "from_base64")]
    pub image: Vec<u8>,
}

/// What is left of an evaluated form: a global gets a value.
#[derive(Deserialize)]
pub struct Store {
    pub form: usize,
    pub slot: usize,
    pub value: Reference,
}

#[derive(Deserialize)]
pub struct MovedLiteral {
    pub slot: usize,
    pub root: i64,
}

/// A group of closures that becomes top-level procedures.
#[derive(Deserialize)]
pub struct Promoted {
    pub unit: usize,
    pub captures: Vec<Reference>,
}

/// A value, as code can name it.
#[derive(Deserialize)]
#[serde(tag = "kind")]
pub enum Reference {
    Unspecified,
    Null,
    Boolean {
        number: u8,
    },
    Fixnum {
        number: i64,
    },
    /// By its bits.
    Flonum {
        number: i64,
    },
    Character {
        number: u32,
    },
    Symbol {
        text: Name,
    },
    /// By its slot.
    Literal {
        number: usize,
    },
    /// One of the image's roots, each of which is named once.
    Root {
        number: i64,
    },
    /// A top-level procedure, by its unit.
    Procedure {
        number: usize,
    },
    Promoted {
        number: usize,
        member: usize,
    },
    /// Takes a vector of a unit's captures, and gives its closure or a vector of its closures.
    ClosureMaker {
        number: usize,
    },
    /// Takes one value for every field.
    RecordMaker {
        number: RecordId,
    },
    /// Takes a record and a vector of its fields' values.
    RecordFiller {
        number: RecordId,
    },
}

impl From<Reason> for Verdict {
    fn from(reason: Reason) -> Self {
        Verdict {
            reason,
            detail: String::new(),
            slot: None,
        }
    }
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    let text = String::deserialize(deserializer)?;
    BASE64_STANDARD.decode(text).map_err(D::Error::custom)
}
