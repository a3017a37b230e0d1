//! Finds the candidates of a history: the commits that claim to be fixes, by themselves or through
//! the title of their pull request.

use std::sync::OnceLock;

use super::beyond_message::overruling_evidence;
use super::own_claim::{
    ClaimSource, ConfigVerdict, is_listed, listed_verdict, own_claim, pattern_verdict,
};
use crate::evidence::Evidence;
use crate::history::{History, Node};
use crate::message::MessageFacts;

pub struct Candidates<'a> {
    history: &'a History<'a>,
    /// By node, what makes the commit a candidate by itself, worked out on first use.
    own_claims: Vec<OnceLock<Option<ClaimSource>>>,
}

impl<'a> Candidates<'a> {
    pub fn new(history: &'a History<'a>) -> Candidates<'a> {
        let own_claims = history.graph.nodes().map(|_| OnceLock::new()).collect();
        Candidates {
            history,
            own_claims,
        }
    }

    pub fn history(&self) -> &'a History<'a> {
        self.history
    }

    /// Those of `nodes` that are candidates.
    pub fn among(&self, nodes: &[Node]) -> Vec<Node> {
        self.history
            .filter_parallel(nodes, |node| self.contains(node))
    }

    pub fn contains(&self, node: Node) -> bool {
        self.claim(node).is_some()
    }

    /// Whether `[fixes] always` makes the commit a fix, so that no rule may drop it.
    pub(super) fn is_forced(&self, node: Node) -> bool {
        self.claim(node) == Some(ClaimSource::Always)
    }

    /// What makes a commit a candidate. `None` when it is not one.
    pub fn claim(&self, node: Node) -> Option<ClaimSource> {
        let scope = self.history.scope;
        let commit = self.history.commit(node);
        let merge = self.merge_of(node);

        let mut listed = listed_verdict(scope, commit);
        if listed.is_none()
            && let Some(merge) = merge
        {
            listed = listed_verdict(scope, self.history.commit(merge));
        }
        match listed {
            Some(ConfigVerdict::Fix) => return Some(ClaimSource::Always),
            Some(ConfigVerdict::NoFix) => return None,
            None => {}
        }
        if let Some(merge) = merge
            && self.is_ruled_out_by_evidence(node, merge)
        {
            return None;
        }
        if let Some(claim) = self.own_claim(node) {
            return Some(claim);
        }
        if let Some(merge) = merge
            && let Some(claim) = self.own_claim(merge)
            && !(claim == ClaimSource::Message && self.only_repeats_subject(node, merge))
            && pattern_verdict(scope, commit).is_none()
            && self.is_meant_by_title(node, merge)
        {
            return Some(ClaimSource::Title(merge));
        }
        None
    }

    /// The title under which a fix is shown. "Remove unnecessary code" is no bug fix to a reader,
    /// so a commit that counts by its pull request's title has that title.
    pub fn title(&self, node: Node) -> String {
        if let Some(ClaimSource::Title(merge)) = self.claim(node)
            && let Some(message) = &self.message(merge).merge
            && message.has_title
        {
            return message.title.clone();
        }
        self.history.commit(node).subject.clone()
    }

    /// What the tracker or the release notes say of a commit or else of its pull request, where
    /// that overrules the commit's message.
    pub fn evidence(&self, node: Node) -> Option<Evidence> {
        let scope = self.history.scope;
        let commit = self.history.commit(node);
        if self.message(node).says_fix {
            return None;
        }
        let own = overruling_evidence(scope, commit);
        let of_merge = self
            .merge_of(node)
            .and_then(|merge| overruling_evidence(scope, self.history.commit(merge)));
        match (own, of_merge) {
            (Some(own), Some(of_merge)) if of_merge.is_ticket() && !own.is_ticket() => {
                Some(of_merge)
            }
            (own, of_merge) => own.or(of_merge),
        }
    }

    /// Whether a commit could be a candidate. This compares no trees, unless a package's release
    /// notes name the commit.
    pub fn may_contain(&self, node: Node) -> bool {
        let fixes = &self.history.scope.config.fixes;
        self.message(node).may_be_candidate()
            || !fixes.patterns.is_empty()
            || is_listed(&fixes.always, self.history.commit(node))
            || self
                .merge_of(node)
                .is_some_and(|merge| self.own_claim(merge).is_some())
            || self
                .evidence(node)
                .is_some_and(|evidence| evidence.speaks_for_fix())
    }

    /// "Avoid a crash" in the pull request of a feature is part of that feature. The config's
    /// patterns, and a title that plainly says "fix", are stronger than such evidence.
    fn is_ruled_out_by_evidence(&self, node: Node, merge: Node) -> bool {
        let is_against = self
            .evidence(node)
            .is_some_and(|evidence| !evidence.speaks_for_fix());
        is_against
            && !self.message(merge).says_fix
            && self.own_claim(node) != Some(ClaimSource::Pattern)
            && self.own_claim(merge) != Some(ClaimSource::Pattern)
    }

    /// Whether `merge` only repeats the subject of its one commit, which was judged with its body.
    fn only_repeats_subject(&self, node: Node, merge: Node) -> bool {
        let Some(message) = &self.message(merge).merge else {
            return false;
        };
        self.history.branch_members(node).len() == 1
            && self.own_claim(merge) != Some(ClaimSource::Evidence)
            && message.only_repeats(&self.history.commit(node).subject)
    }

    /// A pull request titled "Fix the crash" often holds a refactoring or a test beside the fix.
    /// The title speaks of `node` unless another commit that edits product code fits it better.
    fn is_meant_by_title(&self, node: Node, merge: Node) -> bool {
        for &other in self.history.branch_members(node) {
            if self.fits_title_better(other, node, merge) && self.edits_product(other) {
                return false;
            }
        }
        true
    }

    /// Whether `other` is more likely than `node`, which is no candidate by itself, to be the fix
    /// that the title of `merge` speaks of.
    fn fits_title_better(&self, other: Node, node: Node, merge: Node) -> bool {
        if self.message(other).says_fix || self.own_claim(other) == Some(ClaimSource::Evidence) {
            return true;
        }
        if self.message(node).names_other_work && !self.message(other).names_other_work {
            return true;
        }
        // A candidate that only describes a symptom is weaker evidence. It accounts for the title
        // only if `node` sounds like other work, or if the title is a whole paragraph about the
        // branch, which may tell of much besides its fix.
        let merge_message = &self.message(merge).merge;
        let is_paragraph = merge_message
            .as_ref()
            .is_some_and(|merge| merge.is_description);
        (is_paragraph || self.message(node).sounds_like_other_work)
            && self.own_claim(other).is_some()
    }

    fn edits_product(&self, node: Node) -> bool {
        let Some(changes) = self.history.changes_with_renames(node) else {
            return false;
        };
        changes
            .iter()
            .any(|change| self.history.scope.is_product_edit(change))
    }

    /// The merge of the commit's pull request, unless it came after the as-of date. What is said of
    /// a long pull request is not said of each of its dozens of commits, so that has none either.
    fn merge_of(&self, node: Node) -> Option<Node> {
        let branch = self.history.branch(node)?;
        let merge = branch.merge?;
        if branch.is_long || self.history.commit(merge).time > self.history.scope.clock.until() {
            return None;
        }
        Some(merge)
    }

    fn own_claim(&self, node: Node) -> Option<ClaimSource> {
        let known = &self.own_claims[node as usize];
        *known.get_or_init(|| own_claim(self.history.scope, self.history.commit(node)))
    }

    fn message(&self, node: Node) -> &'a MessageFacts {
        self.history
            .facts()
            .message_facts(self.history.commit(node))
    }
}
