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

use emit::object::{CallRange, SiteTable};
use indexmap::IndexMap;
use ir::Anchors;
use rustc_hash::FxBuildHasher;

const METHOD_TOKENS: u32 = 0x0600_0001;

#[derive(Default)]
pub struct Sites<'a> {
    row_count: u32,
    rows: Vec<u8>,
    call_count: u32,
    calls: Vec<u8>,
    /// With its distance from the end, so the last in the resource comes first.
    texts: IndexMap<&'a str, u32, FxBuildHasher>,
}

impl<'a> Sites<'a> {
    /// Adds a unit's rows, and gives the place of its first.
    pub fn add_table(&mut self, table: &'a SiteTable, anchors: &Anchors) -> u32 {
        let first = self.row_count;
        let distances: Vec<_> = table.texts.iter().map(|it| self.distance(it)).collect();
        let lines_before: Vec<_> = table.anchors.iter().map(|it| anchors[it]).collect();
        for row in &table.rows {
            let line = row.line + row.anchor.map_or(0, |it| lines_before[it as usize]);
            let texts = row
                .texts
                .map(|text| text.map_or(0, |it| distances[it as usize]));
            let inlined_at = row.inlined_at.map_or(u32::MAX, |call| first + call.0);
            push_words(&mut self.rows, texts);
            push_words(&mut self.rows, [line, row.column, inlined_at]);
        }
        self.row_count += table.rows.len() as u32;
        first
    }

    /// `method` is an index of the table of methods, and `first_row` is that of the method's unit.
    pub fn add_calls(&mut self, method: usize, first_row: u32, calls: &[CallRange]) {
        for CallRange { offsets, site } in calls {
            let token = METHOD_TOKENS + method as u32;
            push_words(
                &mut self.calls,
                [token, offsets.start, offsets.end, first_row + site.0],
            );
        }
        self.call_count += calls.len() as u32;
    }

    /// Gives the key, and the resource's name and content. The key is the upper half of every site
    /// in the assembly. It is never 0, which is no site.
    pub fn finish(self, assembly: &str) -> (u32, String, Vec<u8>) {
        let mut texts = Vec::new();
        for text in self.texts.keys().rev() {
            push_words(&mut texts, [text.len() as u32]);
            texts.extend(text.as_bytes());
        }
        let mut hasher = blake3::Hasher::new();
        hasher
            .update(assembly.as_bytes())
            .update(&self.rows)
            .update(&texts);
        let hash = *hasher.finalize().as_bytes();
        let key = u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]).max(1);
        let mut header = Vec::new();
        push_words(&mut header, [key, self.row_count, self.call_count]);
        let content = [header, self.rows, self.calls, texts].concat();
        (key, format!("feersum.sites.1.{key:08x}"), content)
    }

    fn distance(&mut self, text: &'a str) -> u32 {
        let end = self.texts.last().map_or(0, |(_, &distance)| distance);
        *self
            .texts
            .entry(text)
            .or_insert(end + 4 + text.len() as u32)
    }
}

fn push_words<const N: usize>(bytes: &mut Vec<u8>, words: [u32; N]) {
    bytes.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
}
