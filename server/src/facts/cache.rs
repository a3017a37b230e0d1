//! The one rule for what is stored: results, and never a passing failure.
//!
//! A missing object can be fetched, a shallow clone deepened, and a panic may not happen again. So
//! a value that met one of them while it was computed is used, but is not stored as if it were
//! final. [`Cache::store_unless_spoiled`] is the rule; all else leads to it.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::git::{DeclaredEncodings, Repo};
use crate::model::Id;
use crate::store::{Keep, Key, Store};
use crate::threads::failures::{FailureSet, FailureWatch, PassingFailure, WatchedThreads};

pub(super) struct Cache {
    repo: Arc<Repo>,
    store: Store,
    /// The declared encodings. Nearly every value depends on some text, so they are in every key.
    encodings: String,
    since_opening: FailureWatch,
}

#[derive(Serialize, Deserialize)]
struct StoredValue<T> {
    /// The value holds only while all of these objects are still missing.
    missing: Vec<Id>,
    value: T,
}

impl Cache {
    pub fn new(repo: Arc<Repo>, store: Store, encodings: &DeclaredEncodings) -> Cache {
        Cache {
            repo,
            store,
            encodings: encodings.summary(),
            since_opening: FailureWatch::start(WatchedThreads::All),
        }
    }

    /// The stored value under `key`, else what `compute` gives, which may use any threads.
    pub fn memo<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        keep: Keep,
        compute: impl FnOnce() -> T,
    ) -> T {
        match self.stored(key) {
            Some(value) => value,
            None => self.compute_and_store(key, keep, WatchedThreads::All, compute),
        }
    }

    /// Like [`Cache::memo`], for a fact about objects that is computed on the calling thread alone.
    /// A blob that another worker misses meanwhile does not keep this fact from being stored.
    pub fn fact<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        compute: impl FnOnce() -> T,
    ) -> T {
        match self.stored(key) {
            Some(value) => value,
            None => self.new_fact(key, compute),
        }
    }

    /// Like [`Cache::fact`], for a key that is known not to be in the index.
    pub fn new_fact<T: Serialize>(&self, key: &Key, compute: impl FnOnce() -> T) -> T {
        self.compute_and_store(key, Keep::Always, WatchedThreads::Current, compute)
    }

    pub fn stored<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        self.if_still_valid(self.store.read(&self.full_key(key))?)
    }

    /// Like [`Cache::stored`] for each key, in one transaction.
    pub fn stored_all<T: DeserializeOwned>(&self, keys: &[Key]) -> Vec<Option<T>> {
        let keys: Vec<Key> = keys
            .iter()
            .map(|key| self.full_key(key).into_owned())
            .collect();
        let found = self.store.read_all(&keys);
        found
            .into_iter()
            .map(|stored| self.if_still_valid(stored?))
            .collect()
    }

    pub fn flush(&self) {
        self.store.flush();
    }

    pub fn folder(&self) -> Option<&Path> {
        self.store.folder()
    }

    pub fn failure(&self) -> Option<String> {
        self.store.failure()
    }

    /// `key`, with what every value depends on.
    pub fn full_key<'a>(&self, key: &'a Key) -> Cow<'a, Key> {
        if self.encodings.is_empty() {
            return Cow::Borrowed(key);
        }
        Cow::Owned(Key::new("decoded", &(&self.encodings, key)))
    }

    fn if_still_valid<T>(&self, stored: StoredValue<T>) -> Option<T> {
        if let Some(id) = stored.missing.iter().find(|id| self.repo.has_object(id)) {
            tracing::debug!("a stored value is computed again, since {id} is no longer missing");
            return None;
        }
        // The answer must say that the clone is partial, just as if the value had been computed.
        for id in stored.missing {
            self.repo.mark_missing(id);
        }
        Some(stored.value)
    }

    fn compute_and_store<T: Serialize>(
        &self,
        key: &Key,
        keep: Keep,
        threads: WatchedThreads,
        compute: impl FnOnce() -> T,
    ) -> T {
        let watch = FailureWatch::start(threads);
        let value = compute();
        self.store_unless_spoiled(key, keep, &value, watch.seen());
        value
    }

    /// Stores `value`, unless the failures met while computing it may make it wrong later.
    fn store_unless_spoiled<T: Serialize>(
        &self,
        key: &Key,
        keep: Keep,
        value: &T,
        failures: FailureSet,
    ) {
        // A derived value can build on what its scope has worked out earlier, so any panic so far
        // counts against it. Shallow edges do not, because its key names them.
        let may_store = match keep {
            Keep::Always => failures.is_empty(),
            Keep::FewRecent => !self.has_panicked(),
            Keep::ManyRecent => {
                !self.has_panicked()
                    && !failures.contains(PassingFailure::MissingObject)
                    && !self.repo.is_missing_commits()
            }
        };
        if !may_store {
            return;
        }
        // Without its large values, a partial clone would count all its fixes anew for each answer.
        // So they are stored with what was missing. For small values that list would cost more
        // than it saves.
        let missing = match keep {
            Keep::FewRecent => self.repo.missing(),
            Keep::Always | Keep::ManyRecent => Vec::new(),
        };
        let stored = StoredValue { missing, value };
        self.store.queue(&self.full_key(key), keep, &stored);
    }

    fn has_panicked(&self) -> bool {
        self.since_opening.seen().contains(PassingFailure::Panic)
    }
}
