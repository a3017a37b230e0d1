//! Groups commits into the pull requests and topic branches that they were written on.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::{Graph, MergedCommits, Node};
use super::imports::ImportIndex;
use super::long_branches::{BranchLength, BranchOutline, max_topic_commits};
use super::scope::Scope;
use crate::facts::CommitInfo;
use crate::model::Id;

/// Merges from the base do not add to a branch's size, so this many times the limit is read to
/// find the branch's own commits among them.
const READ_PER_OWN_COMMIT: usize = 4;

/// A short-lived branch. Its commits are one fix.
pub struct Branch {
    /// `None` for the unmerged branch that is checked out.
    pub merge: Option<Node>,
    /// The branch's own commits, without merges, parents before children.
    pub members: Vec<Node>,
    /// The commits that shipped together with it: its members, and those of the short-lived
    /// branches that were merged into it or that it was merged into.
    pub unshipped: Arc<[Node]>,
    /// It has too many commits for its title to speak of each.
    pub is_long: bool,
}

#[derive(Default)]
pub(super) struct BranchIndex {
    branches: Vec<Branch>,
    /// Each member's index in `branches`.
    branch_of: FxHashMap<Node, usize>,
}

/// The commits and merges of a topic branch.
struct TopicCommits {
    /// Parents before children.
    nodes: Vec<Node>,
    length: BranchLength,
}

impl BranchIndex {
    pub fn build(scope: &Scope, graph: &Graph, imports: &ImportIndex) -> BranchIndex {
        let checked_out = checked_out_topic(scope, graph, imports);
        let mut index = BranchIndex::default();
        // Inner merges come first, so a commit belongs to the innermost branch that qualifies.
        for merged in graph.merged() {
            let Some(topic) = merged_topic(scope, graph, imports, merged) else {
                continue;
            };
            // The checked-out branch merged its base, to catch up with it.
            let brings_base = checked_out.as_ref().is_some_and(|own| {
                own.contains(merged.merge) && !topic.nodes.iter().any(|node| own.contains(*node))
            });
            if !brings_base {
                index.add(graph, Some(merged.merge), topic);
            }
        }
        if let Some(topic) = checked_out {
            index.add(graph, None, topic);
        }
        index
    }

    pub fn get(&self, node: Node) -> Option<&Branch> {
        let index = self.branch_of.get(&node)?;
        Some(&self.branches[*index])
    }

    /// Adds a branch. Those of its commits that belong to a branch within it stay that one's.
    fn add(&mut self, graph: &Graph, merge: Option<Node>, mut topic: TopicCommits) {
        topic.nodes.retain(|node| !graph.commit(*node).is_merge());
        let commits: Arc<[Node]> = topic.nodes.into();
        let mut members = Vec::new();
        for &node in commits.iter() {
            match self.branch_of.get(&node) {
                Some(&inner) => self.branches[inner].unshipped = commits.clone(),
                None => members.push(node),
            }
        }
        for &node in &members {
            self.branch_of.insert(node, self.branches.len());
        }
        self.branches.push(Branch {
            merge,
            members,
            unshipped: commits,
            is_long: topic.length == BranchLength::Long,
        });
    }
}

impl TopicCommits {
    /// `None` when the `outline` is that of a long-lived branch.
    fn new(scope: &Scope, outline: &BranchOutline<'_>, nodes: Vec<Node>) -> Option<TopicCommits> {
        match outline.length(scope) {
            BranchLength::LongLived => None,
            length => Some(TopicCommits { nodes, length }),
        }
    }

    fn contains(&self, node: Node) -> bool {
        self.nodes.binary_search(&node).is_ok()
    }
}

/// The topic branch that is checked out. `None` on a long-lived branch.
fn checked_out_topic(scope: &Scope, graph: &Graph, imports: &ImportIndex) -> Option<TopicCommits> {
    let head = scope.head.as_ref()?;
    let mut commits: Vec<Arc<CommitInfo>> = Vec::new();
    let mut nodes = Vec::new();
    for id in commits_ahead_of_base(scope, head.id) {
        if let Some(node) = graph.find(&id) {
            // What the branch imports has shipped in its own repository.
            if imports.imported_by(node).is_some() {
                continue;
            }
            nodes.push(node);
        }
        if let Some(commit) = scope.facts.commit_info(&id) {
            commits.push(commit);
        }
    }
    nodes.sort_unstable();
    let outline = BranchOutline {
        name: scope.branch_rules().checked_out.name(),
        is_pull_request: false,
        tip: head.id,
        commits: commits.iter().map(Arc::as_ref).collect(),
    };
    TopicCommits::new(scope, &outline, nodes)
}

/// There are none unless the head is on a topic branch.
fn commits_ahead_of_base(scope: &Scope, head: Id) -> Vec<Id> {
    let max_read = READ_PER_OWN_COMMIT * (max_topic_commits(&scope.config) + 1);
    let mut ahead_of_each_base: Vec<Vec<Id>> = Vec::new();
    for base in scope.branch_rules().topic_bases(scope.repo()) {
        match scope.repo().commits_between(&base, &head, max_read) {
            Ok(ahead) => ahead_of_each_base.push(ahead),
            Err(error) => {
                tracing::warn!(%base, "cannot compare the branch with its base: {error:#}")
            }
        }
    }
    // It was started from the base that it is least ahead of.
    ahead_of_each_base
        .into_iter()
        .min_by_key(Vec::len)
        .unwrap_or_default()
}

/// The topic branch that a merge brought in. `None` when it brought something else.
fn merged_topic(
    scope: &Scope,
    graph: &Graph,
    imports: &ImportIndex,
    merged: &MergedCommits,
) -> Option<TopicCommits> {
    // What the merge or its branch imports has shipped in its own repository.
    let repository = imports.imported_by(merged.merge);
    let max_read = READ_PER_OWN_COMMIT * (max_topic_commits(&scope.config) + 1);
    let mut nodes = Vec::new();
    for node in merged.nodes.clone() {
        if imports.imported_by(node) == repository {
            nodes.push(node);
        }
        if nodes.len() > max_read {
            return None;
        }
    }
    let tip = graph.commit(*nodes.last()?).id;
    let merge = graph.commit(merged.merge);
    let message = scope.facts.message_facts(merge).merge.as_ref()?;
    if !scope.branch_rules().merges_topic(message) {
        return None;
    }
    let outline = BranchOutline {
        name: message.source.as_deref(),
        is_pull_request: message.pull_request.is_some(),
        tip,
        commits: nodes.iter().map(|node| graph.commit(*node)).collect(),
    };
    TopicCommits::new(scope, &outline, nodes)
}
