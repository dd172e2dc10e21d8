//! The names that outlive the binding of one form.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::source::Span;
use ir::{Constant, LibraryName, Name};
use parse::{Identifier, Kind, Mark, Syntax};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::externs::Entity;
use crate::import_set::ImportSet;
use crate::{Externs, Unit};

/// What the names of an environment of `eval` mean.
#[derive(Clone, Default)]
pub struct TopLevel {
    pub(super) names: FxHashMap<Name, Known>,
    import_sets: Vec<ImportSet>,
    /// What forms have added that has properties or visits.
    pub(super) always_needed: Vec<Arc<Externs>>,
    /// What forms have added that has contexts, by the form's name as an owner.
    with_contexts: FxHashMap<LibraryName, Arc<Externs>>,
    /// No generated name has a larger suffix.
    last_suffix: u32,
    /// Whether a form's definitions are local to it, and its unbound names are errors.
    pub is_sealed: bool,
    /// Whether a form is compiled to run elsewhere, so that its transformers need copies of its definitions.
    pub runs_later: bool,
    /// Whether it has the names of a script's environment, each from when it is first used.
    pub has_script_names: bool,
    /// The names that some text is about to define, and so mustn't get from there.
    reserved: FxHashSet<Name>,
}

#[derive(Clone)]
pub(super) struct Known {
    pub(super) externs: Arc<Externs>,
    pub(super) export: usize,
    pub(super) imported_from: Option<LibraryName>,
}

impl Known {
    pub(super) fn entity(&self) -> &Entity {
        &self.externs.exports[self.export].1
    }

    fn is_variable(&self) -> bool {
        matches!(self.entity(), Entity::Variable(_))
    }

    fn is_own_variable(&self) -> bool {
        self.is_variable() && self.imported_from.is_none()
    }
}

/// What a form adds to its top level.
pub struct Additions {
    pub(super) owner: LibraryName,
    pub(super) externs: Arc<Externs>,
    pub(super) names: Vec<(Name, Known)>,
    pub(super) import_sets: Vec<ImportSet>,
    pub(super) last_suffix: u32,
    pub has_macros: bool,
    /// Whether all of `names` were imported with the meanings that they had.
    pub(super) is_repetition: bool,
}

impl Additions {
    /// The names that it makes imports or macros.
    pub fn hidden_names(&self) -> impl Iterator<Item = &Name> {
        let others = self.names.iter().filter(|(_, it)| !it.is_own_variable());
        others.map(|(name, _)| name)
    }
}

/// Gives the constant that stands for a node of the form, where that isn't the node's own datum.
pub type Literals<'a> = &'a dyn Fn(&Syntax) -> Option<Constant>;

/// What a binder has besides its unit when that is a form to evaluate.
#[derive(Clone, Copy)]
pub struct Evaluation<'a> {
    pub top_level: &'a TopLevel,
    pub literals: Literals<'a>,
}

impl TopLevel {
    /// The same, with generated names that are unlike those of any that is less deeply nested.
    pub fn nested(self, depth: u32) -> TopLevel {
        TopLevel {
            last_suffix: self.last_suffix + (depth << 26),
            ..self
        }
    }

    /// Whether later forms might be bound differently.
    pub fn is_changed_by(&self, additions: &Additions) -> bool {
        !additions.is_repetition || additions.last_suffix > self.last_suffix
    }

