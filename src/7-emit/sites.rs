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

use std::ops::Range;

use ir::{Module, Name, SiteId};
use rustc_hash::FxHashMap;

use super::il::SiteRow;

const METHOD_TOKENS: u32 = 0x0600_0001;

/// What an error at a site says besides its place.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Subject {
    /// The primitive, accessor, variable or procedure.
    pub operation: Option<Name>,
    /// The record type that an accessor takes, or the argument counts that a procedure takes.
    pub detail: Option<Name>,
}

impl Subject {
    /// Marks the row of a call that a backtrace should mostly leave out.
    pub fn tail_call() -> Subject {
        Subject {
            operation: None,
            detail: Some("tail call".into()),
        }
    }
}

#[derive(Default)]
pub struct Sites {
    rows: Vec<[u32; 7]>,
    shared: FxHashMap<[u32; 7], SiteRow>,
    /// The last in the resource comes first.
    texts: Vec<Name>,
    distances: FxHashMap<Name, u32>,
    text_bytes: u32,
}

impl Sites {
    pub fn row(&mut self, module: &Module, site: SiteId, subject: &Subject) -> SiteRow {
        let words = self.words(module, site, subject);
        *self.shared.entry(words).or_insert_with(|| {
            self.rows.push(words);
            SiteRow(self.rows.len() as u32 - 1)
        })
    }

    /// Adds a row of its own for each site, or an empty one for `None`, and gives the first.
    pub fn consecutive_rows(&mut self, module: &Module, sites: &[Option<SiteId>]) -> SiteRow {
        let words = |site: &Option<SiteId>| {
            site.map_or([0, 0, 0, 0, 0, 0, u32::MAX], |site| {
                self.words(module, site, &Subject::default())
            })
        };
        let rows: Vec<_> = sites.iter().map(words).collect();
        self.rows.extend(rows);
        SiteRow((self.rows.len() - sites.len()) as u32)
    }

    fn words(&mut self, module: &Module, site: SiteId, subject: &Subject) -> [u32; 7] {
        let place = &module.sites[site];
        let is_tail_call = place.is_tail_call && subject.operation.is_none();
        let subject = if is_tail_call {
            &Subject::tail_call()
        } else {
            subject
        };
        let inlined_at = place.inlined_at.map_or(u32::MAX, |call| {
            self.row(module, call, &Subject::default()).0
        });
        let file = Some(&place.file).filter(|_| !place.is_nowhere());
        let [operation, detail, procedure, file] = [
            subject.operation.as_ref(),
            subject.detail.as_ref(),
            place.procedure.as_ref(),
            file,
        ]
        .map(|text| text.map_or(0, |text| self.distance(text)));
        [
            operation,
            detail,
            procedure,
            file,
            place.line,
            place.column,
            inlined_at,
        ]
    }

    fn distance(&mut self, text: &Name) -> u32 {
        if let Some(&known) = self.distances.get(text) {
            return known;
        }
        self.text_bytes += 4 + text.len() as u32;
        self.texts.push(text.clone());
        self.distances.insert(text.clone(), self.text_bytes);
        self.text_bytes
    }

    /// The upper half of every site in the assembly. It is never 0, which is no site.
    pub fn key(&self, assembly: &str) -> u32 {
        let mut hasher = blake3::Hasher::new();
        hasher
            .update(assembly.as_bytes())
            .update(&bytes_of(self.rows.as_flattened()));
        self.texts
            .iter()
            .for_each(|text| _ = hasher.update(text.as_bytes()));
        let hash = *hasher.finalize().as_bytes();
        u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]).max(1)
    }

    /// The resource's name and content. Each call comes with its method's index in the table of methods.
    pub fn resource<'a>(
        &self,
        key: u32,
        calls: impl Iterator<Item = (usize, &'a (Range<usize>, SiteRow))>,
    ) -> (String, Vec<u8>) {
        let calls: Vec<_> = calls
            .map(|(method, (range, row))| {
                [
                    METHOD_TOKENS + method as u32,
                    range.start as u32,
                    range.end as u32,
                    row.0,
                ]
            })
            .collect();
        let header = [key, self.rows.len() as u32, calls.len() as u32];
        let mut content =
            bytes_of(&[&header, self.rows.as_flattened(), calls.as_flattened()].concat());
        for text in self.texts.iter().rev() {
            content.extend((text.len() as u32).to_le_bytes());
            content.extend(text.as_bytes());
        }
        (format!("feersum.sites.1.{key:08x}"), content)
    }
}

pub fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
