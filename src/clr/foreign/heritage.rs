//! All that a type has, as a class that extends or implements it sees that.

use std::collections::BTreeSet;

use base::Name;
use serde::Serialize;

use super::ancestors::Ancestor;
use super::{
    Access, Catalog, Dispatch, ForeignType, Kind, Member, Overload, TEST_EXPORT, TYPE_EXPORT,
    Usage, Visibility,
};

#[derive(Debug, Serialize)]
pub struct Heritage {
    pub owner: ForeignType,
    /// Its other types: its base classes, the nearest first, and then its interfaces.
    pub supertypes: Vec<ForeignType>,
    /// Its own and then those that it inherits, but no constructor of a base class.
    pub members: Vec<Overload>,
    /// Whether every assembly that this needs was found.
    pub is_whole: bool,
    /// For an attribute's class, unless Scheme defines that.
    pub usage: Option<Usage>,
}

impl Catalog {
    pub fn heritage(&self, owner: &ForeignType) -> Heritage {
        let (ancestors, mut is_whole) = self.ancestors(owner);
        let supertypes = supertypes(owner, &ancestors);
        let mut members = Vec::new();
        for ancestor in &ancestors {
            for source in ancestor.sources() {
                let overload = ancestor.overload(owner, &source);
                is_whole &= overload.is_some();
                members.extend(overload);
            }
        }
        let is_attribute = supertypes
            .iter()
            .any(|it| it.system_name() == Some("Attribute"));
        let mut attributes = ancestors.iter().filter(|_| is_attribute);
        Heritage {
            usage: attributes.find_map(|it| it.usage()),
            owner: owner.clone(),
            supertypes,
            members,
            is_whole,
        }
    }
}

/// As in [`Heritage::supertypes`]. It reads no member.
pub(super) fn supertypes(owner: &ForeignType, ancestors: &[Ancestor<'_>]) -> Vec<ForeignType> {
    let mut all: Vec<_> = ancestors.iter().map(|it| it.instance.clone()).collect();
    for interface in ancestors.iter().flat_map(Ancestor::interfaces) {
        if !all.contains(&interface) {
            all.push(interface);
        }
    }
    all.retain(|it| it != owner);
    all
}

impl Heritage {
    /// What the type's library exports as `name`, if that has the members that `is_seen`.
    pub fn member(&self, name: &str, is_seen: impl Fn(&Overload) -> bool) -> Option<Member> {
        Member::find(&self.owner, name, || {
            let named = self.callable().filter(|it| it.export_name() == name);
            let seen = named.filter(|it| is_seen(it));
            (seen.cloned().collect(), self.is_whole)
        })
    }

    pub fn public_member(&self, name: &str) -> Option<Member> {
        self.member(name, |it| it.visibility == Visibility::Public)
    }

    pub fn names(&self) -> BTreeSet<Name> {
        let members = self.callable().map(|it| it.export_name().into());
        members
            .chain([TYPE_EXPORT, TEST_EXPORT].map(Name::from))
            .collect()
    }

    /// Whether its objects are of the other type too. Variance is not considered.
    pub fn is_a(&self, other: &ForeignType) -> bool {
        let mut own = [&self.owner].into_iter().chain(&self.supertypes);
        other.is_object() || own.any(|it| it.is_same(other))
    }

    /// The method that calls it, if it is a delegate type.
    pub fn invoke(&self) -> Option<&Overload> {
        let found = self.members.iter().find(|it| it.name == "Invoke");
        found.filter(|_| self.owner.kind() == Some(Kind::Delegate))
    }

    pub fn constructors(&self) -> impl Iterator<Item = &Overload> {
        (self.members.iter()).filter(|it| it.access == Access::Constructor)
    }

    fn callable(&self) -> impl Iterator<Item = &Overload> {
        self.members.iter().filter(|it| match it.access {
            Access::Constructor => self.owner.kind() != Some(Kind::AbstractClass),
            _ => it.receiver.is_some() || it.dispatch == Dispatch::Fixed,
        })
    }
}
