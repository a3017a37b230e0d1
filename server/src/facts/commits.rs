//! Facts about commits: their place in history, what their messages say, and the files they change.
//!
//! They are stored a week of commits to a row, so a walk costs a few reads and a new commit one
//! write.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Cache;
use super::commit_info::{CommitInfo, StoredCommit};
use crate::git::Repo;
use crate::message::MessageFacts;
use crate::model::{Change, DAY, Id};
use crate::store::Key;
use crate::threads::failures::{self, PassingFailure};
use crate::threads::lock;

pub(super) struct CommitFacts {
    repo: Arc<Repo>,
    cache: Arc<Cache>,
    loaded: Mutex<LoadedCommits>,
}

#[derive(Default)]
struct LoadedCommits {
    by_id: FxHashMap<Id, Arc<CommitInfo>>,
    /// The weeks whose rows have been read from the index.
    weeks: FxHashSet<i64>,
}

impl CommitFacts {
    pub fn new(repo: Arc<Repo>, cache: Arc<Cache>) -> CommitFacts {
        CommitFacts {
            repo,
            cache,
            loaded: Mutex::default(),
        }
    }

    /// `None` when the commit is missing.
    pub fn info(&self, id: &Id) -> Option<Arc<CommitInfo>> {
        let commit = self.load(id)?;
        if commit.is_boundary {
            failures::report(PassingFailure::ShallowEdge);
        }
        Some(commit)
    }

    pub fn message(&self, id: &Id) -> String {
        self.read_message(id).unwrap_or_default()
    }

    pub fn message_facts<'a>(&self, commit: &'a CommitInfo) -> &'a MessageFacts {
        commit.message_facts(|| self.read_message(&commit.id))
    }

    pub fn message_if_may_revert<'a>(&self, commit: &'a CommitInfo) -> Option<&'a MessageFacts> {
        if !commit.may_revert(|| self.read_message(&commit.id)) {
            return None;
        }
        Some(self.message_facts(commit))
    }

    /// The files that differ from the first parent. `None` at a shallow edge or a missing tree.
    pub fn changes<'a>(&self, commit: &'a CommitInfo) -> Option<&'a Arc<[Change]>> {
        if let Some(changes) = commit.known_changes() {
            return Some(changes);
        }
        let changes = self.diff_with_parent(commit, None)?;
        Some(commit.set_changes(changes))
    }

    pub fn touches(&self, commit: &CommitInfo, paths: &[String]) -> bool {
        if let Some(changes) = commit.known_changes() {
            return paths
                .iter()
                .any(|path| Change::find(changes, path).is_some());
        }
        self.diff_with_parent(commit, Some(paths))
            .is_some_and(|changes| !changes.is_empty())
    }

    /// Stores each week in which something has been learned.
    pub fn save(&self) {
        let loaded = lock(&self.loaded);
        // A commit at a shallow edge seems to have no parents, which will not always be so.
        let storable = loaded.by_id.values().filter(|commit| !commit.is_boundary);
        let mut unsaved_weeks: FxHashMap<i64, Vec<StoredCommit>> = FxHashMap::default();
        for commit in storable.clone() {
            if commit.is_unsaved() {
                commit.mark_saved();
                unsaved_weeks.entry(week_of(commit.time)).or_default();
            }
        }
        for commit in storable {
            if let Some(commits) = unsaved_weeks.get_mut(&week_of(commit.time)) {
                commits.push(commit.to_stored());
            }
        }
        for (week, commits) in unsaved_weeks {
            self.cache.new_fact(&self.week_key(week), || commits);
        }
    }

    pub fn free_memory(&self) {
        *lock(&self.loaded) = LoadedCommits::default();
    }

    /// Reads from git and the index without the lock, so that no other thread waits for the disk.
    fn load(&self, id: &Id) -> Option<Arc<CommitInfo>> {
        if let Some(known) = lock(&self.loaded).by_id.get(id) {
            return Some(known.clone());
        }
        // Only the commit itself tells which week's row to look in.
        let commit = self.repo.commit(id)?;
        let week = week_of(commit.time);
        let is_week_loaded = lock(&self.loaded).weeks.contains(&week);
        if !is_week_loaded {
            self.load_week(week);
        }
        let mut loaded = lock(&self.loaded);
        let entry = loaded.by_id.entry(*id);
        let info = entry.or_insert_with(|| Arc::new(CommitInfo::from_commit(commit)));
        Some(info.clone())
    }

    fn load_week(&self, week: i64) {
        let row = self.cache.stored::<Vec<StoredCommit>>(&self.week_key(week));
        let mut loaded = lock(&self.loaded);
        loaded.weeks.insert(week);
        for stored in row.unwrap_or_default() {
            let commit = CommitInfo::from_stored(stored);
            // The clone may have been cut off at this commit since it was stored.
            if !self.repo.is_boundary(&commit.id) {
                // Another thread may have loaded the week meanwhile, and be using its commits.
                let entry = loaded.by_id.entry(commit.id);
                entry.or_insert_with(|| Arc::new(commit));
            }
        }
    }

    fn week_key(&self, week: i64) -> Key {
        Key::new("commits", &(week, self.repo.replacements()))
    }

    fn read_message(&self, id: &Id) -> Option<String> {
        Some(self.repo.commit(id)?.message)
    }

    /// With `only`, no other paths are compared.
    fn diff_with_parent(
        &self,
        commit: &CommitInfo,
        only: Option<&[String]>,
    ) -> Option<Vec<Change>> {
        if commit.is_boundary {
            failures::report(PassingFailure::ShallowEdge);
            return None;
        }
        let parent_tree = match commit.parents.first() {
            // A parent's tree is known even if the parent is at a shallow edge.
            Some(parent) => Some(self.load(parent)?.tree),
            None => None,
        };
        self.repo.diff_trees(parent_tree, commit.tree, only)
    }
}

fn week_of(time: i64) -> i64 {
    time / (7 * DAY)
}
