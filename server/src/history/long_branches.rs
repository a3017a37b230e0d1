//! Tells a long pull request from a long-lived branch, when the name does not settle it.
//!
//! A pull request can have fifty commits and still be one piece of work that never shipped. A
//! branch that others work on and release from shows itself by more than its length.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Scope;
use crate::config::Config;
use crate::facts::CommitInfo;
use crate::model::{DAY, Id};

/// The most commits that are read of one branch, which bounds the work on each of its fixes.
const MAX_BRANCH_COMMITS: usize = 1_000;
/// A feature may be put together from a pull request or two. More are a line of development.
const MAX_INNER_REQUESTS: usize = 2;
/// A pull request has its author, and perhaps a colleague and a reviewer who pushed to it.
const MAX_AUTHORS: usize = 3;
/// A branch without a pull request that took commits for longer than a quarter has had its users.
const MAX_LIFETIME: i64 = 90 * DAY;
/// Names that teams give to the branch where work comes together. A short one is often a topic.
const INTEGRATION_NAMES: [&str; 10] = [
    "next",
    "dev",
    "devel",
    "development",
    "staging",
    "integration",
    "production",
    "beta",
    "canary",
    "nightly",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BranchLength {
    Short,
    /// One piece of work, but of too many commits for a title to speak of each.
    Long,
    LongLived,
}

/// A branch that may be a topic, going by its name.
pub(super) struct BranchOutline<'a> {
    pub name: Option<&'a str>,
    pub is_pull_request: bool,
    pub tip: Id,
    /// Its merges are among them.
    pub commits: Vec<&'a CommitInfo>,
}

/// A branch with more commits than this, merges aside, is long-lived whatever else is true of it.
pub(super) fn max_topic_commits(config: &Config) -> usize {
    match config.thresholds.branch_commits {
        Some(limit) => limit.get() as usize,
        None => MAX_BRANCH_COMMITS,
    }
}

impl BranchOutline<'_> {
    pub fn length(&self, scope: &Scope) -> BranchLength {
        let own = self.commits.iter().filter(|commit| !commit.is_merge());
        let count = own.count();
        if count <= scope.config.thresholds.short_branch_commits() {
            return BranchLength::Short;
        }
        let is_long_lived = count > max_topic_commits(&scope.config)
            || self.has_integration_name()
            || self.is_mostly_merged_in()
            || (!self.is_pull_request && self.lifetime() > MAX_LIFETIME)
            || self.inner_requests(scope) > MAX_INNER_REQUESTS
            || self.has_many_authors(scope);
        tracing::debug!(tip = %self.tip, count, is_long_lived, "judged a long branch");
        if is_long_lived {
            BranchLength::LongLived
        } else {
            BranchLength::Long
        }
    }

    fn has_integration_name(&self) -> bool {
        self.name
            .is_some_and(|name| INTEGRATION_NAMES.contains(&name))
    }

    /// Whether most commits were not made on the branch itself, as when it syncs two repositories.
    fn is_mostly_merged_in(&self) -> bool {
        let mut merged_in: FxHashMap<Id, &CommitInfo> = FxHashMap::default();
        for commit in &self.commits {
            merged_in.insert(commit.id, commit);
        }
        let mut next = Some(self.tip);
        while let Some(commit) = next.and_then(|id| merged_in.remove(&id)) {
            next = commit.parents.first().copied();
        }
        2 * merged_in.len() > self.commits.len()
    }

    /// The seconds from its first commit to its last.
    fn lifetime(&self) -> i64 {
        let times = self.commits.iter().map(|commit| commit.time);
        times.clone().max().unwrap_or(0) - times.min().unwrap_or(0)
    }

    /// How many pull requests were merged or squashed into the branch.
    fn inner_requests(&self, scope: &Scope) -> usize {
        let mut numbers = FxHashSet::default();
        for commit in &self.commits {
            if let Some(number) = scope.facts.message_facts(commit).pull_request {
                numbers.insert(number);
            }
        }
        numbers.len()
    }

    fn has_many_authors(&self, scope: &Scope) -> bool {
        let mut authors = FxHashSet::default();
        for commit in &self.commits {
            if !commit.is_merge()
                && let Some(object) = scope.repo().commit(&commit.id)
            {
                authors.insert(object.author);
            }
            if authors.len() > MAX_AUTHORS {
                return true;
            }
        }
        false
    }
}
