//! A bounded queue of jobs that run at once and are collected in order.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use rayon::Yield;

use crate::Result;

pub(super) struct Pipeline<T> {
    /// The mutexes are never locked: they let a writer be `Sync` with the feature as without it.
    pending: VecDeque<Mutex<Receiver<thread::Result<T>>>>,
    depth: usize,
}

impl<T: Send + 'static> Pipeline<T> {
    pub(super) fn new() -> Self {
        // Enough that no thread runs dry while the caller waits for the oldest job.
        Self { pending: VecDeque::new(), depth: 4 * rayon::current_num_threads() }
    }

    pub(super) fn is_full(&self) -> bool {
        self.pending.len() >= self.depth
    }

    pub(super) fn push(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.pending.push_back(Mutex::new(receiver));
        // No one may be waiting any more, and then the result is dropped.
        rayon::spawn_fifo(move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(job)))));
    }

    /// Waits for the oldest job. If that panicked, so does this.
    pub(super) fn pop(&mut self) -> Option<T> {
        let receiver = self.pending.pop_front()?.into_inner();
        let receiver = receiver.unwrap_or_else(PoisonError::into_inner);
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
