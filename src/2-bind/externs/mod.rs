//! What an importer needs to know of a library, in the form that is cached and stored.
//!
//! Suppose that `(a)` exports a macro which expands into a call of `helper`, and that `(a)` imports
//! `helper` from `(b)`. The externs of `(a)` hold the macro as its `syntax-rules` form, and beside it
//! the fact that `helper` means a variable of `(b)`. Every identifier of a stored macro is resolved
//! like this, so using a macro needs no other library's externs.
//!
//! A procedural macro is stored as the number of its snippet. It can make an identifier of any name,
//! so its library's externs also hold each *context* of its templates: all the names that are visible
//! there. An importer asks for those externs when an expansion has an identifier of that library.
//!
//! Compiled libraries keep this format for good, and a snapshot test pins its bytes. Once a version is
//! released, any change to a serialized type in this folder, or to `Arity` or `ClassOutline`, needs a new
//! [`Externs::VERSION`] and a reader for the old one, such as `version_1.rs`.

mod contexts;
mod export;
mod load;
mod reached;
mod stored_syntax;
pub mod version_1;

use clr::foreign::ClassOutline;
use ir::{LibraryName, Module, Name};
use serde::{Deserialize, Serialize};

use super::Home;
use super::arity::Arity;
use super::special::Special;
use stored_syntax::{Positions, Token};

/// A library's exports, and every variable and macro that its macros can reach, wherever those
/// were defined. Using it takes no other library's externs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Externs {
    /// Sorted by name.
    pub(super) exports: Vec<(Name, Entity)>,
    /// The libraries that define the variables and macros.
    libraries: Vec<LibraryName>,
    variables: Vec<StoredVariable>,
    macros: Vec<StoredMacro>,
    /// Empty unless the library has to do with procedural macros.
    contexts: Vec<StoredContext>,
    properties: Vec<StoredProperty>,
    /// The snippets, its own and its imports', that must run before any transformer of an importer.
    visits: Vec<StoredSnippet>,
    /// The .NET classes of Scheme's own that the variables are members of, and those that these mention.
    classes: Vec<ClassOutline>,
    places: Places,
}

