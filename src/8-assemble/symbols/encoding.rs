//! The heaps, tables and streams of ECMA-335 metadata, in which a Portable PDB is written.

use emit::push_unsigned;
use rustc_hash::FxHashMap;

/// A field of a table's row. Every heap is declared large, so its indexes are `Wide`.
#[derive(Clone, Copy)]
pub enum Column {
    Narrow(u16),
    Wide(usize),
    /// A row's number, from 1, in a table of the given length.
    Row(usize, usize),
}

#[derive(Default)]
pub struct Table {
    pub length: usize,
    bytes: Vec<u8>,
}

impl Table {
    pub fn push(&mut self, row: &[Column]) {
        self.length += 1;
        for &column in row {
            match column {
                Column::Narrow(value) => self.bytes.extend(value.to_le_bytes()),
                Column::Row(row, ..=0xFFFF) => self.bytes.extend((row as u16).to_le_bytes()),
                Column::Row(value, _) | Column::Wide(value) => self.bytes.extend(word(value)),
            }
        }
    }
}

/// The heap of strings or of blobs. Its first entry is the empty one.
pub struct Heap {
    pub bytes: Vec<u8>,
    offsets: FxHashMap<Vec<u8>, usize>,
}

impl Default for Heap {
    fn default() -> Heap {
        Heap {
            bytes: vec![0],
            offsets: [(vec![0], 0)].into_iter().collect(),
        }
    }
}

impl Heap {
    /// A NUL would end the string, so it is left out.
    pub fn string(&mut self, text: &str) -> usize {
        self.intern(text.bytes().filter(|&byte| byte != 0).chain([0]).collect())
    }

    pub fn blob(&mut self, content: &[u8]) -> usize {
        let mut entry = Vec::with_capacity(content.len() + 4);
        push_unsigned(&mut entry, content.len());
        entry.extend(content);
        self.intern(entry)
    }

    fn intern(&mut self, entry: Vec<u8>) -> usize {
        *self.offsets.entry(entry).or_insert_with_key(|entry| {
            self.bytes.extend(entry);
            self.bytes.len() - entry.len()
        })
    }
}

/// `tables` come with their numbers, in order, and are all sorted as the format asks.
pub fn table_stream(tables: &[(u8, Table)]) -> Vec<u8> {
    const VERSION_2_WITH_LARGE_HEAPS: [u8; 8] = [0, 0, 0, 0, 2, 0, 0b111, 1];
    let present = || tables.iter().filter(|(_, table)| table.length > 0);
    let mask: u64 = present().map(|(number, _)| 1 << number).sum();
    let mut stream = [
        VERSION_2_WITH_LARGE_HEAPS,
        mask.to_le_bytes(),
        mask.to_le_bytes(),
    ]
    .concat();
    stream.extend(present().flat_map(|(_, table)| word(table.length)));
    present().for_each(|(_, table)| stream.extend(&table.bytes));
    stream
}

/// The whole file.
pub fn root(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = b"BSJB\x01\0\x01\0\0\0\0\0\x0C\0\0\0PDB v1.0\0\0\0\0\0\0".to_vec();
    file.extend((streams.len() as u16).to_le_bytes());
    let header_size = |name: &str| 8 + (name.len() + 1).next_multiple_of(4);
    let headers: usize = streams.iter().map(|(name, _)| header_size(name)).sum();
    let mut offset = file.len() + headers;
    for (name, content) in streams {
        let size = content.len().next_multiple_of(4);
        file.extend([word(offset), word(size)].as_flattened());
        file.extend(name.bytes().chain([0]));
        pad(&mut file, 4);
        offset += size;
    }
    for (_, content) in streams {
        file.extend(*content);
        pad(&mut file, 4);
    }
    file
}

pub fn word(value: usize) -> [u8; 4] {
    (value as u32).to_le_bytes()
}

pub fn pad(bytes: &mut Vec<u8>, alignment: usize) {
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
}
