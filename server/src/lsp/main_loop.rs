//! The one owner of the server's state. It applies each event, and never waits for anything else.

use std::path::{Path, PathBuf};

use serde_json::Value;

use tower_lsp_server::ls_types::MessageType;

use super::answers::commands::CommandOutcome;
use super::answers::corrections::CorrectionOutcome;
use super::document_events::DocumentEvents;
use super::event::{EditorEvent, EventReceiver, EventSender, LoopEvent, WorkerEvent};
use super::jobs::discovery::Discovery;
use super::jobs::indexing::IndexOutcome;
use super::jobs::placement;
use super::jobs::view_change::ViewChangeJob;
use super::jobs::watcher::DiskWatcher;
use super::protocol::editor::Editor;
use super::protocol::extensions::StatusNotification;
use super::scheduler::{self, DocumentScheduler};
use super::state::configuration::{ServerConfiguration, SettingsUpdate};
use super::state::document::{Document, EditorRefresh, FileAssignment, TextOrigin};
use super::state::document_set::DocumentSet;
use super::state::introductions::Introductions;
use super::state::page_set::PageSet;
use super::state::repository::IndexChange;
use super::state::workspace::Workspace;
use crate::history::Options;
use crate::threads::catch_panic;

pub struct MainLoop {
    editor: Editor,
    events: EventSender,
    watcher: DiskWatcher,
    configuration: ServerConfiguration,
    workspace: Workspace,
    documents: DocumentSet,
    introductions: Introductions,
    pages: PageSet,
    /// The repository of every folder and document must be looked for again.
    needs_rediscovery: bool,
    is_rediscovering: bool,
    is_shut_down: bool,
}

/// The files of a repository whose fix counts have changed.
enum ChangedCounts<'a> {
    OfAllFiles,
    OfPaths(&'a [String]),
}

impl ChangedCounts<'_> {
    fn includes(&self, path: &str) -> bool {
        match self {
            ChangedCounts::OfAllFiles => true,
            ChangedCounts::OfPaths(paths) => paths.iter().any(|changed| changed == path),
        }
    }
}

impl MainLoop {
    pub fn new(editor: Editor, flags: Options, events: EventSender) -> MainLoop {
        let disk_events = events.clone();
        MainLoop {
            editor,
            events,
            watcher: DiskWatcher::start(flags.tracker.clone(), move || {
                disk_events.send_from_worker(WorkerEvent::DiskChanged);
            }),
            configuration: ServerConfiguration::new(flags),
            workspace: Workspace::default(),
            documents: DocumentSet::default(),
            introductions: Introductions::default(),
            pages: PageSet::default(),
            needs_rediscovery: false,
            is_rediscovering: false,
            is_shut_down: false,
        }
    }

    /// A panic loses the event that caused it, and the loop goes on.
    pub async fn run(mut self, mut inbox: EventReceiver) {
        loop {
            let event = match scheduler::next_deadline(&self.workspace, &self.documents) {
                Some(deadline) => tokio::select! {
                    event = inbox.recv() => event,
                    () = tokio::time::sleep_until(deadline.into()) => None,
                },
                None => inbox.recv().await,
            };
            catch_panic(|| match event {
                Some(LoopEvent::Editor(event)) => self.on_editor_event(event),
                Some(LoopEvent::Worker(event)) => self.on_worker_event(*event),
                None => {} // A deadline has come.
            });
            catch_panic(|| self.start_what_is_due());
        }
    }

    fn on_editor_event(&mut self, event: EditorEvent) {
        match event {
            EditorEvent::Initialize {
                support,
                settings,
                folders,
            } => {
                self.editor.set_support(support);
                self.apply_settings(&settings);
                for folder in folders {
                    self.workspace.add_folder(folder);
                }
            }
            EditorEvent::Initialized => {
                self.request_settings();
                self.needs_rediscovery = true;
            }
            EditorEvent::Shutdown => self.is_shut_down = true,
            EditorEvent::Settings(sent) => self.apply_settings(&sent),
            EditorEvent::SettingsOutdated => self.request_settings(),
            EditorEvent::FoldersChanged { added, removed } => self.change_folders(added, &removed),
            EditorEvent::Opened(item) => {
                let version = item.version;
                self.document_events()
                    .open(item.uri, TextOrigin::Editor { version }, item.text);
            }
            EditorEvent::Edited(params) => {
                let edited = params.text_document;
                match self.documents.get_mut(&edited.uri) {
                    Some(document) => {
                        document.edit(edited.version, params.content_changes);
                        self.needs_rediscovery |=
                            document.follow_subject() == FileAssignment::Changed;
                    }
                    None => tracing::debug!("{} is edited but not open", edited.uri.as_str()),
                }
                self.documents.buffer_changed();
            }
            EditorEvent::Saved(uri) => {
                // Some network drives raise no file events.
                if let Some(file) = self.documents.get(&uri).and_then(Document::file) {
                    self.workspace.request_check(&file.root);
                }
                // Nor does a folder above a repository that is moved, but this finds it out.
                self.update_watcher();
            }
            EditorEvent::Closed(uri) => {
                if let Some(page) = self.documents.get(&uri).and_then(Document::page_file) {
                    self.pages.closed(&page);
                }
                self.document_events().close(&uri);
            }
            EditorEvent::DocumentRequest(uri, reply) => self.document_events().request(uri, reply),
            EditorEvent::WorkspaceRequest(reply) => {
                if reply.send(self.workspace.snapshot()).is_err() {
                    tracing::trace!("a request was cancelled");
                }
            }
        }
    }

