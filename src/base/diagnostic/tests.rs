//! Tests of the codes and of rendering.

use insta::assert_snapshot;

use super::{Code, Diagnostic, Format};
use crate::source::{Source, Span};

#[test]
fn every_code_has_a_page() {
    for &code in Code::ALL {
        assert_eq!(Code::parse(&code.to_string().to_lowercase()), Some(code));
        assert!(
            code.section_of(include_str!("../../../docs/diagnostics.md"))
                .lines()
                .count()
                > 2,
            "{code} has no page"
        );
    }
}

#[test]
fn formats() {
    let source = Source::new("my dir/é.scm", "é.scm", "(é 𝄞\n  \"x\")".as_bytes());
    let placed = Diagnostic::new(Code::ArgumentType, "a \"quoted\"\nmessage")
        .label(&Span::new(&source, 4..8), "here")
        .label(&Span::new(&source, 11..14), "and there")
        .note("a note");
    let unplaced = Diagnostic::new(Code::IncludeFailed, "no place");
    let formats = [
        Format::Human { colour: false },
        Format::MsBuild,
        Format::Json,
    ];
    let shown = formats
        .map(|format| placed.render(format) + &unplaced.render(format))
        .concat();
    assert_snapshot!(shown);
}

#[test]
fn a_very_long_line_is_not_quoted() {
    let source = Source::new("long.scm", "long.scm", &[b'('; 100_000]);
    let error = Diagnostic::new(Code::SourceLimit, "too deep").at(&Span::new(&source, 500..501));
    let text = error.render(Format::Human { colour: false });
    assert_eq!(text, "long.scm:1:501: error[SCM107]: too deep\n");
}
