//! Lists every commit that changed a file, back through its renames to where it was added.
//!
//! As in `git log`, a merge that took the file unchanged from one parent hides the other parents.
//! A log is stored under the commit that it starts from, and a later walk stops where it meets one.
//! So only the first question about a file reads all of history.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::file_step::{change_from_parent, change_in_place};
use crate::facts::Facts;
use crate::model::{Change, Commit, Id};
use crate::store::{Keep, Key};
use crate::threads::failures::{FailureWatch, WatchedThreads};

/// Wrong dates make a walk come to a commit more than once, and `git replace` can make a commit its
/// own ancestor. After this many visits the walk is taken to go in a circle.
const MAX_VISITS: u32 = 10_000;

/// What one commit, which is no merge, did to the file.
#[derive(Clone, Serialize, Deserialize)]
pub struct LoggedChange {
    pub commit: Id,
    pub time: i64,
    /// The merge that brought it to the first-parent line, unless it was made there.
    pub merged_by: Option<Id>,
    pub change: Change,
}

/// The log of each of the `paths` of the commit `start`, newest first. History is walked once for
/// all of them.
pub fn file_logs(facts: &Facts, start: Id, paths: &[String]) -> Vec<Vec<LoggedChange>> {
    let watch = FailureWatch::start(WatchedThreads::Current);
    let logs = LogWalk::run(facts, start, paths);
    let failures = watch.seen();

    facts.memo(&has_logs_key(start), Keep::ManyRecent, || true);
    let mut stored_logs = Vec::new();
    for (path, log) in paths.iter().zip(logs) {
        let key = log_key(facts, start, path);
        stored_logs.push(facts.memo(&key, Keep::ManyRecent, || {
            failures.report_again();
            log
        }));
    }
    stored_logs
}

fn log_key(facts: &Facts, start: Id, path: &str) -> Key {
    let clone = (facts.repo.shallow_boundary(), facts.repo.replacements());
    Key::new("file log", &(start, path, clone))
}

/// Marks a commit that some log starts from, so that a walk makes one lookup for each commit and
/// not one for each file as well.
fn has_logs_key(start: Id) -> Key {
    Key::new("has file logs", &start)
}

/// One of the files that were asked for, as the commit that it waits at has it.
#[derive(Clone)]
struct FileInCommit {
    /// Its index among the logs.
    log: usize,
    path: String,
    blob: Id,
    merged_by: Option<Id>,
}

struct LogWalk<'a> {
    facts: &'a Facts,
    /// Every name that one of the files has had so far. No other paths are compared.
    names: Vec<String>,
    /// The time and id of each waiting commit, the newest on top.
    by_time: BinaryHeap<(i64, Id)>,
    waiting: FxHashMap<Id, (Commit, Vec<FileInCommit>)>,
    visits: FxHashMap<Id, u32>,
    /// For each log, the commits that changed the file and whose history is already followed.
    followed: Vec<FxHashSet<Id>>,
    logs: Vec<Vec<LoggedChange>>,
}

