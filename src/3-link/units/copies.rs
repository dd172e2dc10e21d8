//! Chooses the definitions of other units that a unit gets copies of.
//!
//! A copy makes calls faster, but costs compile time, and makes the unit depend on the original's
//! code. So the further a definition is from the unit's own code, the smaller it has to be.

use std::collections::{BTreeSet, VecDeque};

use super::outline::{Summary, Value};
use super::overview::{FormId, Overview};

/// The largest procedure that the unit's own procedures have a copy of.
const LARGEST: usize = 256;

/// A definition of this size, such as a record's accessor, is worth copying from much further.
const TINY: usize = 8;

/// Together, the copies that aren't tiny may be this much larger than the unit itself.
const ALLOWANCE: usize = 2000;

/// Whether any unit might copy the form.
pub fn may_be_copied(form: &Summary) -> bool {
    match form.value {
        Value::Procedure(_) => form.size <= LARGEST,
        Value::Simple => form.size <= TINY,
        Value::Other => false,
    }
}

/// `own` are the unit's forms, in order.
pub fn choose_copies(overview: &Overview<'_>, own: &[FormId]) -> BTreeSet<FormId> {
    let size = |form: FormId| overview.forms[form].summary.size;
    let mut room = ALLOWANCE + own.iter().map(|&form| size(form)).sum::<usize>();
    let mut copies = BTreeSet::new();
    let mut pending: VecDeque<_> = own.iter().map(|&form| (form, LARGEST)).collect();
    while let Some((user, largest)) = pending.pop_front() {
        for (symbol, mention) in overview.mentions(user) {
            let symbol = &overview.symbols[symbol];
            let Some(form) = symbol.fixed_definition().filter(|_| !symbol.is_checked) else {
                continue;
            };
            let largest = if mention.may_repeat {
                largest
            } else {
                largest.min(TINY)
            };
            let is_tiny = size(form) <= TINY;
            let fits = if is_tiny {
                largest > 0
            } else {
                size(form) <= largest.min(room)
            };
            if fits
                && may_be_copied(overview.forms[form].summary)
                && own.binary_search(&form).is_err()
                && copies.insert(form)
            {
                room -= if is_tiny { 0 } else { size(form) };
                pending.push_back((form, limit_beyond(overview.forms[form].summary, largest)));
            }
        }
    }
    copies
}

/// The largest copy that a copy may bring in. A chain of simple procedures is followed far, since
/// inlining leaves little of it but any call that remains.
fn limit_beyond(copy: &Summary, largest: usize) -> usize {
    match copy.has_inner_procedures {
        true => largest / 2,
        false => largest * 15 / 16,
    }
}
