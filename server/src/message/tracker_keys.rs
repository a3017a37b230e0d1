//! The entries of a tracker that a message is about: `PAY-12` in Jira, `#12` in a forge's own.

use super::footer::WORK_ITEMS;
use super::references::{is_one_of, reverted_subject};
use super::request_number::leading_number;
use super::title::without_leading_keys;
use super::unwrapped::UnwrappedMessage;
use super::words::ticket_length;

/// A message with more keys is a list of something else, and the rest are left out.
const MAX_KEYS: usize = 20;
/// The keys after these words are what a commit is about, wherever the words stand.
const CLOSING_WORDS: &str = "fix fixes fixed fixing close closes closed resolve resolves resolved";
/// The same holds for these words when they open a line.
const TRAILER_WORDS: &str = "ref refs references jira issue issues ticket tickets bug";
/// Words that may stand among such keys: "Fixes issue #12 and #13".
const JOINING_WORDS: &str = "and issue issues bug ticket";
/// A number after these words is an earlier change, and not what the commit is about.
const CAUSE_WORDS: &str = "since from in by after to of with pr request";
/// Words that open the name of a branch, before a number that belongs to no project.
const BRANCH_KINDS: &str = "bug bugfix hotfix feat feature patch revert release backport pr";

/// The keys in order, each once. A key that prose merely mentions is not among them, and neither is
/// the number of the commit's own pull request.
pub fn tracker_keys(text: &str) -> Vec<String> {
    keys_of(&UnwrappedMessage::parse(text))
}

pub(super) fn keys_of(message: &UnwrappedMessage<'_>) -> Vec<String> {
    let mut keys = Vec::new();
    let mut title = message.title();
    // The keys that a revert quotes, or copies from a pull request, are the reverted commit's.
    let reverted = reverted_subject(without_leading_keys(title));
    if let Some(quoted) = reverted
        && let Some((before, _)) = title.rsplit_once(quoted)
    {
        title = before;
    }
    if !message.lacks_title() {
        add_project_keys(&mut keys, title);
        add_referred_keys(&mut keys, title, Opening::Refers);
        add_numbers(&mut keys, title);
    }
    if reverted.is_some() {
        return keys;
    }

    if let Some(branch) = message.wrapper.and_then(|wrapper| wrapper.source_branch) {
        add_project_keys(&mut keys, branch);
        add_lower_case_key(&mut keys, branch);
    }
    for line in message.body.lines() {
        // A quick test spares most lines the search for words.
        if !line.bytes().any(|byte| byte.is_ascii_digit()) {
            continue;
        }
        let line = line.trim();
        if let Some(items) = line.strip_prefix(WORK_ITEMS) {
            add_referred_keys(&mut keys, items, Opening::Refers);
        } else if ticket_length(line) == Some(line.len()) {
            add_project_keys(&mut keys, line);
        } else {
            add_referred_keys(&mut keys, line, Opening::Prose);
        }
    }
    keys
}

/// Whether a key counts when it is the first word. A title opens with what it is about, while a
/// line of a body may open with `#1`, a frame of a stack trace.
#[derive(PartialEq, Eq)]
enum Opening {
    Refers,
    Prose,
}

/// Adds each key such as `PAY-12`, wherever it stands: also that of `bugfix/PAY-12-totals`.
fn add_project_keys(keys: &mut Vec<String>, text: &str) {
    let mut opens_word = true;
    for (position, c) in text.char_indices() {
        if opens_word && let Some(key) = project_key(&text[position..]) {
            add(keys, key);
        }
        opens_word = !c.is_ascii_alphanumeric();
    }
}

/// Adds each `#12` of a title, unless it is named as the cause: "broken since #12".
fn add_numbers(keys: &mut Vec<String>, title: &str) {
    let mut previous = "";
    for token in title.split([' ', ',']) {
        let word = token.trim_matches(|c: char| !c.is_alphanumeric() && c != '#');
        if word.starts_with('#')
            && !is_one_of(previous, CAUSE_WORDS)
            && let Some(key) = key_in(word)
        {
            add(keys, key);
        }
        previous = word;
    }
}

/// Adds `PAY-12` for the branch `bugfix/pay-12-totals`. A name that ends with its number, such as
/// `patch-1`, is too often no key.
fn add_lower_case_key(keys: &mut Vec<String>, branch: &str) {
    let name = branch
        .rsplit('/')
        .next()
        .unwrap_or(branch)
        .to_ascii_uppercase();
    if let Some(key) = project_key(&name)
        && name.len() > key.len()
        && !name[key.len()..].starts_with('.')
        && !is_one_of(key.split('-').next().unwrap_or(""), BRANCH_KINDS)
    {
        add(keys, key);
    }
}

/// Adds the keys that follow a word such as "Fixes", and each `AB#12` of Azure Boards.
fn add_referred_keys(keys: &mut Vec<String>, line: &str, opening: Opening) {
    let mut refers = opening == Opening::Refers;
    for (index, token) in line.split([' ', ',']).enumerate() {
        let word = token.trim_matches(|c: char| !c.is_alphanumeric() && c != '#');
        if let Some(key) = key_in(word) {
            if refers || word.starts_with("AB#") {
                add(keys, key);
            }
        } else if index == 0 && is_one_of(word, TRAILER_WORDS) {
            refers = true;
        } else if refers && is_one_of(word, JOINING_WORDS) {
            continue;
        } else if !word.is_empty() {
            refers = is_one_of(word, CLOSING_WORDS);
        }
    }
}

/// The key of `#12`, `AB#12`, `PAY-12` or `https://jira.example.com/browse/PAY-12`.
fn key_in(word: &str) -> Option<String> {
    if let Some(digits) = word.trim_start_matches("AB").strip_prefix('#') {
        return Some(format!("#{}", leading_number(digits)?));
    }
    match word.split_once("/browse/") {
        Some((_, key)) => project_key(key),
        None => project_key(word),
    }
}

/// The key that `text` starts with. `gh-12` is another way to write `#12`.
fn project_key(text: &str) -> Option<String> {
    let key = &text[..ticket_length(text)?];
    match key.split_once('-')? {
        ("gh" | "GH" | "issue", number) => Some(format!("#{number}")),
        ("CVE" | "GHSA", _) => None,
        _ => Some(key.to_ascii_uppercase()),
    }
}

fn add(keys: &mut Vec<String>, key: String) {
    if keys.len() < MAX_KEYS && !keys.contains(&key) {
        keys.push(key);
    }
}
