//! Reads objects. One that cannot be read is noted as missing, and never fetched.

use std::sync::{Arc, Mutex};

use dashmap::DashSet;
use gix::objs::{Exists, Find, FindHeader, Kind};
use rustc_hash::FxHashSet;

use super::handles::{GixHandles, from_gix, to_gix};
use super::packs::Packs;
use crate::log;
use crate::model::Id;
use crate::threads::failures::{self, PassingFailure};
use crate::threads::{Cancellation, lock};

/// Larger files are not read: they count by path, at file level.
pub const MAX_FILE_BYTES: usize = 2 << 20;

pub(super) struct ObjectDatabase {
    handles: Arc<GixHandles>,
    hash: gix::hash::Kind,
    /// Listed at the first read.
    packs: Mutex<Option<Arc<Packs>>>,
    /// The objects that `git replace` has others stand in for, which gix sees to.
    replaced: FxHashSet<Id>,
    missing: DashSet<Id>,
    pub cancellation: Cancellation,
}

pub enum Blob {
    Content(Vec<u8>),
    TooLarge,
    Missing,
}

impl ObjectDatabase {
    pub fn new(handles: Arc<GixHandles>, hash: gix::hash::Kind) -> ObjectDatabase {
        let replacements = handles.replacements();
        ObjectDatabase {
            handles,
            hash,
            packs: Mutex::default(),
            replaced: replacements.iter().map(|(replaced, _)| *replaced).collect(),
            missing: DashSet::new(),
            cancellation: Cancellation::default(),
        }
    }

    /// SHA-1 or SHA-256.
    pub fn hash(&self) -> gix::hash::Kind {
        self.hash
    }

    /// The bytes of an object of the given kind; `None` when it is missing.
    pub fn read(&self, id: &Id, kind: Kind) -> Option<Arc<Vec<u8>>> {
        self.cancellation.stop_if_cancelled();
        match self.read_from_packs(id, kind) {
            Some(bytes) => Some(bytes),
            None => self.read_through_gix(id, kind).map(Arc::new),
        }
    }

    pub fn blob(&self, id: &Id, max_bytes: usize) -> Blob {
        self.cancellation.stop_if_cancelled();
        if let Some(bytes) = self.read_from_packs(id, Kind::Blob) {
            if bytes.len() > max_bytes {
                return Blob::TooLarge;
            }
            return Blob::Content(Arc::unwrap_or_clone(bytes));
        }
        if self.size(id).is_some_and(|size| size > max_bytes as u64) {
            return Blob::TooLarge;
        }
        match self.read_through_gix(id, Kind::Blob) {
            Some(bytes) => Blob::Content(bytes),
            None => Blob::Missing,
        }
    }

    /// An object's size in bytes, without reading it.
    pub fn size(&self, id: &Id) -> Option<u64> {
        match self
            .handles
            .with(|repo| repo.objects.try_header(to_gix(id)))
        {
            Ok(header) => Some(header?.size),
            Err(error) => {
                tracing::debug!("cannot read the size of {id}: {error}");
                None
            }
        }
    }

    pub fn contains(&self, id: &Id) -> bool {
        self.packs().contains(to_gix(id))
            || self.handles.with(|repo| repo.objects.exists(to_gix(id)))
    }

    /// The id that `content` would have as a blob.
    pub fn blob_id(&self, content: &[u8]) -> Option<Id> {
        match gix::objs::compute_hash(self.hash, Kind::Blob, content) {
            Ok(oid) => Some(from_gix(&oid)),
            // Git, too, refuses contents that were made to collide under SHA-1.
            Err(error) => {
                tracing::warn!("cannot hash a file: {error}");
                None
            }
        }
    }

    pub fn mark_missing(&self, id: Id) {
        self.missing.insert(id);
        failures::report(PassingFailure::MissingObject);
    }

    /// The objects that were asked for and not found so far, sorted.
    pub fn missing(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.missing.iter().map(|id| *id).collect();
        ids.sort_unstable();
        ids
    }

    /// Closes the packs and frees their cache. The next read opens them again.
    pub fn close_packs(&self) {
        *lock(&self.packs) = None;
    }

    fn packs(&self) -> Arc<Packs> {
        let list = || Arc::new(Packs::list(&self.handles.object_folders(), self.hash));
        lock(&self.packs).get_or_insert_with(list).clone()
    }

    fn read_from_packs(&self, id: &Id, kind: Kind) -> Option<Arc<Vec<u8>>> {
        if self.replaced.contains(id) {
            return None;
        }
        let object = self.packs().read(to_gix(id))?;
        if object.kind != kind {
            return None;
        }
        Some(object.bytes)
    }

    fn read_through_gix(&self, id: &Id, kind: Kind) -> Option<Vec<u8>> {
        tracing::trace!("reading the {kind} {id} through gix");
        if let Some(bytes) = self.find(id, kind) {
            return Some(bytes);
        }
        // Git knows the empty tree without storing it.
        if *id == from_gix(&self.hash.empty_tree()) {
            return Some(Vec::new());
        }
        self.mark_missing(*id);
        None
    }

    fn find(&self, id: &Id, kind: Kind) -> Option<Vec<u8>> {
        let mut buffer = Vec::new();
        let length = self.handles.with(|repo| {
            match repo.objects.try_find(to_gix(id), &mut buffer) {
                Ok(Some(found)) if found.kind == kind => return Some(found.data.len()),
                Ok(Some(found)) => tracing::debug!("{id} is a {}, not a {kind}", found.kind),
                Ok(None) => tracing::debug!("the {kind} {id} is not in this clone"),
                Err(error) => {
                    let message = format!(
                        "cannot read the {kind} {id}: {error:#}; answers may be incomplete, \
                         and `git fsck` lists all that is damaged"
                    );
                    log::error_once(repo.git_dir(), "unreadable object", &message);
                }
            }
            None
        })?;
        // gix uses the rest of the buffer while it resolves deltas.
        buffer.truncate(length);
        Some(buffer)
    }
}

impl Blob {
    /// `None` when the blob is missing or too large.
    pub fn content(self) -> Option<Vec<u8>> {
        match self {
            Blob::Content(bytes) => Some(bytes),
            Blob::TooLarge | Blob::Missing => None,
        }
    }
}
