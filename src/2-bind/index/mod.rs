//! What each identifier in a unit's sources means, and where each local is visible.
//!
//! Only an editor's host asks for this. The binder calls the `note_` methods of `notes.rs` as it
//! works, and in a build they do nothing. `finish.rs` then turns the notes into an [`Index`].

mod finish;
mod naming;
mod notes;
mod recorder;

use std::sync::Arc;

use base::source::Span;
use ir::Name;
use rustc_hash::FxHashMap;

pub use naming::{Namer, Naming};
pub(super) use recorder::Recorder;

use super::Home;

#[derive(Default)]
pub struct Index {
    /// Sorted by file and position. An identifier that a macro uses twice may have several.
    pub occurrences: Vec<Occurrence>,
    /// Where the unit's own top-level variables and macros are first defined.
    pub definitions: FxHashMap<Home, Span>,
    /// The names that the top level imports or defines.
    pub top_level: Vec<Arc<Referent>>,
    /// Each local name and the text in which it is visible, after any that it hides.
    pub locals: Vec<(Arc<Referent>, Span)>,
    pub exports: FxHashMap<Name, Arc<Referent>>,
}

/// An identifier as it is written, which may be in the template of one of the unit's macros.
pub struct Occurrence {
    pub span: Span,
    pub referent: Arc<Referent>,
    pub is_definition: bool,
}

/// A symbol under one of its names.
pub struct Referent {
    pub name: Name,
    pub naming: Naming,
    pub symbol: Symbol,
    pub class: Class,
}

pub enum Symbol {
    TopLevel(Home),
    /// It is known by the identifier that binds it.
    Local(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    SpecialForm,
    Macro,
    Procedure,
    Variable,
    Parameter,
    PatternVariable,
    Field,
}

impl Index {
    /// Those in the source of that name, which is the same by whatever path a file is reached.
    pub fn occurrences_in(&self, name: &str) -> &[Occurrence] {
        let all = &self.occurrences;
        let start = all.partition_point(|it| **it.span.source.name() < *name);
        let end = all.partition_point(|it| **it.span.source.name() <= *name);
        &all[start..end]
    }
}
