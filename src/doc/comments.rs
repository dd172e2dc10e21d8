//! Finds the comment that belongs to a place in a source.

use std::ops::Range;
use std::sync::Arc;

use base::source::Source;

/// Starts documentation in libraries written for Chibi Scheme, where a blank line often follows.
const CHIBI_MARK: &str = ";;>";

pub struct Comments {
    source: Arc<Source>,
    ranges: Vec<Range<usize>>,
}

impl Comments {
    pub fn of(source: &Arc<Source>) -> Comments {
        Comments {
            ranges: parse::comments(source.text()),
            source: source.clone(),
        }
    }

    /// The comments just above a form, or else one beside it if the form takes one line.
    pub fn of_range(&self, form: Range<usize>) -> Option<String> {
        self.above(form.start).or_else(|| self.beside(form))
    }

    /// Only the first form on a line has any.
    fn above(&self, offset: usize) -> Option<String> {
        let text = self.source.text();
        let mut start = start_of_line(text, offset)?;
        let earlier = self.ranges.partition_point(|range| range.end <= start);
        let mut lines = Vec::new();
        for range in self.ranges[..earlier].iter().rev() {
            let gap = text[range.end..start].trim_start_matches([' ', '\t']);
            let is_marked = lines.is_empty() && text[range.start..].starts_with(CHIBI_MARK);
            let is_adjacent = gap == "\n" || is_marked && gap.trim_start().is_empty();
            match start_of_line(text, range.start) {
                Some(line_start) if is_adjacent => start = line_start,
                _ => break,
            }
            lines.extend(lines_of(&text[range.clone()]).into_iter().rev());
        }
        lines.reverse();
        non_empty(unindent(&lines))
    }

    fn beside(&self, form: Range<usize>) -> Option<String> {
        let text = self.source.text();
        let next = self.ranges.partition_point(|range| range.start < form.end);
        let range = self.ranges.get(next)?;
        let ends_line = text[form.end..range.start]
            .chars()
            .all(|c| " \t)".contains(c));
        if !ends_line || text[form].contains('\n') {
            return None;
        }
        non_empty(unindent(&lines_of(&text[range.clone()])))
    }
}

/// The text of a string or block whose first line starts after a delimiter, and the rest at a margin.
pub fn hanging_text(text: &str) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let rest: Vec<_> = rest.lines().collect();
    let margin = margin_of(&rest);
    let rest = rest.iter().map(|line| line.get(margin..).unwrap_or(""));
    let lines: Vec<_> = [first.trim_start()].into_iter().chain(rest).collect();
    unindent(&lines)
}

/// Where the line of `offset` starts, if only space, parentheses and `(begin` come before it there.
fn start_of_line(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    let before = before.strip_suffix("(begin").unwrap_or(before);
    let before = before.trim_end_matches([' ', '\t', '(']);
    (before.is_empty() || before.ends_with('\n')).then_some(before.len())
}

/// Without the delimiters. A rule such as `;; ------` becomes a blank line.
fn lines_of(comment: &str) -> Vec<String> {
    if let Some(block) = comment.strip_prefix("#|") {
        let text = hanging_text(block.strip_suffix("|#").unwrap_or(block));
        return text.lines().map(str::to_owned).collect();
    }
    let line = comment.strip_prefix(CHIBI_MARK);
    let line = line.unwrap_or_else(|| comment.trim_start_matches(';'));
    let is_rule = line.trim().len() > 3 && line.chars().all(|c| "-=*;~ ".contains(c));
    vec![if is_rule { "" } else { line }.to_owned()]
}

fn margin_of(lines: &[impl AsRef<str>]) -> usize {
    let written = lines.iter().map(AsRef::as_ref);
    let written = written.filter(|line| !line.trim().is_empty());
    let indents = written.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len());
    indents.min().unwrap_or(0)
}

pub fn unindent(lines: &[impl AsRef<str>]) -> String {
    let margin = margin_of(lines);
    let lines = lines.iter().map(|line| line.as_ref().get(margin..));
    let lines: Vec<_> = lines.map(|line| line.unwrap_or("").trim_end()).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

fn non_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}
