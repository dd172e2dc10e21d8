//! From an imported library's externs to the binder's tables.

use std::rc::Rc;

use base::diagnostic::Code;
use base::source::Source;
use ir::{Exposure, LibraryName};
use parse::{Identifier, Mark, Syntax};
use rustc_hash::FxHashMap;

use super::stored_syntax::rebuild;
use super::{Entity, Externs, StoredIdentifier, StoredMacro, StoredSnippet, StoredTransformer};
use crate::binder::Binder;
use crate::environment::{Meaning, Scope};
use crate::macros::{MacroEntry, Procedural, Transformer};
use crate::snippet::SnippetId;
use crate::special::Special;
use crate::staging::Property;

impl Externs {
    pub(super) fn snippet(&self, (library, number): StoredSnippet) -> Option<SnippetId> {
        let owner = self.libraries.get(library)?.clone();
        Some(SnippetId { owner, number })
    }
}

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
        let library = externs.libraries.get(stored.library)?;
        if library.is_clr() && !self.classes.has_library(library) {
            self.classes.load(&externs.classes);
        }
        let slot = self.global_slot(library, &stored.name);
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
                transformer: Transformer::Stored,
            }))
        }))
    }

    /// What an import brings besides names.
    pub(crate) fn load_properties_and_visits(&mut self, externs: &'a Externs) {
        let visits = externs.visits.iter().filter_map(|&it| externs.snippet(it));
        self.staging.visits.extend(visits);
        for stored in &externs.properties {
            let subject = self.meaning_of(externs, &stored.subject);
            let key = self.meaning_of(externs, &stored.key);
            let property = externs.snippet(stored.value).map(|value| Property {
                subject,
                key,
                value,
                level: 0,
                position: 0,
            });
            let new = property.filter(|it| !self.staging.properties.contains(it));
            self.staging.properties.extend(new);
        }
    }

    /// The transformer of an imported macro, for its first use.
    pub(crate) fn load_transformer(
        &mut self,
        externs: &'a Externs,
        stored: &StoredMacro,
        first_use: &Syntax,
    ) -> Transformer {
        let library = &externs.libraries[stored.library];
        match &stored.transformer {
            StoredTransformer::Rules {
                is_identifier_syntax,
                tokens,
                identifiers,
            } => {
                let identifiers = self.load_identifiers(externs, library, identifiers);
                let source = self.host.library_source(library, &stored.positions.file);
                let source = source.unwrap_or_else(|| Source::new("", "", b""));
                if let Some(form) = rebuild(tokens, &identifiers, &stored.positions, &source) {
                    let special = match is_identifier_syntax {
                        true => Special::IdentifierSyntax,
                        false => Special::SyntaxRules,
                    };
                    let rules = self.compile_rules(special, form, Scope::default());
                    return rules.map_or(Transformer::Invalid, Transformer::Rules);
                }
            }
            &StoredTransformer::Procedural { snippet, context } => {
                if let Some(snippet) = externs.snippet(snippet) {
                    return Transformer::Procedural(Rc::new(Procedural { snippet, context }));
                }
            }
            StoredTransformer::Invalid => return Transformer::Invalid,
        }
        let message = format!("the compiled form of this macro of {library} is damaged");
        self.error(Code::MalformedMacro, first_use, message);
        Transformer::Invalid
    }

    fn load_identifiers(
        &mut self,
        externs: &'a Externs,
        library: &LibraryName,
        stored: &[StoredIdentifier],
    ) -> Vec<Identifier> {
        let is_late = |it: &&StoredIdentifier| matches!(it.meaning, Some(Entity::Late));
        let mut colours =
            FxHashMap::from_iter(stored.iter().find(is_late).map(|it| (it.colour, 0)));
        let mut marks = FxHashMap::default();
        let load = |stored: &StoredIdentifier| {
            let name = stored.name.clone();
            if is_late(&stored) {
                self.import_known(&name);
                let mark = Mark::NONE;
                return Identifier { name, mark };
            }
            let colour = colours.entry(stored.colour);
            let colour = *colour.or_insert_with(|| self.environment.new_colours(1));
            let mark = *(marks.entry((colour, stored.context)))
                .or_insert_with(|| self.new_library_mark(library, stored.context, colour));
            let meaning = (stored.meaning.as_ref()).map(|it| self.meaning_of(externs, it));
            if let (Some(_), Some(context)) = (meaning, self.environment.library_context(mark)) {
                context.meanings.insert(name.clone(), meaning);
            }
            Identifier { name, mark }
        };
        stored.iter().map(load).collect()
    }
}
