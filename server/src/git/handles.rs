//! Lends gix handles, each of which serves one thread at a time; and converts gix's ids.

use std::sync::Mutex;

use super::pack_cache::PackCache;
use crate::model::Id;
use crate::threads::{self, lock};

/// A handle is large and moves at each read, so it is boxed.
type Handle = Box<gix::Repository>;

pub(super) struct GixHandles {
    shared: gix::ThreadSafeRepository,
    pack_cache: PackCache,
    /// The idle handles of each worker, so that none waits for another's lock. The first pool is
    /// for all threads that are not workers.
    pools: Vec<Mutex<Vec<Handle>>>,
}

impl GixHandles {
    pub fn new(repository: gix::Repository) -> GixHandles {
        GixHandles {
            shared: repository.into_sync(),
            pack_cache: PackCache::new(),
            pools: (0..=threads::count()).map(|_| Mutex::default()).collect(),
        }
    }

    /// Runs `read` on an idle handle, or on a new one. No lock is held meanwhile, so a long read
    /// keeps no other thread waiting.
    pub fn with<T>(&self, read: impl FnOnce(&gix::Repository) -> T) -> T {
        let pool = match rayon::current_thread_index() {
            Some(worker) => &self.pools[(worker + 1) % self.pools.len()],
            None => &self.pools[0],
        };
        let idle = lock(pool).pop();
        let handle = idle.unwrap_or_else(|| self.open_handle());
        let result = read(&handle);
        lock(pool).push(handle);
        result
    }

    /// The objects that `git replace` stands in for, each with its replacement.
    pub fn replacements(&self) -> Vec<(Id, Id)> {
        let replacements = self.shared.objects.replacements();
        replacements
            .map(|(replaced, replacement)| (from_gix(&replaced), from_gix(&replacement)))
            .collect()
    }

    /// Closes the idle handles, and empties their cache.
    pub fn close_all(&self) {
        self.pack_cache.clear();
        for pool in &self.pools {
            lock(pool).clear();
        }
    }

    fn open_handle(&self) -> Handle {
        let mut handle = self.shared.to_thread_local();
        let cache = self.pack_cache.clone();
        handle
            .objects
            .set_pack_cache(move || Box::new(cache.clone()));
        Box::new(handle)
    }
}

pub(super) fn to_gix(id: &Id) -> &gix::oid {
    gix::oid::from_bytes_unchecked(id.as_bytes())
}

pub(super) fn from_gix(oid: &gix::oid) -> Id {
    Id::from_bytes(oid.as_bytes())
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_read_does_not_wait_for_the_read_of_another_thread() {
        let folder = tempfile::tempdir().unwrap();
        let handles = Arc::new(GixHandles::new(gix::init(folder.path()).unwrap()));
        let other = handles.clone();
        let (done, is_done) = mpsc::channel();
        handles.with(|_| {
            std::thread::spawn(move || other.with(|_| done.send(())));
            is_done.recv_timeout(Duration::from_secs(60)).unwrap();
        });
    }
}
