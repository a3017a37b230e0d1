//! A gix handle for each worker, since a handle serves one thread at a time; and gix's ids.

use std::sync::Mutex;

use gix::odb::pack::cache::lru::MemoryCappedHashmap;

use crate::model::Id;
use crate::threads::{self, lock};

/// Enough to keep the bases of the delta chains that one thread is working through.
const PACK_CACHE_BYTES: usize = 12 << 20;

pub(super) struct GixHandles {
    shared: gix::ThreadSafeRepository,
    /// The first is for all threads that are not workers. Each is opened on first use.
    slots: Vec<Mutex<Option<gix::Repository>>>,
}

impl GixHandles {
    pub fn new(repository: gix::Repository) -> GixHandles {
        GixHandles {
            shared: repository.into_sync(),
            slots: (0..=threads::count()).map(|_| Mutex::default()).collect(),
        }
    }

    /// Runs `read` on this thread's handle, which is locked meanwhile. So `read` must not call
    /// this again, nor start parallel work.
    pub fn with<T>(&self, read: impl FnOnce(&gix::Repository) -> T) -> T {
        let slot = match rayon::current_thread_index() {
            Some(worker) => (worker + 1) % self.slots.len(),
            None => 0,
        };
        let mut handle = lock(&self.slots[slot]);
        read(handle.get_or_insert_with(|| self.open_handle()))
    }

    /// The objects that `git replace` stands in for, each with its replacement.
    pub fn replacements(&self) -> Vec<(Id, Id)> {
        let replacements = self.shared.objects.replacements();
        replacements
            .map(|(replaced, replacement)| (from_gix(&replaced), from_gix(&replacement)))
            .collect()
    }

    /// Closes the handles, which frees their delta caches.
    pub fn close_all(&self) {
        for slot in &self.slots {
            *lock(slot) = None;
        }
    }

    fn open_handle(&self) -> gix::Repository {
        let mut handle = self.shared.to_thread_local();
        handle
            .objects
            .set_pack_cache(|| Box::new(MemoryCappedHashmap::new(PACK_CACHE_BYTES)));
        handle
    }
}

pub(super) fn to_gix(id: &Id) -> &gix::oid {
    gix::oid::from_bytes_unchecked(id.as_bytes())
}

pub(super) fn from_gix(oid: &gix::oid) -> Id {
    Id::from_bytes(oid.as_bytes())
}
