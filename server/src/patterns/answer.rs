//! The answer of `fixlens patterns`, put together from the newest fixes.
//!
//! Each fix gets a *study*: its likely cause, and the rules that flag its code before the fix. Its
//! *coverage* says whether the project's linter settings check for that fault already.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::cause::Cause;
use super::coverage::{CheckCoverage, FaultDetection};
use super::current_code::CurrentCode;
use super::fix::FixCommit;
use super::recurring::{RecurringClass, recurring_classes};
use super::selection::select_checks;
use super::standing::{StillStanding, still_standing};
use super::study::FixStudy;
use super::vetting::{DroppedCheck, Proposal};
use crate::analysis::frame::{Frame, truncate};
use crate::history::Scope;
use crate::ledger::View;
use crate::model::{Id, date, text};
use crate::threads::catch_panic_in;

/// Each fix that is read is parsed twice, so only the newest are read unless more are asked for.
pub const DEFAULT_COMMITS: usize = 100;
/// Someone has to review each place that a new check flags before it can be switched on.
pub const DEFAULT_MAX_HITS: usize = 50;

pub struct PatternsRequest {
    /// How many of the newest fixes are read; 0 for all in the window.
    pub commits: usize,
    /// A check that flags more places today is dropped.
    pub max_hits: usize,
    /// How much evidence is listed; 0 for all.
    pub limit: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Patterns")]
pub struct PatternsAnswer {
    #[serde(flatten)]
    pub frame: Frame,
    /// Fixes in the window, those read, and those given a class.
    pub fixes: usize,
    pub analyzed: usize,
    pub classified: usize,
    pub patterns: Vec<RecurringClass>,
    pub proposals: Vec<Proposal>,
    /// The forms that fixes repaired, and that stand unrepaired elsewhere in today's code.
    pub still_stands: Vec<StillStanding>,
    /// Checks that were tried and are not proposed.
    pub dropped: Vec<DroppedCheck>,
    pub evidence: Vec<FixEvidence>,
    pub truncated: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Evidence")]
pub struct FixEvidence {
    pub commit: Id,
    pub date: String,
    pub subject: String,
    pub paths: Vec<String>,
    #[serde(flatten)]
    pub cause: Cause,
    /// A check that is on flags the code before the fix; null when only running the project's tools
    /// would tell.
    pub already_caught: Option<bool>,
    /// The checks that are on for its class.
    pub checked_by: Vec<String>,
}

pub fn patterns(view: &View, request: &PatternsRequest) -> PatternsAnswer {
    let scope = &view.scope;
    let mut fixes = commits_of_each_fix(view);
    let fixes_in_window = fixes.len();
    let skips_fixes = truncate(&mut fixes, request.commits);

    let current_code = CurrentCode::new(scope);
    scope.facts.progress.add_steps(fixes.len());
    let studies: Vec<FixStudy> = fixes
        .par_iter()
        .filter_map(|commits| {
            let study = study_fix(scope, &current_code, commits);
            scope.facts.progress.advance();
            study
        })
        .collect();
    let coverages: Vec<CheckCoverage> = studies
        .par_iter()
        .map(|study| CheckCoverage::of(scope, study))
        .collect();
    let selection = select_checks(&studies, &current_code, request.max_hits);

    let fixes_read: Vec<&FixCommit> = studies.iter().map(|study| &study.fix).collect();

    let mut evidence = Vec::new();
    for (study, coverage) in studies.iter().zip(&coverages) {
        evidence.push(evidence_of(view, study, coverage));
    }
    let skips_evidence = truncate(&mut evidence, request.limit);

    let mut answer = PatternsAnswer {
        frame: Frame::of(view),
        fixes: fixes_in_window,
        analyzed: studies.len(),
        classified: studies.iter().filter(|study| study.is_classified()).count(),
        patterns: recurring_classes(&studies, &coverages),
        proposals: selection.proposals,
        still_stands: still_standing(view, &fixes_read),
        dropped: selection.dropped,
        evidence,
        truncated: skips_fixes || skips_evidence,
    };
    let note = why_nothing_is_proposed(view, &answer);
    answer.frame = answer.frame.noting(note);
    answer
}

/// The commits of each fix, newest first. A pull request is one fix of several commits.
pub(super) fn commits_of_each_fix(view: &View) -> Vec<Vec<Id>> {
    let mut fixes: Vec<Vec<Id>> = Vec::new();
    let mut index_of_group = FxHashMap::default();
    for fix in view.fixes() {
        let index = *index_of_group.entry(fix.group).or_insert(fixes.len());
        if index == fixes.len() {
            fixes.push(Vec::new());
        }
        fixes[index].push(fix.commit);
    }
    fixes
}

/// The study of the newest commit that shows a cause, or else of the newest that can be read.
fn study_fix(scope: &Scope, current_code: &CurrentCode<'_>, commits: &[Id]) -> Option<FixStudy> {
    let mut newest = None;
    for id in commits {
        let Some(fix) = FixCommit::load(scope, id) else {
            continue;
        };
        let Some(study) = catch_panic_in(id, || FixStudy::of(fix, &scope.facts, current_code))
        else {
            continue;
        };
        if study.is_classified() {
            return Some(study);
        }
        if newest.is_none() {
            newest = Some(study);
        }
    }
    newest
}

fn evidence_of(view: &View, study: &FixStudy, coverage: &CheckCoverage) -> FixEvidence {
    let fix = &study.fix;
    FixEvidence {
        commit: fix.commit.id,
        date: date(fix.commit.time),
        subject: view.title_of(&fix.commit),
        paths: fix.files.iter().map(|file| file.path.clone()).collect(),
        cause: study.cause.clone(),
        already_caught: match coverage.detection {
            FaultDetection::Caught => Some(true),
            FaultDetection::Missed => Some(false),
            FaultDetection::Unknown => None,
        },
        checked_by: coverage.rules_that_are_on(),
    }
}

/// `None` when a check is proposed.
fn why_nothing_is_proposed(view: &View, answer: &PatternsAnswer) -> Option<String> {
    if answer.analyzed == 0 {
        return Some(view.why_empty("this repository"));
    }
    if !answer.proposals.is_empty() {
        return None;
    }
    let fixes = text::count(answer.analyzed, "fix");
    let reason = if !answer.dropped.is_empty() {
        "each that was tried is on already, or too noisy".to_owned()
    } else if answer.classified == 0 {
        format!("no cause can be read from the {fixes}")
    } else if answer.patterns.is_empty() {
        format!("no cause recurs three times in the {fixes}")
    } else {
        "none that fixlens can try flags several of these fixes".to_owned()
    };
    Some(format!("No check is proposed: {reason}."))
}
