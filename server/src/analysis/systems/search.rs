//! Looks through the landings for one bug: what lately touched its files, and fixes that sound like
//! it.
//!
//! A *landing* is one first-parent commit of the base branch, together with all that it merged. The
//! *focus* is the files and folders in which the bug is suspected.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::landing::{CitedChange, Landing};
use super::membership::system_of;
use crate::history::Scope;
use crate::model::{Change, Id, text};
use crate::paths;

/// The systems of the `focus` files and folders. They are looked up in the caller's `checkout`,
/// which may have files that the base branch lacks.
pub fn focused_systems(
    checkout: &Scope,
    depth: u32,
    focus: &[String],
    landings: &[Landing],
) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for path in focus {
        if checkout.is_folder(path) {
            for (file, _blob) in checkout.product_files() {
                if paths::is_within(&file, path) {
                    names.insert(system_of(checkout, depth, &file).to_owned());
                }
            }
            continue;
        }
        let is_known = checkout.blob(path).is_some()
            || checkout.working_copy(path).is_some()
            || landings.iter().any(|landing| landing.files.contains(path));
        ensure!(
            is_known,
            "there is no file {} in this repository; check the path after --focus",
            text::printable(path)
        );
        names.insert(system_of(checkout, depth, path).to_owned());
    }
    Ok(names)
}

/// Every landing since the time `since` that touched the `focus` files, under their present or
/// earlier names. The `landings` and the result have the newest first.
pub fn regression_candidates(
    landings: &[Landing],
    focus: &[String],
    since: i64,
) -> Vec<CitedChange> {
    let mut watched_paths = focus.to_vec();
    let mut candidates = Vec::new();
    for landing in landings {
        if landing.time < since || !touches_any(landing, &watched_paths) {
            continue;
        }
        candidates.push(landing.cited.clone());
        let earlier_paths: Vec<String> = watched_paths
            .iter()
            .filter_map(|path| renamed_from(&landing.file_changes, path))
            .collect();
        watched_paths.extend(earlier_paths);
    }
    candidates
}

fn touches_any(landing: &Landing, files_or_folders: &[String]) -> bool {
    files_or_folders.iter().any(|watched| {
        landing
            .files
            .iter()
            .any(|file| paths::is_within(file, watched))
    })
}

/// Where a file that was added at `path` came from. No blob is read, so the source is a deleted
/// file with the very same contents, else one with the same name.
fn renamed_from(changes: &[Change], path: &str) -> Option<String> {
    let added = Change::find(changes, path)?;
    if !added.is_addition() {
        return None;
    }
    let mut namesake = None;
    for deleted in changes.iter().filter(|change| change.is_deletion()) {
        if deleted.old == added.new {
            return Some(deleted.path.clone());
        }
        if namesake.is_none() && paths::file_name(&deleted.path) == paths::file_name(path) {
            namesake = Some(deleted.path.clone());
        }
    }
    namesake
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
                .merged_commits
                .iter()
                .any(|commit| mentions_any(scope, commit, &words));
        if is_match {
            matches.push(fix.cited.clone());
        }
    }
    matches
}

fn mentions_any(scope: &Scope, commit: &Id, lowercase_words: &[String]) -> bool {
    let message = scope.facts.message(commit).to_lowercase();
    lowercase_words.iter().any(|word| message.contains(word))
}
