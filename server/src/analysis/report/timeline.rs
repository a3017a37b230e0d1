//! Fixes over time: the window in periods, counted back from its end.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting. A
//! *sweep* is a commit too wide to say anything about one file, such as a reformatting.

use std::ops::Range;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use crate::ledger::{Activity, View};
use crate::model::{Clock, DAY, date};

/// A shorter window would give a chart of a few bars, so it is counted by the day.
const MIN_DAYS_FOR_WEEKS: u32 = 46;
/// A year still gets a bar for each week. A longer window gets bars of several weeks.
const MAX_WEEKLY_PERIODS: u32 = 53;
const DAYS_PER_WEEK: u32 = 7;

/// The age in days of all that happened in the window, to count any part of it.
pub struct Timeline<'a> {
    clock: &'a Clock,
    fix_ages: Vec<u32>,
    candidate_ages: Vec<u32>,
    change_ages: Vec<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Period {
    /// The calendar days that it holds, counted back from the last.
    /// The oldest period may be shorter than the others.
    pub days_ago: Range<u32>,
    from: String,
    to: String,
    pub fixes: usize,
    /// Commits that say "fix", before any filter.
    candidates: usize,
    /// Commits that changed product code, releases and sweeps aside.
    pub changes: usize,
}

impl<'a> Timeline<'a> {
    pub fn of(view: &'a View, activity: &Activity) -> Timeline<'a> {
        let clock = &view.scope.clock;

        // The commits of a pull request share a `group`. They count once, at the newest.
        let mut fix_ages = Vec::new();
        let mut counted_groups = FxHashSet::default();
        for fix in view.fixes() {
            if counted_groups.insert(fix.group) {
                fix_ages.push(age_in_days(clock, fix.time));
            }
        }
        let candidate_ages = view
            .candidate_times()
            .map(|time| age_in_days(clock, time))
            .collect();
        let change_ages = activity
            .commits
            .iter()
            .filter(|commit| clock.in_window(commit.time))
            .map(|commit| age_in_days(clock, commit.time))
            .collect();
        Timeline {
            clock,
            fix_ages,
            candidate_ages,
            change_ages,
        }
    }

    /// The whole window, oldest period first.
    pub fn periods(&self) -> Vec<Period> {
        let window_days = self.clock.window_days;
        let length = days_per_period(window_days);
        let mut periods = Vec::new();
        for start in (0..window_days).step_by(length as usize) {
            let end = window_days.min(start + length);
            periods.push(self.period(start..end));
        }
        periods.reverse();
        periods
    }

    pub fn period(&self, days_ago: Range<u32>) -> Period {
        let from = if days_ago.end >= self.clock.window_days {
            date(self.clock.window_start())
        } else {
            self.date_at_age(days_ago.end.saturating_sub(1))
        };
        Period {
            from,
            to: self.date_at_age(days_ago.start),
            fixes: count_within(&self.fix_ages, &days_ago),
            candidates: count_within(&self.candidate_ages, &days_ago),
            changes: count_within(&self.change_ages, &days_ago),
            days_ago,
        }
    }

    /// The most days in a row without a change.
    pub fn longest_silence_days(&self) -> u32 {
        let mut ages = self.change_ages.clone();
        ages.sort_unstable();
        ages.push(self.clock.window_days);
        let mut longest = 0;
        let mut first_silent_day = 0;
        for age in ages {
            longest = longest.max(age.saturating_sub(first_silent_day));
            first_silent_day = age + 1;
        }
        longest
    }

    fn date_at_age(&self, days: u32) -> String {
        date(self.clock.moment - i64::from(days) * DAY)
    }
}

impl Period {
    pub fn days(&self) -> usize {
        self.days_ago.len()
    }
}

/// Counts days of the calendar, so that a fix's date lies between those of its period. A window of
/// 180 days begins at some hour of the day that is 180 days back, and those hours go with day 179.
fn age_in_days(clock: &Clock, time: i64) -> u32 {
    let oldest_day = clock.window_days.saturating_sub(1);
    let days = clock.moment.div_euclid(DAY) - time.div_euclid(DAY);
    days.clamp(0, i64::from(oldest_day)) as u32
}

/// One day or whole weeks, so that no long period has more weekends than another.
fn days_per_period(window_days: u32) -> u32 {
    if window_days < MIN_DAYS_FOR_WEEKS {
        return 1;
    }
    let weeks = window_days.div_ceil(DAYS_PER_WEEK * MAX_WEEKLY_PERIODS);
    DAYS_PER_WEEK * weeks
}

fn count_within(ages: &[u32], days_ago: &Range<u32>) -> usize {
    ages.iter().filter(|age| days_ago.contains(age)).count()
}
