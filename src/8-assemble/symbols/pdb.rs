//! Writes a Portable PDB.

use emit::object::{Body, PointRun};
use emit::{push_start, push_unsigned};
use indexmap::IndexSet;
use ir::{Anchors, Name};
use rustc_hash::FxHashMap;

use super::encoding::{self, Column, Heap, Table, word};
use crate::output::SourceFile;

const METHOD_TABLE: u8 = 0x06;

/// The heap of GUIDs: SHA-256's, and one that stands for Scheme.
const GUIDS: [[u8; 16]; 2] = [
    *b"\x0F\xD0\x29\x88\xB8\x11\x13\x42\x87\x8B\x77\x0E\x85\x97\xAC\x16",
    *b"\x5B\x1E\xC7\x3A\x94\x6D\x2F\x4C\xA1\x58\xE0\x7B\x33\xD9\x46\x8C",
];
const SHA_256: Column = Column::Wide(1);
const SCHEME: Column = Column::Wide(2);

/// A row of the assembly's table of methods.
#[derive(Clone, Copy, Default)]
pub struct MethodRow<'a> {
    pub body: Option<&'a Body>,
    /// The row of its local variables' signature, or 0.
    pub locals_signature: usize,
}

/// Symbols that lack only the identity of their assembly.
pub struct Pdb {
    /// What follows the identity in the first stream.
    header: Vec<u8>,
    tables: Vec<u8>,
    strings: Vec<u8>,
    blobs: Vec<u8>,
}

impl Pdb {
    /// `entry_point` is a method's token, or 0.
    pub fn new(
        entry_point: u32,
        methods: &[MethodRow],
        sources: &[SourceFile],
        anchors: &Anchors,
    ) -> Pdb {
        let runs = methods.iter().flat_map(|method| method.runs());
        let mut writer = Writer {
            documents: runs.map(|run| &run.file).collect(),
            anchors,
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
            &entry_point.to_le_bytes()[..],
            &(1u64 << METHOD_TABLE).to_le_bytes(),
            &word(methods.len()),
        ];
        Pdb {
            header: header.concat(),
            tables: encoding::table_stream(&tables),
            strings: writer.strings.bytes,
            blobs: writer.blobs.bytes,
        }
    }

    /// `id` is what the assembly's debug directory gives.
    pub fn write(&self, id: [u8; 20]) -> Vec<u8> {
        encoding::root(&[
            ("#Pdb", &[&id[..], &self.header].concat()),
            ("#~", &self.tables),
            ("#Strings", &self.strings),
            ("#GUID", GUIDS.as_flattened()),
            ("#Blob", &self.blobs),
        ])
    }
}

impl<'a> MethodRow<'a> {
    fn runs(self) -> &'a [PointRun] {
        self.body.map_or(&[], |body| &body.symbols.points)
    }
}

struct Writer<'a> {
    documents: IndexSet<&'a Name, rustc_hash::FxBuildHasher>,
    anchors: &'a Anchors,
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
        let row_of = |run: &PointRun| {
            self.documents
                .get_index_of(&run.file)
                .map_or(0, |at| at + 1)
        };
        let mut document = row_of(method.runs().first()?);
        let has_several = method.runs().iter().any(|run| row_of(run) != document);
        let (mut blob, mut last_start) = (Vec::new(), None);
        push_unsigned(&mut blob, method.locals_signature);
        if has_several {
            push_unsigned(&mut blob, document);
        }
        for run in method.runs() {
            if std::mem::replace(&mut document, row_of(run)) != document {
                push_unsigned(&mut blob, 0);
                push_unsigned(&mut blob, document);
            }
            let before = run.anchor.as_ref().map_or(0, |it| self.anchors[it] as i32);
            let placed = |(line, column)| (line + before, column);
            blob.extend(&run.records[..run.gap]);
            push_start(&mut blob, placed(run.first_start), last_start);
            blob.extend(&run.records[run.gap..]);
            last_start = Some(placed(run.last_start));
        }
        Some((if has_several { 0 } else { document }, blob))
    }

    /// Debuggers expect a method's first scope to cover all of it.
    fn scopes_and_variables(&mut self, methods: &[MethodRow]) -> (Table, Table) {
        let bodies = || {
            (1..)
                .zip(methods)
                .filter_map(|(row, it)| Some((row, it.body?)))
        };
        let total: usize = bodies().map(|(_, it)| it.symbols.scopes.len()).sum();
        let (mut scopes, mut variables) = (Table::default(), Table::default());
        for (row, body) in bodies() {
            let whole = body
                .symbols
                .points
                .first()
                .map(|_| (0..body.code.len(), None));
            let inner = body.symbols.scopes.iter();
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
