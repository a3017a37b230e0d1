//! Reads one entry of the release notes: the change that it names, and how it opens.
//!
//! An entry may also name other changes. In "Fix a crash introduced in #10 (#12)" only `#12` is
//! the fix, and counting `#10` would turn the cause into one.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::headings::is_listed;
use crate::message;

/// Git's shortest default abbreviation.
pub const MIN_HASH_DIGITS: usize = 7;
const MAX_HASH_DIGITS: usize = 64;
/// An entry's verb may follow a scope of this many words, as in "Command line: Fixed …".
const MAX_SCOPE_WORDS: usize = 3;

/// Room for most entries, so that their list of words need not grow.
const USUAL_MAX_WORDS: usize = 48;

/// The roles of Sphinx and MyST whose argument is a number: :pr:`12`, {issue}`12`.
const NUMBER_ROLES: &str = "pr pull issue gh ghpull ghissue gh-pr gh-issue bug";
/// Words that stand between references, or between a preposition and its reference.
/// Every word of the notes is compared with these, so they are split up beforehand.
const LINKING_WORDS: [&str; 11] = [
    "and", "pr", "prs", "mr", "pull", "request", "issue", "issues", "commit", "commits", "the",
];
/// After these, a reference is to another change: "broken since #10", "reverts #10".
const POINTING_WORDS: &str = "in by from since after before of to with unlike like revert \
    reverts reverted reverting merge";
/// Before "in" or "by", these show that the reference is the change itself: "fixed in #12".
const OWNING_WORDS: &str = "fixed resolved solved addressed landed merged";
/// Words that tell of a cause somewhere before a reference: "a regression of the rewrite (#10)".
const CAUSE_WORDS: [&str; 7] = [
    "introduced",
    "regression",
    "regressed",
    "caused",
    "broke",
    "broken",
    "since",
];
const FIX_VERBS: &str = "fix fixes fixed bugfix";
const ADDITION_TAGS: &str = "feat feature added";

/// What an entry names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NoteTarget {
    /// `#12`, a pull request or an issue.
    Number(u32),
    /// `!12`, on a forge that numbers its merge requests apart from its issues.
    MergeRequest(u32),
    /// A hash, maybe abbreviated.
    Commit(String),
}

impl fmt::Display for NoteTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoteTarget::Number(number) => write!(f, "#{number}"),
            NoteTarget::MergeRequest(number) => write!(f, "!{number}"),
            NoteTarget::Commit(hash) => f.write_str(hash),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct NoteReference {
    pub target: NoteTarget,
    /// The repository's name in lower case, if the entry gives it by a link or as `owner/name#12`.
    pub repository: Option<String>,
}

pub struct NoteEntry<'a> {
    words: Vec<&'a str>,
    groups: Vec<ReferenceGroup>,
}

/// References with no words between them, such as "(#12, #13)".
struct ReferenceGroup {
    references: Vec<NoteReference>,
    /// How many of the entry's words stand before the group.
    position: usize,
    /// It opens a parenthesis or a sentence, and so is no object of the word before it.
    is_set_apart: bool,
}

