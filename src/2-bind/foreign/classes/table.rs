//! The classes of Scheme's own that a unit knows, whether it defines or imports them.
//!
//! Each has a library, as any .NET type has, and its members are that library's globals. Only the
//! unit's own table can tell what they are, so externs hold the outline of each class that they reach.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use clr::foreign::{ClassOutline, Definition, ForeignType, Heritage, Home};
use indexmap::{IndexMap, IndexSet};
use ir::{LibraryName, Name};
use rustc_hash::FxHashMap;

use super::syntax::ClassSyntax;
use crate::defined::DefinedClass;
use crate::environment::Scope;

#[derive(Default)]
pub struct Classes {
    pub(super) known: IndexMap<LibraryName, KnownClass>,
    /// The unit's own, until their bodies are bound.
    pub(super) drafts: Vec<Option<Draft>>,
    /// The same, from then on.
    pub(super) finished: Vec<ir::Class>,
    /// The same, as they were written.
    pub defined: Vec<DefinedClass>,
    pub(in crate::foreign) heritages: RefCell<FxHashMap<ForeignType, Arc<Heritage>>>,
    /// The base of the class whose bodies are being bound.
    pub(in crate::foreign) enclosing_base: Option<ForeignType>,
    /// Those of the method whose body is being bound, in which they are variables.
    pub(in crate::foreign) type_parameters: Vec<Name>,
    /// Whether the unit uses .NET in a way that takes no import of a type.
    pub(in crate::foreign) uses_dotnet: bool,
}

pub struct KnownClass {
    pub named: ForeignType,
    /// What its library exports. Only those of the unit's own classes are kept.
    pub names: Option<BTreeSet<Name>>,
    /// The unit's own get theirs once the whole top level has been scanned.
    pub outline: Option<ClassOutline>,
}

/// A class whose bodies have not been bound yet.
pub struct Draft {
    pub written: ClassSyntax,
    pub definition: Arc<Definition>,
    pub base: ForeignType,
    /// Where at the top level it is.
    pub place: (usize, Scope),
    /// Its first fields and methods are those of `written`. `None` if they have errors.
    pub class: Option<ir::Class>,
}

impl Classes {
    pub(in crate::foreign) fn of_type(&self, named: &ForeignType) -> Option<&KnownClass> {
        let definition = named.definition().filter(|it| !it.is_of_framework())?;
        self.known.get(&library_of(definition))
    }

    pub fn has_library(&self, library: &LibraryName) -> bool {
        self.known.contains_key(library)
    }

    pub fn has_own(&self) -> bool {
        !self.drafts.is_empty()
    }

    pub fn load(&mut self, outlines: &[ClassOutline]) {
        for outline in outlines {
            let library = library_of(&outline.definition);
            self.known.entry(library).or_insert_with(|| KnownClass {
                named: ForeignType::Named(outline.definition.clone(), Vec::new()),
                names: None,
                outline: Some(outline.clone()),
            });
        }
    }

    /// The classes that have these libraries, and all that their declarations lead to.
    pub fn reached_from(&self, libraries: impl Iterator<Item = LibraryName>) -> Vec<ClassOutline> {
        let mut reached: IndexSet<_> = libraries.collect();
        let (mut outlines, mut next) = (Vec::new(), 0);
        while let Some(library) = reached.get_index(next) {
            if let Some(outline) = self.known.get(library).and_then(|it| it.outline.as_ref()) {
                reached.extend(
                    outline
                        .types()
                        .flat_map(ForeignType::definitions)
                        .map(library_of),
                );
                outlines.push(outline.clone());
            }
            next += 1;
        }
        outlines
    }

    /// The libraries that the unit's code needs at hand for the sake of .NET types.
    pub fn imports(&self) -> impl Iterator<Item = LibraryName> {
        let imported = self.known.values().filter(|it| it.names.is_none());
        let homes = imported.filter_map(|it| match &it.named.definition()?.home {
            Home::Library(library) => Some(library.clone()),
            Home::Assembly(_) => None,
        });
        homes.chain(self.uses_dotnet.then(LibraryName::of_dotnet))
    }

    pub(super) fn is_own(&self, named: &ForeignType) -> bool {
        self.of_type(named).is_some_and(|it| it.names.is_some())
    }
}

/// No `import` can name it.
pub fn library_of(class: &Definition) -> LibraryName {
    let home = match &class.home {
        Home::Assembly(assembly) => assembly.name.clone(),
        Home::Library(library) => library.key(),
    };
    LibraryName::new(["clr", &class.full_name(), "in", &home])
}
