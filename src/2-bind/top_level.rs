//! The top level of a library or program.

use ir::{Expr, Site, order};
use parse::{Identifier, Mark};
use rustc_hash::FxHashSet;

use super::binder::Binder;
use super::environment::Meaning;
use super::item::Target;

impl Binder<'_> {
    pub fn top_level(&mut self) -> Vec<Expr> {
        let body = &self.unit.body;
        let mut items = Vec::new();
        let mut item_counts = Vec::new();
        for form in body {
            let before = items.len();
            self.refuel(form);
            self.scan(form, &mut items);
            item_counts.push((items.len() - before, self.fuel));
        }
        self.bind_all_waiting();
        self.outline_classes();
        let mut items = items.into_iter().enumerate();
        let mut forms = Vec::new();
        for (count, fuel) in item_counts {
            self.fuel = fuel;
            for (position, item) in items.by_ref().take(count) {
                self.environment.position = position;
                let target = item.target;
                let value = self.value_of(item);
                forms.push(match target {
                    Some(Target::Global(slot)) => {
                        Expr::Define(self.global_id(slot), Box::new(value))
                    }
                    _ => value,
                });
            }
        }
        self.environment.position = usize::MAX;
        self.check_copies(&forms);
        let mut inherited = self.inherit_imports(&forms);
        let first = inherited.len();
        inherited.extend(forms);
        self.finish_script(&mut inherited, first);
        inherited
    }

    /// A program's own version of an imported variable has the imported value until its
    /// definition runs. This gives definitions that say so, for those that might be used by then.
    /// Defining the others twice would only hinder the optimizer.
    fn inherit_imports(&mut self, forms: &[Expr]) -> Vec<Expr> {
        let mut redefined = Vec::new();
        for (name, import) in &self.environment.imports {
            let identifier = Identifier {
                name: name.clone(),
                mark: Mark::NONE,
            };
            if let Meaning::Global(imported) = import.meaning
                && let Some(Meaning::Global(own)) = self.environment.in_innermost_scope(&identifier)
                && own != imported
                && !self.globals[imported].library.is_clr()
            {
                redefined.push((own, imported, name.clone()));
            }
        }
        if redefined.is_empty() {
            return Vec::new();
        }
        redefined.sort();
        let early = order::early_uses_of_globals(forms.iter());
        let early: FxHashSet<_> = early.into_iter().map(|(_, global)| global).collect();
        let site = self.module.sites.push(Site::nowhere());
        let mut definitions = Vec::new();
        for (slot, imported, name) in redefined {
            let own = self.global_id(slot);
            // An evaluated definition may fail, and later forms then read the variable.
            if early.contains(&own) || self.evaluation.is_some() {
                self.globals[slot].assigned = true;
                self.note_inherited(&name, Meaning::Global(slot), Meaning::Global(imported));
                let value = Expr::Global(self.global_id(imported), site);
                definitions.push(Expr::Define(own, Box::new(value)));
            }
        }
        definitions
    }
}
