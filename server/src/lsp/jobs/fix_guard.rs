//! Finds where the editor's text removes or rewrites lines that a fix wrote.

use std::ops::Range;
use std::sync::Arc;

use super::layout::FileLayout;
use crate::analysis::guard::FixGuard;
use crate::diff::{self, Lines};
use crate::ledger::View;
use crate::model::Id;
use crate::threads::{catch_panic_in, faults};

pub struct GuardJob {
    pub view: View,
    pub layout: Arc<FileLayout>,
    /// What the last job has read, unless the fixes of the file have changed since.
    pub fix_lines: GuardCache,
}

/// Which lines of the file were written by fixes. Finding that out reads history, so it is put off
/// until the text first differs from the head's, and then kept.
#[derive(Clone, Default)]
pub enum GuardCache {
    #[default]
    NotRead,
    /// History was read and gave nothing to guard, or reading it panicked.
    NothingToGuard,
    Read(Arc<FixGuard>),
}

pub struct GuardOutcome {
    pub fix_lines: GuardCache,
    pub warnings: Vec<GuardWarning>,
}

/// One place where the text removes or rewrites lines of one fix.
pub struct GuardWarning {
    /// In the buffer, from 0.
    pub lines: Range<u32>,
    pub commit: Id,
    pub sentence: String,
}

impl GuardJob {
    pub fn run(mut self) -> GuardOutcome {
        let path = self.layout.counts.path.clone();
        let warnings = catch_panic_in(path, || self.check()).unwrap_or_default();
        GuardOutcome {
            fix_lines: self.fix_lines,
            warnings,
        }
    }

    fn check(&mut self) -> Vec<GuardWarning> {
        let counts = &self.layout.counts;
        let Some(texts) = counts.texts(self.layout.buffer.text()) else {
            return Vec::new();
        };
        if diff::diff(&Lines::new(texts.head), &Lines::new(&texts.edited)).is_empty() {
            return Vec::new();
        }
        faults::checkpoint("guard", &counts.path);
        if matches!(self.fix_lines, GuardCache::NotRead) {
            // This stays if reading panics, so that it is not tried again after every edit.
            self.fix_lines = GuardCache::NothingToGuard;
            if let Some(guard) = FixGuard::of(&self.view, &counts.path) {
                self.fix_lines = GuardCache::Read(Arc::new(guard));
            }
            self.view.scope.facts.save_and_free_memory();
        }
        let GuardCache::Read(guard) = &self.fix_lines else {
            return Vec::new();
        };
        let undone = guard.check(&texts.edited, &self.view.scope.clock);
        let warnings = undone.into_iter().map(|found| GuardWarning {
            lines: found.lines,
            commit: found.fix.commit,
            sentence: found.sentence,
        });
        warnings.collect()
    }
}
