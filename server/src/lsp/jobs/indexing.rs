//! Brings a repository's fix counts up to date: how often each file and function was fixed. A
//! `View` holds them, and a `Scope` the inputs they come from, such as the head and the config.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use crate::facts::Facts;
use crate::git::Repo;
use crate::history::{Options, RepositorySettings, Scope, has_commits_since};
use crate::ledger::{FixedFile, InlineTests, View};
use crate::model::text::count;
use crate::model::{Completeness, date};
use crate::render::history_page::QUIET_REMEDY;
use crate::store::Key;
use crate::threads::{self, catch_panic, faults};

/// With fewer commits than this, counting all files takes about as long as counting one.
const SHORT_HISTORY_COMMITS: usize = 100;

pub enum IndexJob {
    /// Opens the repository as it is now, and finds its counts if that takes no reading of history.
    Check(Box<CheckJob>),
    /// Counts the fixes of the open files ahead of the rest.
    CountEarly(EarlyCountJob),
    /// Counts every file.
    Build { scope: Scope, key: Key },
}

pub enum IndexOutcome {
    Checked(Box<CheckedRepository>),
    /// The view is `None` if counting has nothing to show for these paths.
    CountedEarly {
        paths: Vec<String>,
        view: Option<Box<View>>,
    },
    Built(Box<CompleteView>),
    /// The repository has no counts, for the reason in this sentence.
    Failed(String),
}

impl IndexJob {
    pub fn run(self) -> IndexOutcome {
        let outcome = catch_panic(|| match self {
            IndexJob::Check(job) => match job.run() {
                Ok(checked) => IndexOutcome::Checked(Box::new(checked)),
                Err(error) => IndexOutcome::Failed(format!("{error:#}")),
            },
            IndexJob::CountEarly(job) => IndexOutcome::CountedEarly {
                view: catch_panic(|| job.run()).flatten().map(Box::new),
                paths: job.paths,
            },
            IndexJob::Build { scope, key } => IndexOutcome::Built(Box::new(build(scope, key))),
        });
        outcome.unwrap_or_else(|| {
            IndexOutcome::Failed(
                "fixlens hit a bug of its own here; \
                 run `RUST_BACKTRACE=1 fixlens index` and report what it prints."
                    .to_owned(),
            )
        })
    }
}

pub struct CheckJob {
    pub root: PathBuf,
    pub options: Options,
    /// This stands in for a config or a tracker's export that is wrong.
    pub last_good_config: Option<RepositorySettings>,
    /// What the editor shows now.
    pub shown: Option<CompleteView>,
}

pub struct CheckedRepository {
    pub scope: Scope,
    /// What is wrong with the repository's config, if the scope has another in its place.
    pub config_error: Option<String>,
    pub freshness: Freshness,
}

pub enum Freshness {
    /// The same numbers as those shown, at a later moment.
    Unchanged(Box<View>),
    /// Other numbers, which took no reading of history.
    Changed(Box<CompleteView>),
    NeedsBuild {
        key: Key,
        length: HistoryLength,
    },
}

/// How much history a build has to read.
pub enum HistoryLength {
    Short,
    Long,
}

impl CheckJob {
    fn run(self) -> Result<CheckedRepository> {
        let repo = Repo::discover(&self.root)?;
        let facts = Arc::new(Facts::open(repo, self.options.cache_dir.as_deref()));
        match self.scope_with_own_config(&facts) {
            Ok(scope) => Ok(self.checked(scope)),
            Err(error) => self.check_with_last_good_config(facts, error),
        }
    }

    /// Tries again after the repository could not be opened with its own config, for `error`.
    fn check_with_last_good_config(
        &self,
        facts: Arc<Facts>,
        error: anyhow::Error,
    ) -> Result<CheckedRepository> {
        let settings = self.last_good_config.clone().unwrap_or_default();
        match Scope::new(facts, settings, &self.options) {
            Ok(scope) => Ok(CheckedRepository {
                config_error: Some(format!("{error:#}")),
                ..self.checked(scope)
            }),
            // Then the config was not at fault.
            Err(_) => Err(error),
        }
    }

    fn scope_with_own_config(&self, facts: &Arc<Facts>) -> Result<Scope> {
        let settings = RepositorySettings::read(&facts.repo, self.options.tracker.as_deref())?;
        Scope::new(facts.clone(), settings, &self.options)
    }

    fn checked(&self, scope: Scope) -> CheckedRepository {
        CheckedRepository {
            freshness: self.freshness(&scope),
            scope,
            config_error: None,
        }
    }

    fn freshness(&self, scope: &Scope) -> Freshness {
        let key = scope.key("view", &());
        let shown_with_same_inputs = self.shown.as_ref().filter(|shown| shown.key == key);
        let ready_view = match shown_with_same_inputs {
            // A partial clone may have fetched what it lacked, which only the index can tell.
            Some(shown) if shown.view.completeness() != Completeness::Partial => {
                let mut view = shown.view.clone();
                view.scope = scope.clone();
                Some(view)
            }
            _ => View::stored(scope),
        };
        let Some(view) = ready_view else {
            let length = self.history_length(scope);
            return Freshness::NeedsBuild { key, length };
        };
        if let Some(shown) = shown_with_same_inputs
            && have_same_numbers(&shown.view, &view)
            && shown.renamed_files == renamed_files(&view.files())
        {
            return Freshness::Unchanged(Box::new(view));
        }
        Freshness::Changed(Box::new(CompleteView::new(key, view)))
    }

