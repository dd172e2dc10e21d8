//! Debug symbols: where in the source each instruction is, and which variables are in scope there.
//!
//! Each statement and exit of lowered code is a sequence point, and scopes are recovered from the
//! blocks, so no pass has to carry them.

mod integers;
mod points;
mod scopes;
mod steps;

pub use integers::push_unsigned;
pub use points::push_start;
pub use steps::{Step, name_of};

use index_vec::IndexVec;
use ir::{Module, SiteId};
use lower::{Function, Local};

use crate::il::Slot;
use crate::object::MethodSymbols;

/// Describes a method of `function`. Its blocks end at the start of `hidden`, the rest of its code.
pub fn describe(
    module: &Module,
    function: &Function,
    slots: &IndexVec<Local, Option<Slot>>,
    steps: &[Step],
    hidden: std::ops::Range<usize>,
) -> MethodSymbols {
    let sites = steps.iter().map(|step| (step.offset, step.site(function)));
    let mut points: Vec<(usize, Option<SiteId>)> = vec![(0, Some(function.site))];
    for (offset, site) in sites.chain([(hidden.start, None)]) {
        let site = site.and_then(|site| visible_site(module, site));
        // A method that starts with hidden code still shows where it is defined.
        if offset > 0 || site.is_some() {
            points.pop_if(|(earlier, _)| *earlier == offset);
            if points.last().is_none_or(|&(_, earlier)| earlier != site) {
                points.push((offset, site));
            }
        }
    }
    points.pop_if(|(offset, _)| *offset == hidden.end);
    let place = |site| Some(&module.sites[visible_site(module, site?)?]);
    let points: Vec<_> = points.into_iter().map(|(at, it)| (at, place(it))).collect();
    MethodSymbols {
        points: points::encode(&points),
        scopes: scopes::find(module, function, slots, steps, hidden.start),
    }
}

/// Code that was copied from a standard library counts as the call that it replaced.
fn visible_site(module: &Module, site: SiteId) -> Option<SiteId> {
    std::iter::successors(Some(site), |&site| module.sites[site].inlined_at)
        .find(|&site| !module.sites[site].is_nowhere())
}
