//! Answers "is it getting better?" by the two halves of the window, and claims no more than they show.

use serde::Serialize;

use super::summary::Answer;
use super::timeline::{Events, Period};
use crate::history::Scope;
use crate::ledger::View;
use crate::model::Completeness;
use crate::model::text::count;

/// With fewer fixes, nothing is said of a trend.
const MIN_FIXES: usize = 12;
/// How many standard deviations a difference must reach.
const CLEAR: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Fewer,
    More,
    /// The halves differ by no more than chance explains.
    Unclear,
    /// The halves cannot be compared.
    Unknown,
}

#[derive(Serialize)]
pub struct Trend {
    pub direction: Direction,
    #[serde(flatten)]
    pub answer: Answer,
    earlier: Period,
    recent: Period,
}

/// How many times more the periods vary than independent fixes would: fixes come in bursts.
/// Neighbours are compared, so that a trend itself is not taken for noise.
fn burstiness(periods: &[Period]) -> f64 {
    let whole = periods.last().map_or(0, |period| period.days_ago.len());
    let counts: Vec<f64> = periods
        .iter()
        .filter(|period| period.days_ago.len() == whole)
        .map(|period| period.fixes as f64)
        .collect();
    let squares: f64 = counts
        .windows(2)
        .map(|pair| (pair[0] - pair[1]).powi(2))
        .sum();
    (squares / (2.0 * counts.iter().sum::<f64>().max(1.0))).max(1.0)
}

/// Whether the recent half holds clearly more or fewer of the fixes than its `expected` share.
fn compare(earlier: &Period, recent: &Period, expected: f64, burstiness: f64) -> Direction {
    let total = (earlier.fixes + recent.fixes) as f64;
    let deviation = (total * expected * (1.0 - expected) * burstiness).sqrt();
    match recent.fixes as f64 - total * expected {
        excess if excess > CLEAR * deviation => Direction::More,
        excess if excess < -CLEAR * deviation => Direction::Fewer,
        _ => Direction::Unclear,
    }
}

/// Whether history reaches back to the start of the window.
fn fills_window(scope: &Scope) -> bool {
    let head = scope
        .head
        .as_ref()
        .and_then(|head| scope.repo().commit(&head.id));
    let mut line =
        std::iter::successors(head, |commit| scope.repo().commit(commit.parents.first()?));
    line.any(|commit| commit.time <= scope.clock.window_start())
}

/// The headline and the reason, when the halves cannot be compared.
fn obstacle(view: &View, fixes: usize) -> Option<(&'static str, &'static str)> {
    if view.completeness() != Completeness::Complete {
        Some(("This clone cannot tell", "It lacks part of the history."))
    } else if fixes < MIN_FIXES {
        Some(("Too few fixes to tell", ""))
    } else if view.scope.clock.window_days < 2 || !fills_window(&view.scope) {
        Some((
            "Too early to tell",
            "The history is shorter than the window.",
        ))
    } else {
        None
    }
}

/// The headline for a change in the number of fixes, given how their rate per change went.
fn verdict(number: Direction, rate: Direction) -> &'static str {
    match (number, rate) {
        (Direction::Fewer, Direction::Fewer) => "Fewer fixes lately, also per change",
        (Direction::Fewer, _) => "Fewer fixes, but not clearly per change",
        (Direction::More, Direction::More) => "More fixes lately, also per change",
        (Direction::More, _) => "More fixes, but not clearly per change",
        _ => "No clear trend",
    }
}

impl Trend {
    pub fn of(view: &View, events: &Events<'_>, periods: &[Period]) -> Trend {
        let days = view.scope.clock.window_days;
        let (recent, earlier) = (
            events.during(0..days.div_ceil(2)),
            events.during(days.div_ceil(2)..days),
        );
        let share =
            |recent: usize, earlier: usize| recent as f64 / (recent + earlier).max(1) as f64;
        let against = |expected: f64| compare(&earlier, &recent, expected, burstiness(periods));
        let number = against(share(recent.days_ago.len(), earlier.days_ago.len()));
        let (direction, (headline, remark)) = match obstacle(view, recent.fixes + earlier.fixes) {
            Some(words) => (Direction::Unknown, words),
            None if number == Direction::Unclear && recent.fixes != earlier.fixes => (
                number,
                (
                    verdict(number, number),
                    "That gap in fixes could be chance.",
                ),
            ),
            None => (
                number,
                (
                    verdict(number, against(share(recent.changes, earlier.changes))),
                    "",
                ),
            ),
        };
        let detail = format!(
            "{} in the last {} and {} in the {} before, from {} and {}. {remark}",
            count(recent.fixes, "fix"),
            count(recent.days_ago.len(), "day"),
            earlier.fixes,
            earlier.days_ago.len(),
            recent.changes,
            count(earlier.changes, "change"),
        );
        let answer = Answer {
            headline: headline.to_owned(),
            detail: detail.trim_end().to_owned(),
        };
        Trend {
            direction,
            answer,
            earlier,
            recent,
        }
    }
}
