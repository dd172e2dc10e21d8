//! Text to tokens.

use std::collections::VecDeque;
use std::ops::Range;

use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "scheme.pest"]
struct Grammar;

/// Yields each token's rule and place. Comments are skipped, but one left open is `Rule::unterminated`.
pub struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    ready: VecDeque<(Rule, Range<usize>)>,
    /// The comments that have been skipped, if they are wanted.
    comments: Option<Vec<Range<usize>>>,
}

/// Where the line comments and block comments of a text are, in order.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    let mut lexer = Lexer::new(text);
    lexer.comments = Some(Vec::new());
    lexer.by_ref().for_each(drop);
    lexer.comments.unwrap_or_default()
}

/// The token that ends the list, vector or bytevector that `opener` begins.
pub fn closer_of(opener: &str) -> &'static str {
    if opener == "[" { "]" } else { ")" }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_script = text.starts_with("#!/") || text.starts_with("#! ");
        let offset = if is_script {
            text.find('\n').unwrap_or(text.len())
        } else {
            0
        };
        Lexer {
            text,
            offset,
            ready: VecDeque::new(),
            comments: None,
        }
    }

    fn read_batch(&mut self) {
        base::effort::checkpoint();
        let base = self.offset;
        let batches = Grammar::parse(Rule::tokens, &self.text[base..]);
        for batch in batches.expect("the rule matches any text") {
            self.offset = base + batch.as_span().end();
            for token in batch.into_inner() {
                let range = base + token.as_span().start()..base + token.as_span().end();
                match token.as_rule() {
                    Rule::line_comment => self.note_comment(range),
                    Rule::comment_open => self.skip_comment(range.start),
                    rule => self.ready.push_back((rule, range)),
                }
            }
        }
    }

    fn skip_comment(&mut self, start: usize) {
        let mut depth = 1;
        while depth > 0 {
            let found = Grammar::parse(Rule::comment_delimiter, &self.text[self.offset..]);
            let Some(delimiter) = found.into_iter().flatten().next() else {
                self.offset = self.text.len();
                self.ready
                    .push_back((Rule::unterminated, start..self.offset));
                return;
            };
            self.offset += delimiter.as_span().end();
            depth += if delimiter.as_rule() == Rule::comment_open {
                1
            } else {
                -1
            };
        }
        self.note_comment(start..self.offset);
    }

    fn note_comment(&mut self, range: Range<usize>) {
        if let Some(comments) = &mut self.comments {
            comments.push(range);
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Rule, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.offset < self.text.len() {
            self.read_batch();
        }
        self.ready.pop_front()
    }
}
