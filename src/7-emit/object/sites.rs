//! A unit's part of the table from which the runtime learns where an error or a frame is.

use ir::Name;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SiteRow(pub u32);

#[derive(Default, Serialize, Deserialize)]
pub struct SiteTable {
    pub rows: Vec<SiteEntry>,
    pub texts: Vec<Name>,
    pub anchors: Vec<Name>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SiteEntry {
    /// The operation, the detail, the procedure and the file, as indexes of [`SiteTable::texts`].
    pub texts: [Option<u32>; 4],
    /// An index of [`SiteTable::anchors`], from which the line counts.
    pub anchor: Option<u32>,
    pub line: u32,
    pub column: u32,
    pub inlined_at: Option<SiteRow>,
}
