//! From a bound library to its externs.

use std::collections::BTreeMap;

use base::diagnostic::{Code, Diagnostic};
use indexmap::IndexSet;
use ir::{Exposure, GlobalId, Name};
use parse::{Identifier, Mark};

use super::stored_syntax::flatten;
use super::{Entity, Externs, StoredMacro, StoredVariable};
use crate::binder::Binder;
use crate::environment::{GlobalSlot, MacroId, Meaning};
use crate::import_set::WrittenName;
use crate::unbound::nearest;
use crate::unit::Export;

/// The variables and macros that the externs need, numbered as they are found.
#[derive(Default)]
struct Reached {
    variables: IndexSet<GlobalSlot>,
    macros: IndexSet<MacroId>,
}

impl Reached {
    fn entity(&mut self, meaning: Meaning) -> Entity {
        match meaning {
            Meaning::Global(slot) => Entity::Variable(self.variables.insert_full(slot).0),
            Meaning::Macro(id) => Entity::Macro(self.macros.insert_full(id).0),
            Meaning::Special(special) => Entity::Special(special.name().into()),
            Meaning::Local(_) | Meaning::Invalid => Entity::Invalid,
        }
    }
}

impl Binder<'_> {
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
        let mut externs = Externs::default();
        let mut reached = Reached::default();
        for (name, meaning) in exports {
            externs.exports.push((name, reached.entity(meaning)));
        }
        while let Some(&id) = reached.macros.get_index(externs.macros.len()) {
            let library = externs.library_index(&self.macros[id].library);
            externs
                .macros
                .push(self.store_macro(id, library, &mut reached));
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

    fn store_macro(&mut self, id: MacroId, library: usize, reached: &mut Reached) -> StoredMacro {
        let entry = &self.macros[id];
        if let Some((externs, stored)) = entry.stored {
            let mut copy = StoredMacro {
                library,
                ..stored.clone()
            };
            for entity in copy
                .identifiers
                .iter_mut()
                .filter_map(|(_, entity)| entity.as_mut())
                .filter(|entity| !matches!(entity, Entity::Late))
            {
                *entity = reached.entity(self.meaning_of(externs, entity));
            }
            return copy;
        }
        let mut stored = StoredMacro {
            library,
            name: entry.name.clone(),
            ..StoredMacro::default()
        };
        let Some(transformer) = entry.transformer.clone() else {
            return stored;
        };
        let flat = flatten(&transformer.form);
        let free = transformer.free_identifiers();
        for identifier in flat.identifiers {
            if self.evaluation.is_some() && identifier.mark == Mark::NONE {
                let late = (identifier.name.clone(), Some(Entity::Late));
                stored.identifiers.push(late);
                continue;
            }
            // A pattern variable may share its name with a private definition, and must not expose it.
            let is_free = free.contains(identifier);
            let meaning = self.environment.resolve(identifier);
            let meaning =
                meaning.filter(|meaning| is_free || matches!(meaning, Meaning::Special(_)));
            if let Some(Meaning::Global(slot)) = meaning {
                self.expose(slot, Exposure::Writable);
            }
            stored.identifiers.push((
                identifier.name.clone(),
                meaning.map(|meaning| reached.entity(meaning)),
            ));
        }
        StoredMacro {
            tokens: flat.tokens,
            positions: flat.positions,
            ..stored
        }
    }

    fn expose(&mut self, slot: GlobalSlot, exposure: Exposure) {
        let global = &mut self.globals[slot];
        if global.library == self.unit.name {
            global.exposure = global.exposure.max(exposure);
        }
    }
}