impl<'a> NoteEntry<'a> {
    pub fn parse(text: &'a str) -> NoteEntry<'a> {
        let mut entry = NoteEntry {
            words: Vec::with_capacity(USUAL_MAX_WORDS),
            groups: Vec::new(),
        };
        let mut previous = "";
        let mut is_set_apart = false;
        let mut start = 0;
        for (end, separator) in text.bytes().chain([b' ']).enumerate() {
            if !is_separator(separator) {
                continue;
            }
            let token = &text[start..end];
            start = end + 1;
            if let Some(reference) = reference_in(token, previous) {
                entry.add_reference(reference, is_set_apart);
            } else if is_word(token) {
                entry.words.push(token);
                is_set_apart = token.ends_with('.');
            }
            if !token.is_empty() {
                previous = token;
            }
            is_set_apart |= matches!(separator, b'(' | b',');
        }
        entry
    }

    pub fn names_nothing(&self) -> bool {
        self.groups.is_empty()
    }

    /// Whether it opens with "Fixed" or the like, and what it fixed is no typo or other chore.
    pub fn says_fix(&self) -> bool {
        let Some(verb) = self.opening_word_among(FIX_VERBS) else {
            return false;
        };
        message::classify(&self.words[verb..].join(" ")).says_fix()
    }

    pub fn says_addition(&self) -> bool {
        self.opening_word_among(ADDITION_TAGS).is_some()
    }

    /// The references to the change that the entry tells of.
    pub fn own_references(&self) -> Vec<NoteReference> {
        let mut own = Vec::new();
        let mut last_after_cause = None;
        let mut previous_position = 0;
        for group in &self.groups {
            let words_between = &self.words[previous_position..group.position];
            previous_position = group.position;
            if self.points_elsewhere(group) {
                continue;
            }
            if words_between.iter().any(|word| tells_of_cause(word)) {
                last_after_cause = Some(group);
            } else {
                own.extend_from_slice(&group.references);
            }
        }
        // "Fix a regression in totals (#12)" names nothing else that could be the fix.
        if own.is_empty()
            && let Some(group) = last_after_cause
        {
            own.extend_from_slice(&group.references);
        }
        own
    }

    fn add_reference(&mut self, reference: NoteReference, is_set_apart: bool) {
        if let Some(group) = self.groups.last_mut()
            && group.position == self.words.len()
        {
            // In `[#12](https://…/pull/12)` the link says more than its label.
            if let Some(label) = group.references.last_mut()
                && is_label_of(&label.target, &reference.target)
            {
                *label = reference;
                return;
            }
            // "since #10 (#12)" has two groups.
            if is_set_apart == group.is_set_apart {
                group.references.push(reference);
                return;
            }
        }
        self.groups.push(ReferenceGroup {
            references: vec![reference],
            position: self.words.len(),
            is_set_apart,
        });
    }

    /// The index of the entry's first word, or of the first after its scope, if it is in `list`.
    fn opening_word_among(&self, list: &str) -> Option<usize> {
        if is_one_of(self.words.first()?, list) {
            return Some(0);
        }
        let mut scope = self.words.iter().take(MAX_SCOPE_WORDS);
        let verb = scope.position(|word| word.trim_end_matches('*').ends_with(':'))? + 1;
        if is_one_of(self.words.get(verb)?, list) {
            Some(verb)
        } else {
            None
        }
    }

    fn points_elsewhere(&self, group: &ReferenceGroup) -> bool {
        match &self.words[..group.position] {
            // Git's own notes end an entry with "(merge 1a2b3c4d topic later to maint)".
            [.., "merge"] => true,
            _ if group.is_set_apart => false,
            // GitHub writes "by @ann in #12".
            [.., earlier, _] if earlier.starts_with('@') || is_one_of(earlier, OWNING_WORDS) => {
                false
            }
            [.., last] => is_one_of(last, POINTING_WORDS),
            [] => false,
        }
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'(' | b')' | b'[' | b']' | b'<' | b'>' | b',' | b';' | b'`' | b'|'
    )
}

/// The reference that `token` is. A bare number is one after a word or a role such as `:pr:`.
fn reference_in(token: &str, previous: &str) -> Option<NoteReference> {
    if !token.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let token = token.trim_matches(['.', ':', '*', '_', '"', '\'', '\\']);
    if token.starts_with("https://") || token.starts_with("http://") {
        return reference_in_link(token);
    }
    let mut repository = None;
    let target = if let Some((before, number)) = token.split_once('#') {
        if let Some((_owner, name)) = before.rsplit_once('/') {
            repository = Some(name.to_ascii_lowercase());
        } else if !before.is_empty() && !is_listed(before, NUMBER_ROLES) {
            return None;
        }
        NoteTarget::Number(number.parse().ok()?)
    } else if let Some(number) = token.strip_prefix('!') {
        NoteTarget::MergeRequest(number.parse().ok()?)
    } else if let Some(number) = token.strip_prefix("GH-").or(token.strip_prefix("gh-")) {
        NoteTarget::Number(number.parse().ok()?)
    } else if is_hash(token) {
        NoteTarget::Commit(token.to_owned())
    } else if is_one_of(previous, NUMBER_ROLES) {
        NoteTarget::Number(token.parse().ok()?)
    } else {
        return None;
    };
    Some(NoteReference { target, repository })
}

/// Reads `https://HOST/OWNER/NAME/pull/12`, and the same page of the other forges.
fn reference_in_link(url: &str) -> Option<NoteReference> {
    let mut parts: Vec<&str> = url.split(['/', '#', '?']).collect();
    parts.retain(|part| *part != "-");
    for window in parts.windows(3) {
        let target = match window[1] {
            "pull" | "pulls" | "issues" | "pull-requests" | "pullrequest" => {
                NoteTarget::Number(window[2].parse().ok()?)
            }
            "merge_requests" => NoteTarget::MergeRequest(window[2].parse().ok()?),
            "commit" | "commits" if is_hash(window[2]) => NoteTarget::Commit(window[2].to_owned()),
            _ => continue,
        };
        let repository = Some(window[0].to_ascii_lowercase());
        return Some(NoteReference { target, repository });
    }
    None
}

fn is_hash(token: &str) -> bool {
    (MIN_HASH_DIGITS..=MAX_HASH_DIGITS).contains(&token.len())
        && token.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_label_of(label: &NoteTarget, linked: &NoteTarget) -> bool {
    match (label, linked) {
        (NoteTarget::Commit(short), NoteTarget::Commit(full)) => full.starts_with(short),
        (NoteTarget::Number(label), NoteTarget::MergeRequest(linked)) => label == linked,
        _ => label == linked,
    }
}

/// Punctuation, and the words that only lead up to a reference, are no words of the entry.
fn is_word(token: &str) -> bool {
    let is_role = token.starts_with([':', '{']);
    token.contains(char::is_alphanumeric)
        && !is_role
        && !LINKING_WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(token))
}

fn tells_of_cause(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ':']);
    CAUSE_WORDS
        .iter()
        .any(|cause| cause.eq_ignore_ascii_case(word))
}

fn is_one_of(word: &str, list: &str) -> bool {
    is_listed(word.trim_matches(|c: char| !c.is_alphanumeric()), list)
}
