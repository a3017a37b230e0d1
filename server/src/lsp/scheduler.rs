//! Starts the jobs that are due, and sends the editor what has become ready.
//!
//! The main loop calls this after every event. No event needs to know what follows from it: it
//! marks something as outdated, and the scheduler finds that.

use std::time::Instant;

use tower_lsp_server::ls_types::PublishDiagnosticsParams;
use tower_lsp_server::ls_types::notification::PublishDiagnostics;

use super::answers::diagnostics;
use super::event::{EventSender, WorkerEvent};
use super::jobs::indexing::IndexJob;
use super::jobs::undo::UndoJob;
use super::protocol::editor::Editor;
use super::protocol::settings::EditorSettings;
use super::state::document::{Document, DocumentId, TextOrigin};
use super::state::document_set::DocumentSet;
use super::state::repository::Repository;
use super::state::workspace::Workspace;
use crate::history::Options;
use crate::ledger::View;

/// A repository without an open file waits while this many are counted for the first time. Two,
/// so that one long history does not hold up all the short ones.
const MAX_FIRST_COUNTS: usize = 2;

pub fn start_index_jobs(
    workspace: &mut Workspace,
    documents: &DocumentSet,
    options: &Options,
    events: &EventSender,
) {
    let mut first_counts = running_first_counts(workspace);
    for repository in workspace.repositories_mut() {
        if must_wait(repository, documents, first_counts) {
            continue;
        }
        let is_first_count = repository.awaits_first_count();
        if let Some(job) = repository.start_job(documents, options) {
            first_counts += usize::from(is_first_count);
            spawn_index_job(job, repository.serial(), events);
        }
    }
}

fn running_first_counts(workspace: &Workspace) -> usize {
    let repositories = workspace.repositories();
    repositories
        .filter(|repository| repository.is_in_first_count())
        .count()
}

fn must_wait(repository: &Repository, documents: &DocumentSet, first_counts: usize) -> bool {
    first_counts >= MAX_FIRST_COUNTS
        && repository.awaits_first_count()
        && documents
            .in_repository(&repository.folders().root)
            .next()
            .is_none()
}

fn spawn_index_job(job: IndexJob, repository_serial: u64, events: &EventSender) {
    if matches!(job, IndexJob::Build { .. }) {
        events.spawn_at_low_priority(move || run_index_job(job, repository_serial));
    } else {
        events.spawn(move || run_index_job(job, repository_serial));
    }
}

fn run_index_job(job: IndexJob, repository_serial: u64) -> WorkerEvent {
    WorkerEvent::Indexed {
        repository_serial,
        outcome: job.run(),
    }
}

/// When a job may become due without any event. `None` lets the server sleep for good.
pub fn next_deadline(workspace: &Workspace, documents: &DocumentSet) -> Option<Instant> {
    let typing = documents.iter().filter_map(Document::typing_deadline);
    let judging = documents
        .iter()
        .filter_map(|document| document.undo_check().deadline());
    let first_counts = running_first_counts(workspace);
    let indexing = workspace
        .repositories()
        .filter(|repository| !must_wait(repository, documents, first_counts))
        .filter_map(|repository| repository.deadline(documents));
    typing.chain(judging).chain(indexing).min()
}

/// All that it takes to bring a document up to date.
pub struct DocumentScheduler<'a> {
    pub workspace: &'a Workspace,
    pub editor: &'a Editor,
    pub settings: EditorSettings,
    pub events: &'a EventSender,
}

impl DocumentScheduler<'_> {
    /// Starts the judgements of undone fixes that are due. Each reads the other documents too.
    pub fn start_undo_checks(&self, documents: &mut DocumentSet) {
        let mut due = Vec::new();
        for document in documents.iter_mut() {
            document.undo_check_mut().advance_clock(Instant::now());
            if document.undo_check().is_due() && !self.is_head_in_doubt(document) {
                due.push(document.id().clone());
            }
        }
        for id in due {
            let job = self.undo_job(&id, documents);
            let Some(document) = documents.by_id(&id) else {
                continue;
            };
            let Some(job) = job else {
                document.undo_check_mut().skip();
                continue;
            };
            document.undo_check_mut().start();
            self.events.spawn(|| WorkerEvent::Judged(id, job.run()));
        }
    }

    /// `None` for a document that is not judged.
    fn undo_job(&self, id: &DocumentId, documents: &DocumentSet) -> Option<UndoJob> {
        let document = documents.get(&id.uri)?;
        let scope = self.view_for_guard(document)?.scope.clone();
        let judged = document.open_buffer()?;
        let others = documents
            .in_repository(&document.file()?.root)
            .filter_map(Document::open_buffer)
            .filter(|other| other.path != judged.path)
            .collect();
        Some(UndoJob {
            scope,
            judged,
            others,
        })
    }

    pub fn advance(&self, document: &mut Document) {
        document.advance_clock(Instant::now());
        self.start_placement(document);
        self.answer_requests(document);
        self.start_guard(document);
        if document.has_ready_hints() {
            document.mark_hints_published();
            self.publish_hints(document);
        }
    }

    /// Starts the search for the fixed functions in the latest text, if that is due.
    fn start_placement(&self, document: &mut Document) {
        let view = self.workspace.view_of(document);
        if let Some(job) = document.start_placement(view) {
            let id = document.id().clone();
            self.events.spawn(|| WorkerEvent::Placed(id, job.run()));
        }
    }

    fn answer_requests(&self, document: &mut Document) {
        for request in document.take_answerable_requests() {
            let snapshot = document.snapshot(
                request.buffer,
                request.settings,
                self.editor.support(),
                self.workspace.history_of(document),
            );
            if request.reply.send(Some(snapshot)).is_err() {
                tracing::trace!("a request was cancelled");
            }
        }
    }

    /// Starts the search for edits to the lines of a fix, if that is due.
    fn start_guard(&self, document: &mut Document) {
        if self.is_head_in_doubt(document) {
            return;
        }
        let view = self.view_for_guard(document);
        if let Some(job) = document.start_guard(view) {
            let id = document.id().clone();
            self.events.spawn(|| WorkerEvent::Guarded(id, job.run()));
        }
    }

    /// A running check of HEAD soon tells whether the text changed by an edit or a checkout.
    fn is_head_in_doubt(&self, document: &Document) -> bool {
        let repository = self.workspace.repository_of(document);
        repository.is_some_and(Repository::is_checking)
    }

    /// `None` if the guard is off, or has nothing to compare the document with.
    fn view_for_guard(&self, document: &Document) -> Option<&View> {
        if !self.settings.fix_guard {
            return None;
        }
        self.workspace.repository_of(document)?.view_for_guard()
    }

    /// Sends an open document's diagnostics, unless it has none and had none.
    fn publish_hints(&self, document: &mut Document) {
        let TextOrigin::Editor { version } = document.origin() else {
            return;
        };
        let snapshot = document.snapshot(
            document.buffer().clone(),
            self.settings,
            self.editor.support(),
            self.workspace.history_of(document),
        );
        let hints = diagnostics::all(&snapshot);
        if hints.is_empty() && !document.shows_hints() {
            return;
        }
        document.set_shows_hints(!hints.is_empty());
        let params = PublishDiagnosticsParams::new(snapshot.uri, hints, Some(version));
        self.editor.notify::<PublishDiagnostics>(params);
    }
}
