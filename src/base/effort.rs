//! Stops work that is no longer wanted, or that takes too much memory, and no other in the process.
//!
//! Such work runs on one thread, under [`supervise`]. The passes call [`checkpoint`] as they go, which
//! unwinds to the nearest [`stoppable`]. So a pass needs no way to fail, and whatever must stay
//! consistent only has to handle the error that `stoppable` gives.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::source::Span;

/// Work that takes this many times its limit between two checkpoints ends the process.
const MOST_OVERSHOOT: isize = 3;

thread_local! {
    /// What this thread has allocated, less what it has freed.
    static HELD: Cell<isize> = const { Cell::new(0) };
    static FATAL: Cell<isize> = const { Cell::new(isize::MAX) };
    static SUPERVISOR: RefCell<Option<Supervisor>> = const { RefCell::new(None) };
}

struct Supervisor {
    is_unwanted: Arc<AtomicBool>,
    held_before: isize,
    most_bytes: isize,
}

/// What unwinds.
struct Stop(Diagnostic);

/// Runs `work`, and also gives the growth of the heap that it leaves behind.
pub fn supervise<T>(
    is_unwanted: &Arc<AtomicBool>,
    most_bytes: Option<u32>,
    work: impl FnOnce() -> T,
) -> (T, isize) {
    let held_before = HELD.get();
    let most_bytes = most_bytes.map_or(isize::MAX, |it| it as isize);
    SUPERVISOR.set(Some(Supervisor {
        is_unwanted: is_unwanted.clone(),
        held_before,
        most_bytes,
    }));
    FATAL.set(held_before.saturating_add(most_bytes.saturating_mul(MOST_OVERSHOOT)));
    let result = work();
    FATAL.set(isize::MAX);
    SUPERVISOR.set(None);
    (result, HELD.get() - held_before)
}

/// Runs work whose result the whole process shares. Nothing stops it, and its memory isn't counted.
pub fn unsupervised<T>(work: impl FnOnce() -> T) -> T {
    let before = (SUPERVISOR.take(), FATAL.replace(isize::MAX), HELD.get());
    let result = work();
    SUPERVISOR.set(before.0);
    HELD.set(before.2);
    FATAL.set(before.1);
    result
}

/// Gives an error if a checkpoint stops `work`.
pub fn stoppable<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let Stop(reason) = *payload
            .downcast()
            .unwrap_or_else(|other| panic::resume_unwind(other));
        Err(vec![reason])
    })
}

pub fn checkpoint() {
    check(None);
}

/// A checkpoint for a pass that knows which text it is working on.
pub fn checkpoint_at(span: &Span) {
    check(Some(span));
}

fn check(place: Option<&Span>) {
    let reason = SUPERVISOR.with_borrow(|supervisor| {
        let it = supervisor.as_ref()?;
        if it.is_unwanted.load(Ordering::Relaxed) {
            return Some("compiling was stopped".into());
        }
        (HELD.get() - it.held_before > it.most_bytes).then(|| {
            let most = it.most_bytes >> 20;
            format!("compiling this takes more than {most} MB of memory")
        })
    });
    if let Some(reason) = reason {
        let error = Diagnostic::new(Code::ExpansionLimit, reason);
        let error = place.into_iter().fold(error, Diagnostic::at);
        panic::resume_unwind(Box::new(Stop(error)));
    }
}

/// The executable's allocator reports each change here. Tells whether the process may go on.
#[inline]
#[must_use]
pub fn count_bytes(change: isize) -> bool {
    let held = HELD.get().wrapping_add(change);
    HELD.set(held);
    let is_fatal = held > FATAL.get();
    if is_fatal {
        FATAL.set(isize::MAX);
    }
    !is_fatal
}
