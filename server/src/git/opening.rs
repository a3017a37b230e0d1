//! Finds and opens the repository that holds a folder, by the folders on disk alone.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use tempfile::TempDir;

use super::real_path::real_path;

/// A repository as gix has opened it, with what gix cannot be told.
pub(super) struct OpenedRepository {
    pub repository: gix::Repository,
    /// In place of `index` in the git folder.
    pub index_file: Option<PathBuf>,
    /// A folder that the repository's objects are read through, and that must last as long.
    pub object_list: Option<TempDir>,
}

impl From<gix::Repository> for OpenedRepository {
    fn from(repository: gix::Repository) -> OpenedRepository {
        OpenedRepository {
            repository,
            index_file: None,
            object_list: None,
        }
    }
}

/// Opens the repository at `folder` or at the nearest folder above it.
pub(super) fn open_upwards(folder: &Path) -> Result<gix::Repository> {
    let found = match gix::discover::upwards(folder) {
        Ok((found, _trust)) => found,
        Err(error) => {
            tracing::debug!("the search for a repository failed: {error:#}");
            bail!(
                "{} is not in a git repository; run fixlens inside one, or pass -C DIR",
                folder.display()
            );
        }
    };
    let (git_dir, root) = found.into_repository_and_work_tree_directories();
    // The user's and the system's git settings bear on no object or reference.
    let options = gix::open::Options::isolated();
    options.open(root.unwrap_or(git_dir)).map_err(|error| {
        anyhow!(
            "cannot read the git repository at {}: {error}; see what `git status` says",
            folder.display()
        )
    })
}

pub(super) fn real_path_if_possible(path: &Path) -> PathBuf {
    real_path(path).unwrap_or_else(|error| {
        tracing::debug!("cannot resolve {}: {error}", path.display());
        path.to_owned()
    })
}
