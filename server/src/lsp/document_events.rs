//! Opens and closes documents for the main loop, and hands each request to its document.

use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{PublishDiagnosticsParams, Uri};

use super::event::{EventSender, WorkerEvent};
use super::jobs::discovery::Discovery;
use super::jobs::unopened_file::{self, DiskReading, UnopenedFile};
use super::protocol::buffer::Buffer;
use super::protocol::editor::Editor;
use super::protocol::settings::EditorSettings;
use super::protocol::uri;
use super::state::document::{Document, SnapshotReply, TextOrigin, WaitingRequest};
use super::state::document_set::DocumentSet;

/// The parts of the main loop that these events need.
pub struct DocumentEvents<'a> {
    pub documents: &'a mut DocumentSet,
    pub editor: &'a Editor,
    pub settings: EditorSettings,
    pub events: &'a EventSender,
}

impl DocumentEvents<'_> {
    /// The new document replaces an earlier one of that URI, and takes over its requests.
    pub fn open(&mut self, uri: Uri, origin: TextOrigin, text: String) {
        tracing::debug!("opening {}", uri.as_str());
        let requests = self.remove(&uri);
        let buffer = Buffer::new(text, self.editor.support().encoding);
        let document = self.documents.insert(uri, origin, buffer);
        for request in requests {
            document.add_request(request);
        }
        if let Some(file) = document.disk_path() {
            let files = vec![file.to_owned()];
            self.events
                .spawn(|| WorkerEvent::Located(Discovery::of(&[], files)));
        }
    }

    /// Requests that still wait are answered from the file on disk.
    pub fn close(&mut self, uri: &Uri) {
        tracing::debug!("closing {}", uri.as_str());
        self.documents.buffer_changed();
        for request in self.remove(uri) {
            self.request(uri.clone(), request.reply);
        }
    }

    /// A file that the editor has not opened is first read from the disk.
    pub fn request(&mut self, uri: Uri, reply: SnapshotReply) {
        let origin = self.documents.get(&uri).map(Document::origin);
        let is_open_in_editor = matches!(origin, Some(TextOrigin::Editor { .. }));
        if is_open_in_editor {
            self.queue_request(&uri, reply);
            return;
        }
        let Some(path) = uri::to_path(&uri) else {
            self.queue_request(&uri, reply);
            return;
        };
        let copy_modified = match origin {
            Some(TextOrigin::Disk { modified }) => modified,
            _ => None,
        };
        self.events.spawn(move || {
            let reading = unopened_file::read_if_changed(&path, copy_modified);
            WorkerEvent::FileRead {
                uri,
                reading,
                reply,
            }
        });
    }

    /// Goes on with a request once its file has been read.
    pub fn file_read(&mut self, uri: &Uri, reading: DiskReading, reply: SnapshotReply) {
        let current_origin = self.documents.get(uri).map(Document::origin);
        if matches!(current_origin, Some(TextOrigin::Editor { .. })) {
            // The editor has opened the file meanwhile, and its text wins.
            self.queue_request(uri, reply);
            return;
        }
        match reading {
            DiskReading::New(UnopenedFile { modified, text }) => {
                let origin = TextOrigin::Disk { modified };
                if current_origin != Some(origin) {
                    self.open(uri.clone(), origin, text);
                }
                self.queue_request(uri, reply);
            }
            // The server has dropped its copy meanwhile, so the file must be read after all.
            DiskReading::Unchanged if current_origin.is_none() => self.request(uri.clone(), reply),
            DiskReading::Unchanged => self.queue_request(uri, reply),
        }
    }

    /// Returns the requests that waited for the document.
    fn remove(&mut self, uri: &Uri) -> Vec<WaitingRequest> {
        let Some(document) = self.documents.remove(uri) else {
            return Vec::new();
        };
        if document.shows_hints() {
            let no_hints = PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None);
            self.editor.notify::<PublishDiagnostics>(no_hints);
        }
        document.into_requests()
    }

    fn queue_request(&mut self, uri: &Uri, reply: SnapshotReply) {
        if let Some(document) = self.documents.get_mut(uri) {
            document.add_request(WaitingRequest {
                reply,
                buffer: document.buffer().clone(),
                settings: self.settings,
            });
        } else if reply.send(None).is_err() {
            tracing::trace!("a request was cancelled");
        }
    }
}
