//! Classifies messages on the workers while one thread is still walking the graph.

use std::sync::Arc;

use crate::facts::{CommitInfo, Facts};

/// Waking a worker costs about as much as classifying one message.
const MESSAGES_PER_TASK: usize = 16;

/// Which messages are classified ahead. Any other is classified when it is first asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WantedMessages {
    All,
    /// They tell the branches apart, which any question needs.
    OfMerges,
}

pub(super) struct MessageQueue<'w, 'a> {
    facts: &'a Facts,
    workers: &'w rayon::Scope<'a>,
    wanted: WantedMessages,
    batch: Vec<Arc<CommitInfo>>,
}

impl<'w, 'a> MessageQueue<'w, 'a> {
    pub fn new(facts: &'a Facts, workers: &'w rayon::Scope<'a>, wanted: WantedMessages) -> Self {
        MessageQueue {
            facts,
            workers,
            wanted,
            batch: Vec::new(),
        }
    }

    pub fn offer(&mut self, commit: &Arc<CommitInfo>) {
        if self.wanted == WantedMessages::All || commit.is_merge() {
            self.batch.push(commit.clone());
        }
        if self.batch.len() == MESSAGES_PER_TASK {
            self.flush();
        }
    }

    /// Hands all that is waiting to a worker.
    pub fn flush(&mut self) {
        let facts = self.facts;
        let commits = std::mem::take(&mut self.batch);
        self.workers.spawn(move |_| {
            for commit in &commits {
                facts.message_facts(commit);
            }
        });
    }
}
