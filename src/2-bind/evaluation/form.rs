//! Binds one form in a top level, and finds what it adds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::diagnostic::{Diagnostic, has_error};
use ir::{Body, LibraryName, Module, Name};
use parse::{Identifier, Kind, Mark, Syntax};

use super::top_level::{Additions, Evaluation, Known, Literals, TopLevel};
use crate::binder::Binder;
use crate::environment::{GlobalSlot, Import, Meaning, Scope};
use crate::macros::MacroEntry;
use crate::procedural::without_snippets;
use crate::snippet::is_evaluated_owner;
use crate::unit::is_declaration;
use crate::{Externs, Host, Unit};

/// A bound form. Nothing of it may be used if any diagnostic is an error.
pub struct BoundForm {
    pub module: Module,
    pub additions: Additions,
    pub diagnostics: Vec<Diagnostic>,
}

impl TopLevel {
    pub fn bind(
        &self,
        unit: &Unit,
        imports: &BTreeMap<LibraryName, Arc<Externs>>,
        literals: Literals<'_>,
        host: &dyn Host,
    ) -> BoundForm {
        let top_level = self;
        let mut binder = Binder::new(
            unit,
            host,
            Some(Evaluation {
                top_level,
                literals,
            }),
        );
        for externs in &self.always_needed {
            binder.load_properties_and_visits(externs);
        }
        binder.staging.inherited = (binder.staging.properties.len(), binder.staging.visits.len());
        binder.import_all(imports);
        let imported = binder.environment.imports.iter().map(|(name, import)| {
            let library = import.set.map(|set| set.library.clone());
            (name.clone(), (import.meaning, library))
        });
        let imported = imported.collect();
        binder.import_mentioned(&unit.body);
        let mut forms = match unit.body.first() {
            Some(first) if self.is_sealed => {
                binder.refuel(first);
                vec![binder.body(first, &unit.body)]
            }
            _ => binder.top_level(),
        };
        if let Some(form) = unit
            .body
            .last()
            .filter(|_| !self.runs_later && !has_error(&binder.diagnostics))
        {
            binder.evaluate_top_level_snippets(form);
        }
        let additions = binder.additions(imported);
        forms.splice(..0, binder.declare_classes(&[]));
        let imports = binder.classes.imports().collect();
        let has_snippets = !binder.staging.snippets.is_empty();
        let (mut module, diagnostics) = binder.finish(Body {
            forms,
            imports,
            ..Body::default()
        });
        if has_snippets {
            module = without_snippets(module);
        }
        BoundForm {
            module,
            additions,
            diagnostics,
        }
    }
}

