//! Binding one form at a time, in a top level that outlives the binder.
//!
//! The top level keeps each name as an export of some externs, and a binder imports only those
//! that its form mentions, so a form costs the same however many came before it. The top level's
//! own variables are the globals of the library with the empty name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Span;
use ir::{Body, Constant, LibraryName, Module, Name};
use parse::{Identifier, Kind, Mark, Syntax};
use rustc_hash::FxHashMap;

use super::binder::Binder;
use super::environment::{Import, Meaning};
use super::externs::Entity;
use super::import_set::ImportSet;
use super::unit::is_declaration;
use super::{Externs, Host, Unit};

/// What the names of an environment of `eval` mean.
#[derive(Default)]
pub struct TopLevel {
    names: FxHashMap<Name, Known>,
    import_sets: Vec<ImportSet>,
    /// No generated name has a larger suffix.
    last_suffix: u32,
    /// Whether a form's definitions are local to it, and its unbound names are errors.
    pub is_sealed: bool,
}

struct Known {
    externs: Arc<Externs>,
    export: usize,
    imported_from: Option<LibraryName>,
}

impl Known {
    fn entity(&self) -> &Entity {
        &self.externs.exports[self.export].1
    }

    fn is_variable(&self) -> bool {
        matches!(self.entity(), Entity::Variable(_))
    }
}

/// A bound form. Nothing of it may be used if any diagnostic is an error.
pub struct BoundForm {
    pub module: Module,
    pub additions: Additions,
    pub diagnostics: Vec<Diagnostic>,
}

/// What a form adds to its top level.
pub struct Additions {
    names: Vec<(Name, Known)>,
    import_sets: Vec<ImportSet>,
    last_suffix: u32,
    pub has_macros: bool,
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
    pub fn bind(
        &self,
        unit: &Unit,
        imports: &BTreeMap<LibraryName, Arc<Externs>>,
        literals: Literals<'_>,
        host: &dyn Host,
    ) -> BoundForm {
        let mut binder = Binder::new(unit, host);
        binder.evaluation = Some(Evaluation {
            top_level: self,
            literals,
        });
        binder.import_all(imports);
        let imported = binder.environment.imports.iter().map(|(name, import)| {
            let library = import.set.map(|set| set.library.clone());
            (name.clone(), (import.meaning, library))
        });
        let imported = imported.collect();
        binder.import_mentioned(&unit.body);
        let forms = match unit.body.first() {
            Some(first) if self.is_sealed => {
                binder.refuel(first);
                vec![binder.body(first, &unit.body)]
            }
            _ => binder.top_level(),
        };
        let additions = binder.additions(imported);
        let (mut module, diagnostics) = binder.finish();
        module.bodies.push(Body {
            forms,
            ..Body::default()
        });
        BoundForm {
            module,
            additions,
            diagnostics,
        }
    }

    /// Whether later forms might be bound differently.
    pub fn is_changed_by(&self, additions: &Additions) -> bool {
        !additions.names.is_empty() || additions.last_suffix > self.last_suffix
    }

    pub fn add(&mut self, additions: Additions) {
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
        let known = self.names.get(&name);
        let is_own = known.is_some_and(|it| it.is_variable() && it.imported_from.is_none());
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

    pub(super) fn last_suffix(&self) -> u32 {
        self.last_suffix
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
            let import = Import { meaning, set: None };
            self.environment.imports.insert(name.clone(), import);
        }
    }

    /// In an open top level, an unbound name is a variable that a later form may define.
    pub fn forward_reference(&mut self, identifier: &Identifier) -> Option<Meaning> {
        self.evaluation
            .filter(|it| !it.top_level.is_sealed && !is_declaration(&identifier.name))?;
        let slot = self.global_slot(&self.unit.name, &identifier.name);
        Some(Meaning::Global(slot))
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
        Additions {
            names: names.into_iter().enumerate().map(known).collect(),
            import_sets: self.unit.import_sets.clone(),
            last_suffix: self.name_counts.values().copied().max().unwrap_or(0),
            has_macros,
        }
    }
}