    /// Each name that would become one of its own variables, with `true`, or would cease to be one.
    pub fn variables_changed_by<'a>(
        &'a self,
        additions: &'a Additions,
    ) -> impl Iterator<Item = (&'a Name, bool)> {
        additions.names.iter().filter_map(|(name, known)| {
            let was_own = self.names.get(name).is_some_and(Known::is_own_variable);
            (was_own != known.is_own_variable()).then_some((name, !was_own))
        })
    }

    pub fn knows(&self, name: &Name) -> bool {
        self.names.contains_key(name)
    }

    pub fn add(&mut self, additions: Additions) {
        if additions.externs.has_contexts() && additions.last_suffix > self.last_suffix {
            self.with_contexts
                .insert(additions.owner, additions.externs.clone());
        }
        self.keep_if_needed(additions.externs);
        self.names.extend(additions.names);
        self.import_sets.extend(additions.import_sets);
        self.last_suffix = self.last_suffix.max(additions.last_suffix);
    }

    /// A unit that repeats this top level's imports from `libraries`.
    pub fn imports_from(&self, libraries: &BTreeSet<LibraryName>, span: Span) -> Unit {
        let mut unit = Unit::new(LibraryName::default(), span);
        unit.import_sets = self.import_sets.clone();
        unit.import_sets
            .retain(|set| libraries.contains(&set.library));
        unit
    }

    /// Replaces what came from `libraries` with the result of binding [`Self::imports_from`].
    /// A name that has since been defined keeps its definition.
    pub fn renew(&mut self, libraries: &BTreeSet<LibraryName>, additions: Additions) {
        self.names.retain(|_, known| {
            let library = known.imported_from.as_ref();
            library.is_none_or(|library| !libraries.contains(library))
        });
        let is_current =
            |it: &Arc<Externs>| !it.libraries().iter().any(|it| libraries.contains(it));
        self.always_needed.retain(is_current);
        self.keep_if_needed(additions.externs);
        for (name, known) in additions.names {
            self.names.entry(name).or_insert(known);
        }
    }

    /// `(define x x)` for each imported variable that one of `forms` defines. After those, all of
    /// `forms` share the new variable, as in a program, though they are bound one at a time.
    pub fn takeovers_for(&self, forms: &[Syntax]) -> Vec<Syntax> {
        let is_imported = |name: &&Syntax| {
            let known = name.as_name().and_then(|name| self.names.get(name));
            known.is_some_and(|it| it.is_variable() && it.imported_from.is_some())
        };
        let takeover = |name: &Syntax| {
            let keyword = Kind::Identifier(Identifier {
                name: "define".into(),
                mark: Mark::NONE,
            });
            let node = |kind| Syntax::new(kind, name.span.clone(), None);
            node(Kind::List(vec![node(keyword), name.clone(), name.clone()]))
        };
        if self.special_named("define") != Some("define") {
            return Vec::new();
        }
        let names = self.names_defined_by(forms).into_iter();
        names.filter(is_imported).map(takeover).collect()
    }

    pub fn reserve_names_defined_by(&mut self, forms: &[Syntax]) {
        let names = self
            .names_defined_by(forms)
            .into_iter()
            .filter_map(Syntax::as_identifier);
        self.reserved.extend(names.map(|it| it.name.clone()));
    }

    pub(super) fn offers(&self, name: &Name) -> bool {
        self.has_script_names && !self.reserved.contains(name)
    }

    /// Those that can be seen without expanding a macro.
    fn names_defined_by<'s>(&self, forms: &'s [Syntax]) -> Vec<&'s Syntax> {
        let head = |it: &'s Syntax| it.as_pairs().map_or(Some(it), |(items, _)| items.first());
        let mut names = Vec::new();
        let mut pending: Vec<_> = forms.iter().collect();
        while let Some(form) = pending.pop() {
            let Some((keyword, operands)) = form.as_named_list() else {
                continue;
            };
            match (self.special_named(keyword), operands) {
                (Some("begin"), _) => pending.extend(operands),
                (Some("define"), [target, ..]) => names.extend(head(target)),
                (Some("define-values"), [formals, ..]) => {
                    names.extend(formals.kind.children().chain([formals]));
                }
                (Some("define-record-type"), [name, constructor, predicate, fields @ ..]) => {
                    names.extend([name, predicate].into_iter().chain(head(constructor)));
                    names.extend(fields.iter().flat_map(|it| it.kind.children().skip(1)));
                }
                _ => {}
            }
        }
        names
    }

    /// The special form that a name means, by its own name.
    fn special_named(&self, name: &str) -> Option<&str> {
        match self.names.get(name)?.entity() {
            Entity::Special(special) => Some(special),
            _ => None,
        }
    }

    /// Makes a name mean a variable of this top level. Returns whether it didn't already.
    pub fn declare(&mut self, name: Name) -> bool {
        let is_own = self.names.get(&name).is_some_and(Known::is_own_variable);
        if !is_own {
            let home = (&name, &LibraryName::default(), &name);
            let known = Known {
                externs: Externs::of_variables([home].into_iter()).into(),
                export: 0,
                imported_from: None,
            };
            self.names.insert(name, known);
        }
        !is_own
    }

    /// In no particular order.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.names.keys()
    }

    pub fn imported_libraries(&self) -> impl Iterator<Item = LibraryName> {
        self.import_sets.iter().map(|set| set.library.clone())
    }

    fn keep_if_needed(&mut self, externs: Arc<Externs>) {
        self.always_needed
            .extend(Some(externs).filter(|it| it.has_properties_or_visits()));
    }

    pub(crate) fn externs_of_form(&self, owner: &LibraryName) -> Option<&Externs> {
        self.with_contexts.get(owner).map(|it| &**it)
    }

    pub(crate) fn last_suffix(&self) -> u32 {
        self.last_suffix
    }
}
