//! The unpacked objects that further deltas are likely to build on.
//!
//! Neighbouring commits go to different workers but need the same bases, so one cache for all
//! serves them better than one each, and in less memory.

use gix::objs::Kind;
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};
use rustc_hash::FxBuildHasher;

use super::object::{MAX_OBJECT_BYTES, UnpackedObject};
use crate::threads;

/// There is about one shard for each worker, with a lock of its own. Larger ones are no faster.
const SHARD_BYTES: u64 = 3 << 20;
/// With less room, even a single worker unpacks the same bases again and again.
const MIN_SHARDS: usize = 2;
/// A guess that sizes the cache's tables.
const OBJECTS_PER_SHARD: usize = 1_000;
/// The share of the cache that is kept for objects which were asked for more than once. No
/// object that is larger than this share of a shard is admitted at all.
const SHARE_FOR_REUSED: f64 = 0.75;
const _: () = assert!(SHARD_BYTES as f64 * SHARE_FOR_REUSED > MAX_OBJECT_BYTES as f64);
/// What holding an object takes besides its bytes.
const BOOKKEEPING_BYTES: u64 = 100;

pub(super) struct ObjectCache {
    objects: Cache<PackPosition, UnpackedObject, ByBytes, FxBuildHasher>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PackPosition {
    pub pack: usize,
    pub offset: u64,
}

impl ObjectCache {
    pub fn new() -> ObjectCache {
        // The cache would round the number up itself, and make each shard smaller.
        let shards = threads::count().max(MIN_SHARDS).next_power_of_two();
        let options = OptionsBuilder::new()
            .shards(shards)
            .weight_capacity(shards as u64 * SHARD_BYTES)
            .estimated_items_capacity(shards * OBJECTS_PER_SHARD)
            .hot_allocation(SHARE_FOR_REUSED)
            .build()
            .expect("both capacities are set");
        let lifecycle = DefaultLifecycle::default();
        ObjectCache {
            objects: Cache::with_options(options, ByBytes, FxBuildHasher, lifecycle),
        }
    }

    pub fn get(&self, position: PackPosition) -> Option<UnpackedObject> {
        self.objects.get(&position)
    }

    /// Commits are left out, since few are read twice or serve as a base.
    pub fn insert(&self, position: PackPosition, object: &UnpackedObject) {
        if object.kind != Kind::Commit {
            self.objects.insert(position, object.clone());
        }
    }
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<PackPosition, UnpackedObject> for ByBytes {
    fn weight(&self, _position: &PackPosition, object: &UnpackedObject) -> u64 {
        object.bytes.len() as u64 + BOOKKEEPING_BYTES
    }
}
