//! From an imported library's externs to the binder's tables.

use base::diagnostic::Code;
use base::source::Source;
use ir::{Exposure, Name};
use parse::{Identifier, Mark, Syntax};

use super::stored_syntax::rebuild;
use super::{Entity, Externs, StoredMacro};
use crate::binder::Binder;
use crate::environment::{Meaning, Origin};
use crate::macros::MacroEntry;
use crate::special::Special;

impl<'a> Binder<'a> {
    /// The same variable or macro has the same meaning, whichever externs it comes through.
    pub(crate) fn meaning_of(&mut self, externs: &'a Externs, entity: &Entity) -> Meaning {
        let meaning = match entity {
            Entity::Variable(index) => self.load_variable(externs, *index),
            Entity::Macro(index) => self.load_macro(externs, *index),
            Entity::Special(name) => Special::named(name).map(Meaning::Special),
            Entity::Invalid | Entity::Late => None,
        };
        meaning.unwrap_or(Meaning::Invalid)
    }

    fn load_variable(&mut self, externs: &Externs, index: usize) -> Option<Meaning> {
        let stored = externs.variables.get(index)?;
        let slot = self.global_slot(externs.libraries.get(stored.library)?, &stored.name);
        self.globals[slot].exposure = if stored.writable {
            Exposure::Writable
        } else {
            Exposure::Readable
        };
        let meaning = Meaning::Global(slot);
        self.arities
            .extend(stored.arity.clone().map(|arity| (meaning, arity)));
        Some(meaning)
    }

    fn load_macro(&mut self, externs: &'a Externs, index: usize) -> Option<Meaning> {
        let stored = externs.macros.get(index)?;
        let library = externs.libraries.get(stored.library)?;
        let known = self.by_home.entry((library.clone(), stored.name.clone()));
        Some(*known.or_insert_with(|| {
            Meaning::Macro(self.macros.push(MacroEntry {
                library: library.clone(),
                name: stored.name.clone(),
                stored: Some((externs, stored)),
                transformer: None,
            }))
        }))
    }

    /// The `syntax-rules` form of an imported macro, for its first use.
    pub(crate) fn load_rules(
        &mut self,
        externs: &'a Externs,
        stored: &StoredMacro,
        first_use: &Syntax,
    ) -> Option<Syntax> {
        let identifier = |(name, entity): &(Name, Option<Entity>)| {
            if let Some(Entity::Late) = entity {
                self.import_known(name);
                return Identifier {
                    name: name.clone(),
                    mark: Mark::NONE,
                };
            }
            let meaning = entity
                .as_ref()
                .map(|entity| self.meaning_of(externs, entity));
            let mark = self.environment.new_mark(Origin::Library(meaning));
            Identifier {
                name: name.clone(),
                mark,
            }
        };
        let identifiers: Vec<_> = stored.identifiers.iter().map(identifier).collect();
        let library = &externs.libraries[stored.library];
        let source = self.host.library_source(library, &stored.positions.file);
        let source = source.unwrap_or_else(|| Source::new("", "", b""));
        let rules = rebuild(&stored.tokens, &identifiers, &stored.positions, &source);
        if rules.is_none() {
            let message = format!("the compiled form of this macro of {library} is damaged");
            self.error(Code::MalformedMacro, first_use, message);
        }
        rules
    }
}
