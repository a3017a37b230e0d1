//! Does the ranking find the bugs here? It ranks an older view, and counts the fixes that came after.

mod later;
mod shares;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::Frame;
use super::risk::{By, Signal, Survey, Unit, rounded};
use crate::history::{Options, Scope};
use crate::ledger::View;
use crate::model::text::{count, percent};
use crate::model::{AsOf, Completeness, DAY, Id, date};
use later::Later;
use shares::{Ranked, held};

const TOP_FILES: f64 = 0.1;
const TOP_LINES: f64 = 0.2;
/// With fewer later fixes, the order of the rankings is mostly chance.
const ENOUGH_FIXES: usize = 30;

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
    pub rankings: Vec<Ranking>,
    /// How `risk` did against the others, in a sentence or two.
    pub summary: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Ranking {
    pub name: &'static str,
    /// The share of later fixes in the top 10% of files.
    pub top_files: Option<f64>,
    /// The share of later fixes in the files that make up the top 20% of lines.
    pub top_lines: Option<f64>,
    /// The share of later function fixes in the functions that make up the top 20% of lines.
    pub top_function_lines: Option<f64>,
}

/// The repository as it was at a cut, and the fixes since.
pub struct Trial {
    pub before: View,
    later: Later,
    history: Completeness,
}

impl Trial {
    /// `None` when no commit is as old as the cut.
    pub fn at(scope: &Scope, cut: i64) -> Result<Option<Trial>> {
        let head = scope
            .head
            .as_ref()
            .and_then(|head| scope.facts.commit_info(&head.id));
        let line =
            std::iter::successors(head, |note| scope.facts.commit_info(note.parents.first()?));
        // Two old commits in a row, so that one mis-dated commit does not let later work in.
        let is_old = |id: &Id| {
            scope
                .facts
                .commit_info(id)
                .is_none_or(|note| note.time <= cut)
        };
        let mut old =
            line.filter(|note| note.time <= cut && note.parents.first().is_none_or(is_old));
        let Some(last) = old.next() else {
            return Ok(None);
        };
        let earlier = Options {
            rev: Some(last.id.to_string()),
            as_of: AsOf::Date(cut),
            ..scope.options.clone()
        };
        let mut since = scope.clone();
        // The window is whole days long, and must start just after the cut.
        since.clock.window_days = (scope.clock.moment - cut).div_euclid(DAY) as u32 + 1;
        since.clock.moment = cut + 1 + i64::from(since.clock.window_days) * DAY;
        let (after, before) = (View::of(since), View::of(scope.with_options(&earlier)?));
        let history = Some(before.completeness()).filter(|state| *state != Completeness::Complete);
        let later = Later::of(&before.scope, &after);
        Ok(Some(Trial {
            before,
            later,
            history: history.unwrap_or(after.completeness()),
        }))
    }

    pub fn later_fixes(&self, unit: &Unit<'_>) -> usize {
        self.later.fixes(unit)
    }

