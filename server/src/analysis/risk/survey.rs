//! Gathers every signal for each file and each function of the head.
//!
//! A file or function that is ranked is a *unit*. It has five *signals*:
//!
//! - *fixes*: its counted fixes. Their *mass* adds them up, each fading with age.
//! - *churn*: the commits of the window that changed its code, for any reason.
//! - *complexity*: its cyclomatic complexity, which counts the branches in its code.
//! - *coupling*: its *partners*, the other units that usually change in the same commits.
//! - *ownership*: how few people made most of its commits.
//!
//! A *sweep* is a commit too wide to say anything about one file, such as a reformatting.
//! Sweeps and releases are neither churn nor coupling.

use rayon::prelude::*;

use super::code_unit::{Churn, CodeUnit, FileContext};
use super::coupling::CouplingGraph;
use super::file_log::FileLog;
use super::location::CodeLocation;
use super::ownership::{AuthorNames, Ownership, People, ownership_start};
use super::request::RankBy;
use super::score::score;
use super::signal::SignalThresholds;
use crate::analysis::rounding::rounded;
use crate::facts::FileMetrics;
use crate::history::Scope;
use crate::ledger::{Activity, FixedFile, View};
use crate::model::NamePosition;
use crate::model::{MeasuredSymbol, Tally};
use crate::paths;
use crate::verdicts::FilesToRead;

/// A function with fewer commits has too few of its own to tell its ownership from its file's.
const MIN_COMMITS_FOR_OWN_OWNERSHIP: usize = 3;

/// All that has been read from the repository to rank its code.
pub struct Survey<'a> {
    /// The source of the fixes.
    view: &'a View,
    /// The source of sizes and complexity.
    files: Vec<SurveyedFile>,
    /// The source of churn, and of the coupling and ownership of functions.
    activity: Activity,
    /// The source of the coupling and ownership of files. It reaches further back than the window.
    log: FileLog,
    people: People,
}

struct SurveyedFile {
    path: String,
    metrics: FileMetrics,
}

/// The parts of a survey that come from history, and are read while the files are measured.
struct SurveyedHistory {
    activity: Activity,
    log: FileLog,
}

impl<'a> Survey<'a> {
    /// Surveys the product files in `folder`, which is empty for the whole repository.
    pub fn of(view: &'a View, folder: &str, author_names: AuthorNames) -> Survey<'a> {
        let scope = &view.scope;
        let (SurveyedHistory { activity, log }, files) =
            rayon::join(|| read_history(scope), || measure_files(scope, folder));
        let people = People::of(scope, &log, author_names);
        Survey {
            view,
            files,
            activity,
            log,
            people,
        }
    }

    /// The files or the functions, in the order of paths and lines. Among functions, a file that
    /// has none stands for itself.
    pub fn units(&self, by: RankBy) -> Vec<CodeUnit<'_>> {
        let file_coupling = self.coupling_graph(RankBy::File);
        let files = self.files.par_iter();
        match by {
            RankBy::File => files
                .map(|file| {
                    let fixed = self.view.file(&file.path);
                    self.file_unit(file, fixed.as_ref(), &file_coupling)
                })
                .collect(),
            RankBy::Symbol => {
                let function_coupling = self.coupling_graph(RankBy::Symbol);
                files
                    .flat_map_iter(|file| {
                        self.function_units(file, &file_coupling, &function_coupling)
                    })
                    .collect()
            }
        }
    }

    /// The unit's score by all signals together, from 0 to 100.
    pub fn score(&self, unit: &CodeUnit<'_>, by: RankBy) -> f64 {
        score(unit, by, self.thresholds())
    }

    pub(super) fn thresholds(&self) -> SignalThresholds {
        let config = &self.view.scope.config.risk;
        SignalThresholds {
            min_changes: config.churn_changes.get() as usize,
            min_cyclomatic: config.cyclomatic.get(),
            has_several_authors: self.people.are_several(),
        }
    }

