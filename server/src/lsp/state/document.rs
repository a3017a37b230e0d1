//! One document: its text, its counts, and the requests that wait for them.
//!
//! A document goes through three steps, each of them a job: its repository is found, its fixed
//! symbols are placed in its text, and the fix guard checks that text. An edit repeats the last
//! two. At most one job of each kind runs, so versions that come and go meanwhile cost nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::oneshot;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, Uri};

use super::snapshot::{DocumentSnapshot, FileInView};
use crate::ledger::View;
use crate::lsp::jobs::discovery::RepositoryFile;
use crate::lsp::jobs::fix_guard::{GuardCache, GuardJob, GuardOutcome, GuardWarning};
use crate::lsp::jobs::layout::FileLayout;
use crate::lsp::jobs::placement::{CountsOrigin, PlacementJob};
use crate::lsp::protocol::buffer::Buffer;
use crate::lsp::protocol::capabilities::EditorSupport;
use crate::lsp::protocol::settings::EditorSettings;
use crate::lsp::protocol::uri;
use crate::render::history_page;

/// Hints follow typing after this pause, so that they do not flicker with each key.
const TYPING_PAUSE: Duration = Duration::from_millis(60);

pub struct Document {
    id: DocumentId,
    origin: TextOrigin,
    buffer: Arc<Buffer>,
    /// For a fix-history page, the file that it is about.
    page_subject: Option<Uri>,
    /// The file whose repository it needs: its own, or the subject of a page.
    disk_path: Option<PathBuf>,
    /// `None` outside of any repository, and while `is_locating`.
    file: Option<RepositoryFile>,
    is_locating: bool,
    typing_until: Option<Instant>,
    waiting: Vec<WaitingRequest>,

    /// The result of the last placement, which may be for an older text.
    layout: Option<Arc<FileLayout>>,
    counts_are_outdated: bool,
    is_placing: bool,
    /// The editor got positions from a line shift, and must ask again after the next placement.
    owes_refresh: bool,

    fix_lines: GuardCache,
    guard_warnings: Arc<[GuardWarning]>,
    /// What the running guard job looks at.
    layout_under_guard: Option<Arc<FileLayout>>,
    hints: HintsProgress,
    shows_hints: bool,
}

/// How far the Hints for the latest text, counts and settings have come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HintsProgress {
    Outdated,
    AtGuard,
    Ready,
    Published,
}

/// The serial number keeps a late result from reaching a document that was closed and opened again.
#[derive(Clone, PartialEq, Eq)]
pub struct DocumentId {
    pub uri: Uri,
    pub serial: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextOrigin {
    Editor {
        version: i32,
    },
    /// The editor asked about a file that it has not opened.
    Disk {
        modified: Option<SystemTime>,
    },
}

/// It gets `None` if the URI names no open document and no file.
pub type SnapshotReply = oneshot::Sender<Option<DocumentSnapshot>>;

/// A request, with the text and the settings of the moment when it arrived.
pub struct WaitingRequest {
    pub reply: SnapshotReply,
    pub buffer: Arc<Buffer>,
    pub settings: EditorSettings,
}

impl Document {
    pub fn new(id: DocumentId, origin: TextOrigin, buffer: Buffer) -> Document {
        let page_subject: Option<Uri> = history_page::subject(id.uri.as_str(), buffer.text())
            .and_then(|subject| subject.parse().ok());
        let disk_path = uri::to_path(page_subject.as_ref().unwrap_or(&id.uri));
        Document {
            id,
            origin,
            buffer: Arc::new(buffer),
            page_subject,
            is_locating: disk_path.is_some(),
            disk_path,
            file: None,
            typing_until: None,
            waiting: Vec::new(),
            layout: None,
            counts_are_outdated: false,
            is_placing: false,
            owes_refresh: false,
            fix_lines: GuardCache::NotRead,
            guard_warnings: Arc::default(),
            layout_under_guard: None,
            hints: HintsProgress::Published,
            shows_hints: false,
        }
    }

    pub fn id(&self) -> &DocumentId {
        &self.id
    }

    pub fn origin(&self) -> TextOrigin {
        self.origin
    }

    pub fn buffer(&self) -> &Arc<Buffer> {
        &self.buffer
    }

    pub fn disk_path(&self) -> Option<&Path> {
        self.disk_path.as_deref()
    }

    pub fn file(&self) -> Option<&RepositoryFile> {
        self.file.as_ref()
    }

    pub fn is_in(&self, root: &Path) -> bool {
        self.file.as_ref().is_some_and(|file| file.root == root)
    }

    pub fn layout(&self) -> Option<&FileLayout> {
        self.layout.as_deref()
    }

    pub fn edit(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        for change in changes {
            self.buffer = Arc::new(self.buffer.edited(change));
        }
        self.origin = TextOrigin::Editor { version };
        self.typing_until = Some(Instant::now() + TYPING_PAUSE);
        self.invalidate_hints();
    }

    /// When the pause after the last edit is over.
    pub fn typing_deadline(&self) -> Option<Instant> {
        self.typing_until
    }

    pub fn advance_clock(&mut self, now: Instant) {
        self.typing_until.take_if(|deadline| *deadline <= now);
    }

    /// Takes the result of discovery. Returns whether the document is now another file, or none.
    pub fn set_file(&mut self, file: Option<RepositoryFile>) -> bool {
        self.is_locating = false;
        if self.file == file {
            return false;
        }
        self.file = file;
        self.invalidate_counts();
        true
    }

