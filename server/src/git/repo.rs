//! An open repository, and all that can be asked of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use gix::objs::Kind;
use rustc_hash::FxHashSet;
use tempfile::TempDir;

use super::conversion::{ConversionRules, FileConversion};
use super::handles::{GixHandles, from_gix, to_gix};
use super::index::{GitIndex, IndexChecksum};
use super::objects::{Blob, MAX_FILE_BYTES, ObjectDatabase};
use super::opening::{NotInRepository, OpenedRepository, open_upwards, real_path_if_possible};
use super::real_path::real_path;
use super::refs::GitRefs;
use super::reftable::GitFolders;
use super::revision::{Reference, Revision};
use super::tree::{self, ObjectAtPath, TreeChild};
use super::{commit, environment, tree_diff};
use crate::model::{Change, Commit, Id};
use crate::threads::Cancellation;
use crate::threads::failures::{self, PassingFailure};

/// Any thread may read from it.
pub struct Repo {
    handles: Arc<GixHandles>,
    objects: ObjectDatabase,
    refs: GitRefs,
    root: Option<PathBuf>,
    git_dir: PathBuf,
    common_dir: PathBuf,
    index_file: PathBuf,
    /// Set when git's variables name the folders of objects.
    object_list: Option<TempDir>,
    /// A bare repository has none.
    conversions: Option<ConversionRules>,
    shallow_boundary: FxHashSet<Id>,
    is_missing_commits: AtomicBool,
}

/// The repository and its folders.
impl Repo {
    /// Opens the repository that holds `folder`. Git's variables, such as `GIT_DIR`, are ignored,
    /// as they must be by whatever serves the files of many repositories.
    pub fn discover(folder: &Path) -> Result<Repo> {
        Ok(Repo::new(open_upwards(&real_folder(folder)?)?.into()))
    }

    /// Like [`Repo::discover`], but as a git command would see the repository: under `GIT_DIR`,
    /// `GIT_INDEX_FILE` and the other variables that git exports to its hooks.
    pub fn discover_with_git_variables(folder: &Path) -> Result<Repo> {
        const REMEDY: &str = "run fixlens inside one, or pass -C DIR";
        match environment::open(&real_folder(folder)?) {
            Ok(opened) => Ok(Repo::new(opened)),
            Err(error) => Err(NotInRepository::explain(error, REMEDY)),
        }
    }

    fn new(opened: OpenedRepository) -> Repo {
        let repository = opened.repository;
        let root = repository.workdir().map(real_path_if_possible);
        let git_dir = real_path_if_possible(repository.git_dir());
        let common_dir = real_path_if_possible(repository.common_dir());
        let shallow_boundary = read_shallow_boundary(&repository);
        let hash = repository.object_hash();
        tracing::debug!("opened the repository in {}", git_dir.display());

        let folders = GitFolders {
            git_dir: git_dir.clone(),
            common_dir: common_dir.clone(),
            objects: repository.objects.store_ref().path().to_owned(),
        };
        let handles = Arc::new(GixHandles::new(repository));
        Repo {
            objects: ObjectDatabase::new(handles.clone(), hash),
            refs: GitRefs::new(handles.clone(), folders),
            index_file: opened.index_file.unwrap_or_else(|| git_dir.join("index")),
            object_list: opened.object_list,
            conversions: root
                .as_ref()
                .map(|root| ConversionRules::new(&common_dir, root)),
            handles,
            root,
            git_dir,
            common_dir,
            shallow_boundary,
            is_missing_commits: AtomicBool::new(false),
        }
    }

    /// Whatever reads objects from it stops once `cancellation` is cancelled.
    pub fn until_cancelled(mut self, cancellation: Cancellation) -> Repo {
        self.objects.cancellation = cancellation;
        self
    }

    /// For long work that reads files on disk, and no objects.
    pub fn stop_if_cancelled(&self) {
        self.objects.cancellation.stop_if_cancelled();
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

    /// Whether objects are also read from a folder apart, as those of a push are until git has
    /// accepted it.
    pub fn has_quarantine(&self) -> bool {
        self.object_list.is_some()
    }

    /// How git converts the working tree's file at `path` into its blob.
    pub fn conversion_of(&self, path: &str) -> FileConversion {
        match &self.conversions {
            Some(rules) => rules.of(path),
            None => FileConversion::default(),
        }
    }

    /// A value from the repository's own git config, such as `remote.origin.url`.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.handles
            .with(|repo| Some(repo.config_snapshot().string(key)?.to_string()))
    }

