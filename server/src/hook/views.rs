//! Gets the counts of the repositories that one event concerns, without holding up the edit.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::deadline::finish_before;
use super::indexer;
use crate::history::Scope;
use crate::ledger::View;

/// The longest that an edit waits, which only an index far behind HEAD can take.
const MAX_WAIT: Duration = Duration::from_millis(1500);

pub struct ReadyViews {
    deadline: Instant,
    /// A repository whose index is not ready has `None`, so that it is waited for only once.
    by_root: FxHashMap<PathBuf, Option<View>>,
}

impl ReadyViews {
    /// The time that the edit may wait starts now.
    pub fn new() -> ReadyViews {
        ReadyViews {
            deadline: Instant::now() + MAX_WAIT,
            by_root: FxHashMap::default(),
        }
    }

    /// The view of the repository at `root`. If it is not ready in time, a process of its own
    /// builds it for a later edit.
    pub fn get(&mut self, root: &Path, scope: &Scope) -> Option<&View> {
        let entry = self.by_root.entry(root.to_owned());
        entry.or_insert_with(|| load(scope, self.deadline)).as_ref()
    }
}

fn load(scope: &Scope, deadline: Instant) -> Option<View> {
    if let Some(view) = View::stored(scope) {
        return Some(view);
    }
    // HEAD has moved away from a warm index, so only the new commits have to be read.
    if View::is_warm(scope) {
        let scope = scope.clone();
        match finish_before(deadline, move || View::of(scope)) {
            Ok(view) => return Some(view),
            Err(error) => tracing::debug!("the index was not updated in time: {error}"),
        }
    }
    if let Err(error) = indexer::start(scope, &[]) {
        tracing::warn!("cannot index in the background: {error:#}");
    }
    None
}
