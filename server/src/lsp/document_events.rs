//! Opens and closes documents for the main loop, and hands each request to its document.

use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::{PublishDiagnosticsParams, Uri};

use super::event::{EventSender, WorkerEvent};
use super::jobs::discovery::Discovery;
use super::jobs::unopened_file::UnopenedFile;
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
    /// It replaces an earlier document of that URI, and takes over its requests.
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
        for request in self.remove(uri) {
            self.request(uri.clone(), request.reply);
        }
    }

    /// A file that the editor has not opened is first read from the disk.
    pub fn request(&mut self, uri: Uri, reply: SnapshotReply) {
        let known = match self.documents.get(&uri).map(Document::origin) {
            Some(TextOrigin::Editor { .. }) => return self.queue_request(&uri, reply),
            Some(TextOrigin::Disk { modified }) => modified,
            None => None,
        };
        let Some(path) = uri::to_path(&uri) else {
            return self.queue_request(&uri, reply);
        };
        self.events.spawn(move || {
            let file = UnopenedFile::read_if_changed(&path, known);
            WorkerEvent::FileRead { uri, file, reply }
        });
    }

    /// Goes on with a request once its file has been read.
    pub fn file_read(&mut self, uri: &Uri, file: Option<UnopenedFile>, reply: SnapshotReply) {
        let known = self.documents.get(uri).map(Document::origin);
        match (file, known) {
            (_, Some(TextOrigin::Editor { .. })) => {} // The editor has opened it meanwhile.
            (Some(UnopenedFile { modified, text }), _) => {
                let origin = TextOrigin::Disk { modified };
                if known != Some(origin) {
                    self.open(uri.clone(), origin, text);
                }
            }
            (None, Some(_)) => {}
            // The copy that still held has been dropped meanwhile.
            (None, None) => return self.request(uri.clone(), reply),
        }
        self.queue_request(uri, reply);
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
