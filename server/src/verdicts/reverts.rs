//! Which commits a revert took out, or brought back.

use rustc_hash::FxHashMap;

use super::ruling::Ruling;
use crate::history::{FileEdit, History, Node};
use crate::message::{self, MessageFacts, UnwrappedMessage};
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
        let message = history.facts().message_if_may_revert(commit);
        if !message.is_some_and(|message| message.is_revert) {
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
    let Some(message) = history
        .facts()
        .message_if_may_revert(history.commit(revert))
    else {
        return Vec::new();
    };
    let mut named = Vec::new();
    for hash in &message.reverts {
        if let Some(target) = history.graph.find_hash(hash, revert)
            && target != revert
            && history.graph.reaches(revert, target)
        {
            named.push(target);
        }
    }
    // A rebase or a squash leaves the hash dangling, and some forges give none.
    if named.is_empty()
        && (message.reverted_subject.is_some() || message.reverted_request.is_some())
        && !message
            .reverts
            .iter()
            .any(|hash| is_before_window(history, hash))
        && let Some(target) = described_target(history, revert, message)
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

/// The ancestor that a revert names by its title, or else by the number of its pull request.
fn described_target(history: &History<'_>, revert: Node, message: &MessageFacts) -> Option<Node> {
    if let Some(quoted) = &message.reverted_subject {
        let title = message::without_request_number(quoted);
        let is_numbered = title != quoted;
        let request = UnwrappedMessage::parse(quoted)
            .pull_request()
            .or(message.reverted_request);
        let target = newest_ancestor(history, revert, |node| {
            has_title(history, node, title)
                && (may_be_of_request(history, node, request)
                    || (is_numbered && history.commit(node).subject.starts_with(quoted)))
        });
        if let Some(target) = target {
            return Some(target);
        }
    }
    let request = message.reverted_request?;
    newest_ancestor(history, revert, |node| {
        own_request(history, node) == Some(request)
    })
}

fn newest_ancestor(
    history: &History<'_>,
    descendant: Node,
    fits: impl Fn(Node) -> bool,
) -> Option<Node> {
    (0..descendant).rfind(|node| fits(*node) && history.graph.reaches(descendant, *node))
}

/// Whether `title` is the commit's own, or that of the branch which it merged.
fn has_title(history: &History<'_>, node: Node, title: &str) -> bool {
    let commit = history.commit(node);
    if message::without_request_number(&commit.subject) == title {
        return true;
    }
    if !commit.is_merge() {
        return false;
    }
    match &history.facts().message_facts(commit).merge {
        Some(merge) => message::without_request_number(&merge.title) == title,
        None => false,
    }
}

/// Two pull requests may have the same title, and then the number tells them apart.
fn may_be_of_request(history: &History<'_>, node: Node, request: Option<u32>) -> bool {
    let merge = history.branch(node).and_then(|branch| branch.merge);
    let own = own_request(history, node);
    let merged = merge.and_then(|merge| own_request(history, merge));
    request.is_none() || own == request || merged == request || own.or(merged).is_none()
}

fn own_request(history: &History<'_>, node: Node) -> Option<u32> {
    history
        .facts()
        .message_facts(history.commit(node))
        .pull_request
}
