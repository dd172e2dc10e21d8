//! A method's code.

use std::ops::Range;

use ir::Name;
use serde::{Deserialize, Serialize};

use super::metadata::{FieldId, MethodId};
use super::sites::SiteRow;

#[derive(Serialize, Deserialize)]
pub struct Body {
    pub method: MethodId,
    /// The instructions, complete but for the relocations.
    #[serde(with = "serde_bytes")]
    pub code: Vec<u8>,
    /// The offsets in `code`, in order, of the words that each hold a [`Relocation`].
    pub relocations: Vec<u32>,
    /// An index of `Metadata::locals`.
    pub locals: usize,
    pub most_stack: usize,
    pub calls: Vec<CallRange>,
    pub symbols: MethodSymbols,
}

/// An instruction's operand whose value is known only when the units are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relocation {
    Method(MethodId),
    Field(FieldId),
    /// An index of `Metadata::types`.
    Type(usize),
    /// An index of `Metadata::strings`.
    String(usize),
    /// A site is two words: its row, and the key of the assembly's table.
    Site(SiteRow),
    SiteRow(SiteRow),
    /// An index of `Object::constants`, which becomes one of the assembly's table.
    Constant(usize),
}

/// The offsets of the code that makes the Scheme call at `site`.
#[derive(Serialize, Deserialize)]
pub struct CallRange {
    pub offsets: Range<u32>,
    pub site: SiteRow,
}

/// What a debugger is told of one method.
#[derive(Default, Serialize, Deserialize)]
pub struct MethodSymbols {
    /// There are none if all the code is hidden.
    pub points: Vec<PointRun>,
    /// By their starts, each before those inside it.
    pub scopes: Vec<Scope>,
}

/// Sequence points that follow each other and whose lines count from one place.
///
/// They are the records of a Portable PDB, in which each start is relative to the one before. So
/// only the first start depends on where the anchor is, and it is left out of the records.
#[derive(Serialize, Deserialize)]
pub struct PointRun {
    pub file: Name,
    pub anchor: Option<Name>,
    #[serde(with = "serde_bytes")]
    pub records: Vec<u8>,
    /// Where in `records` the first start belongs.
    pub gap: usize,
    /// A line and a column each.
    pub first_start: (i32, i32),
    pub last_start: (i32, i32),
}

#[derive(Serialize, Deserialize)]
pub struct Scope {
    pub offsets: Range<usize>,
    /// The index and the name of the local variable that it adds.
    pub variable: (u16, Name),
}

/// The low bits of a relocation's word tell its kind.
const KIND_BITS: u32 = 3;

impl Relocation {
    pub fn to_word(self) -> u32 {
        let (kind, index) = match self {
            Relocation::Method(method) => (0, method.raw()),
            Relocation::Field(field) => (1, field.raw()),
            Relocation::Type(index) => (2, index as u32),
            Relocation::String(index) => (3, index as u32),
            Relocation::Site(row) => (4, row.0),
            Relocation::SiteRow(row) => (5, row.0),
            Relocation::Constant(index) => (6, index as u32),
        };
        index << KIND_BITS | kind
    }
}

impl Body {
    pub fn relocation_at(&self, offset: u32) -> Relocation {
        let word = self.code[offset as usize..].first_chunk();
        let word = u32::from_le_bytes(*word.expect("a relocation is in the code"));
        let index = word >> KIND_BITS;
        match word % (1 << KIND_BITS) {
            0 => Relocation::Method(MethodId::from_raw(index)),
            1 => Relocation::Field(FieldId::from_raw(index)),
            2 => Relocation::Type(index as usize),
            3 => Relocation::String(index as usize),
            4 => Relocation::Site(SiteRow(index)),
            5 => Relocation::SiteRow(SiteRow(index)),
            _ => Relocation::Constant(index as usize),
        }
    }
}
