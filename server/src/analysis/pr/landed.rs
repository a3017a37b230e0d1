//! A merged pull request as the repository itself records it: its merge or squash commit, or
//! else a commit that closes it.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::analysis::links::forge_of;
use crate::diff::patch::FileDiffText;
use crate::diff::unified;
use crate::facts::Facts;
use crate::history::Scope;
use crate::message::{self, MessageFacts, UnwrappedMessage};
use crate::model::{Change, Commit};

pub struct LandedRequest {
    pub commit: Commit,
    pub title: String,
    pub description: String,
    pub link: RequestLink,
}

/// How a commit is tied to the number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RequestLink {
    /// It merged or squashed the pull request.
    Own,
    /// It says "Closes #12", as a patch that was applied by hand does. The number may be an issue.
    Closes,
}

impl LandedRequest {
    /// Searches the history of the base, then of the head. First parents come before the branches
    /// that they merged, because a commit on a branch may mention the same number. A commit that
    /// only closes the number is taken if none is the pull request's own.
    pub fn find(scope: &Scope, number: u32) -> Option<LandedRequest> {
        let mut pending = VecDeque::new();
        if let Some(base) = &scope.base {
            pending.push_back(base.id);
        }
        if let Some(head) = &scope.head {
            pending.push_back(head.id);
        }

        let digits = number.to_string();
        let url = forge_of(scope).map(|forge| forge.pull_request(number).url);
        let mut seen = FxHashSet::default();
        let mut closing = None;
        while let Some(id) = pending.pop_front() {
            if !seen.insert(id) {
                continue;
            }
            let Some(commit) = scope.repo().commit(&id) else {
                continue;
            };
            // Looking for the digits first spares parsing nearly every message.
            if commit.message.contains(&digits)
                && let Some(landed) = LandedRequest::in_commit(&commit, number, url.as_deref())
            {
                if landed.link == RequestLink::Own {
                    return Some(landed);
                }
                closing.get_or_insert(landed);
            }
            if let Some((first_parent, merged_parents)) = commit.parents.split_first() {
                pending.push_front(*first_parent);
                pending.extend(merged_parents);
            }
        }
        closing
    }

    /// Returns `None` unless `commit` squashed, merged or closed the pull request with this number.
    /// A message may give the pull request's `url` in place of the number.
    fn in_commit(commit: &Commit, number: u32, url: Option<&str>) -> Option<LandedRequest> {
        let facts = MessageFacts::of(&commit.message, commit.is_merge());
        // A revert quotes the subject of the commit that it takes back, with any "closes #12".
        let quotes_subject = facts.reverted_subject.is_some();
        let message = UnwrappedMessage::parse(&commit.message);
        let own_words = if quotes_subject {
            message.body
        } else {
            commit.message.as_str()
        };
        let own_words = match url {
            Some(url) => own_words.replace(url, &format!("#{number}")),
            None => own_words.to_owned(),
        };
        let link = if facts.pull_request == Some(number) {
            RequestLink::Own
        } else if message::closed_numbers(&own_words).contains(&number) {
            RequestLink::Closes
        } else {
            return None;
        };
        Some(LandedRequest {
            commit: commit.clone(),
            title: message.title().to_owned(),
            description: message.body.trim().to_owned(),
            link,
        })
    }

    /// What the commit changed, by file. Returns `None` if the clone lacks its parent or its trees.
    pub fn diff(&self, facts: &Facts) -> Option<Vec<FileDiffText>> {
        let commit = facts.commit_info(&self.commit.id)?;
        let changes = facts.changes_with_renames(&commit)?;
        let files = changes.iter().map(|change| file_diff(facts, change));
        Some(files.collect())
    }
}

fn file_diff(facts: &Facts, change: &Change) -> FileDiffText {
    let mut text = unified::file_header(change);
    if !change.is_link && change.old != change.new {
        text += &match facts.texts(change) {
            Ok((old, new)) => unified::file_body(change, &old, &new),
            Err(limit) => format!("Not shown: {limit}.\n"),
        };
    }
    FileDiffText {
        path: change.path.clone(),
        text,
    }
}
