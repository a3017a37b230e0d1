//! One document: its text, its fix counts (how often the file and each of its functions were
//! fixed), and the requests that wait for them.
//!
//! A document goes through three steps, each of them a job on a worker:
//!
//! 1. Discovery finds its repository.
//! 2. Placement finds where the fixed functions of HEAD are in the editor's text. Its result is the
//!    layout, from which lenses and hovers are made.
//! 3. The fix guard looks for edits to the lines of a fix. After that the Hints, which are
//!    diagnostics of the lowest severity, can be published.
//!
//! An edit repeats the last two. At most one job of each kind runs, so versions that come and go
//! meanwhile cost nothing. The judgement of undone fixes runs beside these steps (`undo_check`).

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::oneshot;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, Uri};

use super::snapshot::{DocumentSnapshot, FileInView, NoHistory};
use super::undo_check::UndoCheck;
use crate::ledger::View;
use crate::lsp::jobs::discovery::RepositoryFile;
use crate::lsp::jobs::fix_guard::{GuardCache, GuardJob, GuardOutcome, GuardWarning};
use crate::lsp::jobs::layout::FileLayout;
use crate::lsp::jobs::page_record::PageRecord;
use crate::lsp::jobs::page_refresh::PageFile;
use crate::lsp::jobs::placement::{CountsOrigin, PlacementJob};
use crate::lsp::jobs::undo::OpenBuffer;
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
    /// A request got positions that were only estimated, by a line diff against an older layout.
    /// The editor must ask again after the next placement.
    has_sent_estimates: bool,

    /// Which lines fixes wrote, kept from one guard job for the next.
    fix_lines: GuardCache,
    guard_warnings: Arc<[GuardWarning]>,
    /// The layout that the running guard job checks; `None` while no such job runs.
    layout_being_checked: Option<Arc<FileLayout>>,
    undo_check: UndoCheck,
    hints: HintsProgress,
    /// The last Hints that were sent were not empty.
    shows_hints: bool,
}

/// How far the Hints for the latest text, counts and settings have come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HintsProgress {
    /// Something has changed, and the fix guard has not started on it yet.
    Outdated,
    /// The fix guard is checking the latest text.
    WaitingForGuard,
    /// The Hints are complete, but the editor has not been sent them.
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

/// Where a request gets its snapshot, or `None` if the URI names no open document and no file.
pub type SnapshotReply = oneshot::Sender<Option<DocumentSnapshot>>;

/// A request, with the text and the settings of the moment when it arrived.
pub struct WaitingRequest {
    pub reply: SnapshotReply,
    pub buffer: Arc<Buffer>,
    pub settings: EditorSettings,
}

/// Whether discovery found a document to be the same file of the same repository as before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileAssignment {
    Unchanged,
    /// The document has entered a repository, left one, or has another root or path.
    Changed,
}

/// Whether the editor must ask for its lenses and inlay hints again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditorRefresh {
    Needed,
    NotNeeded,
}

