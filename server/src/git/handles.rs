//! Lends gix handles, each of which serves one thread at a time; and converts gix's ids.

use std::path::PathBuf;
use std::sync::Mutex;

use gix::odb::pack::cache::lru::MemoryCappedHashmap;

use crate::model::Id;
use crate::threads::{self, lock};

/// Few objects are read through a handle, so its cache is far smaller than gix would make it.
const CACHE_BYTES: usize = 1 << 20;

/// A handle is large and moves at each read, so it is boxed.
type Handle = Box<gix::Repository>;

pub(super) struct GixHandles {
    shared: gix::ThreadSafeRepository,
    /// The idle handles of each worker, so that none waits for another's lock. The first pool is
    /// for all threads that are not workers.
    pools: Vec<Mutex<Vec<Handle>>>,
}

impl GixHandles {
    pub fn new(repository: gix::Repository) -> GixHandles {
        GixHandles {
            shared: repository.into_sync(),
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

    /// The repository's own folder of objects, and those that it borrows from.
    pub fn object_folders(&self) -> Vec<PathBuf> {
        let store = &self.shared.objects;
        let mut folders = vec![store.path().to_owned()];
        match store.alternate_db_paths() {
            Ok(alternates) => folders.extend(alternates),
            Err(error) => tracing::debug!("cannot list the alternates: {error:#}"),
        }
        folders
    }

    /// Closes the idle handles, which frees their caches.
    pub fn close_all(&self) {
        for pool in &self.pools {
            lock(pool).clear();
        }
    }

    fn open_handle(&self) -> Handle {
        let mut handle = self.shared.to_thread_local();
        handle
            .objects
            .set_pack_cache(|| Box::new(MemoryCappedHashmap::new(CACHE_BYTES)));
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
