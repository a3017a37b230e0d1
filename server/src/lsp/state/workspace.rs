//! The workspace folders, the repositories that they and the documents are in, and those below.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tower_lsp_server::ls_types::Uri;

use super::document::Document;
use super::document_set::DocumentSet;
use super::repository::{Repository, RepositoryCounts};
use super::snapshot::{
    FileInView, FolderPaths, IndexedRepository, NoHistory, WorkspaceSnapshot, editor_uri,
};
use crate::history::resolve_links;
use crate::ledger::View;
use crate::lsp::jobs::discovery::{
    Discovery, FoundBelow, MAX_REPOSITORIES_BELOW, RepositoryFolders,
};
use crate::lsp::jobs::indexing::CompleteView;
use crate::lsp::jobs::watcher::WatchList;
use crate::lsp::protocol::extensions::{
    Notice, NoticeKind, Readiness, RepositoryStatus, StatusParams,
};
use crate::model::date;
use crate::model::text::printable;

/// Repositories that nothing needs stay ready, up to this many, since files are closed and opened
/// again.
const MAX_SPARE_REPOSITORIES: usize = 4;
/// So many deleted repositories are watched for their return.
const MAX_LOST_ROOTS: usize = 8;

pub const NO_REPOSITORY: &str = "This file is not in a git repository.";

#[derive(Default)]
pub struct Workspace {
    folders: Vec<EditorFolder>,
    /// By root.
    repositories: BTreeMap<PathBuf, Repository>,
    /// Where repositories have been deleted, and may be cloned again. Newest first.
    lost_roots: Vec<PathBuf>,
    last_serial: u64,
}

struct EditorFolder {
    paths: FolderPaths,
    repository: FolderRepository,
    below: FoundBelow,
}

impl EditorFolder {
    /// The roots of the repositories around and below it.
    fn roots(&self) -> Vec<&Path> {
        let mut roots = Vec::new();
        if let FolderRepository::Found { root } = &self.repository {
            roots.push(root.as_path());
        }
        roots.extend(self.below.opened().map(|found| found.root.as_path()));
        roots
    }

    /// Why it, or a folder below it, shows no counts.
    fn notices(&self) -> Vec<(&Path, Notice)> {
        let real = self.paths.real.as_path();
        let mut notices = Vec::new();
        if let FolderRepository::Missing(notice) = &self.repository
            && (notice.kind != NoticeKind::NoRepository || self.below.repositories.is_empty())
        {
            notices.push((real, notice.clone()));
        }
        for (folder, found) in &self.below.repositories {
            if let Err(notice) = found {
                notices.push((folder.as_path(), notice.clone()));
            }
        }
        if self.below.has_more {
            let message = format!(
                "Only the first {MAX_REPOSITORIES_BELOW} repositories in {} are counted. Open a \
                 file or the folder of another to count that too.",
                real.display()
            );
            notices.push((real, Notice::new(NoticeKind::MoreRepositories, &message)));
        }
        notices
    }
}

/// What is known of the repository that holds a workspace folder.
enum FolderRepository {
    NotLookedFor,
    Found { root: PathBuf },
    Missing(Notice),
}

impl Workspace {
    pub fn add_folder(&mut self, path: PathBuf) {
        tracing::debug!("workspace folder {}", path.display());
        let paths = FolderPaths {
            real: resolve_links(&path),
            as_opened: path,
        };
        self.folders.push(EditorFolder {
            paths,
            repository: FolderRepository::NotLookedFor,
            below: FoundBelow::default(),
        });
    }

    /// Returns the repositories that only this folder needed, which are taken out too.
    pub fn remove_folder(&mut self, path: &Path, documents: &DocumentSet) -> Vec<Repository> {
        let removed: Vec<EditorFolder> = self
            .folders
            .extract_if(.., |folder| folder.paths.as_opened == path)
            .collect();
        let mut unneeded = Vec::new();
        for root in removed.iter().flat_map(EditorFolder::roots) {
            if self.needs(root, documents) {
                continue;
            }
            if let Some(repository) = self.repositories.remove(root) {
                unneeded.push(repository);
            }
        }
        unneeded
    }

    pub fn real_folders(&self) -> Vec<PathBuf> {
        let paths = self.folders.iter().map(|folder| folder.paths.real.clone());
        paths.collect()
    }

