//! Finds the commits that changed a folder, and what was written about each.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::answer::LessonSource;
use super::period::LorePeriod;
use super::wording::normalised;
use crate::analysis::risk;
use crate::history::{History, Node};
use crate::message::UnwrappedMessage;
use crate::model::{Change, Commit};
use crate::verdicts::{self, Candidates, FilesToRead};
use crate::{paths, tracking};

/// A commit with more product files than this is about no folder in particular.
const MAX_PRODUCT_FILES: usize = 60;

/// A commit that changed product code in the folder, and so may teach something about it.
pub struct FolderCommit {
    pub node: Node,
    pub commit: Commit,
    pub is_fix: bool,
    /// The number of its pull request.
    pub pull_request: Option<u32>,
    /// Its own message, then whatever is known of its pull request.
    pub texts: Vec<CommitText>,
    /// Its changes to product files that are in the folder, or have moved there since.
    pub changes: Vec<Change>,
    /// The share of all its changed product files that `changes` holds.
    pub share_in_folder: f32,
}

pub struct CommitText {
    pub source: LessonSource,
    pub title: String,
    pub body: String,
}

/// The commits of the period that changed the folder, newest first. Bots' commits and reverted ones
/// are left out.
pub fn in_folder(history: &History<'_>, period: &LorePeriod, folder: &str) -> Vec<FolderCommit> {
    history.read_messages();
    history.read_changes();
    let reverted = verdicts::reverted_commits(history);
    let mut nodes = history.commits();
    nodes.retain(|node| !reverted.contains_key(node) && period.includes(&history.commit(*node).id));

    let found = history.map_parallel(&nodes, |node| FolderCommit::read(history, node, folder));
    let mut commits: Vec<FolderCommit> = found.into_iter().flatten().collect();
    mark_fixes(history, &mut commits);
    commits.sort_by_key(|found| Reverse((found.commit.time, found.node)));
    commits
}

impl FolderCommit {
    /// Returns `None` if the commit is a bot's, or changed no product code in the folder.
    fn read(history: &History<'_>, node: Node, folder: &str) -> Option<FolderCommit> {
        let scope = history.scope;
        let info = history.commit(node);
        // Paths alone rule most commits out, before any rename has to be detected.
        let all_changes = history.changes(node)?;
        if !all_changes
            .iter()
            .any(|change| may_be_in(history, change, folder))
        {
            return None;
        }
        let commit = scope.repo().commit(&info.id)?;
        if is_bot(&commit.author) {
            return None;
        }

        let mut changes = history.changes_with_renames(node)?.to_vec();
        changes.retain(|change| scope.is_product_change(change));
        let product_files = changes.len();
        if product_files > MAX_PRODUCT_FILES {
            return None;
        }
        changes.retain(|change| is_or_has_moved_in(history, node, change, folder));
        if changes.is_empty() {
            return None;
        }

        let message = UnwrappedMessage::parse(&commit.message);
        let mut found = FolderCommit {
            node,
            is_fix: false,
            pull_request: message.pull_request(),
            texts: vec![CommitText {
                source: LessonSource::Message,
                title: message.subject.to_owned(),
                body: message.body.to_owned(),
            }],
            share_in_folder: changes.len() as f32 / product_files as f32,
            changes,
            commit,
        };
        if let Some(merge) = history.branch(node).and_then(|branch| branch.merge) {
            found.add_pull_request(history, merge);
        }
        Some(found)
    }

    /// Adds the pull request that `merge`, which brought the commit in, records in its message.
    fn add_pull_request(&mut self, history: &History<'_>, merge: Node) {
        let facts = history.facts();
        let merge = history.commit(merge);
        let Some(merge_message) = &facts.message_facts(merge).merge else {
            return;
        };
        if merge_message.pull_request.is_none() {
            return;
        }
        let whole_message = facts.message(&merge.id);
        let body = UnwrappedMessage::parse(&whole_message).body;
        self.pull_request = merge_message.pull_request;
        self.texts.push(CommitText {
            source: LessonSource::PullRequest,
            title: merge_message.title.clone(),
            body: body.to_owned(),
        });
    }

    /// Whether anything written about the commit holds `wanted`, whatever its case and layout.
    pub fn mentions(&self, wanted: &str) -> bool {
        let wanted = normalised(wanted);
        self.texts
            .iter()
            .any(|text| normalised(&format!("{} {}", text.title, text.body)).contains(&wanted))
    }
}

/// A file that the head no longer has under its old path may have moved into the folder.
fn may_be_in(history: &History<'_>, change: &Change, folder: &str) -> bool {
    paths::is_within(&change.path, folder) || history.scope.blob(&change.path).is_none()
}

fn is_or_has_moved_in(history: &History<'_>, node: Node, change: &Change, folder: &str) -> bool {
    if paths::is_within(&change.path, folder) {
        return true;
    }
    may_be_in(history, change, folder)
        && tracking::follow_path(history, node, change)
            .is_some_and(|path_today| paths::is_within(&path_today, folder))
}

/// `author` is of the form `Name <email>`.
fn is_bot(author: &str) -> bool {
    let (name, email) = author.split_once('<').unwrap_or((author, ""));
    risk::is_bot(name.trim(), email)
}

/// Marks the commits that count as fixes, by the same rules as everywhere else.
fn mark_fixes(history: &History<'_>, commits: &mut [FolderCommit]) {
    let nodes: Vec<Node> = commits.iter().map(|commit| commit.node).collect();
    let candidates = Candidates::new(history);
    let fixes: FxHashSet<Node> =
        verdicts::rule(&candidates, &candidates.among(&nodes), FilesToRead::All)
            .iter()
            .filter(|ruling| ruling.counts())
            .map(|ruling| ruling.node)
            .collect();
    for commit in commits {
        commit.is_fix = fixes.contains(&commit.node);
    }
}
