//! Places in the source.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Name, SiteId};

/// A place in the source, as errors and backtraces report it. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site<N = Name> {
    /// The path from the folder in which the program or library was found, with `/`.
    pub file: N,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// If there is one, lines count from the start of the definition that this stands for. Code then
    /// stays the same when its definition moves, and [`Anchors`] has the difference.
    pub anchor: Option<N>,
    /// The nearest enclosing procedure that has a name.
    pub procedure: Option<N>,
    /// The call that the optimizer replaced with this code.
    pub inlined_at: Option<SiteId>,
    /// Whether it is a tail call in the source, wherever the optimizer has moved it.
    pub is_tail_call: bool,
    /// How many copies of procedures, each for a call in the one before, led to this call.
    pub copy_depth: u8,
}

/// How many lines of its file come before each anchor.
pub type Anchors = FxHashMap<Name, u32>;

impl Site {
    /// The site of code that has no source to show, which backtraces leave out.
    pub fn nowhere() -> Site {
        Site {
            file: Name::default(),
            line: 0,
            column: 0,
            end_line: 0,
            end_column: 0,
            anchor: None,
            procedure: None,
            inlined_at: None,
            is_tail_call: false,
            copy_depth: 0,
        }
    }

    pub fn is_nowhere(&self) -> bool {
        self.line == 0
    }
}

impl<N> Site<N> {
    fn map_names<'a, M>(&'a self, mut change: impl FnMut(&'a N) -> M) -> Site<M> {
        Site {
            file: change(&self.file),
            line: self.line,
            column: self.column,
            end_line: self.end_line,
            end_column: self.end_column,
            anchor: self.anchor.as_ref().map(&mut change),
            procedure: self.procedure.as_ref().map(change),
            inlined_at: self.inlined_at,
            is_tail_call: self.is_tail_call,
            copy_depth: self.copy_depth,
        }
    }
}

/// Serializes a table of sites with each name once. The names would otherwise be most of a module.
pub mod table {
    use index_vec::IndexVec;
    use indexmap::IndexSet;
    use rustc_hash::FxBuildHasher;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Name, Site, SiteId};

    pub fn serialize<S: Serializer>(
        sites: &IndexVec<SiteId, Site>,
        output: S,
    ) -> Result<S::Ok, S::Error> {
        let mut names = IndexSet::<_, FxBuildHasher>::default();
        let rows = sites
            .iter()
            .map(|site| site.map_names(|name| names.insert_full(name).0));
        (rows.collect::<Vec<_>>(), names).serialize(output)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<IndexVec<SiteId, Site>, D::Error> {
        let (rows, names) = <(Vec<Site<usize>>, Vec<Name>)>::deserialize(input)?;
        Ok(rows
            .iter()
            .map(|row| row.map_names(|&index| names[index].clone()))
            .collect())
    }
}
