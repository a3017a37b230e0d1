//! Groups commits into the pull requests and topic branches that they were written on.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node};
use super::scope::Scope;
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
    pub unshipped: Vec<Node>,
}

#[derive(Default)]
pub(super) struct BranchIndex {
    branches: Vec<Branch>,
    /// Each member's index in `branches`.
    branch_of: FxHashMap<Node, usize>,
}

impl BranchIndex {
    pub fn build(scope: &Scope, graph: &Graph) -> BranchIndex {
        let max_commits = scope.config.thresholds.branch_commits.get() as usize;
        let checked_out = checked_out_topic(scope, graph, max_commits);
        let mut index = BranchIndex::default();
        // Inner merges come first, so a commit belongs to the innermost branch that qualifies.
        for merged in graph.merged() {
            let without_merges = merged
                .nodes
                .clone()
                .filter(|node| !graph.commit(*node).is_merge());
            let commits: Vec<Node> = without_merges.take(max_commits + 1).collect();
            if commits.is_empty() || commits.len() > max_commits {
                continue;
            }
            // The checked-out branch merged its base, to catch up with it.
            let brings_base = checked_out.contains(&merged.merge)
                && !commits.iter().any(|node| checked_out.contains(node));
            if !brings_base && merges_topic(scope, graph, merged.merge) {
                index.add(Some(merged.merge), commits);
            }
        }
        let mut unmerged = checked_out;
        unmerged.retain(|node| !graph.commit(*node).is_merge());
        unmerged.sort_unstable();
        index.add(None, unmerged);
        index
    }

    pub fn get(&self, node: Node) -> Option<&Branch> {
        let index = self.branch_of.get(&node)?;
        Some(&self.branches[*index])
    }

    /// Adds a branch. Those of its `commits` that belong to a branch within it stay that one's.
    fn add(&mut self, merge: Option<Node>, commits: Vec<Node>) {
        let mut members = Vec::new();
        for &node in &commits {
            match self.branch_of.get(&node) {
                Some(&inner) => self.branches[inner].unshipped.clone_from(&commits),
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
        });
    }
}

/// The commits and merges of the topic branch that is checked out. There are none on a long-lived
/// branch, or on one of more than `max_commits`.
fn checked_out_topic(scope: &Scope, graph: &Graph, max_commits: usize) -> Vec<Node> {
    let Some(head) = &scope.head else {
        return Vec::new();
    };
    let max_read = READ_PER_OWN_COMMIT * (max_commits + 1);
    let mut ahead_of_each_base: Vec<Vec<Id>> = Vec::new();
    for base in scope.branch_rules().topic_bases(scope.repo()) {
        match scope.repo().commits_between(&base, &head.id, max_read) {
            Ok(ahead) => ahead_of_each_base.push(ahead),
            Err(error) => {
                tracing::warn!(%base, "cannot compare the branch with its base: {error:#}")
            }
        }
    }
    // It was started from the base that it is least ahead of.
    let ahead = ahead_of_each_base
        .into_iter()
        .min_by_key(Vec::len)
        .unwrap_or_default();
    let commits = ahead.iter().filter_map(|id| scope.facts.commit_info(id));
    if commits.filter(|commit| !commit.is_merge()).count() > max_commits {
        return Vec::new();
    }
    ahead.iter().filter_map(|id| graph.find(id)).collect()
}

fn merges_topic(scope: &Scope, graph: &Graph, merge: Node) -> bool {
    match &scope.facts.message_facts(graph.commit(merge)).merge {
        Some(message) => scope.branch_rules().merges_topic(message),
        None => false,
    }
}
