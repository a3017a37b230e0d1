//! The answer of `fixlens patterns --try`.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::past_fixes::FixTrial;
use super::todays_hits::TodaysHits;
use crate::analysis::frame::{Frame, truncate};
use crate::history::Scope;
use crate::ledger::View;
use crate::model::{Id, SyntaxLimit, date, text};
use crate::patterns::answer::{PatternsRequest, commits_of_each_fix};
use crate::patterns::current_code::FlaggedLine;
use crate::store::Keep;
use crate::syntax::rules::RuleSet;

#[derive(Serialize, JsonSchema)]
pub struct TriedAnswer {
    #[serde(flatten)]
    pub frame: Frame,
    /// Fixes in the window, and those read.
    pub fixes: usize,
    pub analyzed: usize,
    pub tried: TriedRule,
    pub truncated: bool,
}

/// The rules of one file count as one rule.
#[derive(Serialize, JsonSchema)]
pub struct TriedRule {
    pub ids: Vec<String>,
    /// The fixes that changed a file which the rule applies to.
    pub applicable: usize,
    /// The fixes that took away something which it flags, newest first.
    pub caught: Vec<CaughtFix>,
    /// The fixes whose changed functions it flags before or after, and those that it flags after.
    pub flagged: usize,
    pub flagged_after: usize,
    /// `flagged_after` of `flagged`; null when it flags no fix.
    pub still_flagged_share: Option<f64>,
    /// Today's product files that were searched, and how many of their lines it flags.
    pub files: usize,
    pub hit_count: usize,
    pub hits: Vec<FlaggedLine>,
}

#[derive(Serialize, JsonSchema)]
pub struct CaughtFix {
    pub commit: Id,
    pub date: String,
    pub subject: String,
    /// The files in which the rule flags less after the fix.
    pub paths: Vec<String>,
    /// It flags something else in the repaired functions.
    pub still_flagged: bool,
}

pub fn try_rules(view: &View, rules: &RuleSet, request: &PatternsRequest) -> TriedAnswer {
    let scope = &view.scope;
    let mut fixes = commits_of_each_fix(view);
    let fixes_in_window = fixes.len();
    let skips_fixes = truncate(&mut fixes, request.commits);

    let key = scope.key("rules on fixes", &(rules.digest, &fixes));
    let trials = scope.facts.memo(&key, Keep::ManyRecent, || {
        try_on_fixes(scope, rules, &fixes)
    });
    let today = TodaysHits::search(scope, rules);

    let mut frame = Frame::of(view)
        .noting(unsearched_files_note(&today))
        .noting(unread_fixes_note(&trials));
    let read_everything = today.unread.is_empty() && trials.iter().all(|it| it.unread.is_none());
    let mut tried = sum_up(view, rules, &trials, today);
    if fixes.is_empty() {
        frame = frame.noting(Some(view.why_empty("this repository")));
    }
    if tried.hit_count > request.max_hits {
        frame = frame.noting(Some(format!(
            "It flags over {} today, too many to review.",
            text::count(request.max_hits, "place")
        )));
    } else if tried.hit_count == 0 && tried.flagged == 0 && read_everything {
        frame = frame.noting(Some(why_nothing_is_flagged(&tried).to_owned()));
    }
    let skips_hits = truncate(&mut tried.hits, request.limit);
    TriedAnswer {
        frame,
        fixes: fixes_in_window,
        analyzed: fixes.len(),
        tried,
        truncated: skips_fixes || skips_hits,
    }
}

fn try_on_fixes(scope: &Scope, rules: &RuleSet, fixes: &[Vec<Id>]) -> Vec<FixTrial> {
    scope.facts.progress.add_steps(fixes.len());
    fixes
        .par_iter()
        .map(|commits| {
            let trial = FixTrial::of(scope, rules, commits);
            scope.facts.progress.advance();
            trial
        })
        .collect()
}

fn unsearched_files_note(today: &TodaysHits) -> Option<String> {
    let first = today.unread.first()?;
    let why = match first.why {
        SyntaxLimit::Missing => "it is missing from this clone, or over the size limit".to_owned(),
        other => other.to_string(),
    };
    Some(format!(
        "{} of today's code could not be searched, such as {}: {why}.",
        text::count(today.unread.len(), "file"),
        text::printable(&first.path)
    ))
}

fn unread_fixes_note(trials: &[FixTrial]) -> Option<String> {
    let limits: Vec<SyntaxLimit> = trials.iter().filter_map(|trial| trial.unread).collect();
    let first = limits.first()?;
    Some(format!(
        "The rule could not be tried on {}; of one file, {first}.",
        text::count(limits.len(), "fix")
    ))
}

fn sum_up(view: &View, rules: &RuleSet, trials: &[FixTrial], today: TodaysHits) -> TriedRule {
    let mut tried = TriedRule {
        ids: rules.ids(),
        applicable: 0,
        caught: Vec::new(),
        flagged: 0,
        flagged_after: 0,
        still_flagged_share: None,
        files: today.files,
        hit_count: today.hits.len(),
        hits: today.hits,
    };
    for trial in trials {
        tried.applicable += usize::from(trial.applies);
        tried.flagged += usize::from(trial.flagged_before || trial.flagged_after);
        tried.flagged_after += usize::from(trial.flagged_after);
        if let Some(catch) = &trial.catch
            && let Some(commit) = view.scope.repo().commit(&catch.commit)
        {
            tried.caught.push(CaughtFix {
                commit: commit.id,
                date: date(commit.time),
                subject: view.title_of(&commit),
                paths: catch.paths.clone(),
                still_flagged: trial.flagged_after,
            });
        }
    }
    if tried.flagged > 0 {
        tried.still_flagged_share = Some(tried.flagged_after as f64 / tried.flagged as f64);
    }
    tried
}

fn why_nothing_is_flagged(tried: &TriedRule) -> &'static str {
    if tried.files == 0 && tried.applicable == 0 {
        return "The rule applies to no product file: check its `language`, `files` and `ignores`.";
    }
    "The rule flags nothing. If it should, its pattern may parse as something else, as a lone call \
     can in C and Go: give the pattern a `context` and a `selector`."
}
