//! The one set of numbers behind every surface: a ledger, read at the scope's moment.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::ledger::{FileRecord, Ledger};
use super::{Fix, Part, Scope};
use crate::model::{AsOf, Completeness, Limit, Symbol, Tally, date, now, text};
use crate::store::{Keep, Key};

type Parts<'a> = Vec<(&'a Fix, &'a Part)>;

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

/// A file with at least one fix in the window.
pub struct FixedFile<'a> {
    pub path: &'a str,
    pub tally: Tally,
    /// Newest first; a pull request's commits appear as the newest of them.
    pub fixes: Vec<&'a Fix>,
    /// What each commit behind `fixes` changed, newest first.
    pub parts: Parts<'a>,
    /// In the order of the head's version.
    pub symbols: Vec<FixedSymbol<'a>>,
    /// Why some or all of its fixes belong to no symbol.
    pub limit: Option<Limit>,
}

/// A function, method or type with at least one fix in the window.
pub struct FixedSymbol<'a> {
    /// As it is at the head.
    pub symbol: &'a Symbol,
    pub tally: Tally,
    pub fixes: Vec<&'a Fix>,
    pub parts: Parts<'a>,
}

impl FixedSymbol<'_> {
    pub fn line(&self) -> String {
        self.tally.symbol_line(&self.symbol.name)
    }
}

impl<'a> FixedFile<'a> {
    /// Most fixes first, then by mass, then by place.
    pub fn ranked_symbols(&self) -> Vec<&FixedSymbol<'a>> {
        let mut ranked: Vec<_> = self.symbols.iter().collect();
        ranked.sort_by(|a, b| {
            b.tally
                .count()
                .cmp(&a.tally.count())
                .then(b.tally.mass().total_cmp(&a.tally.mass()))
        });
        ranked
    }

    pub fn most_fixed_function(&self) -> Option<&FixedSymbol<'a>> {
        self.ranked_symbols()
            .into_iter()
            .find(|fixed| fixed.symbol.kind.is_callable())
    }

    /// The function that holds at least two and at least half of the fixes.
    pub fn mostly_in(&self) -> Option<&FixedSymbol<'a>> {
        self.most_fixed_function()
            .filter(|top| top.tally.count() >= 2 && 2 * top.tally.count() >= self.tally.count())
    }

    pub fn line(&self) -> String {
        self.tally.file_line(
            self.path,
            self.mostly_in().map(|fixed| &fixed.symbol.name[..]),
        )
    }
}

fn indexed_key() -> Key {
    Key::new("indexed", &())
}

impl View {
    /// Every file's and symbol's counts, brought up to date.
    pub fn of(scope: Scope) -> View {
        View::stored(&scope).unwrap_or_else(|| {
            let ledger = Ledger::build(&scope);
            scope
                .facts
                .store
                .put(&scope.key("ledger", &()), Keep::FewRecent, &ledger);
            scope.facts.store.put(&indexed_key(), Keep::Always, &true);
            scope.facts.save();
            View {
                scope,
                ledger: Arc::new(ledger),
            }
        })
    }

    /// The view, if the index already holds it.
    pub fn stored(scope: &Scope) -> Option<View> {
        let ledger: Ledger = scope.facts.store.get(&scope.key("ledger", &()))?;
        let is_current = !ledger.missing.iter().any(|id| scope.repo().has(id));
        is_current.then(|| View {
            scope: scope.clone(),
            ledger: Arc::new(ledger),
        })
    }

    /// Whether some view of this repository has been built, so that another reads only what is new.
    pub fn is_warm(scope: &Scope) -> bool {
        scope.facts.store.get::<bool>(&indexed_key()).is_some()
    }

    /// The counts of `paths` alone, much sooner. It lacks the fixes of functions that came from files not in `paths`.
    pub fn focused(scope: Scope, paths: &[String]) -> View {
        View {
            ledger: Arc::new(Ledger::focus(&scope, paths)),
            scope,
        }
    }

    /// Moves the moment to now, unless it is fixed, for a view that lives long.
    pub fn age(&mut self) {
        if self.scope.clock.as_of == AsOf::Now {
            self.scope.clock.moment = self.scope.clock.moment.max(now());
        }
    }

