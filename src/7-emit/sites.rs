//! Adds rows to a unit's table of sites.

use indexmap::IndexSet;
use ir::{Module, Name, SiteId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::object::{SiteEntry, SiteRow, SiteTable};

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
    rows: Vec<SiteEntry>,
    shared: FxHashMap<SiteEntry, SiteRow>,
    /// The rows of the calls that code was inlined at, which many sites have in common.
    inlined_calls: FxHashMap<SiteId, SiteRow>,
    texts: IndexSet<Name, FxBuildHasher>,
    anchors: IndexSet<Name, FxBuildHasher>,
}

impl Sites {
    pub fn row(&mut self, module: &Module, site: SiteId, subject: &Subject) -> SiteRow {
        let entry = self.entry(module, site, subject);
        *self.shared.entry(entry).or_insert_with(|| {
            self.rows.push(entry);
            SiteRow(self.rows.len() as u32 - 1)
        })
    }

    /// Adds a row of its own for each site, or an empty one for `None`, and gives the first.
    pub fn consecutive_rows(&mut self, module: &Module, sites: &[Option<SiteId>]) -> SiteRow {
        let entry = |site: &Option<SiteId>| {
            site.map_or(SiteEntry::default(), |site| {
                self.entry(module, site, &Subject::default())
            })
        };
        let rows: Vec<_> = sites.iter().map(entry).collect();
        self.rows.extend(rows);
        SiteRow((self.rows.len() - sites.len()) as u32)
    }

    pub fn finish(self) -> SiteTable {
        SiteTable {
            rows: self.rows,
            texts: self.texts.into_iter().collect(),
            anchors: self.anchors.into_iter().collect(),
        }
    }

    fn entry(&mut self, module: &Module, site: SiteId, subject: &Subject) -> SiteEntry {
        let place = &module.sites[site];
        let is_tail_call = place.is_tail_call && subject.operation.is_none();
        let subject = if is_tail_call {
            &Subject::tail_call()
        } else {
            subject
        };
        let inlined_at = place.inlined_at.map(|call| self.inlined_call(module, call));
        let texts = [
            subject.operation.as_ref(),
            subject.detail.as_ref(),
            place.procedure.as_ref(),
            Some(&place.file).filter(|_| !place.is_nowhere()),
        ];
        SiteEntry {
            texts: texts.map(|text| Some(self.texts.insert_full(text?.clone()).0 as u32)),
            anchor: place
                .anchor
                .clone()
                .map(|it| self.anchors.insert_full(it).0 as u32),
            line: place.line,
            column: place.column,
            inlined_at,
        }
    }

    fn inlined_call(&mut self, module: &Module, call: SiteId) -> SiteRow {
        if let Some(&known) = self.inlined_calls.get(&call) {
            return known;
        }
        let row = self.row(module, call, &Subject::default());
        self.inlined_calls.insert(call, row);
        row
    }
}
