//! Finds and opens the repository that holds a folder, by the folders on disk alone.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;

use super::nested::search_below;
use super::real_path::real_path;

/// An error names this many of a folder's repositories, and counts the rest.
const MAX_NAMED_REPOSITORIES: usize = 8;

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

/// No repository holds the folder.
#[derive(Debug)]
pub struct NotInRepository {
    folder: PathBuf,
}

impl NotInRepository {
    /// Adds to an error of this kind the repositories below the folder, which takes a search, and
    /// the `remedy`. Any other error stays as it is.
    pub fn explain(error: anyhow::Error, remedy: &str) -> anyhow::Error {
        let Some(NotInRepository { folder }) = error.downcast_ref::<NotInRepository>() else {
            return error;
        };
        let roots = search_below(folder).repositories;
        if roots.is_empty() {
            return anyhow!("{error}; {remedy}");
        }
        let mut names = Vec::new();
        for root in roots.iter().take(MAX_NAMED_REPOSITORIES) {
            let relative = root.strip_prefix(folder).unwrap_or(root);
            names.push(relative.display().to_string());
        }
        if roots.len() > names.len() {
            names.push(format!("and {} more", roots.len() - names.len()));
        }
        let amount = if roots.len() == 1 { "one" } else { "several" };
        anyhow!(
            "{error}, but holds {amount} ({}); {remedy}",
            names.join(", ")
        )
    }
}

impl fmt::Display for NotInRepository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is not in a git repository", self.folder.display())
    }
}

impl std::error::Error for NotInRepository {}

/// Opens the repository at `folder` or at the nearest folder above it.
pub(super) fn open_upwards(folder: &Path) -> Result<gix::Repository> {
    let found = match gix::discover::upwards(folder) {
        Ok((found, _trust)) => found,
        Err(error) => {
            tracing::debug!("the search for a repository failed: {error:#}");
            // gix needs the current folder, whichever one it is asked about.
            std::env::current_dir()
                .context("the current folder is gone; change to one that exists")?;
            let folder = folder.to_owned();
            return Err(NotInRepository { folder }.into());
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
