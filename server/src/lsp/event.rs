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
use super::jobs::unopened_file::UnopenedFile;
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
    /// A file was read for a request. It is `None` if the server's copy still holds.
    FileRead {
        uri: Uri,
        file: Option<UnopenedFile>,
        reply: SnapshotReply,
    },
    Indexed {
        repository_serial: u64,
        outcome: IndexOutcome,
    },
    Placed(DocumentId, Option<FileLayout>),
    Guarded(DocumentId, GuardOutcome),
    CommandDone(CommandOutcome),
}

#[derive(Clone)]
pub struct EventSender(mpsc::UnboundedSender<LoopEvent>);

pub type EventReceiver = mpsc::UnboundedReceiver<LoopEvent>;

impl EventSender {
    pub fn channel() -> (EventSender, EventReceiver) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (EventSender(sender), receiver)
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

    /// The same for a long job, which yields to the editor. It gets a thread of its own, because
    /// a thread cannot raise its priority again.
    pub fn spawn_at_low_priority(&self, job: impl FnOnce() -> WorkerEvent + Send + 'static) {
        let events = self.clone();
        threads::spawn(move || {
            threads::lower_priority();
            events.send_from_worker(job());
        });
    }

    fn send(&self, event: LoopEvent) {
        if self.0.send(event).is_err() {
            tracing::debug!("an event is dropped, because the server is ending");
        }
    }
}
