//! Fixes over time: the window in periods, counted back from its end.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::ledger::{Activity, View};
use crate::model::{DAY, date};

/// Shorter windows are counted by the day.
const WEEKLY_FROM_DAYS: u32 = 46;
const MAX_WEEKLY_PERIODS: u32 = 53;

#[derive(Serialize)]
pub struct Period {
    /// The ages in days that it holds. The oldest period may be shorter than the others.
    pub days_ago: Range<u32>,
    from: String,
    to: String,
    pub fixes: usize,
    /// Commits that say "fix", before any filter.
    candidates: usize,
    /// Commits that changed product code, sweeps aside.
    pub changes: usize,
}

/// The ages of what happened in the window, to count any part of it.
pub struct Events<'a> {
    view: &'a View,
    fixes: Vec<u32>,
    candidates: Vec<u32>,
    changes: Vec<u32>,
}

impl<'a> Events<'a> {
    pub fn of(view: &'a View, activity: &Activity) -> Events<'a> {
        let (clock, mut groups) = (&view.scope.clock, FxHashSet::default());
        // The window includes its first instant, whose age is one more than any period holds.
        let age = |time: i64| clock.age(time).0.min(clock.window_days.saturating_sub(1));
        let changes = activity
            .commits
            .iter()
            .filter(|commit| !commit.is_sweep && clock.in_window(commit.time));
        Events {
            view,
            fixes: view
                .fixes()
                .filter(|fix| groups.insert(fix.group))
                .map(|fix| age(fix.time))
                .collect(),
            candidates: view.candidate_times().map(age).collect(),
            changes: changes.map(|commit| age(commit.time)).collect(),
        }
    }

    pub fn during(&self, days_ago: Range<u32>) -> Period {
        let count = |ages: &[u32]| ages.iter().filter(|age| days_ago.contains(age)).count();
        let day = |age: u32| date(self.view.scope.clock.moment - i64::from(age) * DAY);
        Period {
            from: day(days_ago.end.saturating_sub(1)),
            to: day(days_ago.start),
            fixes: count(&self.fixes),
            candidates: count(&self.candidates),
            changes: count(&self.changes),
            days_ago,
        }
    }

    /// Oldest first. Whole weeks, so that no period has more weekends than another.
    pub fn periods(&self) -> Vec<Period> {
        let days = self.view.scope.clock.window_days;
        let length = if days < WEEKLY_FROM_DAYS {
            1
        } else {
            7 * days.div_ceil(7 * MAX_WEEKLY_PERIODS)
        };
        (0..days)
            .step_by(length as usize)
            .rev()
            .map(|age| self.during(age..days.min(age + length)))
            .collect()
    }
}
