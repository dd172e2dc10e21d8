//! What an engine that lacks the permission Clr may name. This only gives early and clear errors,
//! since the runtime checks each use against the grants of whichever engine runs the code.

use std::collections::{BTreeMap, BTreeSet};

use clr::foreign::{ForeignType, TEST_EXPORT, TYPE_EXPORT};
use ir::{LibraryName, Name};

/// The types whose values are Scheme's own, for casts and type arguments. The runtime's `Grants`
/// accepts the same.
const PLAIN_TYPES: [&str; 22] = [
    "System.Boolean",
    "System.Byte",
    "System.Char",
    "System.Decimal",
    "System.Double",
    "System.Half",
    "System.Int128",
    "System.Int16",
    "System.Int32",
    "System.Int64",
    "System.IntPtr",
    "System.Numerics.BigInteger",
    "System.Numerics.Complex",
    "System.Object",
    "System.SByte",
    "System.Single",
    "System.String",
    "System.UInt128",
    "System.UInt16",
    "System.UInt32",
    "System.UInt64",
    "System.UIntPtr",
];

#[derive(Default)]
pub(super) struct Exposed {
    /// By each type's [`ForeignType::spelling`].
    members: BTreeMap<String, BTreeSet<Name>>,
}

impl Exposed {
    pub fn add<'a>(&mut self, spelling: &str, members: impl Iterator<Item = &'a str>) {
        let known = self.members.entry(spelling.into()).or_default();
        known.extend(members.chain([TEST_EXPORT]).map(Name::from));
    }

    pub fn check_import(&self, library: &LibraryName) -> Result<(), String> {
        let spelling = spelling_of(library);
        match self.has_type(&spelling) {
            true => Ok(()),
            false => Err(format!("cannot import {library}: {}", refusal(&spelling))),
        }
    }

    /// To write an exposed type takes writing its type arguments, so those pass too.
    pub fn check_written(&self, spelling: &str) -> Result<(), String> {
        let as_argument = [format!(" {spelling} "), format!(" {spelling})")];
        let is_argument_of = |whole: &String| as_argument.iter().any(|it| whole.contains(it));
        match self.has_type(spelling) || self.members.keys().any(is_argument_of) {
            true => Ok(()),
            false => Err(refusal(spelling)),
        }
    }

    /// Tells which of the type's exports are granted.
    pub fn exports_of(&self, owner: &ForeignType) -> impl Fn(&str) -> bool + use<'_> {
        let members = self.members.get(&owner.spelling(&[]));
        move |name| name == TYPE_EXPORT || members.is_some_and(|it| it.contains(name))
    }

    fn has_type(&self, spelling: &str) -> bool {
        self.members.contains_key(spelling) || PLAIN_TYPES.contains(&spelling)
    }
}

/// That of the type that a `(clr ...)` library stands for.
pub(super) fn spelling_of(library: &LibraryName) -> String {
    ForeignType::spell(&library.0[1], library.0[2..].iter().map(Name::to_string))
}

fn refusal(spelling: &str) -> String {
    format!("the host has not exposed {spelling}, and has not granted the permission Clr")
}
