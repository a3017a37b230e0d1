//! The unpacked objects that further deltas are likely to build on, shared by all threads.
//!
//! Neighbouring commits go to different workers but need the same bases, so a shared cache serves
//! them better than one each, and in less memory.

use std::sync::{Arc, Mutex};

use gix::objs::Kind;
use gix::odb::pack::cache::DecodeEntry;
use gix::odb::pack::cache::lru::MemoryCappedHashmap;

use crate::threads::{self, lock};

/// A shard must hold two of the largest files that are read.
const SHARD_BYTES: usize = 4 << 20;
/// With less room, even a single worker unpacks the same bases again and again.
const MIN_SHARDS: usize = 2;

/// Its clones share their contents.
#[derive(Clone)]
pub(super) struct PackCache {
    shards: Arc<[Mutex<MemoryCappedHashmap>]>,
}

impl PackCache {
    pub fn new() -> PackCache {
        // With a lock for each worker, they seldom wait for each other.
        let count = threads::count().max(MIN_SHARDS);
        PackCache {
            shards: (0..count).map(|_| Mutex::new(empty_shard())).collect(),
        }
    }

    pub fn clear(&self) {
        for shard in self.shards.iter() {
            *lock(shard) = empty_shard();
        }
    }

    fn shard(&self, offset: u64) -> &Mutex<MemoryCappedHashmap> {
        &self.shards[(offset % self.shards.len() as u64) as usize]
    }
}

impl DecodeEntry for PackCache {
    fn put(&mut self, pack: u32, offset: u64, data: &[u8], kind: Kind, compressed_size: usize) {
        lock(self.shard(offset)).put(pack, offset, data, kind, compressed_size);
    }

    fn get(&mut self, pack: u32, offset: u64, out: &mut Vec<u8>) -> Option<(Kind, usize)> {
        lock(self.shard(offset)).get(pack, offset, out)
    }
}

fn empty_shard() -> MemoryCappedHashmap {
    MemoryCappedHashmap::new(SHARD_BYTES)
}