    /// Gives each workspace folder that was looked at its repositories.
    pub fn assign_folders(&mut self, discovery: &Discovery) {
        let mut found = Vec::new();
        for folder in &mut self.folders {
            match discovery.by_folder.get(&folder.paths.real) {
                Some(Ok(repository)) => {
                    let root = repository.root.clone();
                    folder.repository = FolderRepository::Found { root };
                    found.push(repository);
                }
                Some(Err(notice)) => folder.repository = FolderRepository::Missing(notice.clone()),
                None => {} // The folder was added after this discovery began.
            }
            if let Some(below) = discovery.below_folder.get(&folder.paths.real) {
                folder.below = below.clone();
                found.extend(below.opened());
            }
        }
        for repository in found {
            self.add_repository(repository);
        }
    }

    /// Adds a repository, unless it is known.
    pub fn add_repository(&mut self, folders: &RepositoryFolders) -> &mut Repository {
        let entry = self.repositories.entry(folders.root.clone());
        let repository = entry.or_insert_with(|| {
            tracing::info!("found the repository {}", folders.root.display());
            self.last_serial += 1;
            Repository::new(self.last_serial, folders.clone())
        });
        repository.mark_needed(folders.clone());
        repository
    }

    /// Takes out the repositories that nothing needs, except for the last few that still exist.
    pub fn remove_spare_repositories(&mut self, documents: &DocumentSet) -> Vec<Repository> {
        let mut spare: Vec<PathBuf> = self.repositories.keys().cloned().collect();
        spare.retain(|root| !self.needs(root, documents));
        spare.sort_by_key(|root| Reverse(self.repositories[root].last_needed()));
        let mut removed = Vec::new();
        for (rank, root) in spare.iter().enumerate() {
            let is_lost = !root.join(".git").exists();
            if is_lost && !self.lost_roots.contains(root) {
                self.lost_roots.insert(0, root.clone());
                self.lost_roots.truncate(MAX_LOST_ROOTS);
            }
            if rank >= MAX_SPARE_REPOSITORIES || is_lost {
                tracing::info!("dropping the repository {}", root.display());
                if let Some(repository) = self.repositories.remove(root) {
                    removed.push(repository);
                }
            }
        }
        removed
    }

    fn needs(&self, root: &Path, documents: &DocumentSet) -> bool {
        for folder in &self.folders {
            if folder.roots().contains(&root) {
                return true;
            }
        }
        documents.in_repository(root).next().is_some()
    }

    pub fn repositories(&self) -> impl ExactSizeIterator<Item = &Repository> {
        self.repositories.values()
    }

    pub fn repositories_mut(&mut self) -> impl Iterator<Item = &mut Repository> {
        self.repositories.values_mut()
    }

    /// `None` if the repository has been dropped.
    pub fn by_serial(&mut self, serial: u64) -> Option<&mut Repository> {
        self.repositories_mut()
            .find(|repository| repository.serial() == serial)
    }

    pub fn repository_of(&self, document: &Document) -> Option<&Repository> {
        self.repositories.get(&document.file()?.root)
    }

    /// The repository's fix counts, once they cover this document.
    pub fn view_of(&self, document: &Document) -> Option<&View> {
        self.repository_of(document)?
            .view_of(&document.file()?.path)
    }

    pub fn is_counting(&self, root: &Path) -> bool {
        let repository = self.repositories.get(root);
        repository.is_some_and(Repository::is_counting)
    }

    pub fn request_check(&mut self, root: &Path) {
        if let Some(repository) = self.repositories.get_mut(root) {
            repository.request_check();
        }
    }

    pub fn request_check_of_all(&mut self) {
        self.repositories_mut().for_each(Repository::request_check);
    }

    /// Where a document's fixes can be looked up.
    pub fn history_of(&self, document: &Document) -> Result<FileInView, NoHistory> {
        let (Some(file), Some(repository)) = (document.file(), self.repository_of(document)) else {
            return Err(NoHistory::because(NO_REPOSITORY));
        };
        let Some(view) = repository.view_of(&file.path) else {
            return Err(NoHistory::because(repository.message()));
        };
        Ok(FileInView {
            view: view.clone(),
            file: file.clone(),
        })
    }

    pub fn snapshot(&self) -> WorkspaceSnapshot {
        let mut repositories = Vec::new();
        for (root, repository) in &self.repositories {
            if let Some(complete) = repository.complete_view() {
                repositories.push(IndexedRepository {
                    root: root.clone(),
                    view: complete.view.clone(),
                });
            }
        }
        WorkspaceSnapshot {
            repositories,
            folders: self.folder_paths(),
        }
    }

