//! A transformer may use the top-level definitions of its own unit, though the unit hasn't run yet.
//!
//! For a use in the unit itself, each definition that it reaches is bound again, and goes in a snippet
//! that the transformer imports. Nothing else of the unit runs, so it is an error if the program could
//! have changed one of those variables by then. For a use in an importer the library is whole, and the
//! transformer has its real variables.

use std::mem;

use indexmap::IndexMap;
use ir::{Expr, Global, GlobalId, LibraryName, Module};
use parse::Syntax;

use crate::binder::Binder;
use crate::environment::{GlobalSlot, Meaning, Scope};
use crate::item::{Item, Target};
use crate::snippet::SnippetId;

fn globals_in(code: &Expr) -> Vec<GlobalId> {
    let mut found = Vec::new();
    code.walk(&mut |expr| {
        if let Expr::Global(global, _) | Expr::SetGlobal(global, ..) = *expr {
            found.push(global);
        }
    });
    found
}

impl Binder<'_> {
    pub(super) fn own_slot(&self, global: &Global) -> Option<GlobalSlot> {
        if global.library != self.unit.name {
            return None;
        }
        match self
            .by_home
            .get(&(global.library.clone(), global.name.clone()))?
        {
            Meaning::Global(slot) => Some(*slot),
            _ => None,
        }
    }

    /// An evaluated form's variables need no copies, since they are there already.
    pub(super) fn copy_definitions_for(&mut self, code: &Expr, place: &Syntax) {
        if self.evaluation.is_some_and(|it| !it.top_level.runs_later) {
            return;
        }
        let mut pending = globals_in(code);
        let mut bound = IndexMap::new();
        while let Some(global) = pending.pop() {
            if let Some(slot) = self.own_slot(&self.module.globals[global])
                && !bound.contains_key(&slot)
                && !self.staging.copies.homes.contains_key(&slot)
                && let Some((position, item)) =
                    self.definition_at(slot, self.environment.position).cloned()
            {
                let value = self.bind_copy(position, item);
                pending.extend(globals_in(&value));
                bound.insert(slot, (position, Expr::Define(global, Box::new(value))));
            }
        }
        // A macro that one of them uses may have had its own copies made meanwhile.
        bound.retain(|slot, _| !self.staging.copies.homes.contains_key(slot));
        if bound.is_empty() {
            return;
        }
        bound.sort_by_key(|_, (position, _)| *position);
        let number = self.staging.snippets.len() as u32;
        let homes = bound
            .iter()
            .map(|(&slot, &(position, _))| (slot, (number, position)));
        self.staging.copies.homes.extend(homes);
        let copies = self.cut_out(bound.into_values().map(|(_, form)| form).collect(), false);
        // Evaluated code imports no snippet, so nothing else would run it.
        if self.evaluation.is_some() {
            self.evaluate(&copies, place);
        }
    }

    /// The one that is in force at a position, or else the first.
    pub(super) fn definition_at(&self, slot: GlobalSlot, place: usize) -> Option<&(usize, Item)> {
        let defines_it = |(_, item): &&(usize, Item)| matches!(item.target, Some(Target::Global(it)) if it == slot);
        let mut all = self.staging.copies.definitions.iter().filter(defines_it);
        let in_force = all.clone().rfind(|(position, _)| *position <= place);
        in_force.or_else(|| all.next())
    }

    fn bind_copy(&mut self, position: usize, item: Item) -> Expr {
        let scope = Scope {
            level: 0,
            splice: item.splice,
        };
        let (is_copying, defined) = (
            mem::replace(&mut self.leniency.is_copying, true),
            self.defined.len(),
        );
        let value = self.at_top_level(position, scope, |it| {
            it.staged(scope, |it| it.value_of(item))
        });
        self.leniency.is_copying = is_copying;
        self.defined.truncate(defined);
        value
    }

    /// Notes that one of the unit's own snippets runs for the present position.
    pub(super) fn note_run(&mut self, snippet: &SnippetId) {
        let place = self.environment.position;
        let imports = &self.staging.snippets[snippet.number as usize].module.bodies[0].imports;
        let siblings: Vec<_> = imports
            .iter()
            .filter_map(|it| snippet.sibling(it))
            .collect();
        for copies in siblings {
            let uses = &mut self.staging.copies.uses;
            let (first, last) = *uses.get(&copies.number).unwrap_or(&(usize::MAX, 0));
            if !(first..=last).contains(&place) {
                uses.insert(copies.number, (first.min(place), last.max(place)));
                self.note_run(&copies);
            }
        }
    }

    /// The snippets that a library's importers may run. They use its variables in place of the copies.
    pub fn snippets_for_importers(&mut self) -> Vec<Module> {
        let (home, any) = (&self.unit.name, self.snippet_id(0));
        let snippets = self.staging.snippets.iter();
        let kept = snippets.filter(|it| it.is_top_level && !home.is_program());
        let mut modules: Vec<_> = kept.map(|it| it.module.clone()).collect();
        for module in &mut modules {
            let body = &mut module.bodies[0];
            let is_copy =
                |library: &LibraryName| *library != body.library && any.sibling(library).is_some();
            for global in module.globals.iter_mut().filter(|it| is_copy(&it.library)) {
                global.library = home.clone();
                if let Some(slot) = self.own_slot(global) {
                    global.exposure = self.expose_as_it_is(slot);
                }
            }
            let count = body.imports.len();
            body.imports.retain(|it| any.sibling(it).is_none());
            if body.imports.len() < count {
                body.imports.push(home.clone());
            }
        }
        modules
    }
}
