//! From a bound library to its externs.

use std::collections::BTreeMap;

use base::diagnostic::{Code, Diagnostic};
use indexmap::IndexSet;
use ir::{Exposure, GlobalId, Name};
use parse::{Identifier, Mark};

use super::reached::Reached;
use super::stored_syntax::{Positions, flatten};
use super::{
    Entity, Externs, StoredIdentifier, StoredMacro, StoredProperty, StoredTransformer,
    StoredVariable,
};
use crate::binder::Binder;
use crate::environment::{GlobalSlot, MacroId, Meaning, Scope};
use crate::import_set::WrittenName;
use crate::macros::{Rules, RulesKind, Transformer};
use crate::unbound::nearest;
use crate::unit::Export;

impl<'a> Binder<'a> {
    /// The externs, and the exported variables by their outside names.
    pub fn export_all(&mut self) -> (Externs, Vec<(Name, GlobalId)>) {
        let (mut exports, mut variables) = (Vec::new(), Vec::new());
        for (name, (meaning, _)) in self.resolve_exports() {
            if let Meaning::Global(slot) = meaning
                && !self.globals[slot].library.is_clr()
            {
                self.expose(slot, Exposure::Readable);
                variables.push((name.clone(), self.global_id(slot)));
            }
            exports.push((name, meaning));
        }
        (self.externs_of(exports), variables)
    }

    /// `exports` are sorted by name.
    pub fn externs_of(&mut self, exports: impl IntoIterator<Item = (Name, Meaning)>) -> Externs {
        let mut reached = Reached::default();
        for (name, meaning) in exports {
            let entity = reached.entity(meaning);
            reached.externs.exports.push((name, entity));
        }
        let keeps_contexts = self.keeps_contexts();
        let mut properties = self.staging.new_properties().to_vec();
        loop {
            if let Some(&id) = reached.macros.get_index(reached.externs.macros.len()) {
                let stored = self.store_macro(id, keeps_contexts, &mut reached);
                reached.externs.macros.push(stored);
            } else if keeps_contexts && reached.externs.contexts.len() < self.staging.contexts.len()
            {
                self.store_contexts(&mut reached);
            } else {
                // An import's property is passed on only with what it is attached to.
                let count = reached.externs.properties.len();
                let found: Vec<_> = properties
                    .extract_if(.., |it| {
                        it.value.owner == self.staging.owner || reached.has(it.subject)
                    })
                    .collect();
                for property in found {
                    let stored = StoredProperty {
                        subject: reached.entity(property.subject),
                        key: reached.entity(property.key),
                        value: reached.snippet(&property.value),
                    };
                    reached.externs.properties.push(stored);
                }
                if reached.externs.properties.len() == count {
                    break;
                }
            }
        }
        let visits = self
            .staging
            .new_visits()
            .map(|it| reached.snippet(it))
            .collect();
        let mut externs = Externs {
            visits,
            ..reached.externs
        };
        if keeps_contexts {
            externs.places = self.store_places();
            self.expose_to_templates();
        }
        for slot in reached.variables {
            let global = &self.globals[slot];
            let writable = global.exposure == Exposure::Writable;
            let library = externs.library_index(&global.library);
            externs.variables.push(StoredVariable {
                library,
                name: global.name.clone(),
                writable,
                arity: self
                    .fixed_arity(Meaning::Global(slot))
                    .filter(|_| !writable)
                    .cloned(),
            });
        }
        externs.classes = self.classes.reached_from(externs.libraries.iter().cloned());
        externs
    }

    fn resolve_exports(&mut self) -> BTreeMap<Name, (Meaning, WrittenName)> {
        let mut exports = BTreeMap::new();
        for export @ Export { inside, outside } in &self.unit.exports {
            let meaning = self.resolve_export(inside);
            self.note_export(export, meaning);
            let (first_meaning, first) = exports
                .entry(outside.name.clone())
                .or_insert((meaning, outside.clone()));
            if *first_meaning != meaning {
                let message = format!(
                    "`{}` is exported twice, with different meanings",
                    outside.name
                );
                let error = Diagnostic::new(Code::DuplicateName, message).at(&outside.span);
                self.report(error.label(&first.span, "it is first exported here"));
            }
        }
        exports
    }

