//! Counts the failures that another run may not meet, so that the cache can tell what they touched.
//!
//! Say a blob is missing, deep inside the search for moved functions. The search goes on and gives
//! an answer, but not one to keep. No function in between has to pass that on: the reader of the
//! blob calls [`report`], and the cache compares the counts before and after the search.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use strum::{EnumCount, VariantArray};

#[derive(Clone, Copy, Debug, EnumCount, VariantArray)]
pub enum PassingFailure {
    /// An object is not in this clone, or cannot be read.
    MissingObject,
    /// A commit's parents lie beyond the edge of a shallow clone.
    ShallowEdge,
    Panic,
}

type Counts = [u64; PassingFailure::COUNT];

static ON_ALL_THREADS: [AtomicU64; PassingFailure::COUNT] =
    [const { AtomicU64::new(0) }; PassingFailure::COUNT];

thread_local! {
    static ON_THIS_THREAD: Cell<Counts> = const { Cell::new([0; PassingFailure::COUNT]) };
}

/// Tells every running [`FailureWatch`] that the work in hand met `failure`.
pub fn report(failure: PassingFailure) {
    ON_ALL_THREADS[failure as usize].fetch_add(1, Relaxed);
    let mut counts = ON_THIS_THREAD.get();
    counts[failure as usize] += 1;
    ON_THIS_THREAD.set(counts);
}

/// Whose failures a watch sees.
#[derive(Clone, Copy)]
pub enum WatchedThreads {
    /// Exact for work that stays on the calling thread, and wrong for any other.
    Current,
    /// Safe for any work. It also sees the failures of unrelated work that runs meanwhile.
    All,
}

impl WatchedThreads {
    fn counts(self) -> Counts {
        match self {
            WatchedThreads::Current => ON_THIS_THREAD.get(),
            WatchedThreads::All => ON_ALL_THREADS.each_ref().map(|count| count.load(Relaxed)),
        }
    }
}

pub struct FailureWatch {
    threads: WatchedThreads,
    at_start: Counts,
}

impl FailureWatch {
    pub fn start(threads: WatchedThreads) -> FailureWatch {
        FailureWatch {
            threads,
            at_start: threads.counts(),
        }
    }

    /// The kinds of failure that have been reported since the start.
    pub fn seen(&self) -> FailureSet {
        let now = self.threads.counts();
        FailureSet(std::array::from_fn(|kind| now[kind] != self.at_start[kind]))
    }
}

#[derive(Clone, Copy, Default)]
pub struct FailureSet([bool; PassingFailure::COUNT]);

impl FailureSet {
    pub fn is_empty(self) -> bool {
        !self.0.contains(&true)
    }

    pub fn contains(self, failure: PassingFailure) -> bool {
        self.0[failure as usize]
    }

    /// Reports each failure once more, for work that reuses a value that they touched.
    pub fn report_again(self) {
        for &failure in PassingFailure::VARIANTS {
            if self.contains(failure) {
                report(failure);
            }
        }
    }
}