impl LogWalk<'_> {
    fn run(facts: &Facts, start: Id, paths: &[String]) -> Vec<Vec<LoggedChange>> {
        let mut walk = LogWalk {
            facts,
            names: paths.to_vec(),
            by_time: BinaryHeap::new(),
            waiting: FxHashMap::default(),
            visits: FxHashMap::default(),
            followed: vec![FxHashSet::default(); paths.len()],
            logs: vec![Vec::new(); paths.len()],
        };
        if let Some(commit) = facts.repo.commit(&start) {
            let files = files_of(facts, &commit, paths);
            walk.enqueue(commit, files);
        }
        while let Some((_time, id)) = walk.by_time.pop() {
            if let Some((commit, files)) = walk.waiting.remove(&id) {
                walk.visit(&commit, files);
            }
        }
        for log in &mut walk.logs {
            log.sort_by_key(|logged| Reverse((logged.time, logged.commit)));
        }
        walk.logs
    }

    fn enqueue(&mut self, commit: Commit, files: Vec<FileInCommit>) {
        if files.is_empty() {
            return;
        }
        let Some((_commit, waiting)) = self.waiting.get_mut(&commit.id) else {
            self.by_time.push((commit.time, commit.id));
            self.waiting.insert(commit.id, (commit, files));
            return;
        };
        for file in files {
            match waiting.iter_mut().find(|other| other.log == file.log) {
                // A merged branch has come back to where it started.
                Some(other) if file.merged_by.is_none() => *other = file,
                Some(_) => {}
                None => waiting.push(file),
            }
        }
    }

    fn visit(&mut self, commit: &Commit, mut files: Vec<FileInCommit>) {
        let visits = self.visits.entry(commit.id).or_default();
        *visits += 1;
        if *visits > MAX_VISITS {
            return;
        }
        if self
            .facts
            .stored::<bool>(&has_logs_key(commit.id))
            .is_some()
        {
            files.retain(|file| !self.take_stored_log(commit.id, file));
        }
        let repo = &self.facts.repo;
        if files.is_empty() {
            return;
        }
        // What a root commit adds, it neither fixes nor moves.
        let Some(parent) = commit.parents.first().and_then(|id| repo.commit(id)) else {
            return;
        };
        let Some(changes) = repo.diff_trees(Some(parent.tree), commit.tree, Some(&self.names))
        else {
            return;
        };
        let changed: Vec<FileInCommit> = files
            .extract_if(.., |file| Change::find(&changes, &file.path).is_some())
            .collect();
        self.enqueue(parent, files);
        for file in changed {
            if self.followed[file.log].insert(commit.id) {
                self.follow_change(commit, &file);
            }
        }
    }

    /// Adds the rest of the file's log from the index. Says whether it was there.
    fn take_stored_log(&mut self, start: Id, file: &FileInCommit) -> bool {
        let key = log_key(self.facts, start, &file.path);
        let Some(stored) = self.facts.stored::<Vec<LoggedChange>>(&key) else {
            return false;
        };
        for mut logged in stored {
            if self.followed[file.log].insert(logged.commit) {
                logged.merged_by = file.merged_by.or(logged.merged_by);
                self.logs[file.log].push(logged);
            }
        }
        true
    }

    /// Takes a file that differs from the first parent's to the parents that it came from.
    fn follow_change(&mut self, commit: &Commit, file: &FileInCommit) {
        let mut sources = Vec::new();
        for parent in &commit.parents {
            if let Some(parent) = self.facts.repo.commit(parent)
                && let Some(change) = self.change_from(&parent, commit, file)
            {
                sources.push((parent, change));
            }
        }
        let unchanged = sources
            .iter()
            .position(|(_, change)| change.old == change.new);
        if let Some(unchanged) = unchanged {
            sources = vec![sources.swap_remove(unchanged)];
        }
        for (parent, change) in sources {
            if let Some(blob) = change.old {
                let mut in_parent = FileInCommit {
                    path: change.old_path().to_owned(),
                    blob,
                    ..*file
                };
                if parent.id != commit.parents[0] {
                    in_parent.merged_by = file.merged_by.or(Some(commit.id));
                }
                if !self.names.contains(&in_parent.path) {
                    self.names.push(in_parent.path.clone());
                }
                self.enqueue(parent, vec![in_parent]);
            }
            if !commit.is_merge() {
                self.logs[file.log].push(LoggedChange {
                    commit: commit.id,
                    time: commit.time,
                    merged_by: file.merged_by,
                    change,
                });
            }
        }
    }

    fn change_from(&self, parent: &Commit, commit: &Commit, file: &FileInCommit) -> Option<Change> {
        // Most changes are edits, for which no renames need be looked for.
        if let Some(old) = self.facts.repo.file_at(&parent.tree, &file.path) {
            return Some(change_in_place(&file.path, Some(old), Some(file.blob)));
        }
        let info = self.facts.commit_info(&commit.id)?;
        change_from_parent(self.facts, &info, &parent.id, &file.path, file.blob)
    }
}

fn files_of(facts: &Facts, commit: &Commit, paths: &[String]) -> Vec<FileInCommit> {
    let mut files = Vec::new();
    for (log, path) in paths.iter().enumerate() {
        if let Some(blob) = facts.repo.file_at(&commit.tree, path) {
            files.push(FileInCommit {
                log,
                path: path.clone(),
                blob,
                merged_by: None,
            });
        }
    }
    files
}