impl Binder<'_> {
    /// Brings into scope whatever the top level knows of the names in `forms`.
    pub fn import_mentioned(&mut self, forms: &[Syntax]) {
        if self.evaluation.is_none() {
            return;
        }
        let mut pending: Vec<_> = forms.iter().collect();
        // Labels can share one part among exponentially many places.
        let mut labelled = BTreeSet::new();
        while let Some(node) = pending.pop() {
            if let Some(identifier) = node.as_identifier() {
                self.import_known(&identifier.name);
            } else if !matches!(node.kind, Kind::Labelled(..)) || labelled.insert(node.address()) {
                pending.extend(node.kind.children());
            }
        }
    }

    pub fn import_known(&mut self, name: &Name) {
        if let Some(Evaluation { top_level, .. }) = self.evaluation
            && let Some(known) = top_level.names.get(name)
            && !self.environment.imports.contains_key(name)
        {
            let meaning = self.meaning_of(&known.externs, known.entity());
            self.import_implicitly(name, meaning);
        }
    }

    fn import_implicitly(&mut self, name: &Name, meaning: Meaning) {
        let import = Import {
            meaning,
            set: None,
            gives_way: false,
        };
        self.environment.imports.insert(name.clone(), import);
    }

    /// Gives an unbound name what it means in a script. A variable becomes the top level's own, so
    /// that a later definition changes it for this form too.
    pub fn offer_script_name(&mut self, place: &Syntax) -> Option<Meaning> {
        let (top_level, identifier) = (self.evaluation?.top_level, place.as_identifier()?);
        let name = &identifier.name;
        let first_mark = self.environment.first_mark(identifier.mark);
        let context = self.environment.library_context(first_mark);
        if !top_level.offers(name) || context.is_some_and(|it| !is_evaluated_owner(&it.library)) {
            return None;
        }
        let written = Identifier {
            name: name.clone(),
            mark: Mark::NONE,
        };
        let known = self.environment.resolve_at(&written, Scope::default());
        let meaning = known.or_else(|| self.import_script_name(&written));
        if let Some(context) = self.environment.library_context(first_mark) {
            context.meanings.insert(name.clone(), meaning);
        }
        meaning
    }

    fn import_script_name(&mut self, written: &Identifier) -> Option<Meaning> {
        let name = &written.name;
        let externs = self.host.script_externs(name)?;
        let (_, entity) = externs.exports.iter().find(|(it, _)| it == name)?;
        let meaning = self.meaning_of(externs, entity);
        // A clause of `define-record-type` is known by its name, which may well be a procedure's too.
        if self.is_record_keyword(meaning) {
            return None;
        }
        self.import_implicitly(name, meaning);
        match meaning {
            Meaning::Global(imported) if self.is_in_open_top_level() => {
                let own = self.take_over(written);
                self.staging.offered.insert(own, imported);
                Some(Meaning::Global(own))
            }
            _ => Some(meaning),
        }
    }

    fn is_record_keyword(&self, meaning: Meaning) -> bool {
        let Meaning::Macro(id) = meaning else {
            return false;
        };
        let MacroEntry { library, name, .. } = &self.macros[id];
        *library == LibraryName::new(["rnrs", "records", "syntactic"])
            && !name.starts_with("record-")
    }

    /// In an open top level, an unbound name is a variable that a later form may define.
    pub fn forward_reference(
        &mut self,
        place: &Syntax,
        identifier: &Identifier,
    ) -> Option<Meaning> {
        match self.evaluation {
            _ if is_declaration(&identifier.name) => None,
            Some(evaluation) if evaluation.top_level.is_sealed => None,
            Some(_) => Some(Meaning::Global(
                self.global_slot(&self.unit.name, &identifier.name),
            )),
            None => self.script_reference(place, identifier),
        }
    }

    /// In an open top level, an assignment to an import makes the name a variable of the top level's own.
    pub fn take_over_import(&mut self, identifier: &Identifier) {
        if self.is_in_open_top_level()
            && self.environment.first_mark(identifier.mark) == Mark::NONE
            && let Some(Meaning::Global(slot)) = self.environment.resolve(identifier)
            && self.globals[slot].library != self.unit.name
            && !self.globals[slot].library.is_clr()
        {
            self.take_over(&Identifier {
                name: identifier.name.clone(),
                mark: Mark::NONE,
            });
        }
    }

    /// `inherit_imports` will give the variable its first value.
    fn take_over(&mut self, written: &Identifier) -> GlobalSlot {
        let own = self.global_slot(&self.unit.name, &written.name);
        self.at_top_level(0, Scope::default(), |it| {
            it.environment.define(written, Meaning::Global(own))
        });
        own
    }

    fn is_in_open_top_level(&self) -> bool {
        self.evaluation.is_some_and(|it| !it.top_level.is_sealed)
    }

    /// Whether the innermost scope is the one around a form in a sealed top level.
    pub fn is_sealed_top_level(&self) -> bool {
        self.environment.level() == 1 && self.evaluation.is_some_and(|it| it.top_level.is_sealed)
    }

    fn additions(
        &mut self,
        mut names: BTreeMap<Name, (Meaning, Option<LibraryName>)>,
    ) -> Additions {
        let mut has_macros = false;
        for (name, meaning) in self.environment.written_definitions() {
            // To define a variable again changes its value, but not what its name means.
            let before = self.environment.imports.get(name);
            if before.is_none_or(|import| import.meaning != meaning) {
                has_macros |= matches!(meaning, Meaning::Macro(_));
                names.insert(name.clone(), (meaning, None));
            }
        }
        let is_repetition = (names.iter())
            .all(|(name, (meaning, library))| self.was_imported(name, *meaning, library));
        let meanings = names.iter().map(|(name, &(it, _))| (name.clone(), it));
        let externs = Arc::new(self.externs_of(meanings));
        let known = |(export, (name, (_, imported_from)))| {
            let known = Known {
                externs: externs.clone(),
                export,
                imported_from,
            };
            (name, known)
        };
        // A later form mustn't have this one's name as an owner, if anything of this one's lasts.
        let own_suffix = self.evaluation.map_or(0, |it| it.top_level.last_suffix()) + 1;
        let is_lasting = externs.has_properties_or_visits()
            || self.staging.contexts.len() > 1
            || self.classes.has_own();
        let suffixes = self.name_counts.values().copied();
        Additions {
            owner: self.staging.owner.clone(),
            externs: externs.clone(),
            names: names.into_iter().enumerate().map(known).collect(),
            import_sets: self.unit.import_sets.clone(),
            last_suffix: suffixes
                .chain(is_lasting.then_some(own_suffix))
                .max()
                .unwrap_or(0),
            has_macros,
            is_repetition,
        }
    }

    fn was_imported(&mut self, name: &Name, meaning: Meaning, from: &Option<LibraryName>) -> bool {
        let known = self.evaluation.and_then(|it| it.top_level.names.get(name));
        known.is_some_and(|it| {
            from.is_some()
                && it.imported_from == *from
                && self.meaning_of(&it.externs, it.entity()) == meaning
        })
    }
}
