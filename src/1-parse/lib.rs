//! Text to a tree with spans. Every text gives a tree: what can't be read becomes an error node.

mod lexer;
mod mend;
mod nesting;
mod number;
mod parser;
mod print;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod unclosed;

use std::sync::Arc;

pub use lexer::comments;
pub use nesting::Nesting;
pub use parser::{MAX_NESTING, Parsed};
pub use print::{outline, written_symbol};
pub use tree::{Identifier, Kind, Mark, Node, Syntax};

use base::diagnostic::{Code, Diagnostic};
use base::source::Source;

pub fn parse(source: &Arc<Source>) -> Parsed {
    parser::parse(source, false)
}

/// Parses as if the text started with `#!fold-case`.
pub fn parse_folding_case(source: &Arc<Source>) -> Parsed {
    parser::parse(source, true)
}

/// For a text that is being typed: one with unbalanced delimiters gives the forms that its layout
/// suggests, along with its errors.
pub fn parse_mending(source: &Arc<Source>, fold_case: bool) -> Parsed {
    let mut parsed = parser::parse(source, fold_case);
    let may_be_unbalanced =
        |error: &Diagnostic| matches!(error.code, Code::Unclosed | Code::UnexpectedToken);
    if parsed.diagnostics.iter().any(may_be_unbalanced) {
        parsed.forms = parser::parse_mended(source, fold_case, mend::tokens(source));
    }
    parsed
}
