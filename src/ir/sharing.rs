//! What one compilation unit has in common with the others of its assembly.

use std::sync::Arc;

use base::Digest;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Constant, Datum, GlobalId, LibraryName};

/// It is empty if the unit is the whole assembly.
#[derive(Debug, Default)]
pub struct Sharing {
    /// The globals whose definitions here are only copies of other units', for the optimizer to
    /// look into. Calls go to the copy of a procedure, but every value comes from the original.
    pub copies: FxHashSet<GlobalId>,
    pub literals: SharedLiterals,
    /// The procedure by which another unit runs this one's top-level forms, unless they start the
    /// program or library themselves.
    pub start: Option<GlobalId>,
}

/// Tells a record type from every other in the assembly.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RecordHome {
    pub library: LibraryName,
    pub index: usize,
}

impl RecordHome {
    pub fn key(&self) -> String {
        format!("record {} of {}", self.index, self.library.key())
    }
}

/// Tells a literal from every other in the assembly.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LiteralId {
    /// Of the definition that it is written in.
    pub definition: Digest,
    pub index: usize,
}

/// The literals of definitions that other units may copy, which must stay one object each.
/// They are known by address, and holding each keeps its address from being used again.
#[derive(Debug, Default)]
pub struct SharedLiterals(FxHashMap<usize, (Arc<Datum>, LiteralId)>);

impl SharedLiterals {
    pub fn insert(&mut self, literal: &Arc<Datum>, identity: LiteralId) {
        self.0
            .insert(Arc::as_ptr(literal).addr(), (literal.clone(), identity));
    }

    pub fn identity_of(&self, constant: &Constant) -> Option<&LiteralId> {
        let Constant::Object(literal) = constant else {
            return None;
        };
        self.0
            .get(&Arc::as_ptr(literal).addr())
            .map(|(_, identity)| identity)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Datum>> {
        self.0.values().map(|(literal, _)| literal)
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&Arc<Datum>) -> bool) {
        self.0.retain(|_, (literal, _)| is_kept(literal));
    }
}