    /// Whether git takes `Src` and `src` for one name here, as it does on macOS and Windows.
    pub fn ignores_case(&self) -> bool {
        self.handles
            .with(|repo| repo.config_snapshot().boolean("core.ignoreCase") == Some(true))
    }

    /// Frees the unpacked objects, and the mapped parts of packs that they were read from.
    pub fn release_memory(&self) {
        self.objects.close_packs();
        self.handles.close_all();
    }
}

/// What this clone lacks or has replaced.
impl Repo {
    /// The commits at which a shallow clone ends, sorted.
    pub fn shallow_boundary(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = self.shallow_boundary.iter().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// Whether a shallow clone ends at `commit`.
    pub fn is_boundary(&self, commit: &Id) -> bool {
        self.shallow_boundary.contains(commit)
    }

    /// The objects that were asked for and not found so far, sorted.
    pub fn missing(&self) -> Vec<Id> {
        self.objects.missing()
    }

    /// Adds to [`Repo::missing`], for an answer that an earlier run gave without this object.
    pub fn mark_missing(&self, id: Id) {
        self.objects.mark_missing(id);
    }

    /// Whether a commit was asked for and not found. Partial clones have all their commits, so
    /// this is a sign of damage.
    pub fn is_missing_commits(&self) -> bool {
        self.is_missing_commits.load(Relaxed)
    }

    /// The objects that `git replace` stands in for, each with its replacement.
    pub fn replacements(&self) -> Vec<(Id, Id)> {
        self.handles.replacements()
    }
}

/// Commits and their names.
impl Repo {
    /// HEAD, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<Revision>> {
        self.refs.head()
    }

    /// The commit that `spec` names, in any spelling that git accepts.
    pub fn resolve(&self, spec: &str) -> Result<Revision> {
        self.refs.resolve(spec)
    }

    /// Every local and remote branch, and every tag.
    pub fn branches_and_tags(&self) -> Result<Vec<Reference>> {
        self.refs.branches_and_tags()
    }

    /// The named base branch, else the first of the usual ones that exists, else HEAD.
    pub fn base(&self, named: Option<&str>) -> Result<Option<Revision>> {
        match named {
            Some(name) => Ok(Some(self.refs.named_base(name)?)),
            None => self.refs.default_base(),
        }
    }

    /// `None` when the commit is missing. At a shallow edge it has no parents.
    pub fn commit(&self, id: &Id) -> Option<Commit> {
        let Some(data) = self.objects.read(id, Kind::Commit) else {
            self.is_missing_commits.store(true, Relaxed);
            return None;
        };
        let Some(mut commit) = commit::parse(*id, &data) else {
            tracing::warn!("the commit {id} names no tree, and is left out");
            return None;
        };
        if self.is_boundary(id) {
            failures::report(PassingFailure::ShallowEdge);
            commit.is_boundary = true;
            commit.parents.clear();
        }
        Some(commit)
    }

    /// Up to `limit` commits that `tip` reaches and `hidden` does not, newest first.
    pub fn commits_between(&self, hidden: &Id, tip: &Id, limit: usize) -> Result<Vec<Id>> {
        self.handles
            .with(|repo| walk_between(repo, &[*hidden], tip, limit))
            .context("cannot walk between the two commits; the clone may be too shallow")
    }

    /// Every commit that `tip` reaches and none of `hidden` does.
    pub fn commits_between_all(&self, hidden: &[Id], tip: &Id) -> Result<Vec<Id>> {
        self.handles
            .with(|repo| walk_between(repo, hidden, tip, usize::MAX))
            .context("cannot walk from the commit to the branches; the clone may be too shallow")
    }

    /// Whether `commit` is one of `tips` or lies in the history of one.
    pub fn is_reached_from(&self, tips: &[Id], commit: &Id) -> Result<bool> {
        let unreached = self
            .handles
            .with(|repo| walk_between(repo, tips, commit, 1))?;
        Ok(unreached.is_empty())
    }

