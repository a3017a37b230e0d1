//! The answer of `fixlens backtest`.
//!
//! The *cut* is the moment in the past at which the code is ranked.

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::rankings::{Contest, RankingResult};
use super::summary::summary;
use super::trial::Trial;
use crate::analysis::frame::Frame;
use crate::history::Scope;
use crate::model::text::count;
use crate::model::{AsOf, Completeness, Id, date};

/// With fewer later fixes, the order of the rankings is mostly chance.
const MIN_TELLING_FIXES: usize = 30;

#[derive(Serialize, JsonSchema)]
pub struct Backtest {
    #[serde(flatten)]
    pub frame: Frame,
    /// The last day that the rankings knew of.
    pub cut: String,
    /// The commit whose files were ranked.
    pub cut_commit: Option<Id>,
    pub files: usize,
    pub functions: usize,
    /// Fixes after the cut, one for each file that existed at the cut and still does.
    pub later_fixes: usize,
    /// The same for each function.
    pub later_function_fixes: usize,
    /// `risk` first, then each signal and size alone.
    pub rankings: Vec<RankingResult>,
    /// How `risk` did against the others, in a sentence or two.
    pub summary: Option<String>,
}

/// Tests the ranking at `cut`, a date or a commit. By default, the cut is one window ago.
pub fn backtest(scope: &Scope, cut: Option<&str>) -> Result<Backtest> {
    let cut = match cut {
        Some(cut) => parse_cut(scope, cut)?,
        None => scope.clock.window_start(),
    };
    ensure!(
        cut < scope.clock.moment,
        "the cut {} leaves no later history; choose an earlier --cut",
        date(cut)
    );
    let Some(trial) = Trial::at(scope, cut)? else {
        return Ok(without_trial(scope, cut));
    };

    let survey = trial.survey();
    let contest = Contest::new(&trial, &survey);
    let rankings = contest.results();
    let later_fixes = trial.total_later_fixes(contest.files());
    let frame = Frame::new(&scope.clock, trial.completeness());
    Ok(Backtest {
        frame: frame.noting(why_inconclusive(scope, cut, later_fixes)),
        cut: date(cut),
        cut_commit: Some(trial.commit()),
        files: contest.files().len(),
        functions: contest.functions().len(),
        later_fixes,
        later_function_fixes: trial.total_later_fixes(contest.functions()),
        summary: summary(&rankings),
        rankings,
    })
}

/// The time of a cut that is given as a date or as a commit.
fn parse_cut(scope: &Scope, cut: &str) -> Result<i64> {
    if let Ok(AsOf::Date(time)) = cut.parse() {
        return Ok(time);
    }
    let commit = match scope.repo().resolve(cut) {
        Ok(revision) => scope.facts.commit_info(&revision.id),
        Err(error) => {
            tracing::debug!("the cut is no revision: {error:#}");
            None
        }
    };
    let commit = commit.with_context(|| {
        format!("the cut {cut:?} is neither a date such as 2026-03-01 nor a commit")
    })?;
    Ok(commit.time)
}

/// The answer when no commit is as old as the cut.
fn without_trial(scope: &Scope, cut: i64) -> Backtest {
    let day = date(cut);
    let completeness = if scope.repo().shallow_boundary().is_empty() {
        Completeness::Complete
    } else {
        Completeness::Shallow
    };
    let note = match scope.head {
        Some(_) => format!("No commit is as old as the cut ({day}); choose a later --cut."),
        None => "This repository has no commits yet.".to_owned(),
    };
    Backtest {
        frame: Frame::new(&scope.clock, completeness).noting(Some(note)),
        cut: day,
        cut_commit: None,
        files: 0,
        functions: 0,
        later_fixes: 0,
        later_function_fixes: 0,
        rankings: Vec::new(),
        summary: None,
    }
}

/// Says so when too little happened after the cut to compare the rankings.
fn why_inconclusive(scope: &Scope, cut: i64, later_fixes: usize) -> Option<String> {
    let day = date(cut);
    if scope.head.as_ref().is_some_and(|head| head.time <= cut) {
        return Some(format!(
            "No commit is newer than the cut ({day}); use --as-of tip."
        ));
    }
    if later_fixes == 0 {
        return Some(format!(
            "No fix after {day} landed in a file that existed then; choose an earlier --cut."
        ));
    }
    if later_fixes < MIN_TELLING_FIXES {
        return Some(format!(
            "With only {} after the cut, the differences are mostly chance.",
            count(later_fixes, "fix")
        ));
    }
    None
}
