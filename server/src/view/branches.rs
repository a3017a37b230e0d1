//! Groups commits into the pull requests and topic branches that they were written on.

use rustc_hash::FxHashMap;

use super::{Graph, Node, Scope};
use crate::classify::Merge;
use crate::model::Id;

/// A short-lived branch: its commits are one fix.
pub struct Branch {
    /// `None` for the unmerged branch that is checked out.
    pub merge: Option<Node>,
    /// Without merges; parents before children.
    pub members: Vec<Node>,
}

#[derive(Default)]
pub struct Branches {
    all: Vec<Branch>,
    of: FxHashMap<Node, usize>,
}

impl Scope {
    fn is_main(&self, name: &str) -> bool {
        matches!(name, "main" | "master" | "trunk")
            || self.base.as_ref().is_some_and(|base| base.branch.as_deref() == Some(name))
    }

    fn is_long_lived(&self, name: &str) -> bool {
        self.is_main(name)
            || name == "develop"
            || name.starts_with("release")
            || self.config.fixes.long_lived_branches.matches(name)
    }

    /// Whether a merge brought in a short-lived branch, going by its message.
    fn is_topic(&self, merge: &Merge) -> bool {
        let Some(source) = merge.source.as_deref() else { return !merge.is_sync };
        // A pull request from `main` into `main` comes from a fork.
        let on_main = self.head.as_ref().is_some_and(|head| head.branch.as_deref().is_none_or(|name| name == source));
        !merge.is_sync && (!self.is_long_lived(source) || (merge.request.is_some() && self.is_main(source) && on_main))
    }

    /// When a topic branch is checked out, the commits that it is measured against: the base, and its local twin.
    pub(super) fn topic_bases(&self) -> Vec<Id> {
        let branch = self.head.as_ref().and_then(|head| head.branch.as_deref());
        let Some(base) = self.base.as_ref().filter(|_| branch.is_some_and(|name| !self.is_long_lived(name))) else {
            return Vec::new();
        };
        let local = base.branch.as_ref().and_then(|name| self.repo().resolve(&format!("refs/heads/{name}")).ok());
        [base.id].into_iter().chain(local.map(|local| local.id).filter(|id| *id != base.id)).collect()
    }

    /// The commits of the checked-out topic branch, if there are few enough of them.
    fn unmerged(&self, graph: &Graph, limit: usize) -> Option<Vec<Node>> {
        let head = self.head.as_ref()?.id;
        // Merges from the base do not add to a branch's size, so some more are read.
        let beyond = self
            .topic_bases()
            .into_iter()
            .filter_map(|base| self.repo().commits_between(&base, &head, 4 * limit + 4).ok());
        let ids = beyond.min_by_key(Vec::len)?;
        let size = ids.iter().filter(|id| self.facts.note(id).is_some_and(|note| !note.is_merge())).count();
        (size <= limit).then(|| ids.iter().filter_map(|id| graph.find(id)).collect())
    }
}

impl Branches {
    pub fn of(scope: &Scope, graph: &Graph) -> Branches {
        let limit = scope.config.thresholds.branch_commits.0 as usize;
        let is_commit = |node: &Node| !graph.note(*node).is_merge();
        let mut branches = Branches::default();
        // Inner merges come first, so a commit belongs to the innermost branch that qualifies.
        for (merge, brought) in &graph.merges {
            let members: Vec<Node> = brought.clone().filter(is_commit).take(limit + 1).collect();
            let says_topic =
                || scope.facts.said(graph.note(*merge)).merge.as_ref().is_some_and(|merge| scope.is_topic(merge));
            if (1..=limit).contains(&members.len()) && says_topic() {
                branches.add(Some(*merge), members);
            }
        }
        if let Some(mut members) = scope.unmerged(graph, limit) {
            members.retain(is_commit);
            members.sort_unstable();
            branches.add(None, members);
        }
        branches
    }

    fn add(&mut self, merge: Option<Node>, mut members: Vec<Node>) {
        members.retain(|node| !self.of.contains_key(node));
        self.of.extend(members.iter().map(|node| (*node, self.all.len())));
        self.all.push(Branch { merge, members });
    }

    pub fn get(&self, node: Node) -> Option<&Branch> {
        self.of.get(&node).map(|at| &self.all[*at])
    }
}
