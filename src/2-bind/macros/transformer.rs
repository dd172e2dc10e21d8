//! A macro in its compiled form: a pattern and a template for each rule.

use std::ops::Range;
use std::rc::Rc;

use base::source::Span;
use indexmap::{IndexMap, IndexSet};
use ir::{Constant, LibraryName, Name};
use parse::{Identifier, Mark, Syntax};
use rustc_hash::FxHashSet;

use crate::environment::Level;
use crate::externs::{Externs, StoredMacro};

pub struct MacroEntry<'a> {
    pub library: LibraryName,
    /// Unique in the library, for a macro of its top level.
    pub name: Name,
    /// Where an imported macro is stored.
    pub stored: Option<(&'a Externs, &'a StoredMacro)>,
    /// `None` for an imported macro until it is used, and for one whose definition is wrong.
    pub transformer: Option<Rc<Transformer>>,
}

pub struct Transformer {
    /// The whole `syntax-rules` form.
    pub form: Syntax,
    /// The scope in which the free identifiers of that form are looked up.
    pub(super) level: Level,
    pub(super) rules: Vec<(RulePattern, RuleTemplate)>,
}

impl Transformer {
    /// The identifiers whose meanings matter: the literals, and those that the templates insert.
    pub fn free_identifiers(&self) -> FxHashSet<&Identifier> {
        let inserted = self
            .rules
            .iter()
            .flat_map(|(_, template)| &template.inserted);
        let literals = self
            .form
            .kind
            .children()
            .find_map(Syntax::as_list)
            .unwrap_or_default();
        inserted
            .chain(literals.iter().filter_map(Syntax::as_identifier))
            .collect()
    }
}

pub struct RulePattern {
    pub syntax: Syntax,
    pub variables: Variables,
    pub(super) root: Pattern,
}

/// The pattern variables in order, each with the ellipses that it is under, the outermost first.
pub type Variables = IndexMap<Identifier, Vec<EllipsisId>>;

/// Tells apart the ellipses of one pattern.
pub type EllipsisId = usize;

pub enum Pattern {
    Anything,
    Variable(usize),
    Keyword(Identifier),
    Literal(Constant),
    List(Box<Items>),
    Vector(Box<Items>),
}

/// `(before ... repeated <ellipsis> after ... . tail)`
#[derive(Default)]
pub struct Items {
    pub(super) before: Vec<Pattern>,
    /// The pattern, and the variables in it.
    pub(super) repeated: Option<(Pattern, Range<usize>)>,
    pub(super) after: Vec<Pattern>,
    pub(super) tail: Option<Pattern>,
}

pub struct RuleTemplate {
    pub(super) root: Template,
    /// For each occurrence of a pattern variable, which variable it is.
    pub(super) occurrences: Vec<usize>,
    /// The marks of the template's own identifiers. An expansion replaces each with a new one.
    pub(super) marks: IndexSet<Mark>,
    pub inserted: Vec<Identifier>,
}

pub struct Template {
    pub(super) kind: TemplateKind,
    /// Where it was first written.
    pub(super) origin: Span,
}

pub enum TemplateKind {
    Occurrence(usize),
    Identifier { name: Name, mark_index: usize },
    Literal(Constant),
    List(Vec<Element>, Option<Box<Template>>),
    Vector(Vec<Element>),
    Labelled(u32, Box<Template>),
    Reference(u32),
    Error,
}

pub struct Element {
    pub(super) template: Template,
    /// For each ellipsis after it, the innermost first, the occurrences that it steps through.
    pub(super) ellipses: Vec<Vec<usize>>,
}
