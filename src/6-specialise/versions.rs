//! The versions of functions that have been made so far, and what is known of each.

use std::collections::BTreeSet;
use std::rc::Rc;

use index_vec::IndexVec;
use indexmap::IndexMap;
use ir::{RecordId, Types};
use lower::{Code, Function, FunctionId, ProcedureId, Representation};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::demand::Demands;
use super::facts::Fact;
use super::template::Template;

/// The types that are known, not guessed, to be stored in each field of a record.
pub type FieldStores = FxHashMap<(RecordId, u32), Types>;

pub struct Specialiser<'a> {
    pub code: &'a Code,
    /// Whether the program looks as if it computes with flonums.
    pub has_flonums: bool,
    /// The same for complex numbers.
    pub has_complex: bool,
    pub demands: Demands,
    /// Those of the versions that number entries call, if there are any.
    pub demands_of_host: Option<Demands>,
    pub templates: IndexVec<FunctionId, Option<Rc<Template>>>,
    /// Calls in the versions' code index this, until they are installed.
    pub versions: IndexVec<FunctionId, Version>,
    pub versions_of: IndexVec<FunctionId, Vec<FunctionId>>,
    /// For each function that is a procedure's entry, its version that takes and returns objects.
    /// A closure that has versions keeps those of its entry itself.
    pub entries: FxHashMap<FunctionId, FunctionId>,
    pub flonum_entries: Vec<(ProcedureId, FunctionId)>,
    pub number_entries: Vec<(ProcedureId, Vec<FunctionId>)>,
    pub closures: Closures,
    /// It has a key for each procedure that may have versions.
    pub closures_of: FxHashMap<ProcedureId, Vec<ProcedureId>>,
    /// How many of `closures` are not the first of their procedure.
    pub further_closures: usize,
    pub stale: BTreeSet<FunctionId>,
    pub nesting: usize,
    pub field_stores: FieldStores,
}

impl Specialiser<'_> {
    pub fn demands_for(&self, is_for_host: bool) -> &Demands {
        let of_host = self.demands_of_host.as_ref().filter(|_| is_for_host);
        of_host.unwrap_or(&self.demands)
    }
}

pub struct Version {
    pub source: FunctionId,
    pub parameters: Vec<Argument>,
    /// Whether only cold code calls it, so that it can be an adapter to another version.
    pub is_adapter: bool,
    /// Whether it is one that only a number entry calls.
    pub is_for_host: bool,
    /// The version of a closure, if it is the entry of one.
    pub closure: Option<ProcedureId>,
    pub returns: Returns,
    pub callers: BTreeSet<FunctionId>,
    pub code: Option<Function>,
}

/// In the order that they were made.
pub type Closures = IndexMap<ProcedureId, Closure, FxBuildHasher>;

pub struct Closure {
    pub source: ProcedureId,
    pub captures: Vec<Argument>,
    pub entry: FunctionId,
}

/// A value that is passed to a function, or captured by a closure.
#[derive(Clone, Copy)]
pub struct Argument {
    pub form: Representation,
    pub fact: Fact,
}

impl Argument {
    pub const UNKNOWN: Argument = Argument {
        form: Representation::Object,
        fact: Fact::ANYTHING,
    };

    pub fn unknown(count: usize) -> Vec<Argument> {
        vec![Argument::UNKNOWN; count]
    }

    pub fn have_same_forms(own: &[Argument], given: &[Argument]) -> bool {
        own.iter()
            .zip(given)
            .all(|(own, given)| own.form == given.form)
    }

    /// Makes what is known of `own` allow for `given` too. Returns whether that changed anything.
    pub fn widen_all(own: &mut [Argument], given: &[Argument]) -> bool {
        let mut has_changed = false;
        for (own, given) in own.iter_mut().zip(given) {
            let widened = own.fact.widen(given.fact);
            has_changed |= std::mem::replace(&mut own.fact, widened) != widened;
        }
        has_changed
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Returns {
    /// How the function's own method returns, once it is known to.
    pub form: Option<Representation>,
    /// What that method returns.
    pub warm: Fact,
    /// What it or cold code returns. The second reaches only a caller that has been resumed.
    pub any: Fact,
}

impl Returns {
    pub const NEVER: Returns = Returns {
        form: None,
        warm: Fact::NOTHING,
        any: Fact::NOTHING,
    };
    pub const ANYTHING: Returns = Returns {
        form: Some(Representation::Object),
        warm: Fact::ANYTHING,
        any: Fact::ANYTHING,
    };

    pub fn join(self, other: Returns) -> Returns {
        let form = match (self.form, other.form) {
            (Some(one), Some(another)) if one != another => Some(Representation::Object),
            (one, another) => one.or(another),
        };
        Returns {
            form,
            warm: self.warm.widen(other.warm),
            any: self.any.widen(other.any),
        }
    }
}
