//! How a build tells of its progress.

use std::fmt;
use std::time::{Duration, Instant};

use backend::{Observer, Stage};
use ir::LibraryName;
use prepack::Note;

use crate::options::Listing;

pub trait Reporter: Sync {
    /// A library is not in the cache. `number` counts from 1 to `total` over all the libraries
    /// that have sources, the cached ones too.
    fn compiling(&self, _library: &LibraryName, _number: usize, _total: usize) {}

    /// A part of the listing that the options asked for.
    fn listing(&self, _text: &dyn fmt::Display) {}

    fn pass_finished(&self, _pass: &'static str, _time: Duration) {}
}

/// Reports nothing.
impl Reporter for () {}

/// Times the passes, and picks the wanted listing out of those that the backend offers.
pub struct Stopwatch<'a> {
    pub reporter: &'a dyn Reporter,
    listing: Option<Listing>,
    lap_start: Instant,
    /// The report of `--prepack`, until it is taken.
    pub notes: Vec<Note>,
}

impl<'a> Stopwatch<'a> {
    pub fn start(reporter: &'a dyn Reporter, listing: Option<Listing>) -> Self {
        Stopwatch {
            reporter,
            listing,
            lap_start: Instant::now(),
            notes: Vec::new(),
        }
    }

    pub fn lap(&mut self, pass: &'static str) {
        self.reporter.pass_finished(pass, self.lap_start.elapsed());
        self.lap_start = Instant::now();
    }
}

impl Observer for Stopwatch<'_> {
    fn pass_finished(&mut self, pass: &'static str) {
        self.lap(pass);
    }

    fn stage_reached(&mut self, stage: Stage, text: &dyn fmt::Display) {
        let listing = match stage {
            Stage::Optimized => Listing::Optimized,
            Stage::Lowered => Listing::Lowered,
            Stage::Il => Listing::Il,
        };
        if self.listing == Some(listing) {
            self.reporter.listing(text);
        }
    }
}
