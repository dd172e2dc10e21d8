//! What keeps the driver's results, and in what form its caller gets them.
//!
//! A build keeps packed libraries on disk. The language server keeps whole units in memory, with
//! their syntax and indexes. `feersum doc` wants whole units too, but never meets one twice.

use std::sync::Arc;

use base::Digest;
use base::source::Source;
use bind::{Bound, Unit};

use super::bound_unit::BoundUnit;
use super::graph::Node;
use super::scan::ScannedFile;
use super::world::World;

/// A store must not return a result unless `ask_again` confirms its answers.
pub trait Store: Sync {
    /// What the caller gets for each unit.
    type Kept: Send + Sync;

    fn bound_unit(kept: &Self::Kept) -> &BoundUnit;

    /// Takes a unit that has just been bound. Whatever it doesn't keep of `unit` and `bound` is
    /// freed at once. The diagnostics have moved from `bound` to `result`.
    fn keep_unit(&self, result: BoundUnit, unit: Unit, bound: Bound) -> Self::Kept;

    /// An earlier result for the node, whose [`BoundUnit::key`] is `key`.
    fn find_unit(
        &self,
        _node: &Node<ScannedFile>,
        _key: Digest,
        _world: &World,
    ) -> Option<Self::Kept> {
        None
    }

    /// Sees a file that has just been parsed.
    fn keep_file(&self, _file: &Arc<ScannedFile>, _world: &World) {}

    /// An earlier scan of the same text.
    fn find_file(&self, _source: &Arc<Source>, _world: &World) -> Option<Arc<ScannedFile>> {
        None
    }
}
