//! Gathers every signal for each file and each function of the head.

use rayon::prelude::*;

use super::coupling::{Couplings, Partner};
use super::footprints::Footprints;
use super::ownership::{Ownership, People, span_start};
use super::signals::Churn;
use super::{By, rounded};
use crate::facts::Size;
use crate::ledger::{Activity, FixedFile, View};
use crate::model::{Complexity, Id, Limit, Measured, Symbol, Tally};
use crate::paths;

/// A function with fewer changes has too few of its own to tell its ownership from its file's.
const OWN_CHANGES: usize = 3;

/// A file or a function, with its signals.
#[derive(Clone)]
pub struct Unit<'a> {
    pub path: &'a str,
    pub symbol: Option<&'a Symbol>,
    pub lines: u32,
    pub fixes: Option<Tally>,
    pub churn: Churn,
    pub complexity: Result<Complexity, Limit>,
    /// The highest cyclomatic complexity of one function in it.
    pub peak: u32,
    pub partners: Vec<Partner>,
    pub ownership: Option<Ownership>,
    pub file: Surroundings,
}

/// What is known of the file around a unit.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Surroundings {
    pub lines: u32,
    pub fix_mass: f64,
    pub churn: f64,
    /// Commits of the ownership span from before the window.
    pub earlier_changes: usize,
    /// What the file's creation adds to a mass: 1 today, fading like a fix.
    pub novelty: f64,
}

/// What the units are read from.
pub struct Survey<'a> {
    view: &'a View,
    files: Vec<((String, Id), Size)>,
    activity: Activity,
    footprints: Footprints,
    pub people: People,
}

impl<'a> Survey<'a> {
    /// Surveys the product files in `folder`. Only with `tells_names` does ownership name anyone.
    pub fn of(view: &'a View, folder: &str, tells_names: bool) -> Survey<'a> {
        let scope = &view.scope;
        let mut files = scope.product_files();
        files.retain(|(path, _)| paths::is_within(path, folder));
        let history = || {
            (
                Activity::of(scope, None),
                Footprints::since(scope, span_start(scope)),
            )
        };
        let ((activity, footprints), sizes) = rayon::join(history, || scope.facts.sizes(&files));
        let is_written = |((path, _), size): &((String, Id), Size)| {
            !(size.is_binary || (size.is_generated && scope.heeds_header(path)))
        };
        let files = files.into_iter().zip(sizes).filter(is_written).collect();
        Survey {
            view,
            files,
            activity,
            people: People::of(scope, &footprints, tells_names),
            footprints,
        }
    }

    pub fn couplings(&self, by: By) -> Couplings<'_> {
        match by {
            By::File => Couplings::of_files(&self.view.scope, &self.footprints),
            By::Symbol => Couplings::of_functions(&self.view.scope, &self.activity),
        }
    }

    /// In the order of paths and lines. By symbol, a file without a function stands for itself.
    pub fn units(&self, by: By) -> Vec<Unit<'_>> {
        let (of_files, of_functions) = (
            self.couplings(By::File),
            (by == By::Symbol).then(|| self.couplings(by)),
        );
        let units = self.files.par_iter().flat_map_iter(|((path, _), size)| {
            let fixed = self.view.file(path);
            let file = self.file(path, size, fixed.as_ref(), &of_files);
            let Some(couplings) = of_functions
                .as_ref()
                .filter(|_| functions(size).next().is_some())
            else {
                return vec![file];
            };
            functions(size)
                .map(|function| self.function(&file, function, fixed.as_ref(), couplings))
                .collect()
        });
        units.collect()
    }

    fn churn(&self, commits: &[u32]) -> Churn {
        let scope = &self.view.scope;
        let weights = || {
            self.activity
                .within(scope, commits)
                .map(|commit| scope.clock.weight(commit.time))
        };
        Churn {
            change_count: weights().count(),
            weighted: rounded(weights().fold(0.0, |sum, weight| sum + weight)),
        }
    }

    fn file<'u>(
        &self,
        path: &'u str,
        size: &Size,
        fixed: Option<&FixedFile<'_>>,
        couplings: &Couplings<'_>,
    ) -> Unit<'u> {
        let (clock, trail) = (&self.view.scope.clock, self.footprints.files.get(path));
        let edits = || self.footprints.get(trail.map_or(&[], |trail| &trail.edits));
        let added = trail.and_then(|trail| self.footprints.commits.get(trail.added? as usize));
        let churn = self.churn(
            self.activity
                .files
                .get(path)
                .map_or(&[], |file| &file.commits),
        );
        let complexity = size
            .measures
            .as_ref()
            .map(|measures| measures.complexity)
            .map_err(|limit| *limit);
        let peak = functions(size)
            .map(|function| function.complexity.cyclomatic)
            .max();
        Unit {
            path,
            symbol: None,
            lines: size.lines,
            fixes: fixed.map(|fixed| fixed.tally),
            churn,
            complexity,
            peak: peak.unwrap_or(complexity.map_or(0, |whole| whole.cyclomatic)),
            partners: couplings.partners((path, None)),
            ownership: self
                .people
                .ownership(edits().chain(added).map(|commit| commit.commit)),
            file: Surroundings {
                lines: size.lines,
                fix_mass: fixed.map_or(0.0, |fixed| fixed.tally.mass()),
                churn: churn.weighted,
                earlier_changes: edits()
                    .filter(|commit| !clock.in_window(commit.time))
                    .count(),
                novelty: added.map_or(0.0, |commit| clock.weight(commit.time)),
            },
        }
    }

    fn function<'u>(
        &self,
        file: &Unit<'u>,
        function: &'u Measured,
        fixed: Option<&FixedFile<'_>>,
        couplings: &Couplings<'_>,
    ) -> Unit<'u> {
        let at = (function.symbol.line, function.symbol.column);
        let changed = self
            .activity
            .files
            .get(file.path)
            .and_then(|file| file.symbols.get(&at));
        let commits: &[u32] = changed.map_or(&[], |(_, commits)| commits);
        let own = self
            .activity
            .within(&self.view.scope, commits)
            .filter(|commit| !commit.is_sweep);
        let ownership = self
            .people
            .ownership(own.map(|commit| commit.commit))
            .filter(|own| own.commits >= OWN_CHANGES);
        let mut fixed = fixed.into_iter().flat_map(|file| &file.symbols);
        Unit {
            path: file.path,
            symbol: Some(&function.symbol),
            lines: function.lines,
            fixes: fixed
                .find(|fixed| (fixed.symbol.line, fixed.symbol.column) == at)
                .map(|fixed| fixed.tally),
            churn: self.churn(commits),
            complexity: Ok(function.complexity),
            peak: function.complexity.cyclomatic,
            partners: couplings.partners((file.path, Some(at))),
            ownership: ownership.or_else(|| file.ownership.clone()),
            file: file.file,
        }
    }
}

fn functions(size: &Size) -> impl Iterator<Item = &Measured> {
    size.measures
        .iter()
        .flat_map(|measures| &measures.symbols)
        .filter(|own| own.symbol.kind.is_callable())
}
