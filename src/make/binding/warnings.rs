//! Warnings in a form that the cache can keep, so that a cached build repeats them.

use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic};
use base::source::{Source, Span};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct StoredWarnings {
    sources: Vec<StoredSource>,
    warnings: Vec<StoredWarning>,
}

#[derive(Serialize, Deserialize)]
struct StoredSource {
    path: String,
    name: String,
    text: String,
}

#[derive(Serialize, Deserialize)]
struct StoredWarning {
    code: String,
    message: String,
    /// The index of a source, a range of it, and a message.
    labels: Vec<(usize, std::ops::Range<usize>, String)>,
    notes: Vec<String>,
}

impl StoredWarnings {
    pub fn new(diagnostics: &[Diagnostic]) -> StoredWarnings {
        let mut sources: Vec<Arc<Source>> = Vec::new();
        let mut index_of = |source: &Arc<Source>| {
            let known = sources.iter().position(|seen| Arc::ptr_eq(seen, source));
            known.unwrap_or_else(|| {
                sources.push(source.clone());
                sources.len() - 1
            })
        };
        let warnings = diagnostics.iter().map(|diagnostic| StoredWarning {
            code: diagnostic.code.to_string(),
            message: diagnostic.message.clone(),
            labels: (diagnostic.labels.iter())
                .map(|label| {
                    (
                        index_of(&label.span.source),
                        label.span.range(),
                        label.message.clone(),
                    )
                })
                .collect(),
            notes: diagnostic.notes.clone(),
        });
        let warnings = warnings.collect();
        let sources = sources.iter().map(|source| StoredSource {
            path: source.path().into(),
            name: source.name().to_string(),
            text: source.text().into(),
        });
        StoredWarnings {
            sources: sources.collect(),
            warnings,
        }
    }

    pub fn restore(self) -> Vec<Diagnostic> {
        let sources: Vec<_> = (self.sources.into_iter())
            .map(|source| Source::new(source.path, &source.name, source.text.as_bytes()))
            .collect();
        let restore = |warning: StoredWarning| {
            let mut diagnostic = Diagnostic::new(Code::parse(&warning.code)?, warning.message);
            diagnostic.notes = warning.notes;
            for (source, range, message) in warning.labels {
                diagnostic = diagnostic.label(&Span::new(&sources[source], range), message);
            }
            Some(diagnostic)
        };
        self.warnings.into_iter().filter_map(restore).collect()
    }
}