    fn ranking(
        &self,
        name: &'static str,
        units: [&[Unit<'_>]; 2],
        score: impl Fn(&Unit<'_>, By) -> f64,
    ) -> Ranking {
        let share = |units: &[Unit<'_>], by: By, part: f64, cost: fn(&Unit<'_>) -> f64| {
            let ranked = |unit| Ranked {
                score: score(unit, by),
                cost: cost(unit),
                later_fixes: self.later.fixes(unit) as f64,
            };
            held(units.iter().map(ranked).collect(), part).map(rounded)
        };
        Ranking {
            name,
            top_files: share(units[0], By::File, TOP_FILES, |_| 1.0),
            top_lines: share(units[0], By::File, TOP_LINES, |unit| unit.lines.into()),
            top_function_lines: share(units[1], By::Symbol, TOP_LINES, |unit| unit.lines.into()),
        }
    }
}

/// Compares `risk`, the first ranking, with the best of the others.
fn compare(
    rankings: &[Ranking],
    place: &str,
    share: fn(&Ranking) -> Option<f64>,
) -> Option<String> {
    let (risk, others) = rankings.split_first()?;
    let shares = others
        .iter()
        .rev()
        .filter_map(|other| Some((other.name, share(other)?)));
    let (own, (name, best)) = (share(risk)?, shares.max_by(|a, b| a.1.total_cmp(&b.1))?);
    let standing = match own - best {
        0.005.. => "ahead of the next best,",
        ..-0.005 => "behind",
        _ => "level with",
    };
    Some(format!(
        "In the top {place}, risk holds {}, {standing} {name} alone ({}).",
        percent(own),
        percent(best)
    ))
}

impl Backtest {
    fn measure(&mut self, trial: &Trial) {
        let (scope, survey) = (&trial.before.scope, Survey::of(&trial.before, "", false));
        let (files, mut functions) = (survey.units(By::File), survey.units(By::Symbol));
        functions.retain(|unit| unit.symbol.is_some());
        let later = |units: &[Unit<'_>]| units.iter().map(|unit| trial.later_fixes(unit)).sum();
        (self.files, self.later_fixes) = (files.len(), later(&files));
        (self.functions, self.later_function_fixes) = (functions.len(), later(&functions));
        self.cut_commit = scope.head.as_ref().map(|head| head.id);
        let units = [&files[..], &functions];
        for signal in [None].into_iter().chain(Signal::ALL.map(Some)) {
            let name = signal.map_or("risk", Signal::name);
            self.rankings.push(trial.ranking(name, units, |unit, by| {
                survey.score(scope, unit, by, signal)
            }));
        }
        self.rankings
            .push(trial.ranking("size", units, |unit, _| unit.lines.into()));
        let by_file = compare(&self.rankings, "10% of files", |ranking| ranking.top_files);
        let by_line = compare(&self.rankings, "20% of function lines", |ranking| {
            ranking.top_function_lines
        });
        self.summary = by_file
            .into_iter()
            .chain(by_line)
            .reduce(|first, second| format!("{first} {second}"));
    }
}

/// Tests the ranking at `cut`, which by default lies one window before the scope's moment.
pub fn backtest(scope: &Scope, cut: Option<&str>) -> Result<Backtest> {
    let cut = cut.map_or(Ok(scope.clock.window_start()), |cut| cut_time(scope, cut))?;
    let day = date(cut);
    anyhow::ensure!(
        cut < scope.clock.moment,
        "the cut {day} leaves no later history; choose an earlier --cut"
    );
    let trial = Trial::at(scope, cut)?;
    let is_shallow = !scope.repo().shallow_boundary().is_empty();
    let unread = if is_shallow {
        Completeness::Shallow
    } else {
        Completeness::Complete
    };
    let mut answer = Backtest {
        frame: Frame::new(
            &scope.clock,
            trial.as_ref().map_or(unread, |trial| trial.history),
        ),
        cut: day.clone(),
        cut_commit: None,
        files: 0,
        functions: 0,
        later_fixes: 0,
        later_function_fixes: 0,
        rankings: Vec::new(),
        summary: None,
    };
    trial.iter().for_each(|trial| answer.measure(trial));
    let note = match (&scope.head, answer.later_fixes) {
        (None, _) => Some("This repository has no commits yet.".to_owned()),
        _ if trial.is_none() => Some(format!(
            "No commit is as old as the cut ({day}); choose a later --cut."
        )),
        (Some(head), _) if head.time <= cut => Some(format!(
            "No commit is newer than the cut ({day}); use --as-of tip."
        )),
        (_, 0) => Some(format!(
            "No fix after {day} landed in a file that existed then; choose an earlier --cut."
        )),
        (_, few @ ..ENOUGH_FIXES) => Some(format!(
            "With only {} after the cut, the differences are mostly chance.",
            count(few, "fix")
        )),
        _ => None,
    };
    Ok(Backtest {
        frame: answer.frame.clone().noting(note),
        ..answer
    })
}

/// The time of a cut that is given as a date or a commit.
fn cut_time(scope: &Scope, cut: &str) -> Result<i64> {
    if let Ok(AsOf::Date(time)) = cut.parse() {
        return Ok(time);
    }
    let note = scope
        .repo()
        .resolve(cut)
        .ok()
        .and_then(|revision| scope.facts.commit_info(&revision.id));
    note.map(|note| note.time).ok_or_else(|| {
        anyhow::anyhow!("the cut {cut:?} is neither a date such as 2026-03-01 nor a commit")
    })
}
