//! Record types that have classes.

use serde::{Deserialize, Serialize};

use super::{Name, RecordHome, RecordId};

/// The shape of the instances of one `define-record-type` form.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct RecordType {
    pub name: Name,
    pub parent: Option<RecordId>,
    /// Its own, without its parent's.
    pub fields: Vec<RecordField>,
    /// Whether the form can be evaluated more than once, and makes a new type each time. Field 0 then
    /// holds an object that each evaluation makes afresh, and that the predicate and accessors compare.
    pub stamped: bool,
    pub generativity: Generativity,
    pub children: Children,
    pub is_opaque: bool,
    /// The global that is defined as its constructor, unless a protocol might keep what that makes.
    pub constructor: Option<Name>,
    /// Set where the code that uses it may be in several modules.
    pub home: Option<RecordHome>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct RecordField {
    pub name: Name,
    pub is_mutable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Generativity {
    Generative,
    /// The form stands for one type, as does any other that has the same uid.
    Nongenerative(Name),
    /// The form stands for one type, and has no uid. Its label lets a frozen record find the type.
    Labelled(Name),
}

/// Which types may extend a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Children {
    Sealed,
    /// Only those that have no class.
    General,
    /// Also some whose classes derive from its class.
    Compiled,
}

impl RecordField {
    pub fn stamp() -> RecordField {
        RecordField {
            name: "<stamp>".into(),
            is_mutable: false,
        }
    }
}
