//! Values that one piece of work asks for again and again, held in memory.

use std::borrow::Borrow;
use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use crate::threads::failures::{FailureSet, FailureWatch, WatchedThreads};

/// A value that met a passing failure is held too, so that a partial clone is not searched for the
/// same objects over and over. Each use reports the failure again, so that whatever is derived
/// from the value is not stored as final.
pub(crate) struct MemoryCache<K, T> {
    values: DashMap<K, HeldValue<T>, FxBuildHasher>,
}

struct HeldValue<T> {
    value: T,
    failures: FailureSet,
}

impl<K: Hash + Eq, T: Clone> MemoryCache<K, T> {
    pub fn new() -> Self {
        MemoryCache {
            values: DashMap::default(),
        }
    }

    /// A cache with this many locks, a power of two. With fewer it is cheaper to create.
    pub fn with_shards(shards: usize) -> Self {
        MemoryCache {
            values: DashMap::with_hasher_and_shard_amount(FxBuildHasher, shards),
        }
    }

    /// The value held under `key`, else what `load` gives, which must stay on the calling thread.
    pub fn get_or_load<Q>(&self, key: &Q, load: impl FnOnce() -> T) -> T
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        if let Some(held) = self.values.get(key) {
            held.failures.report_again();
            return held.value.clone();
        }
        let watch = FailureWatch::start(WatchedThreads::Current);
        let value = load();
        let held = HeldValue {
            value: value.clone(),
            failures: watch.seen(),
        };
        self.values.insert(key.to_owned(), held);
        value
    }

    pub fn clear(&self) {
        self.values.clear();
    }
}
