//! How a caller watches the passes go by, for `--emit` and `--timings`.

use std::fmt;

pub trait Observer: Sync {
    /// Runs `work`, which is the pass `name`. Several units' passes may run at once.
    fn run_pass(&self, _name: &'static str, work: &mut dyn FnMut()) {
        work();
    }

    /// The stage whose listing is wanted. Then every unit is compiled, and they take turns.
    fn wanted_listing(&self) -> Option<Stage> {
        None
    }

    fn listing(&self, _text: &dyn fmt::Display) {}
}

/// Watches nothing.
impl Observer for () {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Optimized,
    Lowered,
    Il,
}

impl dyn Observer + '_ {
    pub fn pass<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        base::effort::checkpoint();
        let (mut work, mut result) = (Some(work), None);
        self.run_pass(name, &mut || result = work.take().map(|work| work()));
        result.expect("an observer runs each pass once")
    }

    pub(crate) fn offer(&self, stage: Stage, listing: &dyn fmt::Display) {
        if self.wanted_listing() == Some(stage) {
            self.listing(listing);
        }
    }
}
