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

#[derive(Default)]
pub struct Discovery {
    /// The innermost repository of each folder that was looked at, or a sentence on why it has
    /// none.
    pub by_folder: FxHashMap<PathBuf, Result<RepositoryFolders, String>>,
    /// `None` for a file outside of any repository.
    pub by_file: FxHashMap<PathBuf, Option<RepositoryFile>>,
}

impl Discovery {
    /// The files need not exist.
    pub fn of(folders: &[PathBuf], files: Vec<PathBuf>) -> Discovery {
        let mut discovery = Discovery::default();
        for folder in folders {
            catch_panic(|| discovery.repository_around(folder).is_ok());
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
            Err(reason) => {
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

    fn repository_around(&mut self, folder: &Path) -> &Result<RepositoryFolders, String> {
        self.by_folder
            .entry(folder.to_owned())
            .or_insert_with(|| discover(folder))
    }
}

fn discover(folder: &Path) -> Result<RepositoryFolders, String> {
    match Repo::discover(folder) {
        Ok(repo) => Ok(RepositoryFolders {
            root: repo.root().unwrap_or(repo.git_dir()).to_owned(),
            git_dir: repo.git_dir().to_owned(),
            common_dir: repo.common_dir().to_owned(),
        }),
        Err(error) if is_below_git_folder(folder) => Err(format!("{error:#}")),
        Err(_) => Err(format!(
            "{} is not in a git repository, so it has no fix history.",
            folder.display()
        )),
    }
}

fn is_below_git_folder(folder: &Path) -> bool {
    folder.ancestors().any(|above| above.join(".git").exists())
}