    fn history_length(&self, scope: &Scope) -> HistoryLength {
        // After one build, another reads only what is new.
        let is_first_build = self.shown.is_none() && !View::is_warm(scope);
        if is_first_build
            && let Some(head) = &scope.head
            && has_commits_since(&scope.facts, head.id, scope.since(), SHORT_HISTORY_COMMITS)
        {
            return HistoryLength::Long;
        }
        HistoryLength::Short
    }
}

/// Compares all that the numbers of two views depend on, beside their keys.
fn have_same_numbers(old: &View, new: &View) -> bool {
    let old_ages = old.fixes().map(|fix| old.scope.clock.age(fix.time));
    let new_ages = new.fixes().map(|fix| new.scope.clock.age(fix.time));
    old_ages.eq(new_ages)
        && old.scope.clock.as_of_date() == new.scope.clock.as_of_date()
        && old.scope.clock.window_days == new.scope.clock.window_days
        && old.is_stale() == new.is_stale()
        && old.scope.clock.quiet_note() == new.scope.clock.quiet_note()
        && old.completeness() == new.completeness()
}

/// The path at the head and the new path of each file that an uncommitted `git mv` renamed.
fn renamed_files(files: &[FixedFile<'_>]) -> BTreeMap<String, String> {
    let mut renamed = BTreeMap::new();
    for file in files {
        if file.current_path != file.path {
            renamed.insert(file.path.to_owned(), file.current_path.to_owned());
        }
    }
    renamed
}

pub struct EarlyCountJob {
    pub scope: Scope,
    pub paths: Vec<String>,
    /// A build fills the pool of threads, so beside one this job uses threads of its own.
    pub is_beside_build: bool,
}

impl EarlyCountJob {
    fn run(&self) -> Option<View> {
        let mut paths = Vec::new();
        for path in &self.paths {
            paths.push(self.scope.path_at_head(path));
        }
        paths.retain(|path| self.scope.blob(path).is_some() && self.scope.is_product(path));
        if paths.is_empty() {
            return None;
        }
        tracing::debug!("counting ahead of the rest: {}", paths.join(", "));
        let scope = self.scope.clone();
        // No count depends on the tests in other files, and the full index soon brings them.
        let count = || View::focused(scope, &paths, InlineTests::InFixedFiles);
        if self.is_beside_build {
            return Some(threads::apart(count));
        }
        Some(count())
    }
}

fn build(scope: Scope, key: Key) -> CompleteView {
    faults::checkpoint("build", "all");
    let started = Instant::now();
    let view = View::of(scope);
    tracing::info!(
        "indexing {} took {:?}",
        view.scope.repo().git_dir().display(),
        started.elapsed()
    );
    CompleteView::new(key, view)
}

/// The counts of every file, with the totals that the status shows.
#[derive(Clone)]
pub struct CompleteView {
    /// This key stands for the head, the config and the other inputs of the view.
    key: Key,
    /// A `git mv` moves counts to another file although the key stays the same.
    renamed_files: BTreeMap<String, String>,
    pub view: View,
    pub totals: StatusTotals,
    /// The totals in a sentence, or why there are no fixes.
    pub message: String,
}

#[derive(Clone, Copy)]
pub struct StatusTotals {
    pub fixes: usize,
    pub files: usize,
    pub magnets: usize,
    pub is_stale: bool,
}

impl CompleteView {
    /// Equal for two views that give the same answers.
    pub fn revision(&self) -> String {
        let clock = &self.view.scope.clock;
        let weights = (clock.window_days, clock.half_life_days, clock.magnet_mass);
        let inputs = (&self.key, weights, date(clock.moment), clock.as_of_date());
        format!("{:016x}", Key::new("revision", &inputs).row_id())
    }

    fn new(key: Key, view: View) -> CompleteView {
        let files = view.files();
        let magnets = files.iter().filter(|file| file.tally.magnet().is_some());
        let totals = StatusTotals {
            fixes: view.totals().fixes,
            files: files.len(),
            magnets: magnets.count(),
            is_stale: view.is_stale(),
        };
        let mut message = describe_totals(&view, totals);
        if let Some(warning) = view.completeness().warning() {
            message = format!("{message} {warning}");
        }
        CompleteView {
            key,
            renamed_files: renamed_files(&files),
            view,
            totals,
            message,
        }
    }
}

fn describe_totals(view: &View, totals: StatusTotals) -> String {
    if totals.is_stale {
        return format!("{} {QUIET_REMEDY}", view.why_empty("this repository"));
    }
    let counts = describe_counts(view, totals);
    match view.scope.clock.quiet_note() {
        Some(note) => format!("{counts} {note} {QUIET_REMEDY}"),
        None => counts,
    }
}

fn describe_counts(view: &View, totals: StatusTotals) -> String {
    if totals.files == 0 {
        return view.why_empty("this repository");
    }
    format!(
        "{} in {} in the last {}; {}{}.",
        count(totals.fixes, "fix"),
        count(totals.files, "file"),
        view.scope.clock.window(),
        count(totals.magnets, "bug magnet"),
        view.scope.clock.as_of_suffix()
    )
}
