//! The ways in which an author says that a fix is undone on purpose.

use anyhow::{Context, Result, ensure};

use crate::history::Scope;
use crate::ledger::Fix;
use crate::message::{self, MessageFacts};
use crate::model::{Id, text};

/// Git's shortest usual abbreviation. A shorter one soon names another commit as well.
const MIN_HASH_DIGITS: usize = 7;
/// The commits of a fix's pull request are read up to this number, which is all that GitHub lists.
const MAX_PULL_REQUEST_COMMITS: usize = 250;

/// The commits that flags and messages say are taken back.
#[derive(Clone, Default)]
pub struct Acknowledgements {
    commits: Vec<Id>,
    /// The titles that reverts quote, where they give no usable hash.
    titles: Vec<String>,
    pull_requests: Vec<u32>,
    /// Why an `Undoes:` line of a committed message names no commit.
    mistakes: Vec<String>,
}

impl Acknowledgements {
    /// Adds the value of an `--allow`: a hash, or any other name of a commit.
    pub fn allow(&mut self, scope: &Scope, name: &str) -> Result<()> {
        self.commits.push(resolve(scope, name)?);
        Ok(())
    }

    /// Adds the message of a commit that is still to be made. Its author can still mend a wrong
    /// hash, so that is an error.
    pub fn add_draft(&mut self, scope: &Scope, draft: &str) -> Result<()> {
        let message = message::without_git_comments(draft);
        for hash in message::undone_hashes(&message) {
            let commit = resolve(scope, hash).context("the message's `Undoes:` line is wrong")?;
            self.commits.push(commit);
        }
        self.add_revert(scope, &MessageFacts::of(&message, false));
        Ok(())
    }

    /// Adds the messages of the change's `commits`, which are newest first and start from `base`.
    /// A commit that a later one reverts acknowledges nothing.
    pub(super) fn add_messages_of(&mut self, base: &Scope, commits: &[Id]) {
        let mut taken_back = Vec::new();
        for (index, id) in commits.iter().enumerate() {
            if taken_back.contains(id) {
                continue;
            }
            self.add_undoes_lines(base, id);
            let Some(commit) = base.facts.commit_info(id) else {
                continue;
            };
            let said = base.facts.message_facts(&commit);
            let reverted = reverted_among(base, said, &commits[index + 1..]);
            // The revert of a revert quotes the fix's title too, but it brings the fix back.
            if !reverted.iter().any(|earlier| is_revert(base, earlier)) {
                self.add_revert(base, said);
            }
            taken_back.extend(reverted);
        }
    }

    pub(super) fn add_reverted(&mut self, commit: Id) {
        self.commits.push(commit);
    }

    pub(super) fn first_mistake(&self) -> Option<String> {
        self.mistakes.first().cloned()
    }

    /// Whether the fix is named: itself, its merge, or its pull request or another commit of that.
    pub(super) fn cover(&self, scope: &Scope, fix: &Fix) -> bool {
        let mut parts = vec![fix.commit, fix.group];
        if let Some(merge) = fix.merge {
            parts.push(merge);
            parts.extend(merged_commits(scope, merge, MAX_PULL_REQUEST_COMMITS));
        }
        for &named in &self.commits {
            if parts.contains(&named)
                || are_copies(scope, named, fix.commit)
                || merged_commits(scope, named, usize::MAX).contains(&fix.commit)
            {
                return true;
            }
        }
        self.describe(scope, fix.commit) || fix.merge.is_some_and(|it| self.describe(scope, it))
    }

    fn add_undoes_lines(&mut self, base: &Scope, id: &Id) {
        for hash in message::undone_hashes(&base.facts.message(id)) {
            match resolve(base, hash) {
                Ok(commit) => self.commits.push(commit),
                Err(error) => self.mistakes.push(format!(
                    "The `Undoes:` line of {} is not used: {error}.",
                    id.short()
                )),
            }
        }
    }

