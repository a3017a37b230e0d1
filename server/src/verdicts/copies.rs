//! Finds the commits that are one fix: an original and its cherry-picked copies.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::reverts::reapplied_commit;
use super::ruling::Ruling;
use crate::history::{FileEdit, History, Node};
use crate::model::SyntaxLimit;
use crate::paths;

/// How many earlier groups with the same fingerprint are tried for a fix. It keeps a history with
/// thousands of identical fixes from taking quadratic time.
const MAX_GROUPS_TRIED: usize = 8;

/// A hash of something that a fix shares with its copies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CopyFingerprint {
    /// The original that its message names, or else the commit itself.
    Original(u64),
    /// The lines that it changes, and the functions that they are in.
    Patch(u64),
    /// Its subject, author date and functions, which outlast a resolved conflict.
    Authorship(u64),
}

/// Sorts the rulings that count into groups that are each one fix. A group holds indexes in
/// `rulings`, oldest commit first.
pub(super) fn group_copies(history: &History<'_>, rulings: &[Ruling]) -> Vec<Vec<usize>> {
    let mut oldest_first: Vec<usize> = (0..rulings.len())
        .filter(|index| rulings[*index].counts())
        .collect();
    oldest_first.sort_by_key(|index| history.commit(rulings[*index].node).time);

    let mut groups = CopyGroups {
        history,
        rulings,
        members: Vec::new(),
        by_fingerprint: FxHashMap::default(),
    };
    for index in oldest_first {
        groups.add(index);
    }
    groups.members
}

struct CopyGroups<'a> {
    history: &'a History<'a>,
    rulings: &'a [Ruling],
    /// By group, the indexes of its rulings.
    members: Vec<Vec<usize>>,
    /// The groups that have a member with each fingerprint, oldest first.
    by_fingerprint: FxHashMap<CopyFingerprint, Vec<usize>>,
}

impl CopyGroups<'_> {
    /// Puts a ruling into the group of its original, or else into a new one.
    fn add(&mut self, index: usize) {
        let ruling = &self.rulings[index];
        let fingerprints = fingerprints(self.history, ruling);
        let found = fingerprints
            .iter()
            .find_map(|shared| self.find_group(ruling.node, *shared));
        let group = match found {
            Some(group) => group,
            None => {
                self.members.push(Vec::new());
                self.members.len() - 1
            }
        };
        self.members[group].push(index);
        for fingerprint in fingerprints {
            self.by_fingerprint
                .entry(fingerprint)
                .or_default()
                .push(group);
        }
    }

    /// The newest group that has this fingerprint, and holds only copies of `node`.
    fn find_group(&self, node: Node, shared: CopyFingerprint) -> Option<usize> {
        let oldest_first = self.by_fingerprint.get(&shared)?;
        for &group in oldest_first.iter().rev().take(MAX_GROUPS_TRIED) {
            let mut others = self.members[group]
                .iter()
                .map(|index| self.rulings[*index].node);
            if others.all(|other| are_copies(self.history, node, other, shared)) {
                return Some(group);
            }
        }
        None
    }
}

/// Whether two commits that share a fingerprint are one fix.
fn are_copies(history: &History<'_>, one: Node, other: Node, shared: CopyFingerprint) -> bool {
    match shared {
        CopyFingerprint::Original(_) => true,
        // The same change made twice in one line of history was needed twice.
        CopyFingerprint::Patch(_) => are_on_parallel_branches(history, one, other),
        CopyFingerprint::Authorship(_) => {
            (is_recommitted(history, one) || is_recommitted(history, other))
                && are_on_parallel_branches(history, one, other)
        }
    }
}

fn are_on_parallel_branches(history: &History<'_>, one: Node, other: Node) -> bool {
    !history.graph.reaches(one.max(other), one.min(other))
}

/// A cherry-pick or a rebase keeps the author date and sets a new committer date.
fn is_recommitted(history: &History<'_>, node: Node) -> bool {
    let commit = history.commit(node);
    commit.time != commit.author_time
}

/// A fix's fingerprints, the strongest evidence first.
fn fingerprints(history: &History<'_>, ruling: &Ruling) -> [CopyFingerprint; 3] {
    let commit = history.commit(ruling.node);
    let names: Vec<Vec<&str>> = ruling.edits.iter().map(changed_names).collect();
    let authorship = hash((&commit.subject, commit.author_time, &names));

    let mut patches = Vec::new();
    for (edit, names) in ruling.edits.iter().zip(&names) {
        let path = &edit.change.path;
        patches.push(match edit.delta.limit {
            // Its lines are unknown, and two unknown patches must not look the same.
            Some(SyntaxLimit::Missing | SyntaxLimit::Size | SyntaxLimit::Failed) => {
                hash((path, authorship))
            }
            _ => hash((path, names, edit.delta.patch_hash)),
        });
    }
    [
        CopyFingerprint::Original(hash_of_original(history, ruling.node)),
        CopyFingerprint::Patch(hash(patches)),
        CopyFingerprint::Authorship(authorship),
    ]
}

fn hash_of_original(history: &History<'_>, node: Node) -> u64 {
    let graph = &history.graph;
    let picked_from = history
        .facts()
        .message_facts(history.commit(node))
        .picked_from
        .as_deref();
    if let Some(named) = picked_from
        && let Some(original) = graph.find_hash(named, graph.nodes().end)
    {
        return hash(original);
    }
    if let Some(original) = reapplied_commit(history, node) {
        return hash(original);
    }
    match picked_from {
        // The original is not in this history, but another copy may name it too.
        Some(named) => hash(named),
        None => hash(node),
    }
}

/// The names of the symbols that an edit changed, or else the file's name. They outlast a move.
fn changed_names(edit: &FileEdit) -> Vec<&str> {
    if edit.symbols.is_empty() {
        return vec![paths::file_name(&edit.change.path)];
    }
    edit.symbols
        .iter()
        .map(|symbol| symbol.old.qualified_name.as_str())
        .collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}
