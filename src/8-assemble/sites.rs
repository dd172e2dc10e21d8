//! The table from which the runtime learns where an error or a frame is.
//!
//! It is the resource `feersum.sites.1.KEY`, of little-endian 32-bit words:
//!
//! - the key, the number of sites and the number of calls;
//! - for each site: its operation, detail, procedure and file, its line and column, and the row of
//!   the site that it was inlined at, or -1;
//! - for each call: its method's token, its first and its end IL offset, and its site's row;
//! - the texts, each a length and that many bytes of UTF-8. A site gives a text by its distance
//!   from the end of the resource, or 0 for none.

use emit::object::{CallRange, Object, SiteTable};
use indexmap::IndexMap;
use ir::Anchors;
use rustc_hash::FxBuildHasher;

const METHOD_TOKENS: u32 = 0x0600_0001;

#[derive(Default)]
pub struct Sites {
    /// The upper half of every site in the assembly. It is never 0, which is no site.
    pub key: u32,
    /// Where each object's rows start.
    pub first_rows: Vec<u32>,
    /// The header and the rows, and then the calls so far.
    content: Vec<u8>,
    call_count: u32,
    texts: Vec<u8>,
}

impl Sites {
    pub fn of(objects: &[&Object], anchors: &Anchors, assembly: &str) -> Sites {
        let (mut sites, mut row_count) = (Sites::default(), 0);
        // Each text has its distance from the end, so the last in the resource comes first.
        let mut texts = IndexMap::<&str, u32, FxBuildHasher>::default();
        push_words(&mut sites.content, [0; 3]);
        for table in objects.iter().map(|object| &object.sites) {
            let distances = table.texts.iter().map(|text| {
                let new = texts.last().map_or(0, |(_, &end)| end) + 4 + text.len() as u32;
                *texts.entry(text).or_insert(new)
            });
            sites.first_rows.push(row_count);
            sites.add_rows(table, &distances.collect::<Vec<_>>(), anchors, row_count);
            row_count += table.rows.len() as u32;
        }
        for text in texts.keys().rev() {
            push_words(&mut sites.texts, [text.len() as u32]);
            sites.texts.extend(text.as_bytes());
        }
        let mut hasher = blake3::Hasher::new();
        hasher
            .update(assembly.as_bytes())
            .update(&sites.content)
            .update(&sites.texts);
        let hash = *hasher.finalize().as_bytes();
        sites.key = u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]).max(1);
        sites.set_header(0, sites.key);
        sites.set_header(1, row_count);
        sites
    }

    /// `object` is the index of the method's object, and `method` its index in the table of methods.
    pub fn add_calls(&mut self, object: usize, method: usize, calls: &[CallRange]) {
        for CallRange { offsets, site } in calls {
            let (token, row) = (
                METHOD_TOKENS + method as u32,
                self.first_rows[object] + site.0,
            );
            push_words(&mut self.content, [token, offsets.start, offsets.end, row]);
        }
        self.call_count += calls.len() as u32;
    }

    /// Takes out the resource's name and content.
    pub fn resource(&mut self) -> (String, Vec<u8>) {
        self.set_header(2, self.call_count);
        self.content.append(&mut self.texts);
        (
            format!("feersum.sites.1.{:08x}", self.key),
            std::mem::take(&mut self.content),
        )
    }

    fn add_rows(&mut self, table: &SiteTable, distances: &[u32], anchors: &Anchors, first: u32) {
        let lines_before: Vec<_> = table.anchors.iter().map(|it| anchors[it]).collect();
        for row in &table.rows {
            let texts = row
                .texts
                .map(|text| text.map_or(0, |it| distances[it as usize]));
            let line = row.line + row.anchor.map_or(0, |it| lines_before[it as usize]);
            let inlined_at = row.inlined_at.map_or(u32::MAX, |call| first + call.0);
            push_words(&mut self.content, texts);
            push_words(&mut self.content, [line, row.column, inlined_at]);
        }
    }

    fn set_header(&mut self, word: usize, value: u32) {
        self.content[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
    }
}

fn push_words<const N: usize>(bytes: &mut Vec<u8>, words: [u32; N]) {
    bytes.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
}
