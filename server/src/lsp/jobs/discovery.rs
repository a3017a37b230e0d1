//! Finds the repository of each workspace folder and of each document.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::git::Repo;
use crate::history::resolve_links;
use crate::paths;
use crate::threads::catch_panic;

/// The folders that make up a repository, with links resolved.
#[derive(Clone, PartialEq, Eq)]
pub struct RepositoryFolders {
    /// The working tree, or the git folder of a bare repository.
    pub root: PathBuf,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
}

/// A file of a repository.
#[derive(Clone, PartialEq, Eq)]
pub struct RepositoryFile {
    pub root: PathBuf,
    /// From the root, as git spells it.
    pub path: String,
}

/// A folder is in no repository, or in one that cannot be opened.
pub struct NoRepository {
    /// A sentence for the user.
    pub reason: String,
}

#[derive(Default)]
pub struct Discovery {
    /// The innermost repository of each folder that was looked at.
    pub by_folder: FxHashMap<PathBuf, Result<RepositoryFolders, NoRepository>>,
    /// `None` for a file outside of any repository.
    pub by_file: FxHashMap<PathBuf, Option<RepositoryFile>>,
}

impl Discovery {
    /// The files need not exist.
    pub fn of(folders: &[PathBuf], files: Vec<PathBuf>) -> Discovery {
        let mut discovery = Discovery::default();
        for folder in folders {
            // The lookup records its result in `by_folder`.
            catch_panic(|| {
                discovery.repository_around(folder);
            });
        }
        for file in files {
            let found = catch_panic(|| discovery.locate(&file)).flatten();
            discovery.by_file.insert(file, found);
        }
        discovery
    }

    /// The repository with this root, if a folder or a file was found in it.
    pub fn repository(&self, root: &Path) -> Option<&RepositoryFolders> {
        let mut found = self.by_folder.values().flatten();
        found.find(|repository| repository.root == root)
    }

    fn locate(&mut self, file: &Path) -> Option<RepositoryFile> {
        let file = resolve_links(file);
        let folder = file.ancestors().find(|folder| folder.is_dir())?;
        let root = match self.repository_around(folder) {
            Ok(repository) => &repository.root,
            Err(NoRepository { reason }) => {
                tracing::debug!("{reason}");
                return None;
            }
        };
        // A file in the git folder of a linked worktree is not below its root.
        let relative = file.strip_prefix(root).ok()?;
        Some(RepositoryFile {
            root: root.clone(),
            path: paths::from_relative(relative),
        })
    }

    /// Looks for the repository of a folder once, and keeps the result in `by_folder`.
    fn repository_around(&mut self, folder: &Path) -> &Result<RepositoryFolders, NoRepository> {
        self.by_folder
            .entry(folder.to_owned())
            .or_insert_with(|| discover(folder))
    }
}

fn discover(folder: &Path) -> Result<RepositoryFolders, NoRepository> {
    match Repo::discover(folder) {
        Ok(repo) => Ok(RepositoryFolders {
            root: repo.root().unwrap_or(repo.git_dir()).to_owned(),
            git_dir: repo.git_dir().to_owned(),
            common_dir: repo.common_dir().to_owned(),
        }),
        Err(error) if is_below_git_folder(folder) => Err(NoRepository {
            reason: format!("{error:#}"),
        }),
        Err(_) => Err(NoRepository {
            reason: format!(
                "{} is not in a git repository, so it has no fix history.",
                folder.display()
            ),
        }),
    }
}

fn is_below_git_folder(folder: &Path) -> bool {
    folder.ancestors().any(|above| above.join(".git").exists())
}
