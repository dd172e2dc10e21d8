//! What each facade offers, and by what names.

use ir::{Global, LibraryName, Name, RecordHome, TypedExport};
use rustc_hash::FxHashMap;

use super::exports::{Definition, Export, Exports, Overload, Part};
use super::names::{self, Taken};

pub struct Facade {
    pub(super) library: LibraryName,
    /// The namespace and the name.
    pub(super) class: (String, String),
    /// One for each of the library's exports, in their order.
    pub(super) members: Vec<Member>,
}

pub(super) struct Member {
    /// The name by which it is exported.
    pub export: Name,
    pub global: Global,
    /// Set if it belongs to a record type, or is another name for one that does.
    pub part: Option<(RecordHome, Part)>,
    pub property: String,
    pub method: String,
    /// There are none unless the variable is plainly defined as a procedure.
    pub overloads: Vec<Overload>,
    /// The name of the methods that return a task, and their overloads, which have no types.
    pub asynchronous: (String, Vec<Overload>),
}

/// The overloads of the globals that are seen to be procedures.
type Procedures<'a> = FxHashMap<(&'a LibraryName, &'a Name), &'a [Overload]>;

type Parts<'a> = FxHashMap<(&'a LibraryName, &'a Name), (&'a RecordHome, Part)>;

/// `libraries` are those of an assembly, each after those that it imports.
pub fn facades(libraries: &[Exports]) -> Vec<Facade> {
    let mut procedures = Procedures::default();
    let parts = libraries.iter().flat_map(|it| &it.parts);
    let mut parts: Parts<'_> = parts
        .map(|(global, home, part)| ((&global.library, &global.name), (home, *part)))
        .collect();
    for (global, definition) in libraries.iter().flat_map(|it| &it.definitions) {
        let key = (&global.library, &global.name);
        match definition {
            Definition::Procedure(overloads) => _ = procedures.insert(key, overloads),
            Definition::Alias(other) => {
                let other = (&other.library, &other.name);
                procedures.extend(procedures.get(&other).map(|&it| (key, it)));
                parts.extend(parts.get(&other).map(|&it| (key, it)));
            }
        }
    }
    let classes = names::classes(
        &libraries.iter().map(|it| &it.library).collect::<Vec<_>>(),
        libraries.iter().flat_map(|it| &it.classes),
    );
    let facade = |(exports, class): (&Exports, _)| Facade {
        library: exports.library.clone(),
        class,
        members: members(&exports.variables, &procedures, &parts),
    };
    libraries.iter().zip(classes).map(facade).collect()
}

fn members(exports: &[Export], procedures: &Procedures<'_>, parts: &Parts<'_>) -> Vec<Member> {
    let mut taken = Taken::default();
    let names = taken.members(exports.iter().map(|it| &*it.name));
    let member = |(
        Export {
            name,
            global,
            types,
        },
        method,
    ): (&Export, String)| {
        let procedure = procedures.get(&(&global.library, &global.name));
        let untyped = procedure.map_or(Vec::new(), |it| it.to_vec());
        let overloads = with_types(untyped.clone(), types);
        Member {
            export: name.clone(),
            global: global.clone(),
            part: (parts.get(&(&global.library, &global.name)))
                .map(|&(home, part)| (home.clone(), part)),
            property: match procedure.is_some() || !overloads.is_empty() {
                true => taken.claim(format!("{method}Procedure")),
                false => method.clone(),
            },
            asynchronous: (format!("{method}Async"), untyped),
            method,
            overloads,
        }
    };
    let mut members: Vec<_> = exports.iter().zip(names).map(member).collect();
    // These have the last choice of name.
    for (name, overloads) in members.iter_mut().map(|it| &mut it.asynchronous) {
        if !overloads.is_empty() {
            *name = taken.claim(std::mem::take(name));
        }
    }
    members
}

/// A typed overload takes the place, and the parameters' names, of the one with as many parameters.
fn with_types(mut untyped: Vec<Overload>, typed: &[TypedExport]) -> Vec<Overload> {
    let replaces = |types: &TypedExport, overload: &Overload| {
        !overload.has_rest && overload.parameters.len() == types.parameters.len()
    };
    let overload = |types: &TypedExport| Overload {
        parameters: match untyped.iter().find(|it| replaces(types, it)) {
            Some(replaced) => replaced.parameters.clone(),
            None => (1..=types.parameters.len())
                .map(|it| format!("value{it}"))
                .collect(),
        },
        has_rest: false,
        types: Some(types.clone()),
    };
    let overloads: Vec<_> = typed.iter().map(overload).collect();
    untyped.retain(|it| !typed.iter().any(|types| replaces(types, it)));
    overloads.into_iter().chain(untyped).collect()
}