impl Document {
    pub fn new(id: DocumentId, origin: TextOrigin, buffer: Buffer) -> Document {
        let page_subject = subject_of_page(&id.uri, &buffer);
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
            has_sent_estimates: false,
            fix_lines: GuardCache::NotRead,
            guard_warnings: Arc::default(),
            layout_being_checked: None,
            undo_check: UndoCheck::default(),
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

    /// `None` unless this is a fix-history page whose repository has been found.
    pub fn page_file(&self) -> Option<PageFile> {
        self.page_subject.as_ref()?;
        Some(PageFile {
            path: uri::to_path(&self.id.uri)?,
            root: self.file.as_ref()?.root.clone(),
        })
    }

    /// Its repository has been looked for, and there is none.
    pub fn is_outside_any_repository(&self) -> bool {
        !self.is_locating && self.file.is_none()
    }

    pub fn is_in(&self, root: &Path) -> bool {
        self.file.as_ref().is_some_and(|file| file.root == root)
    }

    pub fn layout(&self) -> Option<&FileLayout> {
        self.layout.as_deref()
    }

    /// `None` unless this is the text of a repository's file that the editor has open.
    pub fn open_buffer(&self) -> Option<OpenBuffer> {
        if self.page_subject.is_some() || matches!(self.origin, TextOrigin::Disk { .. }) {
            return None;
        }
        Some(OpenBuffer {
            path: self.file.as_ref()?.path.clone(),
            buffer: self.buffer.clone(),
        })
    }

    pub fn undo_check(&self) -> &UndoCheck {
        &self.undo_check
    }

    pub fn undo_check_mut(&mut self) -> &mut UndoCheck {
        &mut self.undo_check
    }

    pub fn edit(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        for change in changes {
            self.buffer = Arc::new(self.buffer.edited(change));
        }
        self.origin = TextOrigin::Editor { version };
        self.typing_until = Some(Instant::now() + TYPING_PAUSE);
        self.undo_check.pause_for_typing();
        self.invalidate_hints();
    }

    /// A page that the editor has loaded anew may be about a file of another name, which must then
    /// be located.
    pub fn follow_subject(&mut self) -> FileAssignment {
        if self.page_subject.is_some()
            && let Some(subject) = subject_of_page(&self.id.uri, &self.buffer)
            && self.page_subject.as_ref() != Some(&subject)
        {
            self.disk_path = uri::to_path(&subject);
            self.is_locating = self.disk_path.is_some();
            self.page_subject = Some(subject);
            return FileAssignment::Changed;
        }
        FileAssignment::Unchanged
    }

    /// When the pause after the last edit is over.
    pub fn typing_deadline(&self) -> Option<Instant> {
        self.typing_until
    }

    /// Ends the pause after the last edit, if its time is over.
    pub fn advance_clock(&mut self, now: Instant) {
        if self.typing_until.is_some_and(|deadline| deadline <= now) {
            self.typing_until = None;
        }
    }

    /// Takes the result of discovery, which is `None` outside of any repository.
    pub fn set_file(&mut self, file: Option<RepositoryFile>) -> FileAssignment {
        self.is_locating = false;
        if self.file == file {
            return FileAssignment::Unchanged;
        }
        self.file = file;
        self.invalidate_counts();
        FileAssignment::Changed
    }

    pub fn invalidate_counts(&mut self) {
        self.counts_are_outdated = true;
        self.invalidate_hints();
    }

    pub fn invalidate_hints(&mut self) {
        self.hints = HintsProgress::Outdated;
        self.undo_check.invalidate();
        self.guard_warnings = Arc::default();
    }

    /// Whether the layout is that of the latest text and counts.
    fn is_layout_current(&self) -> bool {
        if self.is_locating || self.is_placing || self.counts_are_outdated {
            return false;
        }
        self.layout().is_none_or(|last| last.is_for(&self.buffer))
    }

    /// The placement that is due, if any. During typing, one is due only if a request waits.
    ///
    /// `view` holds the repository's fix counts, and is `None` until it has any for this file.
    pub fn start_placement(&mut self, view: Option<&View>) -> Option<PlacementJob> {
        let can_wait = self.typing_until.is_some() && self.waiting.is_empty();
        if self.is_locating || self.is_placing || self.is_layout_current() || can_wait {
            return None;
        }
        if self.counts_are_outdated {
            self.forget_counts();
        }
        let counts = self.counts_origin(view)?;
        self.is_placing = true;
        Some(PlacementJob {
            counts,
            buffer: self.buffer.clone(),
        })
    }

    /// Drops the outdated fix counts, with all that was derived from them.
    fn forget_counts(&mut self) {
        self.counts_are_outdated = false;
        self.layout = None;
        self.fix_lines = GuardCache::NotRead;
    }

    /// Where a placement gets the fix counts: from the last layout, else from `view`. `None` if
    /// there are none to show.
    fn counts_origin(&self, view: Option<&View>) -> Option<CountsOrigin> {
        if let Some(layout) = &self.layout {
            return Some(CountsOrigin::Known(layout.counts.clone()));
        }
        if self.page_subject.is_some() {
            return None; // A fix-history page has no counts of its own.
        }
        let (Some(view), Some(file)) = (view, &self.file) else {
            return None;
        };
        Some(CountsOrigin::View {
            view: Box::new(view.clone()),
            path: file.path.clone(),
        })
    }

    /// Takes the result of a placement, which is `None` for a file without a fix in the window.
    pub fn finish_placement(&mut self, layout: Option<FileLayout>) -> EditorRefresh {
        self.is_placing = false;
        self.layout = layout.map(Arc::new);
        if self.has_sent_estimates && self.is_layout_current() {
            self.has_sent_estimates = false;
            return EditorRefresh::Needed;
        }
        EditorRefresh::NotNeeded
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
    /// A request waits for the placement of its own text. After a further edit, that text is never
    /// parsed, so its positions are estimated by a line diff against the last layout.
    pub fn take_answerable_requests(&mut self) -> Vec<WaitingRequest> {
        // A cancelled request has closed its reply.
        self.waiting.retain(|request| !request.reply.is_closed());
        let mut answerable = Vec::new();
        for request in std::mem::take(&mut self.waiting) {
            let is_for_older_text = !Arc::ptr_eq(&request.buffer, &self.buffer);
            if self.is_layout_current() {
                answerable.push(request);
            } else if is_for_older_text && self.layout.is_some() {
                self.has_sent_estimates = true;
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
        history: Result<FileInView, NoHistory>,
    ) -> DocumentSnapshot {
        let layout = match &self.layout {
            Some(last) if !last.is_for(&buffer) => Some(Arc::new(last.shifted_to(buffer.clone()))),
            last => last.clone(),
        };
        let version = match self.origin {
            TextOrigin::Editor { version } if Arc::ptr_eq(&buffer, &self.buffer) => Some(version),
            _ => None,
        };
        DocumentSnapshot {
            uri: self.id.uri.clone(),
            undo_warnings: self.undo_check.warnings_in(&buffer),
            version,
            buffer,
            layout,
            guard_warnings: self.guard_warnings.clone(),
            page_subject: self.page_subject.clone(),
            settings,
            support,
            history,
        }
    }

    /// The fix guard's job, if one is due. Without a view, the Hints are ready without the guard.
    pub fn start_guard(&mut self, view: Option<&View>) -> Option<GuardJob> {
        let is_busy = self.typing_until.is_some() || self.layout_being_checked.is_some();
        if self.hints != HintsProgress::Outdated || is_busy || !self.is_layout_current() {
            return None;
        }
        let (Some(view), Some(layout)) = (view, &self.layout) else {
            self.hints = HintsProgress::Ready;
            return None;
        };
        self.hints = HintsProgress::WaitingForGuard;
        self.layout_being_checked = Some(layout.clone());
        Some(GuardJob {
            view: view.clone(),
            layout: layout.clone(),
            fix_lines: self.fix_lines.clone(),
        })
    }

    /// Warnings about an outdated text are dropped, but what was read from history is kept.
    pub fn finish_guard(&mut self, outcome: GuardOutcome) {
        let checked = self.layout_being_checked.take();
        if let Some(checked) = checked
            && let Some(latest) = &self.layout
            && Arc::ptr_eq(&checked.counts, &latest.counts)
        {
            self.fix_lines = outcome.fix_lines;
        }
        if self.hints == HintsProgress::WaitingForGuard {
            self.hints = HintsProgress::Ready;
            self.guard_warnings = outcome.warnings.into();
        }
    }

    /// Whether there are new Hints or Warnings to publish. They are sent as one list.
    pub fn has_ready_hints(&self) -> bool {
        match self.hints {
            HintsProgress::Ready => true,
            HintsProgress::Published => self.undo_check.has_unpublished_result(),
            HintsProgress::Outdated | HintsProgress::WaitingForGuard => false,
        }
    }

    pub fn mark_hints_published(&mut self) {
        self.hints = HintsProgress::Published;
        self.undo_check.mark_published();
    }

    pub fn shows_hints(&self) -> bool {
        self.shows_hints
    }

    pub fn set_shows_hints(&mut self, shows_hints: bool) {
        self.shows_hints = shows_hints;
    }
}

/// The file that a fix-history page is about; `None` for any other document. A page that has lost
/// its record, as when the cache was emptied, still names the file in its text.
fn subject_of_page(page: &Uri, buffer: &Buffer) -> Option<Uri> {
    if let Some(record) = uri::to_path(page).and_then(|path| PageRecord::of_page(&path)) {
        return Some(record.file_uri);
    }
    let subject = history_page::subject(page.as_str(), buffer.text())?;
    subject.parse().ok()
}