    pub fn invalidate_counts(&mut self) {
        self.counts_are_outdated = true;
        self.invalidate_hints();
    }

    pub fn invalidate_hints(&mut self) {
        self.hints = HintsProgress::Outdated;
        self.guard_warnings = Arc::default();
    }

    /// Whether the layout is that of the latest text and counts.
    fn is_placed(&self) -> bool {
        if self.is_locating || self.is_placing || self.counts_are_outdated {
            return false;
        }
        self.layout().is_none_or(|last| last.is_for(&self.buffer))
    }

    /// The placement that is due, if any. During typing, one is due only if a request waits.
    pub fn start_placement(&mut self, view: Option<&View>) -> Option<PlacementJob> {
        let can_wait = self.typing_until.is_some() && self.waiting.is_empty();
        if self.is_locating || self.is_placing || self.is_placed() || can_wait {
            return None;
        }
        let counts = if self.counts_are_outdated {
            self.counts_are_outdated = false;
            self.layout = None;
            self.fix_lines = GuardCache::NotRead;
            if self.page_subject.is_some() {
                return None;
            }
            CountsOrigin::View {
                view: Box::new(view?.clone()),
                path: self.file()?.path.clone(),
            }
        } else {
            CountsOrigin::Known(self.layout()?.counts.clone())
        };
        self.is_placing = true;
        Some(PlacementJob {
            counts,
            buffer: self.buffer.clone(),
        })
    }

    /// Returns whether the editor must now ask for its lenses again.
    pub fn finish_placement(&mut self, layout: Option<FileLayout>) -> bool {
        self.is_placing = false;
        self.layout = layout.map(Arc::new);
        self.is_placed() && std::mem::take(&mut self.owes_refresh)
    }

    pub fn add_request(&mut self, request: WaitingRequest) {
        self.waiting.push(request);
    }

    pub fn has_requests(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn into_requests(self) -> Vec<WaitingRequest> {
        self.waiting
    }

    /// Takes out the requests that need wait no longer.
    ///
    /// A request waits for the placement of its own text. Once an edit has overtaken it, that text
    /// will never be placed, and a line shift of the last layout must do.
    pub fn take_answerable_requests(&mut self) -> Vec<WaitingRequest> {
        // A cancelled request has closed its reply.
        self.waiting.retain(|request| !request.reply.is_closed());
        let mut answerable = Vec::new();
        for request in std::mem::take(&mut self.waiting) {
            let is_overtaken = !Arc::ptr_eq(&request.buffer, &self.buffer);
            if self.is_placed() {
                answerable.push(request);
            } else if is_overtaken && self.layout.is_some() {
                self.owes_refresh = true;
                answerable.push(request);
            } else {
                self.waiting.push(request);
            }
        }
        answerable
    }

    /// The document as it is with the text `buffer`, its latest or an earlier one.
    pub fn snapshot(
        &self,
        buffer: Arc<Buffer>,
        settings: EditorSettings,
        support: EditorSupport,
        history: Result<FileInView, String>,
    ) -> DocumentSnapshot {
        let layout = match &self.layout {
            Some(last) if !last.is_for(&buffer) => Some(Arc::new(last.shifted_to(buffer.clone()))),
            last => last.clone(),
        };
        DocumentSnapshot {
            uri: self.id.uri.clone(),
            buffer,
            layout,
            guard_warnings: self.guard_warnings.clone(),
            page_subject: self.page_subject.clone(),
            settings,
            support,
            history,
        }
    }

    /// The guard's job, if one is due. Without a view, the Hints are ready without the guard.
    pub fn start_guard(&mut self, view: Option<&View>) -> Option<GuardJob> {
        let is_busy = self.typing_until.is_some() || self.layout_under_guard.is_some();
        if self.hints != HintsProgress::Outdated || is_busy || !self.is_placed() {
            return None;
        }
        let (Some(view), Some(layout)) = (view, &self.layout) else {
            self.hints = HintsProgress::Ready;
            return None;
        };
        self.hints = HintsProgress::AtGuard;
        self.layout_under_guard = Some(layout.clone());
        Some(GuardJob {
            view: view.clone(),
            layout: layout.clone(),
            fix_lines: self.fix_lines.clone(),
        })
    }

    /// Warnings about an outdated text are dropped, but what was read from history is kept.
    pub fn finish_guard(&mut self, outcome: GuardOutcome) {
        if let Some(checked) = self.layout_under_guard.take()
            && let Some(latest) = &self.layout
            && Arc::ptr_eq(&checked.counts, &latest.counts)
        {
            self.fix_lines = outcome.fix_lines;
        }
        if self.hints == HintsProgress::AtGuard {
            self.hints = HintsProgress::Ready;
            self.guard_warnings = outcome.warnings.into();
        }
    }

    /// Whether there are new Hints to publish. It says so only once.
    pub fn take_ready_hints(&mut self) -> bool {
        if self.hints != HintsProgress::Ready {
            return false;
        }
        self.hints = HintsProgress::Published;
        true
    }

    pub fn shows_hints(&self) -> bool {
        self.shows_hints
    }

    pub fn set_shows_hints(&mut self, shows_hints: bool) {
        self.shows_hints = shows_hints;
    }
}
