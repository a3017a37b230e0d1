//! Commits, numbered so that most questions about ancestry are a comparison of two numbers.
//!
//! Commits are numbered depth first, first parents first, each after its parents:
//!
//! ```text
//! 0 --- 1 --------- 4 --- 5    the first-parent line
//!  \               /
//!   2 --------- 3              a merged branch
//! ```
//!
//! What a merge brought in thus lies side by side just below it (`2..4`). Each commit ends a *run*
//! of consecutive numbers that are all in its history: `2..=3` for commit 3, and everything from 0
//! for a commit of the first-parent line.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::{OnCommit, commits_since};
use crate::facts::{CommitInfo, Facts};
use crate::model::Id;

/// A commit's number in a [`Graph`]. An ancestor's is always lower.
pub type Node = u32;

#[derive(Default)]
pub struct Graph {
    /// By node.
    commits: Vec<Arc<CommitInfo>>,
    nodes: FxHashMap<Id, Node>,
    /// By node, where its run starts.
    run_starts: Vec<Node>,
    merged: Vec<MergedCommits>,
}

/// The commits that a merge brought in through one of its later parents.
pub struct MergedCommits {
    pub merge: Node,
    pub nodes: Range<Node>,
}

/// A commit whose parents are being numbered.
struct OpenCommit {
    commit: Arc<CommitInfo>,
    /// The next free number as each parent was entered, and again once the last one is done.
    boundaries: Vec<Node>,
}

impl Graph {
    /// Every commit that `head` reaches back to the time `since`, and some older ones at that edge.
    pub fn walk(facts: &Facts, head: Id, since: i64) -> Graph {
        Graph::walk_telling(facts, head, since, &mut |_commit| {})
    }

    /// Like [`Graph::walk`], and `on_commit` is told of each commit as soon as it is read.
    pub(super) fn walk_telling(
        facts: &Facts,
        head: Id,
        since: i64,
        on_commit: OnCommit<'_>,
    ) -> Graph {
        let mut unnumbered = commits_since(facts, head, since, on_commit);
        let mut graph = Graph::default();
        // History can be deeper than the call stack, so the search keeps a stack of its own.
        let mut stack: Vec<OpenCommit> = Vec::new();
        let mut entering = Some(head);
        loop {
            if let Some(commit) = entering.and_then(|id| unnumbered.remove(&id)) {
                stack.push(OpenCommit {
                    commit,
                    boundaries: Vec::new(),
                });
            }
            let Some(mut open) = stack.pop() else {
                return graph;
            };
            entering = open.commit.parents.get(open.boundaries.len()).copied();
            open.boundaries.push(graph.nodes().end);
            match entering {
                Some(_) => stack.push(open),
                None => graph.give_next_number(open),
            }
        }
    }

    fn give_next_number(&mut self, open: OpenCommit) {
        let node = self.nodes().end;
        for later_parent in open.boundaries.windows(2).skip(1) {
            self.merged.push(MergedCommits {
                merge: node,
                nodes: later_parent[0]..later_parent[1],
            });
        }
        self.run_starts.push(open.boundaries[0]);
        self.nodes.insert(open.commit.id, node);
        self.commits.push(open.commit);
    }

    /// Every node, parents before children.
    pub fn nodes(&self) -> Range<Node> {
        0..self.commits.len() as Node
    }

    pub fn commit(&self, node: Node) -> &CommitInfo {
        &self.commits[node as usize]
    }

    pub fn find(&self, id: &Id) -> Option<Node> {
        self.nodes.get(id).copied()
    }

    /// The commit that a hash names. For an abbreviated one, that is the newest below `before`.
    pub fn find_hash(&self, hash: &str, before: Node) -> Option<Node> {
        if let Some(id) = Id::from_hex(hash.as_bytes()) {
            return self.find(&id);
        }
        (0..before)
            .rev()
            .find(|node| self.commit(*node).id.starts_with(hash))
    }

    /// The parents of a commit that are in the graph.
    pub fn parents(&self, node: Node) -> impl Iterator<Item = Node> + '_ {
        self.commit(node)
            .parents
            .iter()
            .filter_map(|id| self.find(id))
    }

    pub fn first_parent(&self, node: Node) -> Option<Node> {
        self.find(self.commit(node).parents.first()?)
    }

    /// The head and its first parents, newest first.
    pub fn mainline(&self) -> impl Iterator<Item = Node> + '_ {
        std::iter::successors(self.nodes().last(), |node| self.first_parent(*node))
    }

    /// What each merge brought in. A merge within a merged branch comes before that branch's.
    pub fn merged(&self) -> &[MergedCommits] {
        &self.merged
    }

    /// Whether every lower node lies in this one's history, as on the first-parent line.
    pub fn reaches_all_below(&self, node: Node) -> bool {
        self.run_starts[node as usize] == 0
    }

    /// Whether `ancestor` is `node` or lies in its history.
    pub fn reaches(&self, node: Node, ancestor: Node) -> bool {
        if ancestor > node {
            return false;
        }
        if self.run_contains(node, ancestor) {
            return true;
        }
        // The search ends at the first-parent line, whose runs hold everything, so it is short.
        let mut pending = vec![node];
        let mut seen = FxHashSet::default();
        while let Some(node) = pending.pop() {
            if self.run_contains(node, ancestor) {
                return true;
            }
            for parent in self.parents(node) {
                if parent < ancestor {
                    continue;
                }
                let is_new = seen.insert(parent);
                if is_new {
                    pending.push(parent);
                }
            }
        }
        false
    }

    fn run_contains(&self, node: Node, other: Node) -> bool {
        (self.run_starts[node as usize]..=node).contains(&other)
    }
}