    fn resolve_export(&mut self, WrittenName { name, span }: &WrittenName) -> Meaning {
        let meaning = self.environment.resolve(&Identifier {
            name: name.clone(),
            mark: Mark::NONE,
        });
        if meaning.is_none() && !self.is_excused(name) {
            let message = format!("`{name}` is exported, but is neither defined nor imported");
            let mut error = Diagnostic::new(Code::UndefinedExport, message).at(span);
            if self.may_suggest() {
                error
                    .notes
                    .extend(nearest(name, self.environment.visible_names()));
            }
            self.report(error);
        }
        meaning.unwrap_or(Meaning::Invalid)
    }

    fn store_macro(
        &mut self,
        id: MacroId,
        keeps_contexts: bool,
        reached: &mut Reached,
    ) -> StoredMacro {
        let entry = &self.macros[id];
        let (library, name) = (
            reached.externs.library_index(&entry.library),
            entry.name.clone(),
        );
        let (transformer, positions) = match (entry.stored, entry.transformer.clone()) {
            (Some((externs, stored)), _) => {
                let copy = self.copy_transformer(externs, &stored.transformer, reached);
                (copy, stored.positions.clone())
            }
            (None, Transformer::Rules(rules)) => self.store_rules(&rules, keeps_contexts, reached),
            (None, Transformer::Procedural(it)) => {
                let (snippet, context) = (reached.snippet(&it.snippet), it.context);
                (
                    StoredTransformer::Procedural { snippet, context },
                    Positions::default(),
                )
            }
            (None, _) => (StoredTransformer::Invalid, Positions::default()),
        };
        StoredMacro {
            library,
            name,
            transformer,
            positions,
        }
    }

    fn copy_transformer(
        &mut self,
        from: &'a Externs,
        transformer: &StoredTransformer,
        reached: &mut Reached,
    ) -> StoredTransformer {
        let mut copy = transformer.clone();
        match &mut copy {
            StoredTransformer::Rules { identifiers, .. } => {
                let meanings = identifiers.iter_mut().filter_map(|it| it.meaning.as_mut());
                for entity in meanings.filter(|entity| !matches!(entity, Entity::Late)) {
                    *entity = reached.entity(self.meaning_of(from, entity));
                }
            }
            StoredTransformer::Procedural { snippet, .. } => match from.snippet(*snippet) {
                Some(id) => *snippet = reached.snippet(&id),
                None => return StoredTransformer::Invalid,
            },
            StoredTransformer::Invalid => {}
        }
        copy
    }

    fn store_rules(
        &mut self,
        rules: &Rules,
        keeps_contexts: bool,
        reached: &mut Reached,
    ) -> (StoredTransformer, Positions) {
        let flat = flatten(&rules.form);
        let free = rules.free_identifiers();
        let mut colours = IndexSet::new();
        let mut identifiers = Vec::new();
        for (name, mark) in flat.identifiers {
            let identifier = Identifier {
                name: name.clone(),
                mark,
            };
            let meaning = self.environment.resolve_at(&identifier, rules.scope);
            let is_late = self.evaluation.is_some()
                && mark == Mark::NONE
                && meaning == self.environment.resolve_at(&identifier, Scope::default());
            // A pattern variable may share its name with a private definition, and must not expose it.
            let matters =
                |it: &Meaning| free.contains(&identifier) || matches!(it, Meaning::Special(_));
            let meaning = meaning.filter(|it| !is_late && matters(it));
            if let Some(Meaning::Global(slot)) = meaning {
                self.expose(slot, Exposure::Writable);
            }
            let context = keeps_contexts.then(|| self.staging.context(mark, rules.scope).0);
            identifiers.push(StoredIdentifier {
                name: name.clone(),
                meaning: (meaning.map(|it| reached.entity(it))).or(is_late.then_some(Entity::Late)),
                colour: colours.insert_full(mark.colour).0 as u32,
                context: context.unwrap_or(0),
            });
        }
        let transformer = StoredTransformer::Rules {
            is_identifier_syntax: rules.kind != RulesKind::SyntaxRules,
            tokens: flat.tokens,
            identifiers,
        };
        (transformer, flat.positions)
    }

    /// Lets other libraries read a variable, and assign it if this one does.
    pub(crate) fn expose_as_it_is(&mut self, slot: GlobalSlot) -> Exposure {
        let exposure = match self.globals[slot].assigned {
            true => Exposure::Writable,
            false => Exposure::Readable,
        };
        self.expose(slot, exposure);
        exposure
    }

    pub(super) fn expose(&mut self, slot: GlobalSlot, exposure: Exposure) {
        let global = &mut self.globals[slot];
        if global.library == self.unit.name {
            global.exposure = global.exposure.max(exposure);
        }
    }
}
