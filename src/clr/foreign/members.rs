//! What a type's library exports. The runtime's `Members.cs` gives the same names their meanings.

use std::collections::BTreeSet;

use base::{Constant, Name};
use serde::Serialize;

use super::signature::CONSTRUCTOR_EXPORT;
use super::{Access, Catalog, ForeignType, Integer, Kind, Literal, Overload};

/// The export whose value is the `System.Type`.
pub const TYPE_EXPORT: &str = "typeof";
pub const TEST_EXPORT: &str = "is?";
const ARRAY_EXPORTS: [&str; 3] = [CONSTRUCTOR_EXPORT, "Item", "set-Item!"];

#[derive(Debug, Serialize)]
pub enum Member {
    Type,
    Literal(Constant),
    /// A member of an enumeration.
    Enumerator(Integer),
    /// A static field that never changes. Its value is what its one overload gives.
    ReadOnly(Vec<Overload>),
    /// `None` if only the runtime knows the overloads.
    Procedure(Option<Vec<Overload>>),
}

impl Catalog {
    pub fn exports_of(&self, imported: &ForeignType) -> BTreeSet<Name> {
        let mut names = BTreeSet::from([TYPE_EXPORT, TEST_EXPORT].map(Name::from));
        match imported.kind() {
            None => names.extend(ARRAY_EXPORTS.map(Name::from)),
            Some(Kind::Struct) => names.extend([CONSTRUCTOR_EXPORT.into()]),
            Some(_) => {}
        }
        for ancestor in self.ancestors(imported).0 {
            let exported = ancestor.sources().filter(|it| it.is_exported);
            names.extend(exported.map(|it| it.name.into()));
        }
        names
    }

    pub fn member(&self, imported: &ForeignType, name: &str) -> Option<Member> {
        Member::find(imported, name, || {
            let (ancestors, mut is_certain) = self.ancestors(imported);
            let mut overloads = Vec::new();
            for ancestor in &ancestors {
                let sources = ancestor.sources();
                for source in sources.filter(|it| it.is_exported && it.name == name) {
                    let overload = ancestor.overload(imported, &source);
                    is_certain &= overload.is_some();
                    overloads.extend(overload);
                }
            }
            (overloads, is_certain)
        })
    }
}

impl Member {
    /// `search` gives the overloads of that name, the nearest first, and whether those are all.
    pub(super) fn find(
        imported: &ForeignType,
        name: &str,
        search: impl FnOnce() -> (Vec<Overload>, bool),
    ) -> Option<Member> {
        match (name, imported.kind()) {
            (TYPE_EXPORT, _) => return Some(Member::Type),
            (TEST_EXPORT, _) | (CONSTRUCTOR_EXPORT, Some(Kind::Delegate)) => {
                return Some(Member::Procedure(None));
            }
            (_, None) if ARRAY_EXPORTS.contains(&name) => return Some(Member::Procedure(None)),
            _ => {}
        }
        let (mut overloads, mut is_certain) = search();
        if let Some(constant) = overloads.first().and_then(Member::constant) {
            return Some(constant);
        }
        if (name, imported.kind()) == (CONSTRUCTOR_EXPORT, Some(Kind::Struct))
            && overloads.iter().all(|it| !it.parameters.is_empty())
        {
            // Every struct has this one, though its metadata doesn't.
            overloads.push(Overload {
                is_complete: false,
                ..Overload::constructor(imported, [])
            });
        }
        if overloads.is_empty() && is_certain {
            return None;
        }
        is_certain &= overloads.len() == 1 || !overloads.iter().any(Overload::is_field);
        overloads.retain(Overload::is_usable);
        Some(Member::Procedure(is_certain.then_some(overloads)))
    }

    /// What a field is, if it is static and never changes.
    fn constant(field: &Overload) -> Option<Member> {
        if field.access != Access::LoadField || field.receiver.is_some() || !field.is_init_only {
            return None;
        }
        let known = match (&field.literal, field.result.kind()) {
            (Some(Literal::Integer(value)), Some(Kind::Enum)) if field.result == field.owner => {
                Some(Member::Enumerator(*value))
            }
            (Some(literal), _) if field.result.scalar().is_some() => {
                literal.to_scheme().map(Member::Literal)
            }
            _ => None,
        };
        known.or_else(|| Some(Member::ReadOnly(vec![field.clone()])))
    }

    /// Those that the compiler knows.
    pub fn overloads(&self) -> &[Overload] {
        match self {
            Member::ReadOnly(overloads) | Member::Procedure(Some(overloads)) => overloads,
            _ => &[],
        }
    }
}
