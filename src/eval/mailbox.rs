//! The requests of one session, on their way from the thread that reads them to the one that answers.

use std::collections::VecDeque;
use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use base::effort;

use super::protocol::Request;

/// Work that reaches no checkpoint in this time ends the process, and other sessions move to a new one.
const LONGEST_STOP: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Mailbox {
    /// Set from when a request that ends the one under way arrives, until its own turn.
    pub is_unwanted: Arc<AtomicBool>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    requests: VecDeque<Request>,
    /// Whether some thread will go on taking requests until there are none.
    is_attended: bool,
}

impl Mailbox {
    /// Returns whether the caller must find a thread to answer it.
    pub fn post(self: &Arc<Self>, request: Request) -> bool {
        let mut state = self.lock();
        if request.ends_others() && state.is_attended {
            self.is_unwanted.store(true, Ordering::Relaxed);
            let mailbox = self.clone();
            thread::spawn(move || mailbox.insist());
        }
        state.requests.push_back(request);
        self.changed.notify_all();
        !std::mem::replace(&mut state.is_attended, true)
    }

    /// The next request, for a thread that has answered the last. After `None` it must take no more.
    pub fn take(&self) -> Option<Request> {
        let mut state = self.lock();
        let request = state.requests.pop_front();
        state.is_attended = request.is_some();
        let is_unwanted = state.requests.iter().any(Request::ends_others);
        if self.is_unwanted.swap(is_unwanted, Ordering::Relaxed) {
            self.changed.notify_all();
        }
        request
    }

    /// The next request, in the middle of another. It doesn't return if that one is to stop.
    pub fn wait(&self) -> Request {
        let is_empty = |state: &mut State| state.requests.is_empty();
        let waited = self.changed.wait_while(self.lock(), is_empty);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let request = state.requests.pop_front_if(|it| !it.ends_others());
        drop(state);
        if request.is_none() {
            effort::checkpoint();
        }
        // Another thread allocated it, so this one mustn't be seen to free it.
        let copy = request.clone().unwrap_or_default();
        effort::unsupervised(|| drop(request));
        copy
    }

    fn insist(&self) {
        let is_waiting = |_: &mut State| self.is_unwanted.load(Ordering::Relaxed);
        let waited = (self.changed).wait_timeout_while(self.lock(), LONGEST_STOP, is_waiting);
        if waited.is_ok_and(|(_, outcome)| outcome.timed_out()) {
            process::exit(1);
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
