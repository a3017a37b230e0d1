//! Reads a repository in-process. Only this module knows gix; it never writes, locks or fetches.

mod attributes;
mod index;
mod mailmap;
mod objects;
mod refs;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow, bail};
use dashmap::DashSet;
use rustc_hash::FxHashSet;

use crate::model::Id;
pub use attributes::Attributes;
pub use mailmap::Mailmap;
pub use objects::{Blob, MAX_FILE_BYTES};
pub use refs::Revision;

/// Enough to keep the bases of the delta chains that one thread is working through.
const PACK_CACHE_BYTES: usize = 12 << 20;

pub struct Repo {
    shared: gix::ThreadSafeRepository,
    /// One handle for each worker thread and one for all others, each with its own delta cache.
    handles: Vec<Mutex<Option<gix::Repository>>>,
    root: Option<PathBuf>,
    git_dir: PathBuf,
    common_dir: PathBuf,
    hash: gix::hash::Kind,
    shallow: FxHashSet<Id>,
    missing: DashSet<Id>,
}

fn oid(id: &Id) -> &gix::oid {
    gix::oid::from_bytes_unchecked(id.as_bytes())
}

fn id(oid: &gix::oid) -> Id {
    Id::from_bytes(oid.as_bytes())
}

/// The path with links resolved, and on Windows without the `\\?\` that editors never send.
pub fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    dunce::canonicalize(path)
}

impl Repo {
    /// Opens the repository that holds `folder`.
    pub fn discover(folder: &Path) -> Result<Repo> {
        let folder = real_path(folder)
            .map_err(|error| anyhow!("cannot open {}: {error}", folder.display()))?;
        let Ok((found, _)) = gix::discover::upwards(&folder) else {
            bail!(
                "{} is not in a git repository; run fixlens inside one, or pass -C DIR",
                folder.display()
            );
        };
        let (git_dir, root) = found.into_repository_and_work_tree_directories();
        // The user's and the system's git settings bear on nothing that is read here.
        let local = gix::open::Options::isolated()
            .open(root.unwrap_or(git_dir))
            .map_err(|error| {
                anyhow!(
                    "cannot read the git repository at {}: {error}; see what `git status` says",
                    folder.display()
                )
            })?;
        let real = |path: &Path| real_path(path).unwrap_or_else(|_| path.to_owned());
        let shallow = local.shallow_commits().ok().flatten();
        Ok(Repo {
            handles: (0..=crate::threads::count())
                .map(|_| Mutex::default())
                .collect(),
            root: local.workdir().map(real),
            git_dir: real(local.git_dir()),
            common_dir: real(local.common_dir()),
            hash: local.object_hash(),
            shallow: shallow
                .iter()
                .flat_map(|ids| ids.iter())
                .map(|oid| id(oid))
                .collect(),
            missing: DashSet::new(),
            shared: local.into_sync(),
        })
    }

    /// The working tree; a bare repository has none.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Holds this worktree's HEAD.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// Holds the objects and branches that all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// The commits at which a shallow clone ends, sorted.
    pub fn shallow_boundary(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.shallow.iter().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// The objects that `git replace` stands in for, each with its replacement.
    pub fn replacements(&self) -> Vec<(Id, Id)> {
        self.shared
            .objects
            .replacements()
            .map(|(old, new)| (id(&old), id(&new)))
            .collect()
    }

    pub fn is_boundary(&self, commit: &Id) -> bool {
        self.shallow.contains(commit)
    }

    /// The objects that were asked for and not found so far, sorted.
    pub fn missing(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.missing.iter().map(|id| *id).collect();
        ids.sort_unstable();
        ids
    }

    /// A value from the repository's own git config, such as `remote.origin.url`.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.with(|repo| {
            repo.config_snapshot()
                .string(key)
                .map(|value| value.to_string())
        })
    }

    /// Frees the delta caches, for a process that stays alive.
    pub fn release_memory(&self) {
        for handle in &self.handles {
            *handle.lock().unwrap_or_else(PoisonError::into_inner) = None;
        }
    }

    /// Runs `read` on this thread's handle. `read` must not call back into `self` or start parallel work.
    fn with<T>(&self, read: impl FnOnce(&gix::Repository) -> T) -> T {
        let slot = rayon::current_thread_index().map_or(0, |index| index + 1) % self.handles.len();
        let mut handle = self.handles[slot]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        read(handle.get_or_insert_with(|| {
            let mut local = self.shared.to_thread_local();
            local.objects.set_pack_cache(|| {
                Box::new(gix::odb::pack::cache::lru::MemoryCappedHashmap::new(
                    PACK_CACHE_BYTES,
                ))
            });
            local
        }))
    }
}
