//! Looks through the landings for one bug: what lately touched its files, and fixes that sound like
//! it.
//!
//! A *landing* is a pull request or topic branch, or a commit that belongs to none. The *focus* is
//! the files, folders and functions in which the bug is suspected.

use std::cmp::Reverse;

use super::answer::FunctionFixes;
use super::focus::FocusedCode;
use super::landing::{CitedChange, Landing};
use crate::history::Scope;
use crate::ledger::View;
use crate::model::{Id, Symbol};

/// Every landing that reached the branch since the time `since` and changed the `focus`. The
/// `landings` and the result have the newest first.
pub fn regression_candidates(
    scope: &Scope,
    landings: &[Landing],
    focus: &[FocusedCode],
    since: i64,
) -> Vec<CitedChange> {
    let mut candidates = Vec::new();
    for landing in landings {
        let is_recent = (since..=scope.clock.until()).contains(&landing.landed_at);
        if is_recent && focus.iter().any(|code| code.is_changed_by(landing)) {
            candidates.push(landing.cited.clone());
        }
    }
    candidates
}

/// Those of the `landings` that the ledger counts as fixes of a function.
pub fn function_fixes(
    view: &View,
    landings: &[Landing],
    path: &str,
    symbol: &Symbol,
) -> FunctionFixes {
    let mut commits: Vec<Id> = Vec::new();
    if let Some(file) = view.file(path) {
        for fixed in &file.symbols {
            if fixed.symbol.name_position() == symbol.name_position() {
                commits.extend(fixed.fixes.iter().map(|fix| fix.commit));
            }
        }
    }
    let mut fixes: Vec<&Landing> = landings.iter().collect();
    fixes.retain(|landing| landing.commits.iter().any(|id| commits.contains(id)));
    fixes.sort_by_key(|fix| Reverse(fix.time));
    FunctionFixes {
        path: path.to_owned(),
        name: symbol.display_name().to_owned(),
        line: symbol.line + 1,
        fixes: fixes.iter().map(|fix| fix.cited_as_fix()).collect(),
    }
}

/// The fixes whose message, or that of a commit that they merged, holds a keyword in any case.
pub fn keyword_matches(
    scope: &Scope,
    landings: &[Landing],
    keywords: &[String],
) -> Vec<CitedChange> {
    let words: Vec<String> = keywords
        .iter()
        .map(|word| word.trim().to_lowercase())
        .filter(|word| !word.is_empty())
        .collect();
    let mut matches = Vec::new();
    for fix in landings.iter().filter(|landing| landing.cited.fix) {
        let is_match = mentions_any(scope, &fix.cited.commit, &words)
            || fix
                .commits
                .iter()
                .any(|commit| mentions_any(scope, commit, &words));
        if is_match {
            matches.push(fix.cited_as_fix());
        }
    }
    matches
}

fn mentions_any(scope: &Scope, commit: &Id, lowercase_words: &[String]) -> bool {
    let message = scope.facts.message(commit).to_lowercase();
    lowercase_words.iter().any(|word| message.contains(word))
}