    fn add_revert(&mut self, scope: &Scope, revert: &MessageFacts) {
        self.pull_requests.extend(revert.reverted_request);
        let mut names_ancestor = false;
        for hash in &revert.reverts {
            match resolve(scope, hash) {
                Ok(commit) => {
                    self.commits.push(commit);
                    names_ancestor |= is_in_history(scope, commit);
                }
                Err(error) => tracing::debug!("a revert's hash is not used: {error:#}"),
            }
        }
        // A rebase or a squash leaves the hash dangling, and some forges give none.
        if !names_ancestor && let Some(quoted) = &revert.reverted_subject {
            self.titles
                .push(message::without_request_number(quoted).to_owned());
        }
    }

    /// Whether a revert names the commit by its title or by its pull request.
    fn describe(&self, scope: &Scope, id: Id) -> bool {
        let Some(commit) = scope.facts.commit_info(&id) else {
            return false;
        };
        let said = scope.facts.message_facts(&commit);
        if let Some(number) = said.pull_request
            && self.pull_requests.contains(&number)
        {
            return true;
        }
        let title = match &said.merge {
            Some(merge) => &merge.title,
            None => &commit.subject,
        };
        let title = message::without_request_number(title);
        self.titles.iter().any(|quoted| quoted == title)
    }
}

fn resolve(scope: &Scope, name: &str) -> Result<Id> {
    let is_hash = name.bytes().all(|byte| byte.is_ascii_hexdigit());
    ensure!(
        !is_hash || name.len() >= MIN_HASH_DIGITS,
        "the hash \"{}\" is too short; give at least {MIN_HASH_DIGITS} digits",
        text::printable(name)
    );
    Ok(scope.repo().resolve(name)?.id)
}

/// Those of the `earlier` commits that a message reverts: by hash, or else the newest by title.
fn reverted_among(scope: &Scope, said: &MessageFacts, earlier: &[Id]) -> Vec<Id> {
    let mut reverted = Vec::new();
    for hash in &said.reverts {
        reverted.extend(earlier.iter().copied().find(|id| id.starts_with(hash)));
    }
    if reverted.is_empty()
        && let Some(quoted) = &said.reverted_subject
    {
        let title = message::without_request_number(quoted);
        for id in earlier {
            if let Some(commit) = scope.facts.commit_info(id)
                && message::without_request_number(&commit.subject) == title
            {
                return vec![*id];
            }
        }
    }
    reverted
}

fn is_revert(scope: &Scope, id: &Id) -> bool {
    let Some(commit) = scope.facts.commit_info(id) else {
        return false;
    };
    let said = scope.facts.message_facts(&commit);
    !said.reverts.is_empty() || said.reverted_subject.is_some()
}

fn is_in_history(scope: &Scope, commit: Id) -> bool {
    let Some(head) = &scope.head else {
        return false;
    };
    let is_reached = scope.repo().is_reached_from(&[head.id], &commit);
    is_reached.unwrap_or_else(|error| {
        tracing::debug!("cannot tell whether {commit} is in the history: {error:#}");
        false
    })
}

/// The commits that a merge brought in. There are none for any other commit.
fn merged_commits(scope: &Scope, id: Id, limit: usize) -> Vec<Id> {
    let Some(commit) = scope.facts.commit_info(&id).filter(|it| it.is_merge()) else {
        return Vec::new();
    };
    let merged = scope.repo().commits_between(&commit.parents[0], &id, limit);
    merged.unwrap_or_else(|error| {
        tracing::debug!("the commits of the merge {id} are unknown: {error:#}");
        Vec::new()
    })
}

/// Whether one of two commits says that it was cherry-picked from the other.
fn are_copies(scope: &Scope, one: Id, other: Id) -> bool {
    is_picked_from(scope, one, other) || is_picked_from(scope, other, one)
}

fn is_picked_from(scope: &Scope, copy: Id, original: Id) -> bool {
    let Some(copy) = scope.facts.commit_info(&copy) else {
        return false;
    };
    let picked_from = &scope.facts.message_facts(&copy).picked_from;
    picked_from
        .as_ref()
        .is_some_and(|hash| original.starts_with(hash))
}
