//! What is known of each commit: its place in history, what its message says, and the files it changed.
//!
//! Notes are stored a week of commits to a row, so that a walk costs a few reads and a new commit one write.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Facts;
use crate::message::MessageFacts;
use crate::model::{Change, DAY, Id};
use crate::store::{Keep, Key};
use crate::threads::{guarded, lock};

#[derive(Serialize, Deserialize)]
pub struct CommitInfo {
    pub id: Id,
    pub tree: Id,
    /// Empty at a shallow boundary.
    pub parents: Vec<Id>,
    /// Committer time.
    pub time: i64,
    pub author_time: i64,
    pub subject: String,
    #[serde(skip)]
    pub is_boundary: bool,
    #[serde(with = "once")]
    said: OnceLock<MessageFacts>,
    #[serde(with = "once")]
    changes: OnceLock<Arc<[Change]>>,
    /// Held from reading the commit until it is classified.
    #[serde(skip)]
    message: Mutex<Option<String>>,
    #[serde(skip)]
    is_unsaved: AtomicBool,
}

mod once {
    use std::sync::OnceLock;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(
        cell: &OnceLock<T>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        cell.get().serialize(serializer)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<OnceLock<T>, D::Error> {
        Ok(Option::<T>::deserialize(from)?.map_or_else(OnceLock::new, OnceLock::from))
    }
}

impl CommitInfo {
    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

#[derive(Default)]
pub(super) struct Commits {
    by_id: FxHashMap<Id, Arc<CommitInfo>>,
    weeks_read: FxHashSet<i64>,
}

fn week(time: i64) -> i64 {
    time / (7 * DAY)
}

impl Facts {
    fn week_key(&self, week: i64) -> Key {
        Key::new("notes", &(week, self.repo.replacements()))
    }

    /// `None` when the commit is missing.
    pub fn commit_info(&self, id: &Id) -> Option<Arc<CommitInfo>> {
        let mut notes = lock(&self.notes);
        if let Some(note) = notes.by_id.get(id) {
            return Some(note.clone());
        }
        let commit = self.repo.commit(id)?;
        if notes.weeks_read.insert(week(commit.time)) {
            let stored: Vec<Arc<CommitInfo>> = self
                .store
                .get(&self.week_key(week(commit.time)))
                .unwrap_or_default();
            let usable = stored
                .into_iter()
                .filter(|note| !self.repo.is_boundary(&note.id));
            notes.by_id.extend(usable.map(|note| (note.id, note)));
        }
        let fresh = || CommitInfo {
            id: *id,
            tree: commit.tree,
            time: commit.time,
            author_time: commit.author_time,
            subject: commit.subject(),
            is_boundary: commit.is_boundary,
            said: OnceLock::new(),
            changes: OnceLock::new(),
            is_unsaved: AtomicBool::new(!commit.is_boundary),
            parents: commit.parents,
            message: Mutex::new(Some(commit.message)),
        };
        Some(
            notes
                .by_id
                .entry(*id)
                .or_insert_with(|| Arc::new(fresh()))
                .clone(),
        )
    }

    pub fn message(&self, id: &Id) -> String {
        self.repo
            .commit(id)
            .map(|commit| commit.message)
            .unwrap_or_default()
    }

    pub fn message_facts<'a>(&self, note: &'a CommitInfo) -> &'a MessageFacts {
        note.said.get_or_init(|| {
            note.is_unsaved.store(!note.is_boundary, Relaxed);
            let message = lock(&note.message)
                .take()
                .unwrap_or_else(|| self.message(&note.id));
            guarded(|| MessageFacts::of(&message, note.is_merge()))
                .unwrap_or_else(|| MessageFacts::of("", false))
        })
    }

    /// The files that differ from the first parent, sorted, with a rename as a deletion and an addition.
    /// `None` at a shallow boundary, or when a tree is missing.
    pub fn changes<'a>(&self, note: &'a CommitInfo) -> Option<&'a Arc<[Change]>> {
        if note.changes.get().is_none() {
            let _ = note.changes.set(self.diff(note, None)?.into());
            note.is_unsaved.store(true, Relaxed);
        }
        note.changes.get()
    }

    /// Whether the commit changed one of `paths`, reading no more trees than that takes.
    pub fn touches(&self, note: &CommitInfo, paths: &[String]) -> bool {
        match note.changes.get() {
            Some(changes) => paths
                .iter()
                .any(|path| Change::find(changes, path).is_some()),
            None => self
                .diff(note, Some(paths))
                .is_some_and(|changes| !changes.is_empty()),
        }
    }

    fn diff(&self, note: &CommitInfo, only: Option<&[String]>) -> Option<Vec<Change>> {
        let before = match note.parents.first() {
            Some(parent) => Some(self.commit_info(parent)?.tree),
            None if note.is_boundary => return None,
            None => None,
        };
        self.repo.diff_trees(before, note.tree, only)
    }

    pub(super) fn save_notes(&self) {
        let notes = lock(&self.notes);
        let unsaved = notes
            .by_id
            .values()
            .filter(|note| note.is_unsaved.swap(false, Relaxed));
        let mut weeks: FxHashMap<i64, Vec<&CommitInfo>> =
            unsaved.map(|note| (week(note.time), Vec::new())).collect();
        for note in notes.by_id.values().filter(|note| !note.is_boundary) {
            weeks
                .entry(week(note.time))
                .and_modify(|week| week.push(note));
        }
        for (week, notes) in weeks {
            self.store.put(&self.week_key(week), Keep::Always, &notes);
        }
    }
}
