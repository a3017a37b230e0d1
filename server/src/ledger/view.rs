//! The one set of numbers behind every surface: a ledger, read at the scope's moment.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting. *Fix
//! mass* is the number of fixes with each fading by age: 1 today, 0.5 after one half-life.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::build::{build_for_paths, build_whole};
use super::describe::InlineTests;
use super::fixed_file::{FixedFile, FixedSymbol};
use super::records::{FileRecord, Fix, FixPart, Ledger, SymbolRecord};
use crate::history::Scope;
use crate::message;
use crate::model::{AsOf, Commit, Completeness, Id, Tally, now, text};
use crate::store::{Keep, Key};

#[derive(Clone)]
pub struct View {
    pub scope: Scope,
    ledger: Arc<Ledger>,
}

#[derive(Clone, Copy, Debug, serde::Serialize, schemars::JsonSchema)]
pub struct Totals {
    pub commits: usize,
    pub candidates: usize,
    pub fixes: usize,
}

impl View {
    /// Every file's and symbol's counts, from the index if it has them and else from history.
    pub fn of(scope: Scope) -> View {
        if let Some(view) = View::stored(&scope) {
            return view;
        }
        let facts = &scope.facts;
        let ledger = facts.memo(&ledger_key(&scope), Keep::FewRecent, || build_whole(&scope));
        facts.memo(&was_indexed_key(), Keep::Always, || true);
        facts.save();
        View {
            scope,
            ledger: Arc::new(ledger),
        }
    }

    /// The view, if the index already holds it.
    pub fn stored(scope: &Scope) -> Option<View> {
        let ledger: Ledger = scope.facts.stored(&ledger_key(scope))?;
        tracing::debug!("the index holds the ledger");
        Some(View {
            scope: scope.clone(),
            ledger: Arc::new(ledger),
        })
    }

    /// Whether some view of this repository has been built, so that another reads only what is new.
    pub fn is_warm(scope: &Scope) -> bool {
        scope.facts.stored::<bool>(&was_indexed_key()).is_some()
    }

    /// The counts of `paths` alone, much sooner than [`View::of`] has them. It lacks the fixes of
    /// functions that were moved there from other files.
    pub fn focused(scope: Scope, paths: &[String], inline_tests: InlineTests) -> View {
        let key = scope.key("ledger of files", &(paths, inline_tests));
        let ledger = scope.facts.memo(&key, Keep::ManyRecent, || {
            build_for_paths(&scope, paths, inline_tests)
        });
        View {
            scope,
            ledger: Arc::new(ledger),
        }
    }

    /// Moves the moment to now, unless it is fixed, for a view that lives long.
    pub fn age(&mut self) {
        let clock = &mut self.scope.clock;
        if clock.as_of == AsOf::Now {
            clock.moment = clock.moment.max(now());
        }
    }

