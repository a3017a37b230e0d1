//! Judges a *landing*: a commit of the first-parent line together with all that it merged.
//!
//! The share of changes that are fixes needs one verdict for each pull request, whatever its number
//! of commits. It reads no blob but those of the head's release notes, so a clone without the
//! others agrees.

use rustc_hash::FxHashMap;

use super::beyond_message::overruling_evidence;
use super::own_claim::{
    ConfigVerdict, listed_verdict, message_claims_fix_without_blobs, pattern_verdict,
};
use super::reverts::reverted_commits;
use crate::history::{History, Node};
use crate::message;

pub struct LandingJudge<'a> {
    history: &'a History<'a>,
    /// For each reverted commit, its revert.
    reverted: FxHashMap<Node, Node>,
}

impl<'a> LandingJudge<'a> {
    pub fn new(history: &'a History<'a>) -> LandingJudge<'a> {
        LandingJudge {
            history,
            reverted: reverted_commits(history),
        }
    }

    /// Whether the landing at `node` claims to be a fix and still stands. `merged` are the commits
    /// that it brought in, without merges, and `title` is its pull request's.
    pub fn is_fix(&self, node: Node, title: &str, merged: &[Node]) -> bool {
        let is_settled = self.config_verdict(node).is_some() || self.reverted.contains_key(&node);
        if is_settled || merged.is_empty() {
            return self.is_unreverted_claim(node);
        }
        if self.is_unreverted_claim(node) {
            return !merged.iter().all(|commit| self.is_taken_back(*commit));
        }
        if self.evidence_says_fix(node) == Some(false) {
            return false;
        }
        // A title that says nothing either way leaves the verdict to the commits.
        let max_commits = self.history.scope.config.thresholds.short_branch_commits();
        merged.len() <= max_commits
            && merged
                .iter()
                .any(|commit| self.is_unreverted_claim(*commit))
            && !message::classify(title).names_other_work()
            && self.are_mostly_fixes(merged)
    }

    /// Only commits that touch product code have a vote, unless there is just one commit.
    fn are_mostly_fixes(&self, commits: &[Node]) -> bool {
        let mut fixes = 0;
        let mut others = 0;
        for &commit in commits {
            if commits.len() > 1 && !self.touches_product(commit) {
                continue;
            }
            if self.is_unreverted_claim(commit) {
                fixes += 1;
            } else {
                others += 1;
            }
        }
        fixes > others
    }

    fn touches_product(&self, node: Node) -> bool {
        let Some(changes) = self.history.facts().changes(self.history.commit(node)) else {
            return false;
        };
        changes
            .iter()
            .any(|change| self.history.scope.is_product_change(change))
    }

    /// Whether a commit claims to be a fix, and was not reverted.
    fn is_unreverted_claim(&self, node: Node) -> bool {
        let claims_fix = match self.config_verdict(node) {
            Some(verdict) => verdict == ConfigVerdict::Fix,
            None => self.evidence_says_fix(node).unwrap_or_else(|| {
                message_claims_fix_without_blobs(self.history.scope, self.history.commit(node))
            }),
        };
        claims_fix && !self.reverted.contains_key(&node)
    }

    /// `None` when the tracker and the release notes leave the verdict to the message.
    fn evidence_says_fix(&self, node: Node) -> Option<bool> {
        let evidence = overruling_evidence(self.history.scope, self.history.commit(node))?;
        Some(evidence.speaks_for_fix())
    }

    fn is_taken_back(&self, node: Node) -> bool {
        self.reverted.contains_key(&node) || self.config_verdict(node) == Some(ConfigVerdict::NoFix)
    }

    /// What the config's lists or patterns say of a commit, if anything.
    fn config_verdict(&self, node: Node) -> Option<ConfigVerdict> {
        let scope = self.history.scope;
        let commit = self.history.commit(node);
        listed_verdict(scope, commit).or_else(|| pattern_verdict(scope, commit))
    }
}
