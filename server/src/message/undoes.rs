//! The `Undoes: HASH` trailer, with which an author says that a fix is undone on purpose.

use super::revert_trailers::{strip_prefix_in_any_case, without_commit_url};

/// Git abbreviates no hash to fewer digits, so a shorter word such as "a" or "bad" is prose.
const MIN_HASH_DIGITS: usize = 4;
/// `git commit --verbose` puts the diff below this line of the message's file.
const SCISSORS: &str = "------------------------ >8 ------------------------";

/// The hashes of all lines such as `Undoes: 1a2b3c4d, 5e6f7a8b (the cap was wrong)`. They may be
/// too short to name a commit.
pub fn undone_hashes(message: &str) -> Vec<&str> {
    let mut hashes = Vec::new();
    for line in message.lines() {
        // A squashed commit may indent the messages that it holds, or list them.
        let line = line.trim_start_matches([' ', '\t', '*', '-']);
        let Some(values) = strip_prefix_in_any_case(line, "undoes:") else {
            continue;
        };
        for token in values.split([' ', '\t', ',']) {
            let word = without_commit_url(token).trim_matches(['`', '.', ':', ';']);
            if word.len() >= MIN_HASH_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                hashes.push(word);
            } else if !matches!(word, "" | "and" | "commit") {
                break;
            }
        }
    }
    hashes
}

/// What git keeps of the file that it shows to a `commit-msg` hook: no comments, and no diff.
pub fn without_git_comments(draft: &str) -> String {
    let mut message = String::new();
    for line in draft.lines() {
        if line.ends_with(SCISSORS) {
            break;
        }
        if !line.starts_with('#') {
            message.push_str(line);
            message.push('\n');
        }
    }
    message.trim_start().to_owned()
}
