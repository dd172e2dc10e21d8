//! What a unit defines, kept for the tools that describe definitions.

use ir::{LibraryName, Name};
use parse::Syntax;

use super::binder::Binder;
use super::environment::Meaning;

/// Identifies a top-level variable or macro, under whatever name it is imported or exported.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Home {
    pub library: LibraryName,
    /// Unique in the library.
    pub name: Name,
}

/// One name that a definition binds.
#[derive(Clone)]
pub struct Defined {
    /// The identifier, which is a part of `form`.
    pub name: Syntax,
    /// A `define`, `define-values`, `define-record-type` or `define-syntax`. A macro may have made it.
    pub form: Syntax,
    /// A definition in a body has none.
    pub home: Option<Home>,
}

impl Binder<'_> {
    pub fn note_defined(&mut self, name: &Syntax, meaning: Meaning) {
        let Some(form) = self.defining_form.clone() else {
            return;
        };
        let unique_name = match meaning {
            Meaning::Global(slot) => Some(&self.globals[slot].name),
            Meaning::Macro(id) if self.environment.level() == 0 => Some(&self.macros[id].name),
            _ => None,
        };
        let home = unique_name.map(|name| Home {
            library: self.unit.name.clone(),
            name: name.clone(),
        });
        let name = name.clone();
        self.defined.push(Defined { name, form, home });
    }
}
