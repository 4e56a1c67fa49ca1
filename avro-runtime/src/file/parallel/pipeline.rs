//! A queue of jobs that run at once and are collected in order, bounded in number and in bytes.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use rayon::Yield;

use crate::Result;

/// No more jobs are started once those under way hold so many bytes of records.
const BUDGET: usize = 128 << 20;

pub struct Pipeline<T> {
    pending: VecDeque<Job<T>>,
    /// The sum of the jobs' sizes.
    size: usize,
    most_jobs: usize,
}

struct Job<T> {
    /// The mutex is never locked: it lets a writer be `Sync` with the feature as without it.
    outcome: Mutex<Receiver<thread::Result<T>>>,
    size: usize,
}

impl<T: Send + 'static> Pipeline<T> {
    #[expect(clippy::new_without_default, reason = "it depends on the current thread pool")]
    pub fn new() -> Self {
        // Enough that no thread runs dry while the caller waits for the oldest job.
        Self { pending: VecDeque::new(), size: 0, most_jobs: 4 * rayon::current_num_threads() }
    }

    pub fn is_full(&self) -> bool {
        self.pending.len() >= self.most_jobs || self.size >= BUDGET
    }

    /// Returns the size that each job may have without leaving any thread idle.
    pub(super) fn fair_share(&self) -> usize {
        BUDGET / self.most_jobs
    }

    /// Starts `job`, which holds up to `size` bytes until it is collected.
    pub fn push(&mut self, size: usize, job: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.pending.push_back(Job { outcome: Mutex::new(receiver), size });
        self.size += size;
        // No one may be waiting any more, and then the result is dropped.
        rayon::spawn_fifo(move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(job)))));
    }

    /// Waits for the oldest job. If that panicked, so does this.
    pub fn pop(&mut self) -> Option<T> {
        let job = self.pending.pop_front()?;
        self.size -= job.size;
        let receiver = job.outcome.into_inner().unwrap_or_else(PoisonError::into_inner);
        let outcome = loop {
            if let Ok(outcome) = receiver.try_recv() {
                break outcome;
            }
            // The caller may be the pool's only thread, so it must not sleep while jobs wait.
            if rayon::yield_now() != Some(Yield::Executed) {
                break receiver.recv().unwrap_or_else(|lost| Err(Box::new(lost)));
            }
        };
        Some(outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    pub(super) fn clear(&mut self) {
        self.pending.clear();
        self.size = 0;
    }
}

/// Codec states that no job is using, so that there are only as many as there are threads.
pub(super) struct Pool<T>(Arc<Mutex<Vec<T>>>);

impl<T> Pool<T> {
    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    pub(super) fn with<U>(
        &self,
        make: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> Result<U>,
    ) -> Result<U> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = lock().pop();
        let mut state = idle.map_or_else(make, Ok)?;
        let result = work(&mut state);
        lock().push(state);
        result
    }
}

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