    fn on_worker_event(&mut self, event: WorkerEvent) {
        match event {
            WorkerEvent::DiskChanged => self.needs_rediscovery = true,
            WorkerEvent::Located(discovery) => self.finish_locating(&discovery),
            WorkerEvent::Rediscovered(discovery) => self.finish_rediscovery(&discovery),
            WorkerEvent::FileRead {
                uri,
                reading,
                reply,
            } => {
                self.document_events().file_read(&uri, reading, reply);
            }
            WorkerEvent::Indexed {
                repository_serial,
                outcome,
            } => self.finish_index_job(repository_serial, outcome),
            WorkerEvent::Placed(id, layout) => {
                let Some(document) = self.documents.by_id(&id) else {
                    return;
                };
                match document.finish_placement(layout) {
                    EditorRefresh::Needed => self.editor.refresh_counts(),
                    EditorRefresh::NotNeeded => {}
                }
            }
            WorkerEvent::Guarded(id, outcome) => {
                if let Some(document) = self.documents.by_id(&id) {
                    document.finish_guard(outcome);
                }
            }
            WorkerEvent::Judged(id, outcome) => {
                if let Some(document) = self.documents.by_id(&id) {
                    document.undo_check_mut().finish(outcome);
                }
            }
            WorkerEvent::CommandDone(outcome) => self.finish_command(outcome),
            WorkerEvent::PagesRefreshed => self.pages.finish_refresh(),
        }
    }

    fn start_what_is_due(&mut self) {
        if self.is_shut_down && !self.documents.iter().any(Document::has_requests) {
            self.workspace = Workspace::default();
            self.documents = DocumentSet::default();
            return;
        }
        if self.needs_rediscovery && !self.is_rediscovering {
            self.start_rediscovery();
        }
        let options = self.configuration.options();
        scheduler::start_index_jobs(&mut self.workspace, &self.documents, &options, &self.events);
        let scheduler = DocumentScheduler {
            workspace: &self.workspace,
            editor: &self.editor,
            settings: self.configuration.settings(),
            events: &self.events,
        };
        scheduler.start_undo_checks(&mut self.documents);
        for document in self.documents.iter_mut() {
            scheduler.advance(document);
        }
        if let Some(job) = self.pages.start_refresh(&self.workspace) {
            self.events.spawn(|| {
                job.run();
                WorkerEvent::PagesRefreshed
            });
        }
        self.introductions
            .make_due(&mut self.workspace, &self.documents, &self.editor);
    }

    fn request_settings(&self) {
        let events = self.events.clone();
        self.editor
            .request_settings(move |sent| events.send_from_editor(EditorEvent::Settings(sent)));
    }

    fn apply_settings(&mut self, sent: &Value) {
        let update = self.configuration.update(sent, &self.editor);
        if update == SettingsUpdate::Changed && self.workspace.repositories().len() > 0 {
            self.documents
                .iter_mut()
                .for_each(Document::invalidate_hints);
            self.workspace.request_check_of_all();
            self.editor.refresh_counts();
        }
    }

    fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        for folder in removed {
            drop_on_worker(self.workspace.remove_folder(folder, &self.documents));
        }
        for folder in added {
            self.workspace.add_folder(folder);
        }
        self.send_status();
        self.needs_rediscovery = true;
    }

    fn document_events(&mut self) -> DocumentEvents<'_> {
        DocumentEvents {
            documents: &mut self.documents,
            editor: &self.editor,
            settings: self.configuration.settings(),
            events: &self.events,
        }
    }

    fn finish_locating(&mut self, discovery: &Discovery) {
        let repositories_before = self.workspace.repositories().len();
        self.assign_documents(discovery);
        self.documents.buffer_changed();
        // Rediscovery updates what is watched: a new repository, or a folder that may become one.
        let is_outside_any_repository = discovery.by_file.values().any(Option::is_none);
        if is_outside_any_repository || self.workspace.repositories().len() > repositories_before {
            self.needs_rediscovery = true;
        }
    }

    fn start_rediscovery(&mut self) {
        self.needs_rediscovery = false;
        self.is_rediscovering = true;
        let folders = self.workspace.real_folders();
        let files = self.documents.disk_paths();
        self.events
            .spawn(move || WorkerEvent::Rediscovered(Discovery::of(&folders, files)));
    }

    fn finish_rediscovery(&mut self, discovery: &Discovery) {
        self.is_rediscovering = false;
        let status_before = self.workspace.status();
        self.workspace.assign_folders(discovery);
        self.assign_documents(discovery);
        drop_on_worker(self.workspace.remove_spare_repositories(&self.documents));
        if self.workspace.status() != status_before {
            self.send_status();
        }
        self.update_watcher();
        self.workspace.request_check_of_all();
    }

    fn update_watcher(&self) {
        self.watcher
            .watch(self.workspace.watch_list(&self.documents));
    }

    /// Gives each document that was looked at its repository.
    fn assign_documents(&mut self, discovery: &Discovery) {
        for document in self.documents.iter_mut() {
            let Some(found) = document
                .disk_path()
                .and_then(|path| discovery.by_file.get(path))
            else {
                continue;
            };
            let assignment = document.set_file(found.clone());
            if assignment == FileAssignment::Changed && document.layout().is_some() {
                self.editor.refresh_counts();
            }
            if let Some(file) = found
                && let Some(folders) = discovery.repository(&file.root)
            {
                let repository = self.workspace.add_repository(folders);
                if assignment == FileAssignment::Changed {
                    repository.document_opened();
                    // An earlier session or another window may have written it.
                    if let Some(page) = document.page_file() {
                        self.pages.invalidate(page);
                    }
                    let view = repository.view_of(&file.path).cloned();
                    let path = file.path.clone();
                    tokio::task::spawn_blocking(move || placement::warm_up(&path, view.as_ref()));
                }
            }
        }
    }

    fn finish_index_job(&mut self, repository_serial: u64, outcome: IndexOutcome) {
        let Some(repository) = self.workspace.by_serial(repository_serial) else {
            drop_on_worker(outcome);
            return;
        };
        let root = repository.folders().root.clone();
        let old = repository
            .complete_view()
            .map(|complete| complete.view.clone());
        let notices_before = repository.notices();
        let change = repository.finish_job(outcome, &self.editor);
        let has_new_notices = repository.notices() != notices_before;
        let tidy_up = ViewChangeJob {
            old,
            new: repository
                .complete_view()
                .map(|complete| complete.view.clone()),
            has_new_numbers: matches!(change, IndexChange::Everything),
        };
        if has_new_notices && matches!(change, IndexChange::Nothing | IndexChange::SameNumbers) {
            self.send_status();
        }
        match change {
            IndexChange::Nothing => {}
            IndexChange::IndexingStarted => self.send_status(),
            IndexChange::EarlyCounts(paths) => {
                self.invalidate_counts(&root, ChangedCounts::OfPaths(&paths));
            }
            IndexChange::SameNumbers => {
                tokio::task::spawn_blocking(|| tidy_up.run());
            }
            IndexChange::Everything => {
                self.invalidate_counts(&root, ChangedCounts::OfAllFiles);
                self.pages.invalidate_all_of(&root, &self.documents);
                self.send_status();
                tokio::task::spawn_blocking(|| tidy_up.run());
            }
        }
    }

    /// Marks the fix counts of documents as outdated. The editor can ask again at once, since its
    /// requests wait for the new ones.
    fn invalidate_counts(&mut self, root: &Path, changed: ChangedCounts<'_>) {
        let mut is_any_document_affected = false;
        for document in self.documents.iter_mut() {
            if let Some(file) = document.file()
                && file.root == root
                && changed.includes(&file.path)
            {
                document.invalidate_counts();
                is_any_document_affected = true;
            }
        }
        if is_any_document_affected {
            self.editor.refresh_counts();
        }
    }

    fn finish_command(&mut self, outcome: CommandOutcome) {
        match outcome {
            CommandOutcome::PageWritten { page, page_uri } => {
                self.editor.show_history_page(page_uri);
                self.pages.written(page);
            }
            CommandOutcome::LinkFound(link) => self.editor.open_in_browser(link),
            CommandOutcome::Corrected(outcome) => self.finish_correction(outcome),
        }
    }

    fn finish_correction(&mut self, outcome: CorrectionOutcome) {
        match outcome {
            CorrectionOutcome::Made { message, undo } => {
                self.workspace.request_check(&undo.root);
                let events = self.events.clone();
                self.editor.offer_undo(message, move || {
                    events
                        .spawn(|| WorkerEvent::CommandDone(CommandOutcome::Corrected(undo.run())));
                });
            }
            CorrectionOutcome::Undone { root, message } => {
                self.workspace.request_check(&root);
                self.editor.show_popup(MessageType::INFO, &message);
            }
            CorrectionOutcome::UndoFailed { message } => {
                self.editor.show_popup(MessageType::ERROR, &message);
            }
            CorrectionOutcome::NothingToDo { message } => {
                if let Some(message) = message {
                    self.editor.show_popup(MessageType::INFO, &message);
                }
            }
        }
    }

    fn send_status(&self) {
        if self.editor.support().takes_status {
            let status = self.workspace.status();
            self.editor.notify::<StatusNotification>(status);
        }
    }
}

/// Dropping the last view of a repository closes its index, which writes to the disk.
fn drop_on_worker(views: impl Send + 'static) {
    tokio::task::spawn_blocking(|| drop(views));
}
