//! All that the main loop can be told, and the way to tell it.

use std::path::PathBuf;

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::answers::commands::CommandOutcome;
use super::jobs::discovery::Discovery;
use super::jobs::fix_guard::GuardOutcome;
use super::jobs::indexing::IndexOutcome;
use super::jobs::layout::FileLayout;
use super::jobs::undo::UndoOutcome;
use super::jobs::unopened_file::DiskReading;
use super::protocol::capabilities::EditorSupport;
use super::state::document::{DocumentId, SnapshotReply};
use super::state::snapshot::WorkspaceSnapshot;
use crate::threads;

pub enum LoopEvent {
    Editor(EditorEvent),
    Worker(Box<WorkerEvent>),
}

/// What the handlers pass on, in the order of the editor's messages.
pub enum EditorEvent {
    Initialize {
        support: EditorSupport,
        settings: Value,
        folders: Vec<PathBuf>,
    },
    Initialized,
    Shutdown,
    Settings(Value),
    /// The settings have changed, but the editor did not say how.
    SettingsOutdated,
    FoldersChanged {
        added: Vec<PathBuf>,
        removed: Vec<PathBuf>,
    },
    Opened(TextDocumentItem),
    Edited(DidChangeTextDocumentParams),
    Saved(Uri),
    Closed(Uri),
    DocumentRequest(Uri, SnapshotReply),
    WorkspaceRequest(oneshot::Sender<WorkspaceSnapshot>),
}

pub enum WorkerEvent {
    DiskChanged,
    /// The repository of a new document was looked for.
    Located(Discovery),
    /// The repository of every folder and document was looked for.
    Rediscovered(Discovery),
    /// A file that the editor has not opened was looked at for a request.
    FileRead {
        uri: Uri,
        reading: DiskReading,
        reply: SnapshotReply,
    },
    Indexed {
        repository_serial: u64,
        outcome: IndexOutcome,
    },
    /// The fixed functions were looked for in a document's text. A file without a fix in the window
    /// has no layout.
    Placed(DocumentId, Option<FileLayout>),
    /// A document's text was checked for edits that remove or rewrite lines of a fix.
    Guarded(DocumentId, GuardOutcome),
    /// A document's text was judged for undone fixes.
    Judged(DocumentId, UndoOutcome),
    CommandDone(CommandOutcome),
    /// The outdated fix-history pages were written again.
    PagesRefreshed,
}

#[derive(Clone)]
pub struct EventSender {
    sender: mpsc::UnboundedSender<LoopEvent>,
}

pub type EventReceiver = mpsc::UnboundedReceiver<LoopEvent>;

impl EventSender {
    pub fn channel() -> (EventSender, EventReceiver) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (EventSender { sender }, receiver)
    }

    pub fn send_from_editor(&self, event: EditorEvent) {
        self.send(LoopEvent::Editor(event));
    }

    pub fn send_from_worker(&self, event: WorkerEvent) {
        self.send(LoopEvent::Worker(Box::new(event)));
    }

    /// Runs a job on a worker, and sends its result. There are as many workers as jobs, so that
    /// none waits for another.
    pub fn spawn(&self, job: impl FnOnce() -> WorkerEvent + Send + 'static) {
        let events = self.clone();
        tokio::task::spawn_blocking(move || events.send_from_worker(job()));
    }

    /// Like [`EventSender::spawn`], for a long job that must not slow the editor. The job gets a
    /// thread of its own, because a thread cannot raise its priority again.
    pub fn spawn_at_low_priority(&self, job: impl FnOnce() -> WorkerEvent + Send + 'static) {
        let events = self.clone();
        threads::spawn(move || {
            threads::lower_priority();
            events.send_from_worker(job());
        });
    }

    fn send(&self, event: LoopEvent) {
        if self.sender.send(event).is_err() {
            tracing::debug!("an event is dropped, because the server is ending");
        }
    }
}
