//! One repository: its latest fix counts (how often each file and function was fixed, held in a
//! `View`), and how far the next ones have come.
//!
//! Whenever something may have changed, a check opens the repository again. Most checks find the
//! counts at once. If one does not, a build follows, and before the first build is done the open
//! files are counted ahead of the rest.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::ageing::NextAgeing;
use super::document::Document;
use super::document_set::DocumentSet;
use super::index_build::IndexBuild;
use super::last_good_config::LastGoodConfig;
use super::notices;
use crate::history::Options;
use crate::ledger::View;
use crate::lsp::jobs::discovery::RepositoryFolders;
use crate::lsp::jobs::indexing::{
    CheckJob, CheckedRepository, CompleteView, Freshness, IndexJob, IndexOutcome,
};
use crate::lsp::protocol::editor::{Editor, ProgressHandle};
use crate::lsp::protocol::extensions::{Notice, NoticeKind};

/// How long the first check waits for the editor to say which files are open.
const WAIT_FOR_FIRST_FILE: Duration = Duration::from_millis(100);
/// A repository cannot be read for a moment while it is cloned or deleted, which is worth no alarm.
const WAIT_BEFORE_ALARM: Duration = Duration::from_secs(2);

pub struct Repository {
    /// This number keeps a late result from reaching a repository that was dropped and found again.
    serial: u64,
    folders: RepositoryFolders,
    last_needed: Instant,
    counts: RepositoryCounts,
    phase: IndexPhase,
    needs_check: bool,
    no_check_before: Option<Instant>,
    /// When the user is to be told why there are no counts, in an editor without a status.
    alarm_at: Option<Instant>,
    last_good_config: LastGoodConfig,
    progress: Option<ProgressHandle>,
}

pub enum RepositoryCounts {
    /// The first build is not done. By path, these are the views of the open files that were
    /// counted ahead of the rest; `None` for a file that was tried and has nothing to show.
    Indexing(FxHashMap<String, Option<Box<View>>>),
    Ready(Box<CompleteView>),
    Unavailable {
        reason: String,
    },
}

enum IndexPhase {
    Idle,
    Checking,
    Building(Box<IndexBuild>),
}

/// What the outcome of a job means for the editor.
pub enum IndexChange {
    Nothing,
    /// The view was replaced by one with the same numbers.
    SameNumbers,
    /// Only the status is new.
    IndexingStarted,
    /// These files have counts now.
    EarlyCounts(Vec<String>),
    /// The status and the counts of every file are new.
    Everything,
}

