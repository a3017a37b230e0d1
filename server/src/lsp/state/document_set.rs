//! All documents: those that the editor has open, and a few that it only asked about.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::Uri;

use super::document::{Document, DocumentId, TextOrigin};
use crate::lsp::protocol::buffer::Buffer;

/// A client can ask about any number of files without opening them, so only this many are kept.
const MAX_UNOPENED: usize = 16;

#[derive(Default)]
pub struct DocumentSet {
    by_uri: FxHashMap<Uri, Document>,
    last_serial: u64,
}

impl DocumentSet {
    pub fn insert(&mut self, uri: Uri, origin: TextOrigin, buffer: Buffer) -> &mut Document {
        if self.iter().filter(|other| !is_open(other)).count() >= MAX_UNOPENED {
            self.by_uri
                .retain(|_, other| is_open(other) || other.has_requests());
        }
        self.last_serial += 1;
        let id = DocumentId {
            uri: uri.clone(),
            serial: self.last_serial,
        };
        let document = Document::new(id, origin, buffer);
        self.by_uri.entry(uri).insert_entry(document).into_mut()
    }

    pub fn remove(&mut self, uri: &Uri) -> Option<Document> {
        self.by_uri.remove(uri)
    }

    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.by_uri.get(uri)
    }

    pub fn get_mut(&mut self, uri: &Uri) -> Option<&mut Document> {
        self.by_uri.get_mut(uri)
    }

    /// `None` if the document was closed, even if its file has been opened again.
    pub fn by_id(&mut self, id: &DocumentId) -> Option<&mut Document> {
        self.get_mut(&id.uri).filter(|document| document.id() == id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Document> {
        self.by_uri.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        self.by_uri.values_mut()
    }

    pub fn in_repository(&self, root: &Path) -> impl Iterator<Item = &Document> {
        self.iter().filter(move |document| document.is_in(root))
    }

    /// A file was edited, opened or closed, which can change what the others undo.
    pub fn buffer_changed(&mut self) {
        for document in self.iter_mut() {
            document.undo_check_mut().other_buffer_changed();
        }
    }

    pub fn disk_paths(&self) -> Vec<PathBuf> {
        let paths = self.iter().filter_map(Document::disk_path);
        paths.map(Path::to_owned).collect()
    }
}

fn is_open(document: &Document) -> bool {
    matches!(document.origin(), TextOrigin::Editor { .. })
}
