//! Counts one system's changes and fixes, in all and lately.
//!
//! A *landing* is a pull request or topic branch, or a commit that belongs to none. The *lookback*
//! is the span of days whose changes are judged.

use schemars::JsonSchema;
use serde::Serialize;

use super::landing::Landing;
use crate::analysis::rounding::rounded;
use crate::model::{Clock, DAY};

/// A lull shorter than this is no sign of settling, unless the whole lookback is short.
const MIN_RECENT_DAYS: u32 = 21;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Counts")]
pub struct SystemCounts {
    pub change_count: usize,
    pub fix_count: usize,
    pub fix_share: f64,
    /// The fixes that also corrected another system.
    pub spanning_fix_count: usize,
    /// The last third of the time since its first change in the lookback.
    pub recent_days: u32,
    pub recent_change_count: usize,
    pub recent_fix_count: usize,
    /// The days from its first change in the lookback until the recent ones.
    #[serde(skip)]
    pub(super) earlier_days: u32,
}

impl SystemCounts {
    /// The `fixes` are among the `changes`, and the clock's window is the lookback.
    pub(super) fn of(changes: &[&Landing], fixes: &[&Landing], clock: &Clock) -> SystemCounts {
        let ages = changes.iter().map(|change| clock.age(change.time).days());
        let days_since_first_change = ages.max().unwrap_or(0);
        let min_recent_days = (clock.window_days / 3).clamp(1, MIN_RECENT_DAYS);
        let recent_days = (days_since_first_change / 3).max(min_recent_days);
        let recent_start = clock.moment - i64::from(recent_days) * DAY;
        let spanning_fixes = fixes.iter().filter(|fix| fix.spans_systems);
        SystemCounts {
            change_count: changes.len(),
            fix_count: fixes.len(),
            fix_share: rounded(share(fixes.len(), changes.len())),
            spanning_fix_count: spanning_fixes.count(),
            recent_days,
            recent_change_count: count_since(changes, recent_start),
            recent_fix_count: count_since(fixes, recent_start),
            earlier_days: days_since_first_change.saturating_sub(recent_days),
        }
    }

    pub(super) fn earlier_fix_count(&self) -> usize {
        self.fix_count - self.recent_fix_count
    }

    pub(super) fn earlier_fix_share(&self) -> f64 {
        let earlier_changes = self.change_count - self.recent_change_count;
        share(self.earlier_fix_count(), earlier_changes)
    }

    pub(super) fn recent_fix_share(&self) -> f64 {
        share(self.recent_fix_count, self.recent_change_count)
    }

    /// How many fixes the recent days would hold at the earlier pace.
    pub(super) fn expected_recent_fixes(&self) -> f64 {
        let fixes_per_day = self.earlier_fix_count() as f64 / f64::from(self.earlier_days.max(1));
        fixes_per_day * f64::from(self.recent_days)
    }
}

/// How many of the landings are from the time `start` or later.
fn count_since(landings: &[&Landing], start: i64) -> usize {
    landings
        .iter()
        .filter(|landing| landing.time >= start)
        .count()
}

/// `part / whole`, where none of none is 0.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
