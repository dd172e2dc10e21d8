//! The open documents, and the editor's way to name files and places in them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::source::{Source, Span};
use indexmap::IndexMap;
use ir::Name;
use ls_types::{Location, Position, Range, TextDocumentContentChangeEvent, Uri};

use super::unicode;
use super::uris::path_of;
use super::workspace::{Buffer, Buffers, file_name};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Default)]
pub struct Documents {
    /// By the editor's paths. Of several that are one file, the last is the one in use.
    open: IndexMap<PathBuf, Document>,
    /// The path under the workspace's folders of each file there, by its [`file_name`].
    pub listed: HashMap<Name, PathBuf>,
}

pub struct Document {
    uri: Uri,
    file: Name,
    pub version: i32,
    pub text: String,
    bytes: Arc<[u8]>,
    /// Whether the editor has a later text, which it failed to send.
    pub is_behind: bool,
}

impl Documents {
    pub fn set(&mut self, uri: Uri, version: i32, text: String) {
        let path = path_of(&uri);
        let document = Document {
            uri,
            file: file_name(&path),
            version,
            bytes: unicode::saved_bytes(&text).into(),
            text,
            is_behind: false,
        };
        self.close(&path);
        self.open.insert(path, document);
    }

    pub fn close(&mut self, path: &Path) {
        self.open.shift_remove(path);
    }

    /// The server asks for whole texts, but takes a part too if it has the rest.
    pub fn text_after(
        &self,
        path: &Path,
        change: TextDocumentContentChangeEvent,
    ) -> Option<String> {
        let Some(Range { start, end }) = change.range else {
            return Some(change.text);
        };
        let document = self.open.get(path).filter(|it| !it.is_behind)?;
        let source = Source::new("", &document.file, document.text.as_bytes());
        let [start, end] = [start, end].map(|it| self.offset(&source, it) as usize);
        let mark = BYTE_ORDER_MARK.repeat(self.mark_width(&source, 0) as usize);
        let text = source.text();
        (start <= end).then(|| [&mark, &text[..start], &change.text, &text[end..]].concat())
    }

    /// Distrusts the text of a document that the message may have been meant to change.
    pub fn note_unreadable(&mut self, message: &str) {
        // A name may be spelt with any escapes, so only one of plain characters can be ruled out.
        let is_plain = |name: &str| name.is_ascii() && !name.contains('%');
        for document in self.open.values_mut() {
            let name = document.uri.as_str().rsplit('/').next().unwrap_or_default();
            document.is_behind |=
                message.contains("didChange") && (message.contains(name) || !is_plain(name));
        }
    }

    /// Makes this the document in use for its file.
    pub fn focus(&mut self, path: &Path) {
        if let Some(index) = self.open.get_index_of(path) {
            self.open.move_index(index, self.open.len() - 1);
        }
    }

    /// Follows each document's links afresh.
    pub fn buffers(&mut self) -> Buffers {
        let buffers = self.open.iter_mut().map(|(path, document)| {
            document.file = file_name(path);
            let (path, bytes) = (path.clone(), document.bytes.clone());
            (document.file.clone(), Buffer { path, bytes })
        });
        buffers.collect()
    }

    pub fn at(&self, path: &Path) -> Option<&Document> {
        self.open.get(path)
    }

    /// The documents that are one file, the one in use first.
    pub fn of_file(&self, file: &Name) -> impl Iterator<Item = (&Path, &Document)> {
        let all = self.open.iter().rev().map(|(path, it)| (&**path, it));
        all.filter(move |(_, it)| it.file == *file)
    }

    /// The paths by which the editor knows this text, the best first. There is at least one.
    pub fn paths<'a>(&'a self, source: &'a Source) -> Vec<&'a Path> {
        let mut open = self.of_file(source.name());
        let Some((path, in_use)) = open.next() else {
            let listed = self.listed.get(source.name());
            return vec![listed.map_or(Path::new(source.path()), PathBuf::as_path)];
        };
        let alike = open.filter(|(_, it)| it.text == in_use.text);
        [path].into_iter().chain(alike.map(|it| it.0)).collect()
    }

    pub fn uri(&self, path: impl AsRef<Path>) -> Option<Uri> {
        let open = self.open.get(path.as_ref());
        (open.map(|document| document.uri.clone())).or_else(|| Uri::from_file_path(path))
    }

    pub fn location(&self, span: &Span) -> Option<Location> {
        let uri = self.uri(self.paths(&span.source)[0])?;
        Some(Location::new(uri, self.range(span)))
    }

    pub fn range(&self, span: &Span) -> Range {
        let position = |offset| {
            let (line, column) = span.source.utf16_position(offset);
            Position::new(line, column + self.mark_width(&span.source, line))
        };
        Range::new(position(span.start), position(span.end))
    }

    pub fn offset(&self, source: &Source, Position { line, character }: Position) -> u32 {
        source.utf16_offset(
            line,
            character.saturating_sub(self.mark_width(source, line)),
        )
    }

    /// A source has no byte order mark. Most editors hide it too, but one that sends it counts it.
    fn mark_width(&self, source: &Source, line: u32) -> u32 {
        let has_mark = |(_, document): (_, &Document)| document.text.starts_with(BYTE_ORDER_MARK);
        u32::from(line == 0 && self.of_file(source.name()).next().is_some_and(has_mark))
    }
}
