//! Finds the reverts and fixes whose messages name a change.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::range::CommitRange;
use crate::facts::CommitInfo;
use crate::history::{Node, Scope};
use crate::message;
use crate::model::{Id, timestamp};
use crate::verdicts::Candidates;

/// A shorter run of hex digits is too often a word or a number.
const MIN_HASH_DIGITS: usize = 7;

#[derive(Serialize, JsonSchema)]
pub struct Mention {
    pub commit: Id,
    pub relation: Relation,
    pub date: String,
    pub subject: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Revert,
    Fix,
}

/// The ways in which a message can name one change.
pub(super) struct ChangeNames {
    commits: Vec<Id>,
    subjects: Vec<String>,
    /// The numbers of its pull requests.
    requests: Vec<u32>,
}

impl ChangeNames {
    pub(super) fn of(scope: &Scope, range: &CommitRange) -> Result<ChangeNames> {
        let commits = match &range.base {
            Some(base) => scope.repo().commits_between(base, &range.tip, usize::MAX)?,
            None => vec![range.tip],
        };
        let mut subjects = Vec::new();
        let mut requests = Vec::new();
        for commit in commits.iter().filter_map(|id| scope.facts.commit_info(id)) {
            subjects.push(commit.subject.clone());
            if let Some(number) = scope.facts.message_facts(&commit).pull_request {
                requests.push(number);
            }
        }
        Ok(ChangeNames {
            commits,
            subjects,
            requests,
        })
    }

    /// The mentions of the change among `nodes`, oldest first.
    pub(super) fn mentions_in(&self, candidates: &Candidates<'_>, nodes: &[Node]) -> Vec<Mention> {
        let found = candidates
            .history()
            .map_parallel(nodes, |node| self.mention_by(candidates, node));
        let mut mentions: Vec<Mention> = found.into_iter().flatten().collect();
        mentions.sort_by(|a, b| a.date.cmp(&b.date));
        mentions
    }

    fn mention_by(&self, candidates: &Candidates<'_>, node: Node) -> Option<Mention> {
        let history = candidates.history();
        let scope = history.scope;
        let commit = history.commit(node);
        // The cheap test comes first: a verdict on a candidate may have to read its diff.
        let relation = if self.is_reverted_by(scope, commit) {
            Relation::Revert
        } else if candidates.may_contain(node)
            && self.is_named_by(scope, commit)
            && candidates.contains(node)
        {
            Relation::Fix
        } else {
            return None;
        };
        Some(Mention {
            commit: commit.id,
            relation,
            date: timestamp(commit.time),
            subject: commit.subject.clone(),
        })
    }

    fn is_reverted_by(&self, scope: &Scope, commit: &CommitInfo) -> bool {
        let message = scope.facts.message_facts(commit);
        if message.reverts.iter().any(|hash| self.has_hash(hash)) {
            return true;
        }
        if let Some(number) = message.reverted_request
            && self.requests.contains(&number)
        {
            return true;
        }
        // After a rebase, the hash in a revert names nothing, but the subject that it quotes does.
        let Some(quoted) = &message.reverted_subject else {
            return false;
        };
        self.subjects.contains(quoted)
            && message
                .reverts
                .iter()
                .all(|hash| scope.repo().resolve(hash).is_err())
    }

    /// Whether a commit's message holds one of the change's hashes, or its `#12`. A number that is
    /// the commit's own pull request does not count, and neither does the source of a cherry-pick.
    fn is_named_by(&self, scope: &Scope, commit: &CommitInfo) -> bool {
        let own_request = scope.facts.message_facts(commit).pull_request;
        let text = scope.facts.message(&commit.id);
        for word in message::reference_words(&text) {
            if self.has_hash(word) {
                return true;
            }
            if let Some(number) = word
                .strip_prefix('#')
                .and_then(|digits| digits.parse().ok())
                && self.requests.contains(&number)
                && own_request != Some(number)
            {
                return true;
            }
        }
        false
    }

    fn has_hash(&self, word: &str) -> bool {
        word.len() >= MIN_HASH_DIGITS && self.commits.iter().any(|id| id.starts_with(word))
    }
}
