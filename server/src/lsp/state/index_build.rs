//! One build of a repository's index, and the early counts that go before or beside it.
//!
//! An early count finds the fixes of the open files alone, so that they need not wait for the rest.

use std::time::{Duration, Instant};

use crate::history::Scope;
use crate::lsp::jobs::indexing::{EarlyCountJob, HistoryLength, IndexJob};
use crate::store::Key;

/// How long open files wait for a build that is expected to be short.
const WAIT_FOR_SHORT_BUILD: Duration = Duration::from_millis(300);

pub struct IndexBuild {
    scope: Scope,
    key: Key,
    has_started: bool,
    no_early_count_before: Option<Instant>,
    is_counting_early: bool,
}

impl IndexBuild {
    pub fn new(scope: Scope, key: Key, length: HistoryLength) -> IndexBuild {
        IndexBuild {
            scope,
            key,
            has_started: false,
            no_early_count_before: match length {
                HistoryLength::Short => Some(Instant::now() + WAIT_FOR_SHORT_BUILD),
                HistoryLength::Long => None,
            },
            is_counting_early: false,
        }
    }

    /// When an early count may become due.
    pub fn deadline(&self) -> Option<Instant> {
        self.no_early_count_before
    }

    /// A job that is due, if any. `uncounted` are the open files that show no counts yet.
    ///
    /// In a long history they are counted first, with every core, and the build starts after that.
    pub fn start_job(&mut self, uncounted: Vec<String>) -> Option<IndexJob> {
        if self
            .no_early_count_before
            .is_some_and(|time| time <= Instant::now())
        {
            self.no_early_count_before = None;
        }
        if self.is_counting_early {
            return None;
        }
        if self.no_early_count_before.is_none() && !uncounted.is_empty() {
            self.is_counting_early = true;
            return Some(IndexJob::CountEarly(EarlyCountJob {
                scope: self.scope.clone(),
                paths: uncounted,
                is_beside_build: self.has_started,
            }));
        }
        if self.has_started {
            return None;
        }
        self.has_started = true;
        Some(IndexJob::Build {
            scope: self.scope.clone(),
            key: self.key.clone(),
        })
    }

    pub fn finish_early_count(&mut self) {
        self.is_counting_early = false;
    }
}
