//! How far a long piece of work has come. Workers count, and whoever shows it looks when it likes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
}

#[derive(Clone, Copy)]
pub struct StepCount {
    pub done: usize,
    /// The steps known so far. It grows as the work finds more to do.
    pub total: usize,
}

impl Progress {
    /// Announces more work.
    pub fn add_steps(&self, steps: usize) {
        self.total.fetch_add(steps, Relaxed);
    }

    /// Counts one step as done.
    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    pub fn steps(&self) -> StepCount {
        StepCount {
            done: self.done.load(Relaxed),
            total: self.total.load(Relaxed),
        }
    }
}
