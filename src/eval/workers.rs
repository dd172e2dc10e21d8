//! The threads that answer requests. There is one for each request under way, so none waits for another.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A thread that ends gives back the stack that a deep expansion has touched.
const LONGEST_IDLE: Duration = Duration::from_secs(2);

type Job = Box<dyn FnOnce() + Send>;

struct Queue {
    jobs: VecDeque<Job>,
    idle: usize,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    jobs: VecDeque::new(),
    idle: 0,
});
static QUEUED: Condvar = Condvar::new();

/// A worker is a pool of one thread. So what a job does in parallel is on that thread too, where it
/// is supervised.
pub fn run(job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut queue = lock();
    queue.jobs.push_back(Box::new(job));
    if queue.jobs.len() > queue.idle {
        make::pool(1).map_err(io::Error::other)?.spawn(work);
    }
    drop(queue);
    QUEUED.notify_one();
    Ok(())
}

/// Does what the running job has left to its pool.
pub fn finish_spawned_work() {
    while rayon::yield_now() == Some(rayon::Yield::Executed) {}
}

fn work() {
    while let Some(job) = next_job() {
        job();
    }
}

fn next_job() -> Option<Job> {
    let mut queue = lock();
    queue.idle += 1;
    let waited = QUEUED.wait_timeout_while(queue, LONGEST_IDLE, |it| it.jobs.is_empty());
    let (mut queue, _) = waited.unwrap_or_else(PoisonError::into_inner);
    queue.idle -= 1;
    queue.jobs.pop_front()
}

fn lock() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}