/// What a name means.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Entity {
    Variable(usize),
    Macro(usize),
    /// A special form, by its name in `(feersum syntax)`.
    Special(Name),
    /// Only a library with errors has one.
    Invalid,
    /// Whatever the name means when the macro is used. Only an evaluated macro has one.
    Late,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredVariable {
    library: usize,
    name: Name,
    /// Whether its library's macros may assign it.
    writable: bool,
    arity: Option<Arity>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct StoredMacro {
    library: usize,
    name: Name,
    pub transformer: StoredTransformer,
    positions: Positions,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum StoredTransformer {
    /// A `syntax-rules` or `identifier-syntax` form, and its distinct identifiers.
    Rules {
        is_identifier_syntax: bool,
        tokens: Vec<Token>,
        identifiers: Vec<StoredIdentifier>,
    },
    /// `context` is the number and the colour of its keyword's context.
    Procedural {
        snippet: StoredSnippet,
        context: (u32, u32),
    },
    /// Only a library with errors has one.
    Invalid,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct StoredIdentifier {
    name: Name,
    /// What it meant where the macro was defined, if that matters.
    meaning: Option<Entity>,
    /// Identifiers of one macro have the same colour if they had.
    colour: u32,
    /// Its number among the contexts of the macro's library.
    context: u32,
}

/// The owner's index among the libraries, and the snippet's number.
type StoredSnippet = (usize, u32);

/// What the identifiers of one mark mean in one scope.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct StoredContext {
    /// Sorted by name.
    names: Vec<(Name, Entity)>,
    /// The library and the number of the context that has the other names.
    parent: Option<(usize, u32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredProperty {
    subject: Entity,
    key: Entity,
    value: StoredSnippet,
}

/// Where the identifiers of the library's `syntax` forms were written. Only diagnostics use this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Places {
    files: Vec<Name>,
    /// The index of a file, and a start and an end in bytes.
    ranges: Vec<(usize, u32, u32)>,
}

impl Externs {
    /// The version of the serialized form. Store it before the externs, and check it first.
    pub const VERSION: u32 = 2;

    /// The externs of `(feersum syntax)`.
    pub fn of_special_forms() -> Externs {
        let export = |special: &Special| {
            (
                special.name().into(),
                Entity::Special(special.name().into()),
            )
        };
        let mut externs = Externs::default();
        externs.exports.extend(Special::ALL.iter().map(export));
        externs.sorted()
    }

    /// The externs of a module that exports only variables, such as `(feersum primitives)`.
    pub fn of_module(module: &Module) -> Externs {
        let exports = module.bodies.iter().flat_map(|body| &body.exports);
        Externs::of_variables(exports.map(|(name, id)| {
            let global = &module.globals[*id];
            (name, &global.library, &global.name)
        }))
    }

    /// Each export is a name, and the library and the name of the variable that it means.
    pub fn of_variables<'a>(
        exports: impl Iterator<Item = (&'a Name, &'a LibraryName, &'a Name)>,
    ) -> Externs {
        let mut externs = Externs::default();
        for (exported, library, name) in exports {
            let library = externs.library_index(library);
            externs
                .exports
                .push((exported.clone(), Entity::Variable(externs.variables.len())));
            externs.variables.push(StoredVariable {
                library,
                name: name.clone(),
                writable: false,
                arity: None,
            });
        }
        externs.sorted()
    }

    pub(super) fn libraries(&self) -> &[LibraryName] {
        &self.libraries
    }

    pub fn classes(&self) -> &[ClassOutline] {
        &self.classes
    }

    /// Whether an importer needs it even if it mentions none of its names.
    pub(super) fn has_properties_or_visits(&self) -> bool {
        !self.properties.is_empty() || !self.visits.is_empty()
    }

    pub(super) fn has_procedural_macro(&self) -> bool {
        (self.macros.iter())
            .any(|it| matches!(it.transformer, StoredTransformer::Procedural { .. }))
    }

    pub(super) fn has_contexts(&self) -> bool {
        !self.contexts.is_empty()
    }

    pub fn exported_names(&self) -> impl Iterator<Item = &Name> {
        self.exports.iter().map(|(name, _)| name)
    }

    /// Each exported name, with the definition that it means.
    pub fn exported_homes(&self) -> impl Iterator<Item = (&Name, Home)> {
        let home = |library: usize, name: &Name| {
            Some(Home {
                library: self.libraries.get(library)?.clone(),
                name: name.clone(),
            })
        };
        self.exports.iter().filter_map(move |(exported, entity)| {
            let home = match entity {
                Entity::Variable(index) => {
                    let variable = self.variables.get(*index)?;
                    home(variable.library, &variable.name)?
                }
                Entity::Macro(index) => {
                    let stored = self.macros.get(*index)?;
                    home(stored.library, &stored.name)?
                }
                Entity::Special(name) => Home {
                    library: super::syntax_library_name(),
                    name: name.clone(),
                },
                Entity::Invalid | Entity::Late => return None,
            };
            Some((exported, home))
        })
    }

    /// Changes only if an importer might bind differently.
    pub fn fingerprint(&self) -> [u8; 32] {
        let macros = self.macros.iter();
        let macros: Vec<_> = macros
            .map(|it| (it.library, &it.name, &it.transformer))
            .collect();
        let essence = (
            Self::VERSION,
            &self.exports,
            &self.libraries,
            &self.variables,
            macros,
            (&self.contexts, &self.properties, &self.visits),
            &self.classes,
        );
        let bytes = postcard::to_stdvec(&essence).expect("externs are plain data");
        blake3::hash(&bytes).into()
    }

    fn sorted(mut self) -> Externs {
        self.exports.sort_by(|(a, _), (b, _)| a.cmp(b));
        self
    }

    fn library_index(&mut self, library: &LibraryName) -> usize {
        self.libraries
            .iter()
            .position(|known| known == library)
            .unwrap_or_else(|| {
                self.libraries.push(library.clone());
                self.libraries.len() - 1
            })
    }
}