    pub fn status(&self) -> StatusParams {
        let folders = self.folder_paths();
        let mut repositories = Vec::new();
        for (root, repository) in &self.repositories {
            let state = match repository.counts() {
                RepositoryCounts::Indexing(_) => Readiness::Indexing,
                RepositoryCounts::Ready(_) => Readiness::Ready,
                RepositoryCounts::Unavailable { .. } => Readiness::Unavailable,
            };
            if let Some(uri) = editor_uri(&folders, root) {
                let mut status = status_without_totals(uri, state, repository.message());
                status.notices = repository.notices();
                if let Some(complete) = repository.complete_view() {
                    add_totals(&mut status, complete);
                }
                repositories.push(status);
            }
        }
        for (folder, notice) in self.folders.iter().flat_map(EditorFolder::notices) {
            let Some(uri) = editor_uri(&folders, folder) else {
                continue;
            };
            if let Some(status) = repositories.iter_mut().find(|status| status.root == uri) {
                if !status.notices.iter().any(|other| other.kind == notice.kind) {
                    status.notices.push(notice);
                }
                continue;
            }
            let mut status = status_without_totals(uri, Readiness::Unavailable, &notice.message);
            status.notices.push(notice);
            repositories.push(status);
        }
        StatusParams { repositories }
    }

    /// The workspace folders, and then the repositories below them, which may be links too.
    fn folder_paths(&self) -> Vec<FolderPaths> {
        let mut paths = Vec::from_iter(self.folders.iter().map(|folder| folder.paths.clone()));
        for folder in &self.folders {
            for (path, found) in &folder.below.repositories {
                if let Ok(repository) = found
                    && !path.starts_with(&repository.root)
                    && let Ok(relative) = path.strip_prefix(&folder.paths.real)
                {
                    paths.push(FolderPaths {
                        as_opened: folder.paths.as_opened.join(relative),
                        real: repository.root.clone(),
                    });
                }
            }
        }
        paths
    }

    /// The workspace folder of `file`, if it has no repository around or below it.
    pub fn folder_without_repositories(&self, file: &Path) -> Option<&Path> {
        for folder in &self.folders {
            if let FolderRepository::Missing(notice) = &folder.repository
                && notice.kind == NoticeKind::NoRepository
                && folder.below.repositories.is_empty()
                && file.starts_with(&folder.paths.as_opened)
            {
                return Some(&folder.paths.real);
            }
        }
        None
    }

    pub fn watch_list(&self, documents: &DocumentSet) -> WatchList {
        let mut possible_roots = self.lost_roots.clone();
        let mut searched_folders = Vec::new();
        for folder in &self.folders {
            possible_roots.push(folder.paths.real.clone());
            possible_roots.extend(
                folder
                    .below
                    .repositories
                    .iter()
                    .map(|(path, _)| path.clone()),
            );
            if matches!(folder.repository, FolderRepository::Missing(_)) {
                searched_folders.push(folder.paths.real.clone());
                searched_folders.extend_from_slice(&folder.below.plain_folders);
            }
        }
        possible_roots.extend_from_slice(&searched_folders);
        for document in documents.iter() {
            if document.file().is_none()
                && let Some(parent) = document.disk_path().and_then(Path::parent)
            {
                // `git init` may be run beside the file, or above it within the workspace.
                possible_roots.push(parent.to_owned());
                let above = parent.ancestors().skip(1);
                let inside = above.take_while(|folder| self.contains(folder));
                possible_roots.extend(inside.map(Path::to_owned));
            }
        }
        let repositories = self.repositories().map(Repository::folders).cloned();
        WatchList {
            repositories: repositories.collect(),
            possible_roots,
            searched_folders,
        }
    }

    fn contains(&self, path: &Path) -> bool {
        self.folders
            .iter()
            .any(|folder| path.starts_with(&folder.paths.as_opened))
    }
}

fn status_without_totals(root: Uri, state: Readiness, message: &str) -> RepositoryStatus {
    RepositoryStatus {
        root,
        state,
        message: printable(message).into_owned(),
        fixes: 0,
        files: 0,
        magnets: 0,
        stale: false,
        quiet_since: None,
        as_of: None,
        revision: None,
        notices: Vec::new(),
    }
}

fn add_totals(status: &mut RepositoryStatus, complete: &CompleteView) {
    status.fixes = complete.totals.fixes;
    status.files = complete.totals.files;
    status.revision = Some(complete.revision());
    status.magnets = complete.totals.magnets;
    status.stale = complete.totals.is_stale;
    status.quiet_since = complete.view.scope.clock.quiet_since().map(date);
    status.as_of = complete.view.scope.clock.as_of_date();
}
