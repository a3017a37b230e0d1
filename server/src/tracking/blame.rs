//! Finds the lines of the head that given commits wrote, as `git blame` does: each line is handed
//! from commit to parent until a commit is met whose diff adds it.
//!
//! The given commits are the *suspects*. A suspect owns every line of its diff. Any other commit
//! ends that by changing the line's text, but not by re-indenting it, wrapping it anew or moving
//! it, within its file or with its function to another.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::file_step::change_from_parent;
use super::moved_lines::MovedLines;
use crate::diff::{self, Hunk, Lines};
use crate::facts::{CommitInfo, Facts};
use crate::history::{Graph, Node, Scope};
use crate::languages::notebook;
use crate::model::{Change, Id};
use crate::store::{Keep, Key};

/// Asks which lines of a file of the head some commits of the window wrote.
#[derive(Serialize)]
pub struct BlameQuery<'a> {
    pub path: &'a str,
    pub suspects: Vec<Suspect<'a>>,
}

/// A commit, and the path at that time of the file in which it changed the code.
#[derive(PartialEq, Eq, Serialize)]
pub struct Suspect<'a> {
    pub commit: Id,
    pub path: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BlamedLine {
    /// In the head's version, from 0.
    pub line: u32,
    /// An index in the query's suspects.
    pub suspect: usize,
}

/// For each query, the lines that its suspects wrote, in order. Lines whose history is missing from
/// the clone are left out.
pub fn blame(scope: &Scope, queries: &[BlameQuery<'_>]) -> Vec<Vec<BlamedLine>> {
    let Some(head) = &scope.head else {
        return vec![Vec::new(); queries.len()];
    };
    // History is walked only if some answer is not in the index.
    let graph = OnceLock::new();
    queries
        .par_iter()
        .map(|query| {
            // Both change which parents a commit has, and so the answer.
            let grafts = (scope.repo().shallow_boundary(), scope.repo().replacements());
            let key = Key::new("blame", &(head.id, query, grafts));
            scope.facts.memo(&key, Keep::ManyRecent, || {
                let graph = graph.get_or_init(|| Graph::walk(&scope.facts, head.id, scope.since()));
                blame_file(scope, graph, head.id, query)
            })
        })
        .collect()
}

fn blame_file(scope: &Scope, graph: &Graph, head: Id, query: &BlameQuery<'_>) -> Vec<BlamedLine> {
    let Some(blob) = scope.blob(query.path) else {
        return Vec::new();
    };
    let Ok(text) = scope.facts.blob_text(query.path, blob) else {
        return Vec::new();
    };
    let mut walk = BlameWalk {
        facts: &scope.facts,
        graph,
        query,
        pending: BTreeMap::new(),
        found: Vec::new(),
    };
    walk.hand_over(
        walk.version(&head, query.path, blob),
        lines_to_blame(query.path, &text),
    );

    let oldest_suspect = query
        .suspects
        .iter()
        .filter_map(|suspect| graph.find(&suspect.commit))
        .min();
    while let Some((version, lines)) = walk.pending.pop_last() {
        let Some(node) = version.node else {
            break;
        };
        if Some(node) < oldest_suspect {
            break;
        }
        walk.visit(graph.commit(node), &version, lines);
    }
    walk.found.sort_unstable();
    walk.found
}

/// All lines, but for a notebook's blank ones: they stand for its outputs, which nobody wrote.
fn lines_to_blame(path: &str, text: &[u8]) -> Vec<OpenLine> {
    let lines = Lines::new(text);
    let is_notebook = notebook::is_notebook(path);
    (0..lines.count())
        .filter(|line| !(is_notebook && lines.get(*line).is_empty()))
        .map(|line| OpenLine {
            here: line,
            at_head: line,
        })
        .collect()
}

struct BlameWalk<'a> {
    facts: &'a Facts,
    graph: &'a Graph,
    query: &'a BlameQuery<'a>,
    /// Descendants sort last, so each version is visited once, with all the lines that reach it.
    pending: BTreeMap<FileVersion, Vec<OpenLine>>,
    found: Vec<BlamedLine>,
}

/// A file as one commit has it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct FileVersion {
    /// `None` for a commit from before the window.
    node: Option<Node>,
    path: String,
    blob: Id,
}

/// A line whose author has not been found yet.
#[derive(Clone, Copy)]
struct OpenLine {
    /// Its number in the version that it has been handed to.
    here: u32,
    at_head: u32,
}

/// How a version differs from that of one parent.
struct ParentDiff {
    parent: FileVersion,
    text: Vec<u8>,
    hunks: Vec<Hunk>,
}