    /// `None` for a file without a fix in the window, which is silent everywhere.
    pub fn file(&self, path: &str) -> Option<FixedFile<'_>> {
        let (path, record) = self.ledger.files.get_key_value(path)?;
        self.read_file(path, record)
    }

    /// Every fixed file: by mass, then by count, then by path.
    pub fn files(&self) -> Vec<FixedFile<'_>> {
        let records = self.ledger.files.iter();
        let mut files: Vec<FixedFile<'_>> = records
            .filter_map(|(path, record)| self.read_file(path, record))
            .collect();
        files.sort_by(|a, b| {
            let by_mass = b.tally.mass().total_cmp(&a.tally.mass());
            let by_count = b.tally.count().cmp(&a.tally.count());
            by_mass.then(by_count)
        });
        files
    }

    /// Every commit that counts, newest first. Those of one pull request share a `group`.
    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.ledger
            .fixes
            .iter()
            .filter(|fix| self.is_in_window(fix.time))
    }

    /// The title that made a commit count, or its subject if it does not count.
    pub fn title_of(&self, commit: &Commit) -> String {
        match self.fixes().find(|fix| fix.commit == commit.id) {
            Some(fix) => fix.subject.clone(),
            None => message::shown_subject(commit),
        }
    }

    /// The times of all candidates, whether they count or not.
    pub fn candidate_times(&self) -> impl Iterator<Item = i64> + '_ {
        let times = self.ledger.candidate_times.iter().copied();
        times.filter(|time| self.is_in_window(*time))
    }

    /// How many candidates touched a file, whether they count or not.
    pub fn raw_fix_count(&self, path: &str) -> usize {
        let Some(candidates) = self.ledger.candidates_by_file.get(path) else {
            return 0;
        };
        let times = candidates
            .iter()
            .map(|index| self.ledger.candidate_times[*index as usize]);
        times.filter(|time| self.is_in_window(*time)).count()
    }

    pub fn totals(&self) -> Totals {
        let commit_times = self.ledger.commit_times.iter();
        // The commits of one pull request share a `group`, and count as one fix.
        let groups: FxHashSet<Id> = self.fixes().map(|fix| fix.group).collect();
        Totals {
            commits: commit_times
                .filter(|time| self.is_in_window(**time))
                .count(),
            candidates: self.candidate_times().count(),
            fixes: groups.len(),
        }
    }

    pub fn completeness(&self) -> Completeness {
        self.ledger.completeness
    }

    /// Whether all history is older than the window.
    pub fn is_stale(&self) -> bool {
        let Some(head) = &self.scope.head else {
            return false;
        };
        head.time < self.scope.clock.window_start() && self.totals().commits == 0
    }

    /// One sentence on why `subject`, such as "src/app.py" or "this repository", shows no fix.
    pub fn why_empty(&self, subject: &str) -> String {
        let clock = &self.scope.clock;
        let Some(head) = &self.scope.head else {
            return "This repository has no commits yet.".to_owned();
        };
        if self.is_stale() {
            return clock.describe_silence(head.time);
        }
        format!(
            "No counted fix in {} in the last {}{}.",
            text::printable(subject),
            clock.window(),
            clock.as_of_suffix()
        )
    }

    fn read_file<'a>(&'a self, path: &'a str, record: &'a FileRecord) -> Option<FixedFile<'a>> {
        let parts = self.parts_in_window(&record.parts);
        let fixes = one_fix_per_pull_request(&parts);
        let tally = self.tally(&fixes)?;
        let symbols = record
            .symbols
            .values()
            .filter_map(|record| self.read_symbol(record));
        Some(FixedFile {
            path,
            current_path: self.scope.current_path(path),
            tally,
            fixes,
            parts,
            symbols: symbols.collect(),
            limit: record.limit,
        })
    }

    fn read_symbol<'a>(&'a self, record: &'a SymbolRecord) -> Option<FixedSymbol<'a>> {
        let parts = self.parts_in_window(&record.parts);
        let fixes = one_fix_per_pull_request(&parts);
        let tally = self.tally(&fixes)?;
        Some(FixedSymbol {
            symbol: &record.symbol,
            tally,
            fixes,
            parts,
        })
    }

    fn parts_in_window<'a>(&'a self, parts: &'a [FixPart]) -> Vec<(&'a Fix, &'a FixPart)> {
        let mut in_window = Vec::new();
        for part in parts {
            let fix = &self.ledger.fixes[part.fix as usize];
            if self.is_in_window(fix.time) {
                in_window.push((fix, part));
            }
        }
        in_window
    }

    /// `None` when there are no fixes.
    fn tally(&self, fixes: &[&Fix]) -> Option<Tally> {
        Tally::of(fixes.iter().map(|fix| fix.time), &self.scope.clock)
    }

    fn is_in_window(&self, time: i64) -> bool {
        self.scope.clock.in_window(time)
    }
}

/// The first, and so the newest, commit of each pull request.
fn one_fix_per_pull_request<'a>(parts: &[(&'a Fix, &'a FixPart)]) -> Vec<&'a Fix> {
    let mut seen_groups = FxHashSet::default();
    let mut fixes = Vec::new();
    for (fix, _part) in parts {
        if seen_groups.insert(fix.group) {
            fixes.push(*fix);
        }
    }
    fixes
}

fn ledger_key(scope: &Scope) -> Key {
    scope.key("ledger", &())
}

fn was_indexed_key() -> Key {
    Key::new("indexed", &())
}
