//! The notes that the binder takes for an index. With no recorder, each does nothing.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use base::source::Span;
use ir::Name;
use parse::{Identifier, Mark, Syntax};

use super::recorder::{Local, Mention, Recorder, ScopeStart, Subject};
use super::{Class, Naming};
use crate::binder::Binder;
use crate::environment::Meaning;
use crate::import_set::{Filter, ImportSet, WrittenName};
use crate::macros::Rules;
use crate::unit::Export;

impl Binder<'_> {
    fn recorder(&self) -> Option<RefMut<'_, Recorder>> {
        self.recorder.as_deref().map(RefCell::borrow_mut)
    }

    /// `None` unless `syntax` is an identifier that is spelt out in the unit's own sources.
    fn mention(&self, syntax: &Syntax, subject: Subject, is_definition: bool) -> Option<Mention> {
        let identifier = syntax.as_identifier()?;
        let span = written_place(syntax);
        (is_spelt_out(identifier, span) && !self.environment.is_from_library(identifier)).then(
            || Mention {
                span: span.clone(),
                name: identifier.name.clone(),
                subject,
                naming: None,
                is_definition,
            },
        )
    }

    fn note(&self, syntax: &Syntax, subject: Subject, is_definition: bool) {
        if let Some(mut recorder) = self.recorder()
            && let Some(mention) = self.mention(syntax, subject, is_definition)
        {
            let key = (Arc::as_ptr(&mention.span.source).addr(), mention.span.start);
            if let (Subject::Meaning(meaning), true) = (&mention.subject, is_definition) {
                let place = recorder.places.entry(*meaning);
                place.or_insert_with(|| mention.span.clone());
            }
            if syntax.template.is_none() || recorder.met_in_templates.insert(key) {
                recorder.mentions.push(mention);
            }
        }
    }

    pub fn note_use(&self, identifier: &Syntax, meaning: Option<Meaning>) {
        if let (Some(_), Some(meaning)) = (&self.recorder, meaning) {
            self.note(identifier, Subject::Meaning(meaning), false);
        }
    }

    pub fn note_binding(&self, identifier: &Syntax, meaning: Meaning) {
        self.note(identifier, Subject::Meaning(meaning), true);
        // A name that a macro has made up is defined by the macro's use.
        if let Some(mut recorder) = self.recorder()
            && identifier
                .as_identifier()
                .is_some_and(|it| it.mark == Mark::NONE)
        {
            recorder
                .places
                .entry(meaning)
                .or_insert_with(|| identifier.span.clone());
        }
        if let Some(mut recorder) = self.recorder()
            && let Some(written) = identifier.as_identifier()
            && written.mark == Mark::NONE
            && self.environment.level() > 0
        {
            let index = recorder.locals.len();
            recorder.open_locals.push(index);
            recorder.locals.push(Local {
                name: written.name.clone(),
                meaning,
                extent: Span::new(&identifier.span.source, 0..0),
            });
        }
    }

    /// The declaration at `place` defines a name that is spelt otherwise.
    pub fn note_derived(&self, place: &Syntax, meaning: Meaning) {
        if let Some(mut recorder) = self.recorder() {
            recorder.places.insert(meaning, place.span.clone());
        }
    }

    /// `identifier` means the field or pattern variable that `definition` introduces.
    pub fn note_part(&self, identifier: &Syntax, definition: &Syntax, class: Class) {
        if self.recorder.is_some() {
            let subject = Subject::Part(written_place(definition).clone(), class);
            let is_definition = identifier.address() == definition.address();
            self.note(identifier, subject, is_definition);
        }
    }

    pub fn note_guess(&self, identifier: &Syntax, meaning: Meaning) {
        if let Some(mut recorder) = self.recorder() {
            let guess = self.mention(identifier, Subject::Meaning(meaning), false);
            recorder.guesses.extend(guess);
        }
    }

    /// A program's definition takes its first value from the import of the same name.
    pub fn note_inherited(&self, name: &Name, own: Meaning, imported: Meaning) {
        if let Some(span) = self.definitions.get(&own).cloned() {
            let name = name.clone();
            self.note_declared(&WrittenName { name, span }, imported, None);
        }
    }

    /// `before` gives the meanings of the names that the filter at `depth` chooses from.
    pub fn note_filter(
        &self,
        set: &ImportSet,
        depth: usize,
        before: impl Fn(&Name) -> Option<Meaning>,
    ) {
        if self.recorder.is_none() {
            return;
        }
        let note = |chosen: &WrittenName, alias: Option<&WrittenName>| {
            let Some(meaning) = before(&chosen.name) else {
                return;
            };
            let naming = Naming::of_import(&chosen.name, set, depth);
            self.note_declared(chosen, meaning, Some(naming));
            if let Some(alias) = alias {
                self.note_declared(alias, meaning, Some(Naming::alias(&alias.span)));
            }
        };
        match &set.filters[depth] {
            Filter::Only(names) | Filter::Except(names) => {
                names.iter().for_each(|name| note(name, None));
            }
            Filter::Rename(pairs) => pairs.iter().for_each(|(old, new)| note(old, Some(new))),
            Filter::Prefix(_) => {}
        }
    }

    pub fn note_export(&self, Export { inside, outside }: &Export, meaning: Meaning) {
        self.note_declared(inside, meaning, None);
        if self.recorder.is_some() && outside.span.start != inside.span.start {
            self.note_declared(outside, meaning, Some(Naming::alias(&outside.span)));
        }
    }

    fn note_declared(&self, written: &WrittenName, meaning: Meaning, naming: Option<Naming>) {
        if let Some(mut recorder) = self.recorder() {
            recorder.mentions.push(Mention {
                span: written.span.clone(),
                name: written.name.clone(),
                subject: Subject::Meaning(meaning),
                naming,
                is_definition: false,
            });
        }
    }

    pub fn note_macro(&self, rules: &Rc<Rules>) {
        if let Some(mut recorder) = self.recorder() {
            recorder.open_macros.push(rules.clone());
        }
    }

    /// The locals that are in scope are visible in `form`.
    pub fn note_form(&self, form: &Syntax) {
        if let (Some(mut recorder), None) = (self.recorder(), &form.template) {
            recorder.cover(&form.span);
        }
    }

    /// They are also visible in the blank space around the forms of a body.
    pub fn note_body(&self, owner: &Syntax, forms: &[Syntax]) {
        if let (Some(mut recorder), None) = (self.recorder(), &owner.template)
            && let Some([.., header]) = (owner.as_list())
                .and_then(|items| items.get(..items.len().checked_sub(forms.len())?))
        {
            let range = header.span.end as usize..owner.inner_end() as usize;
            recorder.cover(&Span::new(&owner.span.source, range));
        }
    }

    pub fn note_scope_start(&self) -> ScopeStart {
        let start = |it: RefMut<Recorder>| ScopeStart(it.open_locals.len(), it.open_macros.len());
        self.recorder().map(start).unwrap_or_default()
    }

    /// The scope's bindings must still be in the environment.
    pub fn note_scope_end(&self, ScopeStart(locals, macros): ScopeStart) {
        let Some(mut recorder) = self.recorder() else {
            return;
        };
        while recorder.open_locals.len() > locals
            && let Some(closed) = recorder.open_locals.pop()
        {
            let extent = recorder.locals[closed].extent.clone();
            recorder.cover(&extent);
        }
        let closed_macros = recorder.open_macros.split_off(macros);
        drop(recorder);
        for rules in closed_macros {
            self.note_rules(&rules);
        }
    }
}

fn written_place(syntax: &Syntax) -> &Span {
    syntax.template.as_ref().unwrap_or(&syntax.span)
}

/// It isn't if it stands for an abbreviation such as `'`, or if a macro made up its name.
fn is_spelt_out(identifier: &Identifier, place: &Span) -> bool {
    let text = place.text();
    text.contains(['|', '\\']) || text.to_lowercase() == identifier.name.to_lowercase()
}