    /// `None` when the two have no common ancestor in this clone.
    pub fn merge_base(&self, one: &Id, other: &Id) -> Option<Id> {
        self.handles.with(|repo| {
            match repo.merge_base(to_gix(one).to_owned(), to_gix(other).to_owned()) {
                Ok(base) => Some(from_gix(&base?)),
                Err(error) => {
                    tracing::warn!("cannot find the merge base of {one} and {other}: {error:#}");
                    None
                }
            }
        })
    }
}

/// Blobs and trees. Whatever reads a tree gives `None` when that tree is missing.
impl Repo {
    pub fn blob(&self, id: &Id) -> Blob {
        self.blob_up_to(id, MAX_FILE_BYTES)
    }

    pub fn blob_up_to(&self, id: &Id, max_bytes: usize) -> Blob {
        self.objects.blob(id, max_bytes)
    }

    /// The id that `content` would have as a blob.
    pub fn blob_id(&self, content: &[u8]) -> Option<Id> {
        self.objects.blob_id(content)
    }

    pub fn has_object(&self, id: &Id) -> bool {
        self.objects.contains(id)
    }

    /// An object's size in bytes, without reading it.
    pub fn object_size(&self, id: &Id) -> Option<u64> {
        self.objects.size(id)
    }

    /// The files that differ between two trees, in path order. Without `old`, all files are new.
    /// With `only`, no other files are compared.
    pub fn diff_trees(
        &self,
        old: Option<Id>,
        new: Id,
        only: Option<&[String]>,
    ) -> Option<Vec<Change>> {
        tree_diff::diff(&self.objects, old, new, only)
    }

    /// The path and blob of every regular file of a tree.
    pub fn files(&self, tree: Id) -> Option<Vec<(String, Id)>> {
        let mut files = Vec::new();
        for added in self.diff_trees(None, tree, None)? {
            if let Some(blob) = added.new
                && !added.is_link
            {
                files.push((added.path, blob));
            }
        }
        Some(files)
    }

    /// The files and folders directly in a tree.
    pub fn list_folder(&self, tree: &Id) -> Option<Vec<TreeChild>> {
        tree::children(&self.objects, tree)
    }

    /// The blob at `path` in `tree`.
    pub fn file_at(&self, tree: &Id, path: &str) -> Option<Id> {
        match tree::look_up(&self.objects, tree, path)? {
            ObjectAtPath::File(blob) => Some(blob),
            ObjectAtPath::Folder(_) => None,
        }
    }

    /// The tree at `path` in `tree`; the empty path is the tree itself.
    pub fn folder_at(&self, tree: &Id, path: &str) -> Option<Id> {
        match tree::look_up(&self.objects, tree, path)? {
            ObjectAtPath::Folder(folder) => Some(folder),
            ObjectAtPath::File(_) => None,
        }
    }

    /// Git's index, which holds what is staged.
    pub fn index(&self) -> Result<GitIndex> {
        self.read_index(IndexChecksum::Verify)
    }

    pub(super) fn read_index(&self, checksum: IndexChecksum) -> Result<GitIndex> {
        let root = self
            .root()
            .context("a bare repository has no uncommitted changes; name a range or a diff")?;
        GitIndex::open(root, &self.index_file, self.objects.hash(), checksum)
    }

    /// The files in which `index` differs from `tree`, in path order.
    pub fn staged(&self, index: &GitIndex, tree: Option<Id>) -> Option<Vec<Change>> {
        index.changes_since(&self.objects, tree)
    }
}

fn real_folder(folder: &Path) -> Result<PathBuf> {
    real_path(folder).with_context(|| format!("cannot open {}", folder.display()))
}

fn read_shallow_boundary(repository: &gix::Repository) -> FxHashSet<Id> {
    match repository.shallow_commits() {
        Ok(Some(commits)) => commits.iter().map(|oid| from_gix(oid)).collect(),
        Ok(None) => FxHashSet::default(),
        Err(error) => {
            tracing::warn!("cannot read where this shallow clone ends: {error:#}");
            FxHashSet::default()
        }
    }
}

fn walk_between(repo: &gix::Repository, hidden: &[Id], tip: &Id, limit: usize) -> Result<Vec<Id>> {
    let walk = repo
        .rev_walk([to_gix(tip).to_owned()])
        .with_hidden(hidden.iter().map(|id| to_gix(id).to_owned()))
        .all()?;
    let mut commits = Vec::new();
    for commit in walk.take(limit) {
        commits.push(from_gix(&commit?.id));
    }
    Ok(commits)
}
