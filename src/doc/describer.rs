//! Describes a definition from its form and its comment.

use std::collections::HashMap;
use std::sync::Arc;

use base::source::Span;
use bind::Defined;

use super::comments::Comments;
use super::description::Description;
use super::form::{self, FormDescription};

/// Describes definitions. It finds the comments of each source once, so keep it for a batch.
#[derive(Default)]
pub struct Describer {
    /// By the address of the source, which the value keeps alive.
    comments: HashMap<usize, Comments>,
}

impl Describer {
    pub fn describe(&mut self, defined: &Defined) -> Description {
        let FormDescription {
            description,
            clause,
            takes_form_comment,
        } = form::describe(defined);
        let form = &defined.form.span;
        // A record's field, or one name of several that a macro defines.
        let has_own_line = clause.start_position().line != form.start_position().line;
        let own = has_own_line.then(|| self.comment_of(clause)).flatten();
        let shared = || takes_form_comment.then(|| self.comment_of(form)).flatten();
        match own.or_else(shared) {
            Some(comment) => description.with_comment(&defined.name.to_string(), &comment),
            None => description,
        }
    }

    pub(super) fn comment_of(&mut self, span: &Span) -> Option<String> {
        let entry = self.comments.entry(Arc::as_ptr(&span.source).addr());
        let comments = entry.or_insert_with(|| Comments::of(&span.source));
        comments.of_range(span.range())
    }
}

/// The comment above the `define-library` whose name is at `name`.
pub fn library_comment(name: &Span) -> Option<String> {
    let start = name.source.text()[..name.range().start].rfind(['(', '['])?;
    Describer::default().comment_of(&Span::new(&name.source, start..name.range().end))
}