    pub(super) fn coupling_graph(&self, by: RankBy) -> CouplingGraph<'_> {
        match by {
            RankBy::File => CouplingGraph::of_files(&self.view.scope, &self.log, FilesToRead::All),
            RankBy::Symbol => CouplingGraph::of_functions(&self.view.scope, &self.activity),
        }
    }

    fn file_unit<'u>(
        &self,
        file: &'u SurveyedFile,
        fixed: Option<&FixedFile<'_>>,
        coupling: &CouplingGraph<'_>,
    ) -> CodeUnit<'u> {
        let clock = &self.view.scope.clock;
        let path = file.path.as_str();
        let fixes = fixed.map(|fixed| fixed.tally);
        let churn = self.measure_churn(self.commits_to_file(path));
        let complexity = match &file.metrics.measures {
            Ok(measures) => Ok(measures.complexity),
            Err(limit) => Err(*limit),
        };
        let earlier_edits = self
            .log
            .edits_of(path)
            .filter(|commit| !clock.in_window(commit.time));
        let addition = self.log.addition_of(path);
        CodeUnit {
            path,
            symbol: None,
            lines: file.metrics.lines,
            fixes,
            churn,
            complexity,
            peak_cyclomatic: file.peak_cyclomatic(),
            partners: coupling.partners(CodeLocation::file(path)),
            ownership: self.file_ownership(path),
            file: FileContext {
                lines: file.metrics.lines,
                fix_mass: fixes.map_or(0.0, |tally| tally.mass()),
                weighted_changes: churn.weighted,
                earlier_changes: earlier_edits.count(),
                newness: addition.map_or(0.0, |commit| clock.weight(commit.time)),
            },
        }
    }

    /// A unit for each function of the file, or one for the whole file if it has no function.
    fn function_units<'u>(
        &self,
        file: &'u SurveyedFile,
        file_coupling: &CouplingGraph<'_>,
        function_coupling: &CouplingGraph<'_>,
    ) -> Vec<CodeUnit<'u>> {
        let path = file.path.as_str();
        let fixed = self.view.file(path);
        let whole_file = self.file_unit(file, fixed.as_ref(), file_coupling);

        let mut units = Vec::new();
        for function in file.functions() {
            let position = function.symbol.name_position();
            let commits = self.commits_to_function(path, position);
            let own_ownership = self.function_ownership(commits);
            units.push(CodeUnit {
                path,
                symbol: Some(&function.symbol),
                lines: function.lines,
                fixes: fixes_of_function(fixed.as_ref(), position),
                churn: self.measure_churn(commits),
                complexity: Ok(function.complexity),
                peak_cyclomatic: function.complexity.cyclomatic,
                partners: function_coupling.partners(CodeLocation::function(path, position)),
                ownership: own_ownership.or_else(|| whole_file.ownership.clone()),
                file: whole_file.file,
            });
        }
        if units.is_empty() {
            return vec![whole_file];
        }
        units
    }

    /// The commits that changed a file's code, as indexes in `self.activity.commits`.
    fn commits_to_file(&self, path: &str) -> &[u32] {
        match self.activity.files.get(path) {
            Some(file) => &file.commits,
            None => &[],
        }
    }

    /// The commits that changed a function, as indexes in `self.activity.commits`.
    fn commits_to_function(&self, path: &str, position: NamePosition) -> &[u32] {
        let Some(file) = self.activity.files.get(path) else {
            return &[];
        };
        match file.symbols.get(&position) {
            Some(function) => &function.commits,
            None => &[],
        }
    }

    /// Counts those of `commits` that are in the window, plainly and fading with age.
    fn measure_churn(&self, commits: &[u32]) -> Churn {
        let scope = &self.view.scope;
        let mut change_count = 0;
        let mut weighted = 0.0;
        for commit in self.activity.within(scope, commits) {
            change_count += 1;
            weighted += scope.clock.weight(commit.time);
        }
        Churn {
            change_count,
            weighted: rounded(weighted),
        }
    }

    /// Adding a file counts towards owning it, as each edit does.
    fn file_ownership(&self, path: &str) -> Option<Ownership> {
        let commits = self.log.edits_of(path).chain(self.log.addition_of(path));
        self.people.ownership(commits.map(|commit| commit.id))
    }

    /// `None` when the function has too few commits to tell.
    fn function_ownership(&self, commits: &[u32]) -> Option<Ownership> {
        let edits = self.activity.within(&self.view.scope, commits);
        self.people
            .ownership(edits.map(|edit| edit.commit))
            .filter(|ownership| ownership.commits >= MIN_COMMITS_FOR_OWN_OWNERSHIP)
    }
}

impl SurveyedFile {
    /// The functions, methods and macros. A file that was not parsed has none.
    fn functions(&self) -> impl Iterator<Item = &MeasuredSymbol> {
        let symbols: &[MeasuredSymbol] = match &self.metrics.measures {
            Ok(measures) => &measures.symbols,
            Err(_not_parsed) => &[],
        };
        symbols
            .iter()
            .filter(|measured| measured.symbol.kind.is_callable())
    }

    /// The cyclomatic complexity of the most complex function, or of the whole file if it has no
    /// function. It is 0 for a file that was not parsed.
    fn peak_cyclomatic(&self) -> u32 {
        let Ok(measures) = &self.metrics.measures else {
            return 0;
        };
        self.functions()
            .map(|function| function.complexity.cyclomatic)
            .max()
            .unwrap_or(measures.complexity.cyclomatic)
    }
}

fn read_history(scope: &Scope) -> SurveyedHistory {
    let activity = Activity::of_all_files(scope);
    let log = FileLog::since(scope, ownership_start(scope));
    SurveyedHistory { activity, log }
}

/// Measures the product files in `folder`, and leaves out the binary and the generated ones.
fn measure_files(scope: &Scope, folder: &str) -> Vec<SurveyedFile> {
    let mut product_files = scope.product_files();
    product_files.retain(|(path, _blob)| paths::is_within(path, folder));
    let all_metrics = scope.facts.file_metrics(&product_files);

    let mut files = Vec::with_capacity(product_files.len());
    for ((path, _blob), metrics) in product_files.into_iter().zip(all_metrics) {
        let is_generated = metrics.is_generated && scope.trusts_generated_header(&path);
        if !metrics.is_binary && !is_generated {
            files.push(SurveyedFile { path, metrics });
        }
    }
    files
}

fn fixes_of_function(file: Option<&FixedFile<'_>>, position: NamePosition) -> Option<Tally> {
    let function = file?
        .symbols
        .iter()
        .find(|fixed| fixed.symbol.name_position() == position)?;
    Some(function.tally)
}
