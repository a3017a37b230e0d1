//! All that the server knows, behind one lock that is never held while history is read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use serde_json::Value;
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::document::{Document, Source};
use super::editor::Editor;
use super::indexer::Wake;
use super::pages::Pages;
use super::repository::Repository;
use super::settings::Settings;
use super::watch::{self, Signal};
use super::workspace::Folder;
use super::{diagnostics, uri};
use crate::git::MAX_FILE_BYTES;
use crate::threads::lock;
use crate::view::Options;

/// How many files are kept that the editor asked about without opening them.
const MAX_UNOPENED: usize = 16;

pub struct Session {
    pub flags: Options,
    pub pages: Pages,
    watcher: Sender<Signal>,
    state: Mutex<State>,
}

pub struct State {
    pub editor: Editor,
    pub settings: Settings,
    pub folders: Vec<Folder>,
    pub documents: FxHashMap<Uri, Document>,
    /// By root.
    pub repositories: BTreeMap<PathBuf, Repository>,
    /// What the last settings were faulted for, so that it is said once.
    complaints: Vec<String>,
}

impl State {
    pub fn documents_in<'a>(
        &'a mut self,
        root: &'a Path,
    ) -> impl Iterator<Item = &'a mut Document> {
        self.documents
            .values_mut()
            .filter(move |document| document.home.as_ref().is_some_and(|home| home.root == root))
    }

    pub fn wake_for(&self, uri: &Uri, wake: Wake) {
        let home = self
            .documents
            .get(uri)
            .and_then(|document| document.home.as_ref());
        if let Some(repository) = home.and_then(|home| self.repositories.get(&home.root)) {
            repository.wake(wake);
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(mut document) = self.documents.remove(uri) {
            diagnostics::clear(&mut document, &self.editor);
        }
    }

    pub fn apply_settings(&mut self, sent: &Value) {
        let before = self.settings;
        let complaints = self.settings.update(sent);
        for complaint in complaints
            .iter()
            .filter(|complaint| !self.complaints.contains(complaint))
        {
            self.editor.tell(MessageType::WARNING, complaint);
        }
        if sent.as_object().is_some_and(|fields| !fields.is_empty()) {
            self.complaints = complaints;
        }
        if self.settings != before && !self.repositories.is_empty() {
            self.documents
                .values_mut()
                .for_each(|document| document.breaches = None);
            self.repositories
                .values()
                .for_each(|repository| repository.wake(Wake::Refresh));
            self.editor.refresh_counts();
        }
    }
}

impl Session {
    pub fn start(editor: Editor, flags: Options) -> Arc<Session> {
        let (watcher, signals) = std::sync::mpsc::channel();
        let (settings, folders, documents, repositories, complaints) = Default::default();
        let state = Mutex::new(State {
            editor,
            settings,
            folders,
            documents,
            repositories,
            complaints,
        });
        let session = Arc::new(Session {
            flags,
            pages: Pages::default(),
            watcher: watcher.clone(),
            state,
        });
        watch::start(session.clone(), watcher, signals);
        session
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Has the watcher look again at which repositories are needed.
    pub fn survey_soon(&self) {
        let _ = self.watcher.send(Signal::Workspace);
    }

    /// Runs `read` on a document. One that the editor has not opened is read from the disk.
    pub fn with_document<T>(
        self: &Arc<Self>,
        uri: &Uri,
        read: impl FnOnce(&Document, &State) -> T,
    ) -> Option<T> {
        let known = self
            .state()
            .documents
            .get(uri)
            .map(|document| document.source);
        if !matches!(known, Some(Source::Editor { .. })) {
            self.load(uri, known);
        }
        let state = self.state();
        Some(read(state.documents.get(uri)?, &state))
    }

    fn load(self: &Arc<Self>, uri: &Uri, known: Option<Source>) {
        let Some(file) = uri::to_path(uri) else {
            return;
        };
        let metadata = std::fs::metadata(&file)
            .ok()
            .filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES as u64);
        let source = Source::Disk {
            modified: metadata.as_ref().and_then(|file| file.modified().ok()),
        };
        if known == Some(source) {
            return;
        }
        let bytes = metadata
            .and_then(|_| std::fs::read(&file).ok())
            .unwrap_or_default();
        let mut state = self.state();
        let is_open = |document: &Document| matches!(document.source, Source::Editor { .. });
        if state
            .documents
            .values()
            .filter(|document| !is_open(document))
            .count()
            >= MAX_UNOPENED
        {
            state.documents.retain(|_, document| is_open(document));
        }
        let encoding = state.editor.can.encoding;
        drop(state);
        self.open(Document::new(
            uri.clone(),
            String::from_utf8_lossy(&bytes).into_owned(),
            source,
            encoding,
        ));
    }
}
