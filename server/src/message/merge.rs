//! What the message of a merge commit says of the branch that it merged.

use serde::{Deserialize, Serialize};

use super::classifier::classify;
use super::parsed::ParsedMessage;
use super::request_number::last_mentioned_request;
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
    /// The title, or without one the branch's name, says that the branch is a fix.
    pub says_fix: bool,
}

impl MergeMessage {
    pub fn parse(text: &str) -> MergeMessage {
        MergeMessage::of(&ParsedMessage::parse(text))
    }

    pub(super) fn of(message: &ParsedMessage<'_>) -> MergeMessage {
        let subject = message.as_written.subject;
        let mut merge = if let Some(wrapper) = &message.wrapper {
            written_by_forge(wrapper)
        } else if let Some(merged) = after_any(subject, &["Merge ", "merge ", "Merged "]) {
            written_like_git(merged, message.as_written.body)
        } else {
            written_freely(subject)
        };

        if merge.title.is_empty() {
            merge.says_fix = merge.source.as_deref().is_some_and(branch_name_says_fix);
            merge.title = subject.to_owned();
        } else {
            merge.says_fix = merge.title_says_fix();
        }
        merge.title = shortened(&merge.title);
        merge.source = merge.source.as_deref().map(shortened);
        merge
    }

    /// Whether the title says "fix" firmly enough to pass that on to the branch's commits.
    /// A pull request's title may also do so by naming a symptom.
    fn title_says_fix(&self) -> bool {
        let title = classify(&self.title);
        title.says_fix() || (self.pull_request.is_some() && title.verdict().is_clear_candidate())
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
fn written_freely(subject: &str) -> MergeMessage {
    MergeMessage {
        pull_request: last_mentioned_request(subject),
        title: subject.to_owned(),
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

/// Whether a name such as `hotfix/login` plainly says "fix".
fn branch_name_says_fix(name: &str) -> bool {
    let words = name.replace(['/', '-', '_'], " ");
    words.to_ascii_lowercase().contains("fix") && classify(&words).verdict().is_clear_candidate()
}

fn shortened(stored: &str) -> String {
    text::clip(stored, MAX_STORED_CHARS).into_owned()
}
