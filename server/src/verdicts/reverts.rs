//! Which commits a revert took out, or brought back.

use rustc_hash::FxHashMap;

use super::ruling::Ruling;
use crate::history::{FileEdit, History, Node};
use crate::message;
use crate::model::Change;

/// Maps each commit that is reverted at the head to its revert.
pub fn reverted_commits(history: &History<'_>) -> FxHashMap<Node, Node> {
    let mut reverted = FxHashMap::default();
    // Newest first, so that a revert which was itself reverted takes nothing out.
    for node in history.commits().into_iter().rev() {
        if reverted.contains_key(&node) {
            continue;
        }
        for target in named_targets(history, node) {
            reverted.insert(target, node);
        }
    }
    reverted
}

/// Adds to `reverted` the fixes that a revert undid file for file without naming them.
pub(super) fn add_unnamed_reverts(
    history: &History<'_>,
    rulings: &[Ruling],
    reverted: &mut FxHashMap<Node, Node>,
) {
    for revert in history.commits() {
        let commit = history.commit(revert);
        if !history.facts().message_facts(commit).is_revert {
            continue;
        }
        let has_target = reverted.values().any(|known| *known == revert);
        if has_target || reverted.contains_key(&revert) {
            continue;
        }
        let Some(changes) = history.changes(revert) else {
            continue;
        };
        for fix in rulings.iter().rev() {
            if fix.counts()
                && fix.edits.iter().all(|edit| is_undone_by(edit, &changes))
                && history.graph.reaches(revert, fix.node)
            {
                reverted.insert(fix.node, revert);
                break;
            }
        }
    }
}

/// Whether `changes` take the file from exactly what the edit left to exactly what it found.
fn is_undone_by(edit: &FileEdit, changes: &[Change]) -> bool {
    match Change::find(changes, &edit.change.path) {
        Some(undo) => undo.old == edit.change.new && undo.new == edit.change.old,
        None => false,
    }
}

/// The commit that `node` brings back by reverting its revert.
pub(super) fn reapplied_commit(history: &History<'_>, node: Node) -> Option<Node> {
    let revert = last_target(history, node)?;
    last_target(history, revert)
}

fn last_target(history: &History<'_>, revert: Node) -> Option<Node> {
    let targets = named_targets(history, revert);
    targets
        .into_iter()
        .rfind(|target| !history.commit(*target).is_merge())
}

/// The commits that the message of `revert` says it takes out. A merge among them also stands for
/// all that it brought in. There are none for a commit that is no revert.
fn named_targets(history: &History<'_>, revert: Node) -> Vec<Node> {
    let message = history.facts().message_facts(history.commit(revert));
    let mut named = Vec::new();
    for hash in &message.reverts {
        if let Some(target) = history.graph.find_hash(hash, revert)
            && target != revert
            && history.graph.reaches(revert, target)
        {
            named.push(target);
        }
    }
    // A rebase or a squash leaves the hash dangling, but the subject still finds the commit.
    if named.is_empty()
        && let Some(subject) = &message.reverted_subject
        && !message
            .reverts
            .iter()
            .any(|hash| is_before_window(history, hash))
        && let Some(target) = ancestor_with_subject(history, revert, subject)
    {
        named.push(target);
    }
    if named.is_empty() {
        return named;
    }
    let mut targets = Vec::new();
    for merged in history.graph.merged() {
        if named.contains(&merged.merge) {
            targets.extend(merged.nodes.clone());
        }
    }
    targets.extend(named);
    targets
}

/// Whether the hash names a commit that exists, and is only too old to be in the graph.
fn is_before_window(history: &History<'_>, hash: &str) -> bool {
    let scope = history.scope;
    let Ok(revision) = scope.repo().resolve(hash) else {
        return false;
    };
    scope
        .facts
        .commit_info(&revision.id)
        .is_some_and(|commit| commit.time < scope.since())
}

/// The newest ancestor that has `subject` as its own, or as the title of the branch it merged.
fn ancestor_with_subject(history: &History<'_>, descendant: Node, subject: &str) -> Option<Node> {
    for node in (0..descendant).rev() {
        let commit = history.commit(node);
        let mut has_subject = is_same_title(&commit.subject, subject);
        if commit.is_merge()
            && let Some(merge) = &history.facts().message_facts(commit).merge
        {
            has_subject |= is_same_title(&merge.title, subject);
        }
        if has_subject && history.graph.reaches(descendant, node) {
            return Some(node);
        }
    }
    None
}

/// A revert may quote "Fix the crash (#12)" with or without its number.
fn is_same_title(title: &str, quoted: &str) -> bool {
    title == quoted || message::without_request_number(title) == quoted
}