impl Repository {
    pub fn new(serial: u64, folders: RepositoryFolders) -> Repository {
        Repository {
            serial,
            folders,
            last_needed: Instant::now(),
            counts: RepositoryCounts::Indexing(FxHashMap::default()),
            phase: IndexPhase::Idle,
            needs_check: true,
            no_check_before: Some(Instant::now() + WAIT_FOR_FIRST_FILE),
            alarm_at: None,
            last_good_config: LastGoodConfig::default(),
            progress: None,
        }
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn folders(&self) -> &RepositoryFolders {
        &self.folders
    }

    pub fn last_needed(&self) -> Instant {
        self.last_needed
    }

    pub fn counts(&self) -> &RepositoryCounts {
        &self.counts
    }

    pub fn is_checking(&self) -> bool {
        matches!(self.phase, IndexPhase::Checking)
    }

    /// Whether a check or a build is running or due, so that the counts may be about to change.
    pub fn is_counting(&self) -> bool {
        self.needs_check || !matches!(self.phase, IndexPhase::Idle)
    }

    pub fn complete_view(&self) -> Option<&CompleteView> {
        match &self.counts {
            RepositoryCounts::Ready(complete) => Some(complete),
            _ => None,
        }
    }

    /// The fix counts, once they cover the file at `path`.
    pub fn view_of(&self, path: &str) -> Option<&View> {
        match &self.counts {
            RepositoryCounts::Indexing(early) => early.get(path)?.as_deref(),
            RepositoryCounts::Ready(complete) => Some(&complete.view),
            RepositoryCounts::Unavailable { .. } => None,
        }
    }

    /// The view for the fix guard, which warns of edits that undo a fix. `None` during a build:
    /// HEAD has moved, and the guard would take a checkout for an edit.
    pub fn view_for_guard(&self) -> Option<&View> {
        match self.phase {
            IndexPhase::Building(_) => None,
            _ => Some(&self.complete_view()?.view),
        }
    }

    /// The totals in a sentence, or why nothing shows.
    pub fn message(&self) -> &str {
        match &self.counts {
            RepositoryCounts::Indexing(_) => "Reading git history.",
            RepositoryCounts::Ready(complete) => &complete.message,
            RepositoryCounts::Unavailable { reason } => reason,
        }
    }

    /// What keeps the counts empty or incomplete, the weightiest first.
    pub fn notices(&self) -> Vec<Notice> {
        let mut all = Vec::from_iter(self.last_good_config.notice().cloned());
        match &self.counts {
            RepositoryCounts::Indexing(_) => {}
            RepositoryCounts::Ready(complete) => all.extend(notices::of_counts(complete)),
            RepositoryCounts::Unavailable { reason } => {
                all.insert(0, Notice::new(NoticeKind::Unreadable, reason));
            }
        }
        all
    }

    /// Nothing has been done for it yet.
    pub fn awaits_first_count(&self) -> bool {
        matches!(self.counts, RepositoryCounts::Indexing(_))
            && matches!(self.phase, IndexPhase::Idle)
    }

    pub fn is_in_first_count(&self) -> bool {
        matches!(self.counts, RepositoryCounts::Indexing(_)) && !self.awaits_first_count()
    }

    /// A folder or a document was found in this repository again.
    pub fn mark_needed(&mut self, folders: RepositoryFolders) {
        self.folders = folders;
        self.last_needed = Instant::now();
    }

    /// HEAD, the config or the settings may have changed.
    pub fn request_check(&mut self) {
        self.needs_check = true;
    }

    pub fn document_opened(&mut self) {
        self.needs_check = true;
        self.no_check_before = None;
    }

    /// A job that is due, if any.
    pub fn start_job(&mut self, documents: &DocumentSet, options: &Options) -> Option<IndexJob> {
        let uncounted = self.uncounted_paths(documents);
        match &mut self.phase {
            IndexPhase::Idle => self.start_check(documents, options),
            IndexPhase::Checking => None,
            IndexPhase::Building(build) => build.start_job(uncounted),
        }
    }

    /// When a job may become due without any event.
    pub fn deadline(&self, documents: &DocumentSet) -> Option<Instant> {
        match &self.phase {
            IndexPhase::Idle if self.no_check_before.is_some() => self.no_check_before,
            IndexPhase::Idle if self.alarm_at.is_some() => self.alarm_time(documents),
            IndexPhase::Idle => Some(self.next_ageing(documents)?.deadline()),
            IndexPhase::Checking => None,
            IndexPhase::Building(build) => build.deadline(),
        }
    }

    /// Why there are no counts, once that has lasted and a file is open. Each reason comes once.
    pub fn take_alarm(&mut self, documents: &DocumentSet) -> Option<&str> {
        if self.alarm_time(documents)? > Instant::now() {
            return None;
        }
        self.alarm_at = None;
        Some(self.message())
    }

    fn alarm_time(&self, documents: &DocumentSet) -> Option<Instant> {
        let has_open_file = documents.in_repository(&self.folders.root).next().is_some();
        self.alarm_at.filter(|_| has_open_file)
    }

    /// The open files that wait for their first counts.
    fn uncounted_paths(&self, documents: &DocumentSet) -> Vec<String> {
        let RepositoryCounts::Indexing(early) = &self.counts else {
            return Vec::new();
        };
        let mut paths: Vec<String> = documents
            .in_repository(&self.folders.root)
            .filter_map(Document::file)
            .filter(|file| !early.contains_key(&file.path))
            .map(|file| file.path.clone())
            .collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    fn start_check(&mut self, documents: &DocumentSet, options: &Options) -> Option<IndexJob> {
        if self
            .no_check_before
            .is_some_and(|time| time <= Instant::now())
        {
            self.no_check_before = None;
        }
        let has_aged = self
            .next_ageing(documents)
            .is_some_and(|ageing| ageing.has_come());
        if self.no_check_before.is_some() || !(self.needs_check || has_aged) {
            return None;
        }
        self.needs_check = false;
        self.phase = IndexPhase::Checking;
        Some(IndexJob::Check(Box::new(CheckJob {
            root: self.folders.root.clone(),
            options: options.clone(),
            last_good_config: self.last_good_config.get(),
            shown: self.complete_view().cloned(),
        })))
    }

    fn next_ageing(&self, documents: &DocumentSet) -> Option<NextAgeing> {
        let clock = &self.complete_view()?.view.scope.clock;
        NextAgeing::of(clock, documents.in_repository(&self.folders.root))
    }

    pub fn finish_job(&mut self, outcome: IndexOutcome, editor: &Editor) -> IndexChange {
        let change = match outcome {
            IndexOutcome::Checked(checked) => self.finish_check(*checked, editor),
            IndexOutcome::CountedEarly { paths, view } => self.finish_early_count(paths, view),
            IndexOutcome::Built(complete) => {
                self.phase = IndexPhase::Idle;
                self.set_counts(RepositoryCounts::Ready(complete), editor)
            }
            IndexOutcome::Failed(reason) => {
                self.phase = IndexPhase::Idle;
                self.set_counts(RepositoryCounts::Unavailable { reason }, editor)
            }
        };
        if matches!(self.phase, IndexPhase::Idle) {
            self.finish_progress();
        }
        change
    }

    fn finish_progress(&mut self) {
        if let Some(progress) = self.progress.take() {
            progress.finish(self.message().to_owned());
        }
    }

    fn finish_check(&mut self, checked: CheckedRepository, editor: &Editor) -> IndexChange {
        self.phase = IndexPhase::Idle;
        self.last_good_config
            .update(&checked, &self.folders.root, editor);
        let is_first_count = self.complete_view().is_none();
        if is_first_count || matches!(checked.freshness, Freshness::NeedsBuild { .. }) {
            self.progress = Some(editor.start_progress(checked.scope.facts.progress.clone()));
        }
        match checked.freshness {
            Freshness::Unchanged(view) => {
                if let RepositoryCounts::Ready(complete) = &mut self.counts {
                    complete.view = *view;
                }
                IndexChange::SameNumbers
            }
            Freshness::Changed(complete) => {
                self.set_counts(RepositoryCounts::Ready(complete), editor)
            }
            Freshness::NeedsBuild { key, length } => {
                let build = IndexBuild::new(checked.scope, key, length);
                self.phase = IndexPhase::Building(Box::new(build));
                if !is_first_count {
                    return IndexChange::Nothing; // The old counts show until the build is done.
                }
                self.set_counts(RepositoryCounts::Indexing(FxHashMap::default()), editor);
                IndexChange::IndexingStarted
            }
        }
    }

    fn finish_early_count(&mut self, paths: Vec<String>, view: Option<Box<View>>) -> IndexChange {
        if let IndexPhase::Building(build) = &mut self.phase {
            build.finish_early_count();
        }
        let RepositoryCounts::Indexing(early) = &mut self.counts else {
            return IndexChange::Nothing; // The build was faster.
        };
        for path in &paths {
            early.insert(path.clone(), view.clone());
        }
        IndexChange::EarlyCounts(paths)
    }

    fn set_counts(&mut self, counts: RepositoryCounts, editor: &Editor) -> IndexChange {
        let old_message = self.message().to_owned();
        self.counts = counts;
        let has_failed = matches!(self.counts, RepositoryCounts::Unavailable { .. });
        if self.message() == old_message {
            return if has_failed {
                IndexChange::Nothing
            } else {
                IndexChange::Everything
            };
        }
        let line = format!("{}: {}", self.folders.root.display(), self.message());
        if has_failed {
            tracing::warn!("{line}");
        }
        // An editor that takes the status shows a failure there.
        self.alarm_at = None;
        if has_failed && !editor.support().takes_status {
            self.alarm_at = Some(Instant::now() + WAIT_BEFORE_ALARM);
        }
        editor.log(&line);
        IndexChange::Everything
    }
}
