//! Ranks the code of a cut in several ways, and measures each against the later fixes.
//!
//! The *cut* is the moment in the past at which the code is ranked.

use schemars::JsonSchema;
use serde::Serialize;

use super::top_share::{RankedItem, share_of_fixes_at_top};
use super::trial::Trial;
use crate::analysis::risk::{CodeUnit, RankBy, Signal, Survey};
use crate::analysis::rounding::rounded;

/// The top of a ranking is what a reviewer has time for: a tenth of the files or a fifth of the
/// lines.
const TOP_SHARE_OF_FILES: f64 = 0.1;
const TOP_SHARE_OF_LINES: f64 = 0.2;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Ranking")]
pub struct RankingResult {
    pub name: &'static str,
    /// The share of later fixes in the top 10% of files.
    pub top_files: Option<f64>,
    /// The share of later fixes in the files that make up the top 20% of lines.
    pub top_lines: Option<f64>,
    /// The share of later function fixes in the functions that make up the top 20% of lines.
    pub top_function_lines: Option<f64>,
}

/// The files and functions of a cut, on which the rankings compete.
pub struct Contest<'a> {
    trial: &'a Trial,
    survey: &'a Survey<'a>,
    files: Vec<CodeUnit<'a>>,
    functions: Vec<CodeUnit<'a>>,
}

#[derive(Clone, Copy)]
enum RankingMethod {
    /// All signals together, as `fixlens risk` ranks.
    Risk,
    SignalAlone(Signal),
    /// The longest first, which needs no history at all.
    Size,
}

/// How the top of a ranking is measured off.
#[derive(Clone, Copy)]
enum ReviewBudget {
    ShareOfFiles,
    ShareOfLines,
}

impl<'a> Contest<'a> {
    pub fn new(trial: &'a Trial, survey: &'a Survey<'a>) -> Contest<'a> {
        let files = survey.units(RankBy::File);
        let mut functions = survey.units(RankBy::Symbol);
        functions.retain(|unit| unit.symbol.is_some());
        Contest {
            trial,
            survey,
            files,
            functions,
        }
    }

    pub fn files(&self) -> &[CodeUnit<'a>] {
        &self.files
    }

    pub fn functions(&self) -> &[CodeUnit<'a>] {
        &self.functions
    }

    /// `risk` comes first, then each signal alone, then size.
    pub fn results(&self) -> Vec<RankingResult> {
        let mut results = vec![self.result(RankingMethod::Risk)];
        for signal in Signal::ALL {
            results.push(self.result(RankingMethod::SignalAlone(signal)));
        }
        results.push(self.result(RankingMethod::Size));
        results
    }

    fn result(&self, method: RankingMethod) -> RankingResult {
        let name = match method {
            RankingMethod::Risk => "risk",
            RankingMethod::SignalAlone(signal) => signal.name(),
            RankingMethod::Size => "size",
        };
        RankingResult {
            name,
            top_files: self.share(method, RankBy::File, ReviewBudget::ShareOfFiles),
            top_lines: self.share(method, RankBy::File, ReviewBudget::ShareOfLines),
            top_function_lines: self.share(method, RankBy::Symbol, ReviewBudget::ShareOfLines),
        }
    }

    /// The share of the later fixes that is at the top of one ranking; `None` without any.
    fn share(&self, method: RankingMethod, by: RankBy, budget: ReviewBudget) -> Option<f64> {
        let units = match by {
            RankBy::File => &self.files,
            RankBy::Symbol => &self.functions,
        };
        let mut items = Vec::with_capacity(units.len());
        for unit in units {
            let score = match method {
                RankingMethod::Risk => self.survey.score(unit, by),
                RankingMethod::SignalAlone(signal) => signal.strength(unit),
                RankingMethod::Size => f64::from(unit.lines),
            };
            items.push(RankedItem {
                score,
                cost: budget.cost_of(unit),
                later_fixes: self.trial.later_fixes(unit) as f64,
            });
        }
        share_of_fixes_at_top(items, budget.share()).map(rounded)
    }
}

impl ReviewBudget {
    fn cost_of(self, unit: &CodeUnit<'_>) -> f64 {
        match self {
            ReviewBudget::ShareOfFiles => 1.0,
            ReviewBudget::ShareOfLines => f64::from(unit.lines),
        }
    }

    fn share(self) -> f64 {
        match self {
            ReviewBudget::ShareOfFiles => TOP_SHARE_OF_FILES,
            ReviewBudget::ShareOfLines => TOP_SHARE_OF_LINES,
        }
    }
}