    fn read<'a>(&'a self, parts: &'a [Part]) -> Option<(Tally, Vec<&'a Fix>, Parts<'a>)> {
        let clock = &self.scope.clock;
        let all = parts
            .iter()
            .filter_map(|part| Some((self.ledger.fixes.get(part.fix as usize)?, part)));
        let parts: Vec<_> = all.filter(|(fix, _)| clock.in_window(fix.time)).collect();
        let mut groups = FxHashSet::default();
        let fixes: Vec<&Fix> = parts
            .iter()
            .map(|(fix, _)| *fix)
            .filter(|fix| groups.insert(fix.group))
            .collect();
        Some((
            Tally::of(fixes.iter().map(|fix| fix.time), clock)?,
            fixes,
            parts,
        ))
    }

    fn fixed<'a>(&'a self, (path, record): (&'a String, &'a FileRecord)) -> Option<FixedFile<'a>> {
        let (tally, fixes, parts) = self.read(&record.parts)?;
        let symbols = record.symbols.values().filter_map(|(symbol, parts)| {
            self.read(parts).map(|(tally, fixes, parts)| FixedSymbol {
                symbol,
                tally,
                fixes,
                parts,
            })
        });
        Some(FixedFile {
            path,
            tally,
            fixes,
            parts,
            symbols: symbols.collect(),
            limit: record.limit,
        })
    }

    /// `None` for a file without a fix in the window, which is silent everywhere.
    pub fn file(&self, path: &str) -> Option<FixedFile<'_>> {
        self.fixed(self.ledger.files.get_key_value(path)?)
    }

    /// Every fixed file: by mass, then count, then path.
    pub fn files(&self) -> Vec<FixedFile<'_>> {
        let mut files: Vec<_> = self
            .ledger
            .files
            .iter()
            .filter_map(|file| self.fixed(file))
            .collect();
        files.sort_by(|a, b| {
            b.tally
                .mass()
                .total_cmp(&a.tally.mass())
                .then(b.tally.count().cmp(&a.tally.count()))
        });
        files
    }

    /// Every commit that counts, newest first. Those of one pull request share a `group`.
    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.ledger
            .fixes
            .iter()
            .filter(|fix| self.scope.clock.in_window(fix.time))
    }

    /// The times of all candidates, before any filter.
    pub fn candidate_times(&self) -> impl Iterator<Item = i64> + '_ {
        self.ledger
            .candidate_times
            .iter()
            .copied()
            .filter(|time| self.scope.clock.in_window(*time))
    }

    /// The candidates that touched a file, before any filter.
    pub fn raw_fix_count(&self, path: &str) -> usize {
        let times = self
            .ledger
            .raw
            .get(path)
            .into_iter()
            .flatten()
            .filter_map(|at| self.ledger.candidate_times.get(*at as usize));
        times
            .filter(|time| self.scope.clock.in_window(**time))
            .count()
    }

    pub fn totals(&self) -> Totals {
        Totals {
            commits: self
                .ledger
                .commit_times
                .iter()
                .filter(|time| self.scope.clock.in_window(**time))
                .count(),
            candidates: self.candidate_times().count(),
            fixes: self
                .fixes()
                .map(|fix| fix.group)
                .collect::<FxHashSet<_>>()
                .len(),
        }
    }

    pub fn completeness(&self) -> Completeness {
        self.ledger.completeness
    }

    /// Whether all history is older than the window.
    pub fn is_stale(&self) -> bool {
        self.scope
            .head
            .as_ref()
            .is_some_and(|head| head.time < self.scope.clock.window_start())
            && self.totals().commits == 0
    }

    /// Why `subject`, such as "src/app.py" or "this repository", shows no fix; one sentence.
    pub fn why_empty(&self, subject: &str) -> String {
        let (clock, subject) = (&self.scope.clock, text::plain(subject));
        match &self.scope.head {
            None => "This repository has no commits yet.".to_owned(),
            Some(head) if self.is_stale() => format!(
                "The newest commit ({}) is older than the window of {}; use --as-of tip to count back from it.",
                date(head.time),
                clock.window()
            ),
            Some(_) => format!(
                "No counted fix in {subject} in the last {}{}.",
                clock.window(),
                clock.as_of_suffix()
            ),
        }
    }
}
