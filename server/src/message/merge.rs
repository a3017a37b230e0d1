//! What the message of a merge commit says of the branch that it merged.

use serde::{Deserialize, Serialize};

use super::classifier::{branch_name_says_fix, classify};
use super::parsed::ParsedMessage;
use super::references::is_revert_subject;
use super::request_number::{last_mentioned_request, without_request_number};
use super::wrapper::{Wrapper, after_any, name_after, unquoted, without_prefix};
use crate::model::text;

/// Titles and branch names are cut to the length at which subjects are cut for display.
const MAX_STORED_CHARS: usize = 300;

/// How git's subject goes on after "Merge " when it merges a tag, a URL or a path.
const OUTSIDE_SOURCES: &[&str] = &[
    "tag '", "tags '", "ref '", "http", "git:", "git@", "ssh:", "file:", "/", "./", "../",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MergeMessage {
    /// The branch that was merged, without its remote or owner.
    pub source: Option<String>,
    /// What was merged is a `git pull`, a tag or another repository, so its commits have shipped
    /// elsewhere.
    pub is_sync: bool,
    /// The pull request's number.
    pub pull_request: Option<u32>,
    /// The pull request's title, else the merge's own description, else its subject.
    pub title: String,
    /// The title is a paragraph about the branch, which may tell of more than its fix.
    pub is_description: bool,
    /// Someone gave the merge a title, so that `title` is not merely a formula.
    pub has_title: bool,
    /// Something was written under the title.
    has_description: bool,
}

impl MergeMessage {
    pub(super) fn of(message: &ParsedMessage<'_>) -> MergeMessage {
        let subject = message.as_written.subject;
        let named_request = message.unwrapped.pull_request();
        let mut merge = if let Some(wrapper) = &message.unwrapped.wrapper {
            written_by_forge(wrapper)
        } else if let Some(merged) = after_any(subject, &["Merge ", "merge ", "Merged "]) {
            written_like_git(merged, message.as_written.body)
        } else {
            written_freely(subject, named_request)
        };

        merge.has_title = !merge.title.is_empty();
        merge.has_description = !message.description.is_empty();
        if !merge.has_title {
            merge.title = subject.to_owned();
        }
        merge.title = shortened(&merge.title);
        merge.source = merge.source.as_deref().map(shortened);
        merge
    }

    /// Whether it is a pull request that says nothing but `subject`, as one of a single commit
    /// often does.
    pub fn only_repeats(&self, subject: &str) -> bool {
        self.pull_request.is_some()
            && !self.has_description
            && without_request_number(&self.title) == without_request_number(subject)
    }

    /// Whether the title, or without one the branch's name, says "fix". A merge that is no pull
    /// request must do so to pass a verdict on to the branch's commits.
    pub(super) fn says_fix(&self) -> bool {
        if self.has_title {
            classify(&self.title).says_fix()
        } else {
            self.source.as_deref().is_some_and(branch_name_says_fix)
        }
    }
}

fn written_by_forge(wrapper: &Wrapper<'_>) -> MergeMessage {
    MergeMessage {
        source: wrapper.source_branch.map(str::to_owned),
        pull_request: wrapper.pull_request,
        title: wrapper.title.trim().to_owned(),
        ..MergeMessage::default()
    }
}

/// `merged` is the subject after its verb: "branch 'totals' into main".
fn written_like_git(merged: &str, body: &str) -> MergeMessage {
    let source = merged_branch(merged);
    let is_pull =
        merged.contains("' of ") || (source.is_some() && source == name_after(merged, " into "));
    let is_sync = is_pull || names_outside_source(merged);

    let names_what_was_merged = source.is_some() || is_sync || merged.starts_with("commit '");
    if !names_what_was_merged {
        // The subject is in a person's own words, or Gerrit's `Merge "TITLE" into main`.
        return MergeMessage {
            title: leading_quotation(merged).unwrap_or(merged).to_owned(),
            ..MergeMessage::default()
        };
    }

    let description = first_paragraph(body);
    MergeMessage {
        source: source.map(str::to_owned),
        is_sync,
        is_description: description.ends_with('.'),
        title: description,
        ..MergeMessage::default()
    }
}

/// A merge whose subject is a title like that of any commit.
fn written_freely(subject: &str, named_request: Option<u32>) -> MergeMessage {
    let mut pull_request = named_request;
    // The number in `Revert "Add retries (#12)"` is that of the reverted pull request.
    if pull_request.is_none() && !is_revert_subject(subject) {
        pull_request = last_mentioned_request(subject);
    }
    MergeMessage {
        pull_request,
        title: subject.to_owned(),
        // Bitbucket Data Center carries each change from one release branch to the next.
        is_sync: subject.starts_with("Automatic merge from "),
        ..MergeMessage::default()
    }
}

/// `totals` of "branch 'totals'", "remote-tracking branch 'origin/totals'" or "totals into main".
fn merged_branch(merged: &str) -> Option<&str> {
    let remote_branch = name_after(merged, "remote-tracking branch ")
        .or_else(|| name_after(merged, "remote branch "));
    if let Some(name) = remote_branch {
        let name = name
            .trim_start_matches("refs/")
            .trim_start_matches("remotes/");
        return Some(without_prefix(name, '/'));
    }

    let words: Vec<&str> = merged.split_whitespace().collect();
    let name = match words[..] {
        [first, ..] if first.starts_with('"') => return None,
        ["branch" | "branches" | "from" | "with" | "latest", name, ..] => name,
        [name] | [name, "into" | "to" | "branch", ..] => name,
        _ => return None,
    };
    let name = unquoted(name);
    Some(after_any(name, &["origin/", "upstream/", "refs/heads/"]).unwrap_or(name))
}

/// Whether `merged` starts with a tag, a URL, a path or an address such as `example.com:shop`.
fn names_outside_source(merged: &str) -> bool {
    if after_any(merged, OUTSIDE_SOURCES).is_some() {
        return true;
    }
    let first_word = merged.split(' ').next().unwrap_or(merged);
    match first_word.split_once(':') {
        Some((host, path)) => host.contains('.') && !path.is_empty(),
        None => false,
    }
}

fn leading_quotation(text: &str) -> Option<&str> {
    let (quoted, _) = text.strip_prefix('"')?.rsplit_once('"')?;
    Some(quoted)
}

/// The paragraph that the person merging wrote, on one line. It is empty if the body opens with
/// git's own list of commits or conflicts.
fn first_paragraph(body: &str) -> String {
    let paragraph = body.trim_start().split("\n\n").next().unwrap_or("");
    if after_any(paragraph, &["* ", "#", "Conflicts:"]).is_some() {
        return String::new();
    }
    paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn shortened(stored: &str) -> String {
    text::clip(stored, MAX_STORED_CHARS).into_owned()
}
