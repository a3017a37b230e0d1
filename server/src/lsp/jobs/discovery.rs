//! Finds the repository of each workspace folder and of each document, and those below a folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::git::{self, Repo};
use crate::history::resolve_links;
use crate::lsp::protocol::extensions::{Notice, NoticeKind};
use crate::paths;
use crate::threads::catch_panic;

/// No more repositories below one folder are counted unasked, since each takes time and memory.
pub const MAX_REPOSITORIES_BELOW: usize = 12;
/// So many folders below one are watched for a new clone. The system's watches are scarce.
const MAX_WATCHED_BELOW: usize = 64;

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

/// What lies below a workspace folder. All paths start with that folder.
#[derive(Clone, Default)]
pub struct FoundBelow {
    /// Each folder with a `.git`, and its repository or why that cannot be opened.
    pub repositories: Vec<(PathBuf, Result<RepositoryFolders, Notice>)>,
    /// There are more than [`MAX_REPOSITORIES_BELOW`].
    pub has_more: bool,
    /// Where another may appear.
    pub plain_folders: Vec<PathBuf>,
}

impl FoundBelow {
    pub fn opened(&self) -> impl Iterator<Item = &RepositoryFolders> {
        self.repositories.iter().flat_map(|(_, found)| found)
    }
}

#[derive(Default)]
pub struct Discovery {
    /// The innermost repository of each folder that was looked at.
    pub by_folder: FxHashMap<PathBuf, Result<RepositoryFolders, Notice>>,
    pub below_folder: FxHashMap<PathBuf, FoundBelow>,
    /// `None` for a file outside of any repository.
    pub by_file: FxHashMap<PathBuf, Option<RepositoryFile>>,
}

impl Discovery {
    /// The files need not exist.
    pub fn of(folders: &[PathBuf], files: Vec<PathBuf>) -> Discovery {
        let mut discovery = Discovery::default();
        for folder in folders {
            if let Some(below) = catch_panic(|| discovery.look_around_and_below(folder)) {
                discovery.below_folder.insert(folder.clone(), below);
            }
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

    fn look_around_and_below(&mut self, folder: &Path) -> FoundBelow {
        let mut below = FoundBelow::default();
        let roots = match self.repository_around(folder) {
            Ok(_) => git::clones_directly_in(folder),
            Err(notice) if notice.kind == NoticeKind::FolderGone => Vec::new(),
            Err(_) => {
                let contents = git::search_below(folder);
                below.plain_folders = contents.plain_folders;
                below.plain_folders.truncate(MAX_WATCHED_BELOW);
                contents.repositories
            }
        };
        below.has_more = roots.len() > MAX_REPOSITORIES_BELOW;
        for root in roots.into_iter().take(MAX_REPOSITORIES_BELOW) {
            let found = self.repository_around(&root).clone();
            below.repositories.push((root, found));
        }
        below
    }

    fn locate(&mut self, file: &Path) -> Option<RepositoryFile> {
        let file = resolve_links(file);
        let folder = file.ancestors().find(|folder| folder.is_dir())?;
        let root = match self.repository_around(folder) {
            Ok(repository) => &repository.root,
            Err(notice) => {
                tracing::debug!("{}", notice.message);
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
    fn repository_around(&mut self, folder: &Path) -> &Result<RepositoryFolders, Notice> {
        self.by_folder
            .entry(folder.to_owned())
            .or_insert_with(|| discover(folder))
    }
}

fn discover(folder: &Path) -> Result<RepositoryFolders, Notice> {
    match Repo::discover(folder) {
        Ok(repo) => Ok(RepositoryFolders {
            root: repo.root().unwrap_or(repo.git_dir()).to_owned(),
            git_dir: repo.git_dir().to_owned(),
            common_dir: repo.common_dir().to_owned(),
        }),
        Err(error) => Err(why_not_opened(folder, &error)),
    }
}

fn why_not_opened(folder: &Path, error: &anyhow::Error) -> Notice {
    let name = folder.display();
    if matches!(folder.try_exists(), Ok(false)) {
        let message = format!("{name} has been deleted or moved.");
        return Notice::new(NoticeKind::FolderGone, &message);
    }
    if !error.is::<git::NotInRepository>() {
        return Notice::new(NoticeKind::Unreadable, &format!("{error:#}"));
    }
    if let Some(root) = folder.ancestors().find(|above| above.join(".git").exists()) {
        let message = format!(
            "{} is not a repository that can be read; see what `git status` says.",
            root.join(".git").display()
        );
        return Notice::new(NoticeKind::Unreadable, &message);
    }
    let message = format!("{name} is not in a git repository, so it has no fix history.");
    Notice::new(NoticeKind::NoRepository, &message)
}
