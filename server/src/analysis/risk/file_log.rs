//! Who added and edited each of the head's product files, and when.
//!
//! It is like `git log --follow` for all files at once. It needs no parsing, so it can cover a
//! longer span than the window.
//!
//! A *sweep* is a commit too wide to say anything about one file, such as a reformatting. Its edits
//! are left out, but the files that it adds are logged.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::history::{History, Node, Scope};
use crate::model::Id;
use crate::store::Keep;
use crate::tracking::follow_path;
use crate::verdicts::{FilesToRead, is_release, sweep_reason};

#[derive(Default, Serialize, Deserialize)]
pub struct FileLog {
    /// Every commit of the span but the merges, parents first.
    commits: Vec<LoggedCommit>,
    /// Each as `Name <email>`, before any mailmap.
    authors: Vec<String>,
    /// By the path that the file has at the head.
    files: BTreeMap<String, LoggedFile>,
}

#[derive(Serialize, Deserialize)]
pub struct LoggedCommit {
    pub id: Id,
    pub time: i64,
    /// An index in [`FileLog::authors`].
    pub author: u32,
}

/// A file's commits, as indexes in [`FileLog::commits`].
#[derive(Default, Serialize, Deserialize)]
struct LoggedFile {
    addition: Option<u32>,
    /// Ascending, and without sweeps.
    edits: Vec<u32>,
}

/// What one commit did to product files, by the paths that they have at the head.
#[derive(Default)]
struct CommitFootprint {
    author: String,
    added: Vec<String>,
    edited: Vec<String>,
}

impl FileLog {
    /// The log of the commits from the time `since` on.
    pub fn since(scope: &Scope, since: i64) -> FileLog {
        let key = scope.key("file log", &since);
        scope.facts.memo(&key, Keep::FewRecent, || {
            FileLog::read(&History::since(scope, since))
        })
    }

    pub fn commits(&self) -> &[LoggedCommit] {
        &self.commits
    }

    pub fn authors(&self) -> &[String] {
        &self.authors
    }

    /// Each file's path, in order, with its edits as indexes in [`FileLog::commits`].
    pub fn edits_by_file(&self) -> impl Iterator<Item = (&str, &[u32])> {
        self.files
            .iter()
            .map(|(path, file)| (path.as_str(), file.edits.as_slice()))
    }

    /// The commits that edited a file, sweeps aside.
    pub fn edits_of(&self, path: &str) -> impl Iterator<Item = &LoggedCommit> {
        let edits: &[u32] = match self.files.get(path) {
            Some(file) => &file.edits,
            None => &[],
        };
        edits.iter().map(|index| &self.commits[*index as usize])
    }

    /// The commit that added a file, if that is in the log's span.
    pub fn addition_of(&self, path: &str) -> Option<&LoggedCommit> {
        let index = self.files.get(path)?.addition?;
        Some(&self.commits[index as usize])
    }

    /// The window's releases that edited one of the `wanted` files. Finding them reads blobs, so
    /// the log itself does not hold them.
    pub fn releases_in_window(&self, scope: &Scope, wanted: FilesToRead<'_>) -> FxHashSet<Id> {
        let key = scope.key("releases", &wanted.only_paths());
        let releases: Vec<Id> = scope.facts.memo(&key, Keep::ManyRecent, || {
            let mut commits = Vec::new();
            for path in self.files.keys().filter(|path| wanted.includes(path)) {
                let recent = self
                    .edits_of(path)
                    .filter(|edit| edit.time >= scope.since());
                commits.extend(recent.map(|edit| edit.id));
            }
            commits.sort_unstable();
            commits.dedup();
            commits
                .into_par_iter()
                .filter(|id| is_known_release(scope, id))
                .collect()
        });
        releases.into_iter().collect()
    }

    fn read(history: &History<'_>) -> FileLog {
        history.read_changes();
        let nodes = history.commits();
        let footprints = history.map_parallel(&nodes, |node| read_commit(history, node));

        let mut log = FileLog::default();
        let mut author_indexes: FxHashMap<String, u32> = FxHashMap::default();
        for (node, footprint) in nodes.into_iter().zip(footprints) {
            let commit = history.commit(node);
            let index = log.commits.len() as u32;
            let author = log.author_index(footprint.author, &mut author_indexes);
            log.commits.push(LoggedCommit {
                id: commit.id,
                time: commit.time,
                author,
            });
            for path in footprint.added {
                let file = log.files.entry(path).or_default();
                if file.addition.is_none() {
                    file.addition = Some(index);
                }
            }
            for path in footprint.edited {
                let file = log.files.entry(path).or_default();
                // Two files of one commit can lead to the same file of the head.
                if file.edits.last() != Some(&index) {
                    file.edits.push(index);
                }
            }
        }
        // A file that was product code may since have moved among the tests.
        log.files.retain(|path, _| history.scope.is_product(path));
        log
    }

    /// The index of `author`, who is added if not yet among the `known`.
    fn author_index(&mut self, author: String, known: &mut FxHashMap<String, u32>) -> u32 {
        if let Some(index) = known.get(&author) {
            return *index;
        }
        let index = self.authors.len() as u32;
        self.authors.push(author.clone());
        known.insert(author, index);
        index
    }
}

/// A commit that the clone cannot show is taken for no release.
fn is_known_release(scope: &Scope, id: &Id) -> bool {
    let Some(commit) = scope.facts.commit_info(id) else {
        return false;
    };
    let Some(changes) = scope.facts.changes_with_renames(&commit) else {
        return false;
    };
    is_release(scope, &commit, &changes)
}

/// What the clone lacks is left empty. Of a sweep, only the additions count.
fn read_commit(history: &History<'_>, node: Node) -> CommitFootprint {
    let scope = history.scope;
    let commit = history.commit(node);
    let mut footprint = CommitFootprint::default();
    if let Some(object) = scope.repo().commit(&commit.id) {
        footprint.author = object.author;
    }
    let Some(changes) = history.changes_with_renames(node) else {
        return footprint;
    };
    let is_sweep = sweep_reason(scope, commit, &changes).is_some();
    for change in changes.iter() {
        let is_addition = change.is_addition();
        if (is_sweep && !is_addition) || !scope.is_product_change(change) {
            continue;
        }
        let Some(path_at_head) = follow_path(history, node, change) else {
            continue;
        };
        if is_addition {
            footprint.added.push(path_at_head);
        } else {
            footprint.edited.push(path_at_head);
        }
    }
    footprint
}