impl BlameWalk<'_> {
    /// Hands the `lines` that reached a commit on to its parents, or blames it for them. They are
    /// dropped when an object is missing, or when the commit wrote them and is no suspect.
    fn visit(&mut self, commit: &CommitInfo, version: &FileVersion, mut lines: Vec<OpenLine>) {
        let Some(parents) = self.parent_versions(commit, version) else {
            return;
        };
        if let Some(same) = parents.iter().find(|parent| parent.blob == version.blob) {
            self.hand_over(same.clone(), lines);
            return;
        }
        let Ok(text) = self.facts.blob_text(&version.path, version.blob) else {
            return;
        };
        let new = Lines::new(&text);
        let Some(diffs) = self.diff_against(parents, &new) else {
            return;
        };
        for diff in &diffs {
            let backwards: Vec<Hunk> = diff.hunks.iter().map(Hunk::reversed).collect();
            self.hand_over_found(&diff.parent, &mut lines, |line| {
                diff::map_line(&backwards, line).kept_at()
            });
        }

        // What is left is new in this commit's diff.
        let visited = Suspect {
            commit: commit.id,
            path: &version.path,
        };
        let suspects = &self.query.suspects;
        if let Some(suspect) = suspects.iter().position(|suspect| *suspect == visited) {
            for line in lines {
                self.found.push(BlamedLine {
                    line: line.at_head,
                    suspect,
                });
            }
            return;
        }
        for diff in &diffs {
            if lines.is_empty() {
                return;
            }
            let moved = MovedLines::find(&Lines::new(&diff.text), &new, &diff.hunks);
            self.hand_over_found(&diff.parent, &mut lines, |line| moved.source(line));
        }
        let has_suspect_elsewhere = suspects.iter().any(|suspect| suspect.path != version.path);
        if has_suspect_elsewhere && !lines.is_empty() && !commit.is_merge() {
            self.hand_over_moved_functions(commit, version, &new, lines);
        }
    }

    /// The file in each parent that has it. As in git, a parent with the very same contents stands
    /// alone. `None` when the clone lacks a tree or a commit.
    fn parent_versions(
        &self,
        commit: &CommitInfo,
        version: &FileVersion,
    ) -> Option<Vec<FileVersion>> {
        let path = &version.path;
        // The changes against the first parent are in the index, so no tree is read for that one.
        let in_first_parent = match Change::find(self.facts.changes(commit)?, path) {
            Some(change) => change.old,
            None => Some(version.blob),
        };
        for (index, parent) in commit.parents.iter().enumerate() {
            let mut blob = in_first_parent;
            if index > 0 {
                let tree = self.facts.commit_info(parent)?.tree;
                blob = self.facts.repo.file_at(&tree, path);
            }
            if blob == Some(version.blob) {
                return Some(vec![self.version(parent, path, version.blob)]);
            }
        }
        let mut versions = Vec::new();
        for (index, parent) in commit.parents.iter().enumerate() {
            if index == 0
                && let Some(blob) = in_first_parent
            {
                versions.push(self.version(parent, path, blob));
            } else if let Some(change) =
                change_from_parent(self.facts, commit, parent, path, version.blob)
                && let Some(blob) = change.old
            {
                versions.push(self.version(parent, change.old_path(), blob));
            }
        }
        Some(versions)
    }

    /// `None` when a parent's version cannot be read.
    fn diff_against(&self, parents: Vec<FileVersion>, new: &Lines<'_>) -> Option<Vec<ParentDiff>> {
        let mut diffs = Vec::new();
        for parent in parents {
            let text = self.facts.blob_text(&parent.path, parent.blob).ok()?;
            let hunks = diff::diff(&Lines::new(&text), new);
            diffs.push(ParentDiff {
                parent,
                text,
                hunks,
            });
        }
        Some(diffs)
    }

    /// Hands the lines of the functions that a commit moved here back to their earlier files.
    fn hand_over_moved_functions(
        &mut self,
        commit: &CommitInfo,
        version: &FileVersion,
        new: &Lines<'_>,
        mut lines: Vec<OpenLine>,
    ) {
        let Some(changes) = self.facts.changes_with_renames(commit) else {
            return;
        };
        let Some(parent) = commit.parents.first() else {
            return;
        };
        let Some(change) = Change::find(&changes, &version.path) else {
            return;
        };
        if changes.len() == 1 {
            return;
        }
        for moved in self.facts.moves_into(commit, change).iter() {
            let source = changes
                .iter()
                .find(|change| change.old_path() == moved.from);
            let Some(blob) = source.and_then(|source| source.old) else {
                continue;
            };
            let Ok(text) = self.facts.blob_text(&moved.from, blob) else {
                continue;
            };
            let function = Hunk {
                old: moved.old.start_line..moved.old.end_line + 1,
                new: moved.new.start_line..moved.new.end_line + 1,
            };
            let kept = MovedLines::find(&Lines::new(&text), new, &[function]);
            let earlier = self.version(parent, &moved.from, blob);
            self.hand_over_found(&earlier, &mut lines, |line| kept.source(line));
        }
    }

    /// Hands over those of `lines` that `find` knows in the version `to`, and keeps the rest.
    fn hand_over_found(
        &mut self,
        to: &FileVersion,
        lines: &mut Vec<OpenLine>,
        find: impl Fn(u32) -> Option<u32>,
    ) {
        let mut found = Vec::new();
        for line in std::mem::take(lines) {
            match find(line.here) {
                Some(here) => found.push(OpenLine { here, ..line }),
                None => lines.push(line),
            }
        }
        self.hand_over(to.clone(), found);
    }

    fn hand_over(&mut self, to: FileVersion, lines: Vec<OpenLine>) {
        if !lines.is_empty() {
            self.pending.entry(to).or_default().extend(lines);
        }
    }

    fn version(&self, commit: &Id, path: &str, blob: Id) -> FileVersion {
        FileVersion {
            node: self.graph.find(commit),
            path: path.to_owned(),
            blob,
        }
    }
}
