//! Source files, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::Name;

/// The size of the largest file that is parsed. There is no need to read past one byte more.
pub const MAX_SOURCE_BYTES: usize = 32 << 20;

/// The text of one file, without its byte order mark and with `\n` ending every line.
pub struct Source {
    path: String,
    name: Name,
    text: String,
    defect: Option<Defect>,
    /// Made on first use, since most files of a rebuild are only hashed.
    offsets: OnceLock<Offsets>,
}

/// The tables that convert between offsets and positions.
struct Offsets {
    line_starts: Vec<u32>,
    /// Where each byte is that doesn't start a character, so that a column takes no scan.
    continuation_bytes: Vec<u32>,
}

/// What is wrong with a file's bytes.
#[derive(Clone, Copy, Debug)]
pub enum Defect {
    /// None of the text is kept.
    TooLarge,
    /// The text is kept up to the first wrong byte.
    NotUtf8,
    /// It isn't UTF-8, but [`Source::mended`] has made it readable. The first wrong byte was here.
    Mended(u32),
}

/// A line and a column of characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Source {
    /// Diagnostics show `path`. Compiled code records `name`, for its errors and backtraces.
    ///
    /// Any bytes will do: parsing reports a file that is too large or is not UTF-8.
    pub fn new(path: impl Into<String>, name: &str, bytes: &[u8]) -> Arc<Source> {
        let (text, defect) = match str::from_utf8(bytes) {
            _ if bytes.len() > MAX_SOURCE_BYTES => ("", Some(Defect::TooLarge)),
            Ok(text) => (text, None),
            Err(_) => {
                let start = bytes.utf8_chunks().next();
                (start.map_or("", |it| it.valid()), Some(Defect::NotUtf8))
            }
        };
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.to_owned()
        };
        Arc::new(Source {
            path: path.into(),
            name: name.into(),
            text,
            defect,
            offsets: OnceLock::new(),
        })
    }

    /// For an editor, which goes on after an error: each wrong byte becomes a replacement character.
    pub fn mended(path: &str, name: &str, bytes: &[u8]) -> Arc<Source> {
        let start = Source::new(path, name, bytes);
        // UTF-16 has NULs, and would be nothing but errors.
        if !matches!(start.defect, Some(Defect::NotUtf8)) || bytes.contains(&0) {
            return start;
        }
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
        }
        let mut whole = Source::new(path, name, text.as_bytes());
        let source = Arc::get_mut(&mut whole).expect("it is new");
        (source.defect).get_or_insert(Defect::Mended(start.text.len() as u32));
        whole
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn defect(&self) -> Option<Defect> {
        self.defect
    }

    /// The inverse of [`Source::position`], if the text has such a place.
    pub fn offset(&self, position: Position) -> Option<usize> {
        let start = *self.offsets().line_starts.get(position.line as usize - 1)? as usize;
        let rest = &self.text[start..];
        let mut boundaries = rest.char_indices().map(|(at, _)| at).chain([rest.len()]);
        Some(start + boundaries.nth(position.column as usize - 1)?)
    }

    pub fn position(&self, offset: u32) -> Position {
        let Offsets {
            line_starts,
            continuation_bytes,
        } = self.offsets();
        let line = line_starts.partition_point(|&start| start <= offset);
        let characters_before =
            |offset| offset - continuation_bytes.partition_point(|&at| at < offset) as u32;
        Position {
            line: line as u32,
            column: 1 + characters_before(offset) - characters_before(line_starts[line - 1]),
        }
    }

    /// A line and a column of UTF-16 code units, both counted from 0.
    pub fn utf16_position(&self, offset: u32) -> (u32, u32) {
        let Offsets {
            line_starts,
            continuation_bytes,
        } = self.offsets();
        let Position { line, column } = self.position(offset);
        let count_before = |offset| continuation_bytes.partition_point(|&at| at < offset);
        let line_start = line_starts[line as usize - 1];
        let on_line = &continuation_bytes[count_before(line_start)..count_before(offset)];
        let takes_two_units = |at: &&u32| self.text.as_bytes()[**at as usize - 1] >= 0xf0;
        let second_units = on_line.iter().filter(takes_two_units).count() as u32;
        (line - 1, column - 1 + second_units)
    }

    /// The inverse of [`Source::utf16_position`]. A place past a line's end is that end.
    pub fn utf16_offset(&self, line: u32, column: u32) -> u32 {
        let Some(&start) = self.offsets().line_starts.get(line as usize) else {
            return self.text.len() as u32;
        };
        let mut units = 0;
        let before = self.text[start as usize..].chars().take_while(|character| {
            units += character.len_utf16();
            *character != '\n' && units <= column as usize
        });
        start + before.map(char::len_utf8).sum::<usize>() as u32
    }

    fn offsets(&self) -> &Offsets {
        self.offsets.get_or_init(|| Offsets::of(&self.text))
    }
}

impl Offsets {
    fn of(text: &str) -> Offsets {
        let mut line_starts = vec![0];
        let mut continuation_bytes = Vec::new();
        for (offset, byte) in (0..).zip(text.bytes()) {
            if byte == b'\n' {
                line_starts.push(offset + 1);
            } else if !text.is_char_boundary(offset as usize) {
                continuation_bytes.push(offset);
            }
        }
        Offsets {
            line_starts,
            continuation_bytes,
        }
    }
}

/// A range of a source's bytes that starts and ends between characters.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Span {
        Span {
            source: source.clone(),
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether a cursor at `offset` is in it or at either end.
    pub fn touches(&self, offset: u32) -> bool {
        (self.start..=self.end).contains(&offset)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    pub fn start_position(&self) -> Position {
        self.source.position(self.start)
    }

    /// The position just after the last character.
    pub fn end_position(&self) -> Position {
        self.source.position(self.end)
    }
}

/// Shows `path:line:column`.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.start_position();
        write!(f, "{}:{line}:{column}", self.source.path)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
