//! Groups commits into the pull requests and topic branches that they were written on.

use rustc_hash::FxHashMap;

use super::{Graph, Node, Scope};
use crate::message::Merge;
use crate::model::Id;

/// A short-lived branch: its commits are one fix.
pub struct Branch {
    /// `None` for the unmerged branch that is checked out.
    pub merge: Option<Node>,
    /// Without merges; parents before children.
    pub members: Vec<Node>,
    /// Its members, with those of the short-lived branches that were merged into it or that it was merged into.
    pub unshipped: Vec<Node>,
}

#[derive(Default)]
pub struct Branches {
    all: Vec<Branch>,
    of: FxHashMap<Node, usize>,
}

fn is_main(name: &str) -> bool {
    matches!(name, "main" | "master" | "trunk")
}

/// `release/2`, `stable`, `2.4`, `v7.x`.
fn is_release(name: &str) -> bool {
    let is_number = |part: &str| part == "x" || part.parse::<u16>().is_ok();
    let is_version = name.contains('.') && name.trim_start_matches('v').split('.').all(is_number);
    name.starts_with("release") || matches!(name, "stable" | "maint") || is_version
}

impl Scope {
    fn base_name(&self) -> Option<&str> {
        self.base.as_ref()?.branch.as_deref()
    }

    fn is_long_lived(&self, name: &str) -> bool {
        is_main(name)
            || is_release(name)
            || name == "develop"
            || self.base_name() == Some(name)
            || self.config.fixes.long_lived_branches.matches(name)
    }

    /// Whether a merge brought in a short-lived branch, going by its message.
    fn is_topic(&self, merge: &Merge) -> bool {
        let Some(source) = merge.source.as_deref() else {
            return !merge.is_sync;
        };
        let checked_out = self.head.as_ref().and_then(|head| head.branch.as_deref());
        let target = checked_out
            .filter(|name| self.is_long_lived(name))
            .or(self.base_name());
        // A pull request from `main` into `main` comes from a fork.
        let is_fork = merge.request.is_some() && is_main(source) && target.is_none_or(is_main);
        !merge.is_sync && (is_fork || !self.is_long_lived(source))
    }

    /// When a topic branch is checked out, the commits that it is measured against: the base, its local twin
    /// and `develop`.
    pub(super) fn topic_bases(&self) -> Vec<Id> {
        let branch = self.head.as_ref().and_then(|head| head.branch.as_deref());
        let Some(base) = self
            .base
            .as_ref()
            .filter(|_| branch.is_some_and(|name| !self.is_long_lived(name)))
        else {
            return Vec::new();
        };
        let local = self.base_name().map(|name| format!("refs/heads/{name}"));
        let names = local
            .as_deref()
            .into_iter()
            .chain(["refs/heads/develop", "refs/remotes/origin/develop"]);
        let others = names.filter_map(|name| Some(self.repo().resolve(name).ok()?.id));
        [base.id]
            .into_iter()
            .chain(others.filter(|id| *id != base.id))
            .collect()
    }

    /// The commits of the checked-out topic branch, if there are few enough of them.
    fn unmerged(&self, graph: &Graph, limit: usize) -> Option<Vec<Node>> {
        let head = self.head.as_ref()?.id;
        // Merges from the base do not add to a branch's size, so some more are read.
        let beyond = self.topic_bases().into_iter().filter_map(|base| {
            self.repo()
                .commits_between(&base, &head, 4 * limit + 4)
                .ok()
        });
        let ids = beyond.min_by_key(Vec::len)?;
        let size = ids
            .iter()
            .filter(|id| {
                self.facts
                    .commit_info(id)
                    .is_some_and(|note| !note.is_merge())
            })
            .count();
        (size <= limit).then(|| ids.iter().filter_map(|id| graph.find(id)).collect())
    }
}

impl Branches {
    pub fn of(scope: &Scope, graph: &Graph) -> Branches {
        let limit = scope.config.thresholds.branch_commits.0 as usize;
        let is_commit = |node: &Node| !graph.note(*node).is_merge();
        let mut branches = Branches::default();
        let unmerged = scope.unmerged(graph, limit).unwrap_or_default();
        // Inner merges come first, so a commit belongs to the innermost branch that qualifies.
        for (merge, brought) in &graph.merges {
            let members: Vec<Node> = brought.clone().filter(is_commit).take(limit + 1).collect();
            let says_topic = || {
                scope
                    .facts
                    .message_facts(graph.note(*merge))
                    .merge
                    .as_ref()
                    .is_some_and(|merge| scope.is_topic(merge))
            };
            let brings_base =
                || unmerged.contains(merge) && !members.iter().any(|node| unmerged.contains(node));
            if (1..=limit).contains(&members.len()) && !brings_base() && says_topic() {
                branches.add(Some(*merge), members);
            }
        }
        let mut members: Vec<Node> = unmerged.into_iter().filter(is_commit).collect();
        members.sort_unstable();
        branches.add(None, members);
        branches
    }

    fn add(&mut self, merge: Option<Node>, unshipped: Vec<Node>) {
        for inner in unshipped.iter().filter_map(|node| self.of.get(node)) {
            self.all[*inner].unshipped.clone_from(&unshipped);
        }
        let members: Vec<Node> = unshipped
            .iter()
            .copied()
            .filter(|node| !self.of.contains_key(node))
            .collect();
        self.of
            .extend(members.iter().map(|node| (*node, self.all.len())));
        self.all.push(Branch {
            merge,
            members,
            unshipped,
        });
    }

    pub fn get(&self, node: Node) -> Option<&Branch> {
        self.of.get(&node).map(|at| &self.all[*at])
    }
}
