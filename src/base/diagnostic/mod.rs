//! Errors and warnings as plain data, their codes, and their rendering.
//!
//! To add a diagnostic, list its code in `code.rs` and write its section of `docs/diagnostics.md`.
//! Tests check that every code has a section, and that the example of each code below SCM400 gives
//! that code.

mod code;
mod render;
#[cfg(test)]
mod tests;

pub use code::{Code, Severity};
pub use render::Format;

use crate::source::Span;

/// An error or a warning. It holds the sources that it points into, so it renders by itself.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    /// Starts in lower case and has no full stop.
    pub message: String,
    /// The first is where the problem is. A problem with no place in a source has none.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    /// May be empty.
    pub message: String,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Diagnostic {
            code,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds a place that needs no words.
    pub fn at(self, span: &Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: &Span, message: impl Into<String>) -> Self {
        self.labels.push(Label {
            span: span.clone(),
            message: message.into(),
        });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}

/// The result of a step that yields nothing if it finds an error.
pub type Fallible<T> = Result<T, Vec<Diagnostic>>;

pub fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
