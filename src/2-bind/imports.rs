//! The names that a unit's imports bring into scope.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic};
use indexmap::IndexMap;
use ir::{LibraryName, Name};
use rustc_hash::FxBuildHasher;

use super::Externs;
use super::binder::Binder;
use super::environment::{Import, Meaning};
use super::import_set::{Filter, ImportSet, WrittenName};
use super::unbound::nearest;

type Names = IndexMap<Name, Meaning, FxBuildHasher>;

impl<'a> Binder<'a> {
    pub fn import_all(&mut self, available: &'a BTreeMap<LibraryName, Arc<Externs>>) {
        let unit = self.unit;
        for set in &unit.import_sets {
            let Some(externs) = available.get(&set.library) else {
                self.lost_definitions = true;
                continue;
            };
            self.load_properties_and_visits(externs);
            let mut names = self.exports_of(externs);
            for (depth, filter) in set.filters.iter().enumerate() {
                self.note_filter(set, depth, |name| names.get(name).copied());
                names = self.filter(names, filter, set);
            }
            for (name, meaning) in names {
                self.import(name, meaning, set);
            }
        }
        for library in &unit.implicit_imports {
            let gives_way = &*library.0[0] != "scheme";
            for (name, meaning) in available
                .get(library)
                .map(|it| self.exports_of(it))
                .unwrap_or_default()
            {
                let import = Import {
                    meaning,
                    set: None,
                    gives_way,
                };
                self.environment.imports.entry(name).or_insert(import);
            }
        }
    }

    fn exports_of(&mut self, externs: &'a Externs) -> Names {
        let exports = externs.exports.iter();
        exports
            .map(|(name, entity)| (name.clone(), self.meaning_of(externs, entity)))
            .collect()
    }

    fn filter(&mut self, mut names: Names, filter: &Filter, set: &ImportSet) -> Names {
        match filter {
            Filter::Only(kept) => {
                let kept = kept
                    .iter()
                    .map(|kept| (kept.name.clone(), self.select(&names, kept, set)));
                return kept.collect();
            }
            Filter::Prefix(prefix) => {
                let prefixed = |(name, meaning)| (format!("{prefix}{name}").into(), meaning);
                return names.into_iter().map(prefixed).collect();
            }
            Filter::Except(dropped) => {
                for dropped in dropped {
                    self.select(&names, dropped, set);
                }
                for dropped in dropped {
                    names.swap_remove(&dropped.name);
                }
            }
            Filter::Rename(pairs) => {
                let meanings: Vec<_> = pairs
                    .iter()
                    .map(|(old, _)| self.select(&names, old, set))
                    .collect();
                for (old, _) in pairs {
                    names.swap_remove(&old.name);
                }
                for ((_, new), meaning) in pairs.iter().zip(meanings) {
                    if names
                        .insert(new.name.clone(), meaning)
                        .is_some_and(|other| other != meaning)
                    {
                        let message = format!("this import set already has a `{}`", new.name);
                        self.report(Diagnostic::new(Code::ImportClash, message).at(&new.span));
                    }
                }
            }
        }
        names
    }

    fn select(&mut self, names: &Names, wanted: &WrittenName, set: &ImportSet) -> Meaning {
        let WrittenName { name, span } = wanted;
        names.get(name).copied().unwrap_or_else(|| {
            let message = format!(
                "`{name}` is not among the names imported from {}",
                set.library
            );
            let mut error = Diagnostic::new(Code::NotExported, message).at(span);
            if set.library.is_clr() && !self.host.grants_clr() {
                error = error.note("the host has not exposed such a member");
            }
            if self.may_suggest() {
                error.notes.extend(self.exporter_note(name));
                error.notes.extend(nearest(name, names.keys()));
            }
            self.report(error);
            Meaning::Invalid
        })
    }

    fn import(&mut self, name: Name, meaning: Meaning, set: &'a ImportSet) {
        let import = Import {
            meaning,
            set: Some(set),
            gives_way: false,
        };
        let first = *self
            .environment
            .imports
            .entry(name.clone())
            .or_insert(import);
        if let Some(first_set) = first.set
            && first.meaning != meaning
            && ![first.meaning, meaning].contains(&Meaning::Invalid)
        {
            if let Some(meaning) = self.foreign_clash(&name, first.meaning, meaning) {
                self.environment
                    .imports
                    .insert(name, Import { meaning, ..first });
                return;
            }
            let message = format!("`{name}` is imported twice, with different meanings");
            let error = Diagnostic::new(Code::ImportClash, message)
                .label(&set.span, self.origin_of(meaning, set))
                .label(&first_set.span, self.origin_of(first.meaning, first_set))
                .note(format!(
                    "leave one out, as in (except {} {name})",
                    first_set.library
                ));
            self.report(error);
        }
    }

    fn origin_of(&self, meaning: Meaning, set: &ImportSet) -> String {
        let home = match meaning {
            Meaning::Global(global) => Some(&self.globals[global].library),
            Meaning::Macro(id) => Some(&self.macros[id].library),
            _ => None,
        };
        match home.filter(|home| !home.is_internal()) {
            Some(home) => format!("this one is defined in {home}"),
            None => format!("this one comes from {}", set.library),
        }
    }
}
