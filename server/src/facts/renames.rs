//! Facts about renamed files.

use std::sync::Arc;

use super::cache::Cache;
use super::commit_info::CommitInfo;
use super::commits::CommitFacts;
use super::memory_cache::MemoryCache;
use super::rename_detection::{MIN_SIMILARITY, RenamePair, find_renames};
use crate::diff::LineFingerprint;
use crate::git::Repo;
use crate::model::{Change, Id};
use crate::paths;
use crate::store::{Keep, Key};

pub(super) struct RenameFacts {
    repo: Arc<Repo>,
    cache: Arc<Cache>,
    commits: Arc<CommitFacts>,
    changes: MemoryCache<Key, Arc<[Change]>>,
}

impl RenameFacts {
    pub fn new(repo: Arc<Repo>, cache: Arc<Cache>, commits: Arc<CommitFacts>) -> RenameFacts {
        RenameFacts {
            repo,
            cache,
            commits,
            changes: MemoryCache::new(),
        }
    }

    /// The commit's changes, with each rename as one. `None` at a shallow edge or a missing tree.
    pub fn changes_of(&self, commit: &CommitInfo) -> Option<Arc<[Change]>> {
        let changes = self.commits.changes(commit)?;
        let may_rename =
            changes.iter().any(Change::is_addition) && changes.iter().any(Change::is_deletion);
        if !may_rename {
            return Some(changes.clone());
        }
        let key = Key::new("renames", &(commit.parents.first(), commit.tree));
        let joined = self.changes.get_or_load(&key, || {
            let renames = self.cache.fact(&key, || find_renames(&self.repo, changes));
            join_renames(changes, &renames).into()
        });
        Some(joined)
    }

    /// `changes`, with each rename as one change.
    pub fn detect(&self, changes: &[Change]) -> Vec<Change> {
        join_renames(changes, &find_renames(&self.repo, changes))
    }

    /// The path in `new_tree` of the file at `path` in `old_tree`, judged by likeness alone.
    pub fn new_path(&self, old_tree: Id, new_tree: Id, path: &str) -> Option<String> {
        let key = Key::new("renamed", &(old_tree, new_tree, path));
        self.cache.memo(&key, Keep::ManyRecent, || {
            self.find_new_path(old_tree, new_tree, path)
        })
    }

    /// Whether two blobs share enough text to be versions of one file.
    pub fn are_similar(&self, one: Id, other: Id) -> bool {
        if one == other {
            return true;
        }
        let key = Key::new("similar", &(one, other));
        self.cache.fact(&key, || {
            self.similarity(one, other)
                .is_some_and(|share| share >= MIN_SIMILARITY)
        })
    }

    pub fn free_memory(&self) {
        self.changes.clear();
    }

    /// Two distant trees can differ in thousands of files, so only added files with the same
    /// extension are compared with this one.
    fn find_new_path(&self, old_tree: Id, new_tree: Id, path: &str) -> Option<String> {
        let mut changes = self.repo.diff_trees(Some(old_tree), new_tree, None)?;
        changes.retain(|change| {
            if change.is_deletion() {
                return change.path == path;
            }
            change.is_addition() && paths::extension(&change.path) == paths::extension(path)
        });
        let renames = find_renames(&self.repo, &changes);
        Some(changes[renames.first()?.added].path.clone())
    }

    /// `None` when a blob is missing or too large.
    fn similarity(&self, one: Id, other: Id) -> Option<f32> {
        let one = LineFingerprint::of(&self.repo.blob(&one).content()?);
        let other = LineFingerprint::of(&self.repo.blob(&other).content()?);
        Some(one.similarity(&other))
    }
}

/// Folds the deletion of each rename into its addition.
fn join_renames(changes: &[Change], renames: &[RenamePair]) -> Vec<Change> {
    let mut joined: Vec<Option<Change>> = changes.iter().cloned().map(Some).collect();
    for rename in renames {
        if let Some(deletion) = joined[rename.deleted].take()
            && let Some(addition) = &mut joined[rename.added]
        {
            addition.renamed_from = Some(deletion.path);
            addition.old = deletion.old;
        }
    }
    joined.into_iter().flatten().collect()
}
