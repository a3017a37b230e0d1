//! What is known of one commit. Its message's meaning and its changes are filled in on first use.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use crate::message::{self, MessageFacts};
use crate::model::{Change, Commit, Id};
use crate::threads::failures::{self, PassingFailure};
use crate::threads::{catch_panic_in, lock};

/// Stands in for a message that could not be classified.
static EMPTY_MESSAGE: LazyLock<MessageFacts> = LazyLock::new(|| MessageFacts::of("", false));

pub struct CommitInfo {
    pub id: Id,
    pub tree: Id,
    /// Empty at a shallow edge.
    pub parents: Vec<Id>,
    /// Committer time.
    pub time: i64,
    pub author_time: i64,
    pub subject: String,
    /// The commit is at the edge of a shallow clone, so what it changed is unknown.
    pub is_boundary: bool,
    /// Held from reading the commit until it is classified, which saves reading it twice.
    message: Mutex<Option<String>>,
    message_facts: OnceLock<Result<MessageFacts, PassingFailure>>,
    changes: OnceLock<Arc<[Change]>>,
    is_unsaved: AtomicBool,
}

/// The part of a [`CommitInfo`] that can never change, which is what the index holds.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredCommit {
    id: Id,
    tree: Id,
    parents: Vec<Id>,
    time: i64,
    author_time: i64,
    subject: String,
    message_facts: Option<MessageFacts>,
    changes: Option<Arc<[Change]>>,
}

impl CommitInfo {
    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    pub(super) fn from_commit(commit: Commit) -> CommitInfo {
        CommitInfo {
            id: commit.id,
            tree: commit.tree,
            subject: message::shown_subject(&commit),
            parents: commit.parents,
            time: commit.time,
            author_time: commit.author_time,
            is_boundary: commit.is_boundary,
            message: Mutex::new(Some(commit.message)),
            message_facts: OnceLock::new(),
            changes: OnceLock::new(),
            is_unsaved: AtomicBool::new(true),
        }
    }

    pub(super) fn from_stored(stored: StoredCommit) -> CommitInfo {
        CommitInfo {
            id: stored.id,
            tree: stored.tree,
            subject: stored.subject,
            parents: stored.parents,
            time: stored.time,
            author_time: stored.author_time,
            is_boundary: false,
            message: Mutex::new(None),
            message_facts: cell_holding(stored.message_facts.map(Ok)),
            changes: cell_holding(stored.changes),
            is_unsaved: AtomicBool::new(false),
        }
    }

    /// Leaves out a classification that failed, so that the next run tries it again.
    pub(super) fn to_stored(&self) -> StoredCommit {
        let message_facts = match self.message_facts.get() {
            Some(Ok(facts)) => Some(facts.clone()),
            Some(Err(_)) | None => None,
        };
        StoredCommit {
            id: self.id,
            tree: self.tree,
            parents: self.parents.clone(),
            time: self.time,
            author_time: self.author_time,
            subject: self.subject.clone(),
            message_facts,
            changes: self.changes.get().cloned(),
        }
    }

    /// What the message says. `read_message` is called only if the message is not at hand.
    pub(super) fn message_facts(
        &self,
        read_message: impl FnOnce() -> Option<String>,
    ) -> &MessageFacts {
        match self
            .message_facts
            .get_or_init(|| self.classify(read_message))
        {
            Ok(facts) => facts,
            Err(failure) => {
                failures::report(*failure);
                &EMPTY_MESSAGE
            }
        }
    }

    /// Whether the commit may be a revert, judged without classifying its message.
    pub(super) fn may_revert(&self, read_message: impl FnOnce() -> Option<String>) -> bool {
        if self.message_facts.get().is_some() {
            return true;
        }
        let mut held = lock(&self.message);
        if held.is_none() {
            *held = read_message();
        }
        held.as_deref().is_none_or(message::may_revert)
    }

    pub(super) fn known_changes(&self) -> Option<&Arc<[Change]>> {
        self.changes.get()
    }

    pub(super) fn set_changes(&self, changes: Vec<Change>) -> &Arc<[Change]> {
        let changes = self.changes.get_or_init(|| changes.into());
        self.is_unsaved.store(true, Relaxed);
        changes
    }

    /// Whether something has been learned of the commit that the index lacks.
    pub(super) fn is_unsaved(&self) -> bool {
        self.is_unsaved.load(Relaxed)
    }

    /// Call this before reading the commit to store it, so that what is learned meanwhile is saved
    /// the next time.
    pub(super) fn mark_saved(&self) {
        self.is_unsaved.store(false, Relaxed);
    }

    fn classify(
        &self,
        read_message: impl FnOnce() -> Option<String>,
    ) -> Result<MessageFacts, PassingFailure> {
        let held = lock(&self.message).take();
        let message = held
            .or_else(read_message)
            .ok_or(PassingFailure::MissingObject)?;
        let facts = catch_panic_in(self.id, || MessageFacts::of(&message, self.is_merge()))
            .ok_or(PassingFailure::Panic)?;
        self.is_unsaved.store(true, Relaxed);
        Ok(facts)
    }
}

fn cell_holding<T>(value: Option<T>) -> OnceLock<T> {
    match value {
        Some(value) => OnceLock::from(value),
        None => OnceLock::new(),
    }
}
