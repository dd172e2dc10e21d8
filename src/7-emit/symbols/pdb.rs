//! Writes a Portable PDB.

use indexmap::IndexSet;
use ir::{Name, Site};
use rustc_hash::FxHashMap;

use super::MethodSymbols;
use super::encoding::{self, Column, Heap, Table, push_signed, push_unsigned, word};
use crate::SourceFile;

const METHOD_TABLE: u8 = 0x06;

/// The heap of GUIDs: SHA-256's, and one that stands for Scheme.
const GUIDS: [[u8; 16]; 2] = [
    *b"\x0F\xD0\x29\x88\xB8\x11\x13\x42\x87\x8B\x77\x0E\x85\x97\xAC\x16",
    *b"\x5B\x1E\xC7\x3A\x94\x6D\x2F\x4C\xA1\x58\xE0\x7B\x33\xD9\x46\x8C",
];
const SHA_256: Column = Column::Wide(1);
const SCHEME: Column = Column::Wide(2);

/// This line stands for hidden code, and no column is greater than the other.
const HIDDEN_LINE: u32 = 0xFE_EFEE;
const LAST_COLUMN: u32 = 0xFFFE;

/// A row of the assembly's table of methods.
#[derive(Default)]
pub struct MethodRow {
    pub symbols: MethodSymbols,
    pub code_size: usize,
    /// The row of its local variables' signature, or 0.
    pub locals_signature: usize,
}

/// `id` is what the assembly's debug directory gives. `entry_point` is a method's token, or 0.
pub fn write_pdb(
    id: [u8; 20],
    entry_point: u32,
    methods: &[MethodRow],
    sources: &[SourceFile],
) -> Vec<u8> {
    let points = methods.iter().flat_map(MethodRow::points);
    let mut writer = Writer {
        documents: points.filter_map(|(_, site)| Some(&site?.file)).collect(),
        blobs: Heap::default(),
        strings: Heap::default(),
    };
    let (scopes, variables) = writer.scopes_and_variables(methods);
    let mut imports = Table::default();
    imports.push(&[Column::Row(0, 1), Column::Wide(0)]);
    let tables = [
        (0x30, writer.documents(sources)),
        (0x31, writer.methods(methods)),
        (0x32, scopes),
        (0x33, variables),
        (0x35, imports),
    ];
    let header = [
        &id[..],
        &entry_point.to_le_bytes(),
        &(1u64 << METHOD_TABLE).to_le_bytes(),
        &word(methods.len()),
    ];
    encoding::root(&[
        ("#Pdb", &header.concat()),
        ("#~", &encoding::table_stream(&tables)),
        ("#Strings", &writer.strings.bytes),
        ("#GUID", GUIDS.as_flattened()),
        ("#Blob", &writer.blobs.bytes),
    ])
}

impl MethodRow {
    fn points(&self) -> impl Iterator<Item = (usize, Option<&Site>)> {
        let points = self.symbols.points.iter();
        points
            .filter(|(offset, _)| *offset < self.code_size)
            .map(|(offset, site)| {
                (
                    *offset,
                    site.as_ref().filter(|it| it.end_line < HIDDEN_LINE),
                )
            })
    }
}

struct Writer<'a> {
    documents: IndexSet<&'a Name, rustc_hash::FxBuildHasher>,
    blobs: Heap,
    strings: Heap,
}

