//! Looks through the changes for one bug: what lately touched its files, and fixes that sound like it.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::changes::{Cited, Landed, system_of};
use crate::history::Scope;
use crate::model::{Change, text};
use crate::paths;

fn touches(change: &Landed, paths: &[String]) -> bool {
    change
        .files
        .iter()
        .any(|file| paths.iter().any(|path| paths::is_within(file, path)))
}

/// The systems of the `focus` files and folders. `head` may know files that the base branch lacks.
pub fn focused_systems(
    head: &Scope,
    depth: u32,
    focus: &[String],
    changes: &[Landed],
) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for path in focus {
        if head.is_folder(path) {
            let files = head
                .product_files()
                .into_iter()
                .filter(|(file, _)| paths::is_within(file, path));
            names.extend(files.map(|(file, _)| system_of(head, depth, &file).to_owned()));
            continue;
        }
        let was_changed = || changes.iter().any(|change| change.files.contains(path));
        let is_known =
            head.blob(path).is_some() || head.working_copy(path).is_some() || was_changed();
        ensure!(
            is_known,
            "there is no file {} in this repository; check the path after --focus",
            text::plain(path)
        );
        names.insert(system_of(head, depth, path).to_owned());
    }
    Ok(names)
}

/// The path that a file added at `path` came from, going by trees alone: the same contents, or the same name.
fn earlier_path(changes: &[Change], path: &str) -> Option<String> {
    let added = Change::find(changes, path).filter(|change| change.old.is_none())?;
    let deleted = || changes.iter().filter(|change| change.new.is_none());
    let namesake =
        || deleted().find(|change| paths::file_name(&change.path) == paths::file_name(path));
    deleted()
        .find(|change| change.old == added.new)
        .or_else(namesake)
        .map(|change| change.path.clone())
}

/// Every change since the time `since` that touched the `focus` files, newest first.
pub fn regression_candidates(changes: &[Landed], focus: &[String], since: i64) -> Vec<Cited> {
    let (mut paths, mut found) = (focus.to_vec(), Vec::new());
    for change in changes.iter().filter(|change| change.time >= since) {
        if touches(change, &paths) {
            found.push(change.cited.clone());
            let earlier: Vec<String> = paths
                .iter()
                .filter_map(|path| earlier_path(&change.changes, path))
                .collect();
            paths.extend(earlier);
        }
    }
    found
}

/// The fixes whose messages, or whose commits' messages, hold one of the words.
pub fn keyword_matches(scope: &Scope, changes: &[Landed], keywords: &[String]) -> Vec<Cited> {
    let words: Vec<String> = keywords
        .iter()
        .map(|word| word.trim().to_lowercase())
        .filter(|word| !word.is_empty())
        .collect();
    let mentions = |change: &&Landed| {
        let messages = [&change.cited.commit]
            .into_iter()
            .chain(&change.brought)
            .map(|id| scope.facts.message(id));
        messages
            .map(|message| message.to_lowercase())
            .any(|message| words.iter().any(|word| message.contains(word)))
    };
    changes
        .iter()
        .filter(|change| change.cited.fix)
        .filter(mentions)
        .map(|change| change.cited.clone())
        .collect()
}
