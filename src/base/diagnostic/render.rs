//! Diagnostics as text, for people and for tools.

use std::fmt::Write;
use std::sync::Arc;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, termcolor::Buffer};
use serde_json::json;

use super::{Diagnostic, Label, Severity};
use crate::source::Source;

/// Longer lines are generated ones, and quoting them would bury the message.
const MAX_QUOTED_LINE_BYTES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The message and the source that it points to, with ANSI colours or without.
    Human { colour: bool },
    /// One line that MSBuild and IDEs recognize.
    MsBuild,
    /// One JSON object on one line.
    Json,
}

impl Diagnostic {
    /// The text ends with a newline.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Human { colour } => human(self, colour),
            Format::MsBuild => msbuild(self),
            Format::Json => json(self),
        }
    }
}

fn human(diagnostic: &Diagnostic, colour: bool) -> String {
    let mut sources: Vec<&Arc<Source>> = Vec::new();
    let mut files = SimpleFiles::new();
    let mut report = match diagnostic.code.severity() {
        Severity::Error => codespan::Diagnostic::error(),
        Severity::Warning => codespan::Diagnostic::warning(),
        Severity::Note => codespan::Diagnostic::note(),
    };
    let mut style = codespan::LabelStyle::Primary;
    for Label { span, message } in &diagnostic.labels {
        let source = &span.source;
        let known = sources.iter().position(|seen| Arc::ptr_eq(seen, source));
        let file = known.unwrap_or_else(|| {
            sources.push(source);
            files.add(source.path(), source.text())
        });
        let label = codespan::Label::new(style, file, span.range());
        report.labels.push(label.with_message(message));
        style = codespan::LabelStyle::Secondary;
    }
    let report = report
        .with_code(diagnostic.code)
        .with_message(&diagnostic.message)
        .with_notes(diagnostic.notes.clone());

    let mut config = term::Config::default();
    if diagnostic.code.severity() == Severity::Note || diagnostic.labels.iter().any(is_on_long_line)
    {
        config.display_style = term::DisplayStyle::Medium;
    }
    let mut buffer = if colour {
        Buffer::ansi()
    } else {
        Buffer::no_color()
    };
    term::emit_to_write_style(&mut buffer, &config, &files, &report)
        .expect("a span lies within its source");
    String::from_utf8_lossy(buffer.as_slice()).into_owned()
}

fn is_on_long_line(Label { span, .. }: &Label) -> bool {
    let text = span.source.text();
    [span.start, span.end].into_iter().any(|offset| {
        let (before, after) = text.split_at(offset as usize);
        let start = before.rfind('\n').unwrap_or(0);
        before.len() - start + after.find('\n').unwrap_or(after.len()) > MAX_QUOTED_LINE_BYTES
    })
}

fn msbuild(diagnostic: &Diagnostic) -> String {
    let Diagnostic { code, message, .. } = diagnostic;
    let origin = match diagnostic.labels.first() {
        Some(Label { span, .. }) => {
            let (start, end) = (span.start_position(), span.end_position());
            let path = span.source.path();
            format!(
                "{path}({},{},{},{})",
                start.line, start.column, end.line, end.column
            )
        }
        None => "feersum".to_owned(),
    };
    let mut line = format!("{origin}: {} {code}: {message}", code.severity());
    for Label { span, message } in diagnostic.labels.iter().skip(1) {
        let _ = write!(line, "; {span}: {message}");
    }
    for note in &diagnostic.notes {
        let _ = write!(line, "; {note}");
    }
    line.replace(['\r', '\n'], " ") + "\n"
}

fn json(diagnostic: &Diagnostic) -> String {
    let label = |Label { span, message }: &Label| {
        let (start, end) = (span.start_position(), span.end_position());
        json!({
            "file": span.source.path(),
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "message": message,
        })
    };
    let object = json!({
        "severity": diagnostic.code.severity().to_string(),
        "code": diagnostic.code.to_string(),
        "message": diagnostic.message,
        "labels": diagnostic.labels.iter().map(label).collect::<Vec<_>>(),
        "notes": diagnostic.notes,
    });
    format!("{object}\n")
}
