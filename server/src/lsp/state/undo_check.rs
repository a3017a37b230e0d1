//! When a document is judged for undone fixes, and what the last judgement found.
//!
//! This runs beside the document's other steps, because its first run reads the file's whole
//! history. No request and no Hint waits for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::lsp::jobs::undo::{UndoOutcome, UndoWarning};
use crate::lsp::protocol::buffer::Buffer;

/// Longer than the gap between the keys of a word, so that a burst of typing is judged once.
const JUDGEMENT_PAUSE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct UndoCheck {
    is_outdated: bool,
    is_running: bool,
    paused_until: Option<Instant>,
    /// It may be for an older text.
    last: Option<UndoOutcome>,
    has_unpublished_result: bool,
}

impl UndoCheck {
    /// The text, the head or a setting has changed.
    pub fn invalidate(&mut self) {
        self.is_outdated = true;
    }

    pub fn pause_for_typing(&mut self) {
        self.paused_until = Some(Instant::now() + JUDGEMENT_PAUSE);
    }

    /// Code may have moved into another open file, or out of it again.
    pub fn other_buffer_changed(&mut self) {
        let depends_on_others = self
            .last
            .as_ref()
            .is_some_and(|last| last.depends_on_others);
        if depends_on_others || self.is_running {
            self.invalidate();
            self.pause_for_typing();
        }
    }

    /// When the pause after the last edit is over.
    pub fn deadline(&self) -> Option<Instant> {
        self.paused_until
    }

    /// Ends the pause after the last edit, if its time is over.
    pub fn advance_clock(&mut self, now: Instant) {
        if self.paused_until.is_some_and(|deadline| deadline <= now) {
            self.paused_until = None;
        }
    }

    pub fn is_due(&self) -> bool {
        self.is_outdated && !self.is_running && self.paused_until.is_none()
    }

    pub fn start(&mut self) {
        self.is_outdated = false;
        self.is_running = true;
    }

    /// Takes the place of a judgement for a document that gets none, as when the guard is off.
    pub fn skip(&mut self) {
        self.is_outdated = false;
        self.set_result(None);
    }

    /// A result is dropped if anything has changed since its job started.
    pub fn finish(&mut self, outcome: UndoOutcome) {
        self.is_running = false;
        if !self.is_outdated {
            self.set_result(Some(outcome));
        }
    }

    fn set_result(&mut self, outcome: Option<UndoOutcome>) {
        let had_warnings = self.has_warnings();
        self.last = outcome;
        self.has_unpublished_result |= had_warnings || self.has_warnings();
    }

    fn has_warnings(&self) -> bool {
        self.last
            .as_ref()
            .is_some_and(|last| !last.warnings.is_empty())
    }

    pub fn has_unpublished_result(&self) -> bool {
        self.has_unpublished_result
    }

    pub fn mark_published(&mut self) {
        self.has_unpublished_result = false;
    }

    pub fn warnings_in(&self, buffer: &Arc<Buffer>) -> Arc<[UndoWarning]> {
        match &self.last {
            Some(last) => last.warnings_in(buffer),
            None => Arc::default(),
        }
    }
}
