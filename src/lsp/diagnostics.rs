//! Keeps the editor's diagnostics the same as those of the analysis.

use std::collections::{BTreeSet, HashSet};
use std::mem;
use std::path::PathBuf;

use base::diagnostic::{Diagnostic, Label, Severity};
use ls_types::notification::PublishDiagnostics;
use ls_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
};

use super::documents::Documents;
use super::published::Published;
use super::server::Server;

impl Server {
    pub fn publish_diagnostics(&mut self) {
        let mut now = Published::default();
        let mut seen = HashSet::new();
        for diagnostic in self
            .analysis
            .diagnostics()
            .chain(self.workspace.referenced.problems())
        {
            let Some(place @ Label { span, .. }) = diagnostic.labels.first() else {
                now.shown.insert(text(diagnostic));
                continue;
            };
            if seen.insert((span.source.name(), span.start, &diagnostic.message)) {
                for path in self.documents.paths(&span.source) {
                    let of_file = now.by_file.entry(path.into()).or_default();
                    of_file.push(convert(diagnostic, place, &self.documents));
                }
            }
        }
        let before = mem::replace(&mut self.published, now);
        let now = &self.published;

        let differs = |path: &&PathBuf| before.by_file.get(*path) != now.by_file.get(*path);
        let known = before.by_file.keys().chain(now.by_file.keys());
        let paths: BTreeSet<_> = known.filter(differs).chain(&before.expected).collect();
        for path in paths {
            let Some(uri) = self.documents.uri(path) else {
                continue;
            };
            self.notify::<PublishDiagnostics>(PublishDiagnosticsParams {
                uri,
                diagnostics: now.by_file.get(path).cloned().unwrap_or_default(),
                version: self.documents.at(path).map(|it| it.version),
            });
        }
        for message in now.shown.difference(&before.shown) {
            self.show_error(message.clone());
        }
    }
}

fn convert(diagnostic: &Diagnostic, place: &Label, documents: &Documents) -> ls_types::Diagnostic {
    let related = diagnostic.labels[1..].iter().filter_map(|label| {
        Some(DiagnosticRelatedInformation {
            location: documents.location(&label.span)?,
            message: label.message.clone(),
        })
    });
    ls_types::Diagnostic {
        range: documents.range(&place.span),
        severity: Some(match diagnostic.code.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(diagnostic.code.to_string())),
        source: Some("feersum".into()),
        message: text(diagnostic),
        related_information: Some(related.collect()),
        ..ls_types::Diagnostic::default()
    }
}

fn text(diagnostic: &Diagnostic) -> String {
    let label = diagnostic.labels.first().map(|label| &label.message);
    let lines = [&diagnostic.message]
        .into_iter()
        .chain(label)
        .chain(&diagnostic.notes);
    let lines: Vec<_> = lines
        .map(String::as_str)
        .filter(|it| !it.is_empty())
        .collect();
    lines.join("\n")
}
