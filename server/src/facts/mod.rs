//! Facts about git objects that can never change, read once and kept in the index.
//!
//! What a shallow boundary or a missing object hides is no such fact, and is never stored.

mod commits;
mod contents;
mod measures;
mod moves;
mod progress;
mod renames;

use std::path::Path;
use std::sync::{Arc, Mutex};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::git::Repo;
use crate::model::{Change, Delta, Id, Symbol};
use crate::store::{Keep, Key, Store};
use crate::threads::lock;
pub use commits::CommitInfo;
pub use contents::{Churn, SMALL_FILE_LINES};
pub use measures::Size;
pub use moves::Move;
pub use progress::Progress;

/// The files of a larger commit are judged by their paths alone.
pub const MAX_COMMIT_FILES: usize = 1_000;

type Memo<K, V> = DashMap<K, V, FxBuildHasher>;

pub struct Facts {
    pub repo: Repo,
    pub store: Store,
    pub progress: Arc<Progress>,
    notes: Mutex<commits::Commits>,
    paired: Memo<Id, Arc<[Change]>>,
    deltas: Memo<Key, Arc<Delta>>,
    located: Memo<Key, Vec<Symbol>>,
    churn: Memo<Key, Option<Arc<Churn>>>,
    moves: Memo<Key, Arc<Vec<Move>>>,
}

impl Facts {
    pub fn open(repo: Repo, cache_dir: Option<&Path>) -> Facts {
        let store = Store::open(cache_dir, repo.common_dir());
        let (progress, notes) = Default::default();
        Facts {
            repo,
            store,
            progress,
            notes,
            paired: Memo::default(),
            deltas: Memo::default(),
            churn: Memo::default(),
            located: Memo::default(),
            moves: Memo::default(),
        }
    }

    /// The stored value under `key`, else what `compute` gives. That is stored unless objects were
    /// missing.
    pub fn memo<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        keep: Keep,
        compute: impl FnOnce() -> T,
    ) -> T {
        if let Some(value) = self.stored(key) {
            return value;
        }
        let value = compute();
        if self.repo.missing().is_empty() {
            self.store.put(key, keep, &value);
        }
        value
    }

    /// What [`Facts::memo`] would give without computing anything.
    pub fn stored<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        self.store.get(key)
    }

    /// The stored value under `key`, else what `work` gives, which is stored unless it is `None`.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        keep: Keep,
        work: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        self.store
            .get(key)
            .or_else(|| work().inspect(|value| self.store.put(key, keep, value)))
    }

    /// Writes what has been learned to the index. Dropping does so too.
    pub fn save(&self) {
        self.save_notes();
        self.store.flush();
    }

    /// Saves, and frees what is held in memory, for a process that stays alive.
    pub fn rest(&self) {
        self.save();
        *lock(&self.notes) = commits::Commits::default();
        self.paired.clear();
        self.deltas.clear();
        self.located.clear();
        self.churn.clear();
        self.moves.clear();
        self.repo.release_memory();
    }
}

impl Drop for Facts {
    fn drop(&mut self) {
        self.save();
    }
}