impl Writer<'_> {
    fn documents(&mut self, sources: &[SourceFile]) -> Table {
        let sources: FxHashMap<_, _> = sources.iter().map(|file| (&file.name, file)).collect();
        let mut table = Table::default();
        for &name in &self.documents {
            let source = sources.get(name);
            let mut parts = vec![b'/'];
            for part in source.map_or(&**name, |source| &source.path).split('/') {
                push_unsigned(&mut parts, self.blobs.blob(part.as_bytes()));
            }
            table.push(&[
                Column::Wide(self.blobs.blob(&parts)),
                source.map_or(Column::Wide(0), |_| SHA_256),
                Column::Wide(source.map_or(0, |source| self.blobs.blob(&source.sha_256))),
                SCHEME,
            ]);
        }
        table
    }

    fn methods(&mut self, methods: &[MethodRow]) -> Table {
        let mut table = Table::default();
        for method in methods {
            let (document, points) = self.sequence_points(method).unwrap_or_default();
            table.push(&[
                Column::Row(document, self.documents.len()),
                Column::Wide(self.blobs.blob(&points)),
            ]);
        }
        table
    }

    /// Gives the method's document, or 0 if it has several, and its points. `None` if all are hidden.
    fn sequence_points(&self, method: &MethodRow) -> Option<(usize, Vec<u8>)> {
        let row_of = |site: &Site| {
            self.documents
                .get_index_of(&site.file)
                .map_or(0, |at| at + 1)
        };
        let mut documents = method.points().filter_map(|(_, site)| site.map(row_of));
        let mut document = documents.next()?;
        let has_several = documents.any(|other| other != document);
        let mut blob = Vec::new();
        push_unsigned(&mut blob, method.locals_signature);
        if has_several {
            push_unsigned(&mut blob, document);
        }
        let (mut last_offset, mut last_start) = (0, None);
        for (offset, site) in method.points() {
            if let Some(other) = site.map(row_of).filter(|&other| other != document) {
                document = other;
                push_unsigned(&mut blob, 0);
                push_unsigned(&mut blob, document);
            }
            push_unsigned(
                &mut blob,
                offset - std::mem::replace(&mut last_offset, offset),
            );
            match site {
                Some(site) => push_span(&mut blob, site, &mut last_start),
                None => blob.extend([0, 0]),
            }
        }
        Some((if has_several { 0 } else { document }, blob))
    }

    /// Debuggers expect a method's first scope to cover all of it.
    fn scopes_and_variables(&mut self, methods: &[MethodRow]) -> (Table, Table) {
        let total: usize = methods.iter().map(|it| it.symbols.scopes.len()).sum();
        let (mut scopes, mut variables) = (Table::default(), Table::default());
        for (row, method) in (1..).zip(methods) {
            let whole = method.points().next().map(|_| (0..method.code_size, None));
            let inner = method.symbols.scopes.iter();
            let inner = inner.map(|scope| (scope.offsets.clone(), Some(&scope.variable)));
            let mut last_offsets = None;
            for (offsets, variable) in whole.into_iter().chain(inner) {
                if last_offsets.replace(offsets.clone()).as_ref() != Some(&offsets) {
                    scopes.push(&[
                        Column::Row(row, methods.len()),
                        Column::Row(1, 1),
                        Column::Row(variables.length + 1, total),
                        Column::Row(1, 0),
                        Column::Wide(offsets.start),
                        Column::Wide(offsets.len()),
                    ]);
                }
                if let Some((index, name)) = variable {
                    let name = Column::Wide(self.strings.string(name));
                    variables.push(&[Column::Narrow(0), Column::Narrow(*index), name]);
                }
            }
        }
        (scopes, variables)
    }
}

/// A span is its size, which is never nothing, and the distance of its start from the last one's.
fn push_span(blob: &mut Vec<u8>, site: &Site, last_start: &mut Option<(i32, i32)>) {
    let (line, column) = (site.line as i32, site.column.min(LAST_COLUMN - 1) as i32);
    let lines = site.end_line - site.line;
    let columns = site.end_column.min(LAST_COLUMN) as i32 - column;
    push_unsigned(blob, lines as usize);
    if lines == 0 {
        push_unsigned(blob, columns.max(1) as usize);
    } else {
        push_signed(blob, columns);
    }
    match last_start.replace((line, column)) {
        Some((last_line, last_column)) => {
            push_signed(blob, line - last_line);
            push_signed(blob, column - last_column);
        }
        None => {
            push_unsigned(blob, line as usize);
            push_unsigned(blob, column as usize);
        }
    }
}
