//! Answers "is it getting better?" from the two halves of the window, and claims no more than they
//! show.

use schemars::JsonSchema;
use serde::Serialize;

use super::finding::ReportFinding;
use super::timeline::{Period, Timeline};
use crate::analysis::first_parents::first_parents;
use crate::history::Scope;
use crate::ledger::View;
use crate::model::Completeness;
use crate::model::text::count;

/// With fewer fixes, each half holds a handful, and nothing is said of a trend.
const MIN_FIXES: usize = 12;
/// A gap of this many standard deviations is rarely chance.
const MIN_DEVIATIONS: f64 = 2.5;

#[derive(Serialize, JsonSchema)]
pub struct Trend {
    direction: TrendDirection,
    #[serde(flatten)]
    finding: ReportFinding,
    earlier: Period,
    recent: Period,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum TrendDirection {
    Fewer,
    More,
    /// The halves differ by no more than chance explains.
    Unclear,
    /// The halves cannot be compared.
    Unknown,
}

struct TrendVerdict {
    direction: TrendDirection,
    headline: &'static str,
    /// A sentence that follows the counts.
    remark: Option<&'static str>,
}

impl Trend {
    /// `periods` divide the whole window, oldest first.
    pub fn of(view: &View, timeline: &Timeline<'_>, periods: &[Period]) -> Trend {
        let window_days = view.scope.clock.window_days;
        let middle = window_days.div_ceil(2);
        let recent = timeline.period(0..middle);
        let earlier = timeline.period(middle..window_days);

        let verdict = match why_not_comparable(view, timeline, earlier.fixes + recent.fixes) {
            Some(verdict) => verdict,
            None => compare_halves(&earlier, &recent, burstiness(periods)),
        };
        let mut detail = describe_halves(&earlier, &recent);
        if let Some(remark) = verdict.remark {
            detail = format!("{detail} {remark}");
        }
        Trend {
            direction: verdict.direction,
            finding: ReportFinding {
                headline: verdict.headline.to_owned(),
                detail,
            },
            earlier,
            recent,
        }
    }
}

/// The verdict when the halves cannot be compared; `None` when they can.
fn why_not_comparable(view: &View, timeline: &Timeline<'_>, fixes: usize) -> Option<TrendVerdict> {
    if view.completeness() != Completeness::Complete {
        return Some(TrendVerdict {
            direction: TrendDirection::Unknown,
            headline: "This clone cannot tell",
            remark: Some("It lacks part of the history."),
        });
    }
    if fixes < MIN_FIXES {
        return Some(TrendVerdict {
            direction: TrendDirection::Unknown,
            headline: "Too few fixes to tell",
            remark: None,
        });
    }
    if view.scope.clock.quiet_since().is_some() {
        return Some(TrendVerdict {
            direction: TrendDirection::Unknown,
            headline: "No recent changes to tell by",
            remark: Some("A stretch without changes says nothing about their quality."),
        });
    }
    let has_two_halves = view.scope.clock.window_days >= 2;
    if !has_two_halves || !history_fills_window(&view.scope) {
        return Some(TrendVerdict {
            direction: TrendDirection::Unknown,
            headline: "Too early to tell",
            remark: Some("The history is shorter than the window."),
        });
    }
    // One commit after months of rest does not make those months tell anything.
    if timeline.longest_silence_days() >= view.scope.clock.window_days / 2 {
        return Some(TrendVerdict {
            direction: TrendDirection::Unknown,
            headline: "Too little activity to tell",
            remark: Some("Nothing changed for a stretch of half the window."),
        });
    }
    None
}

fn history_fills_window(scope: &Scope) -> bool {
    first_parents(scope).any(|commit| commit.time <= scope.clock.window_start())
}

/// How many times more the periods vary than independent fixes would, since fixes come in bursts.
/// It is at least 1.
///
/// Neighbouring periods are compared, so that a trend itself is not taken for noise. For
/// independent fixes, the squared difference of two neighbours is on average twice the count of
/// one.
fn burstiness(periods: &[Period]) -> f64 {
    // The oldest period may be shorter than the others, and is then left out.
    let full_length = periods.last().map_or(0, Period::days);
    let counts: Vec<f64> = periods
        .iter()
        .filter(|period| period.days() == full_length)
        .map(|period| period.fixes as f64)
        .collect();
    let squared_differences: f64 = counts
        .windows(2)
        .map(|pair| (pair[0] - pair[1]).powi(2))
        .sum();
    let fixes: f64 = counts.iter().sum();
    let if_independent = 2.0 * fixes.max(1.0);
    (squared_differences / if_independent).max(1.0)
}

/// The direction goes by fixes per day. The headline also says whether it holds per change, since
/// less work brings fewer fixes too.
fn compare_halves(earlier: &Period, recent: &Period, burstiness: f64) -> TrendVerdict {
    use TrendDirection::{Fewer, More, Unclear};

    let share_of_days = recent_share(earlier.days(), recent.days());
    let share_of_changes = recent_share(earlier.changes, recent.changes);
    let per_day = direction(earlier, recent, share_of_days, burstiness);
    let per_change = direction(earlier, recent, share_of_changes, burstiness);

    let headline = match (per_day, per_change) {
        (Fewer, Fewer) => "Fewer fixes lately, also per change",
        (Fewer, _) => "Fewer fixes, but not clearly per change",
        (More, More) => "More fixes lately, also per change",
        (More, _) => "More fixes, but not clearly per change",
        _ => "No clear trend",
    };
    let remark = if per_day == Unclear && recent.fixes != earlier.fixes {
        Some("That gap in fixes could be chance.")
    } else {
        None
    };
    TrendVerdict {
        direction: per_day,
        headline,
        remark,
    }
}

fn recent_share(earlier: usize, recent: usize) -> f64 {
    recent as f64 / (recent + earlier).max(1) as f64
}

/// Whether the recent half holds clearly more or fewer of the fixes than its `expected_share`.
///
/// Without a trend, each fix would fall in the recent half with that probability. The deviation is
/// therefore the binomial one, widened for bursts.
fn direction(
    earlier: &Period,
    recent: &Period,
    expected_share: f64,
    burstiness: f64,
) -> TrendDirection {
    let expected_fixes = (earlier.fixes + recent.fixes) as f64 * expected_share;
    let deviation = (expected_fixes * (1.0 - expected_share) * burstiness).sqrt();
    let excess = recent.fixes as f64 - expected_fixes;
    if excess > MIN_DEVIATIONS * deviation {
        TrendDirection::More
    } else if excess < -MIN_DEVIATIONS * deviation {
        TrendDirection::Fewer
    } else {
        TrendDirection::Unclear
    }
}

fn describe_halves(earlier: &Period, recent: &Period) -> String {
    format!(
        "{} in the last {} and {} in the {} before, from {} and {}.",
        count(recent.fixes, "fix"),
        count(recent.days(), "day"),
        earlier.fixes,
        earlier.days(),
        recent.changes,
        count(earlier.changes, "change"),
    )
}
