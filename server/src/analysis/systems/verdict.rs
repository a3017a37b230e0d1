//! Counts one system's changes, and turns the counts into a verdict.

use schemars::JsonSchema;
use serde::Serialize;

use super::changes::Landed;
use crate::analysis::risk::rounded;
use crate::config;
use crate::model::text::{count, percent};
use crate::model::{Clock, DAY};

/// A lull shorter than this is no sign of settling, unless the whole lookback is short.
const MIN_RECENT_DAYS: u32 = 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    LikelyFragile,
    Settling,
    Coupled,
    LikelyFastMoving,
    Mixed,
    InsufficientSignal,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::LikelyFragile => "likely-fragile",
            Verdict::Settling => "settling",
            Verdict::Coupled => "coupled",
            Verdict::LikelyFastMoving => "likely-fast-moving",
            Verdict::Mixed => "mixed",
            Verdict::InsufficientSignal => "insufficient-signal",
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Counts {
    pub change_count: usize,
    pub fix_count: usize,
    pub fix_share: f64,
    /// The fixes that also corrected another system.
    pub spanning_fix_count: usize,
    /// The last third of the time since its first change in the lookback.
    pub recent_days: u32,
    pub recent_change_count: usize,
    pub recent_fix_count: usize,
    #[serde(skip)]
    earlier_days: u32,
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Counts {
    /// `fixes` are among `changes`; the clock's window is the lookback.
    pub fn of(changes: &[&Landed], fixes: &[&Landed], clock: &Clock) -> Counts {
        let days = changes
            .iter()
            .map(|change| clock.age(change.time).0)
            .max()
            .unwrap_or(0);
        let recent_days = (days / 3)
            .max(MIN_RECENT_DAYS.min(clock.window_days / 3))
            .max(1);
        let start = clock.moment - i64::from(recent_days) * DAY;
        let recent = |some: &[&Landed]| some.iter().filter(|change| change.time >= start).count();
        Counts {
            change_count: changes.len(),
            fix_count: fixes.len(),
            fix_share: rounded(share(fixes.len(), changes.len())),
            spanning_fix_count: fixes
                .iter()
                .filter(|fix| fix.fixed_systems.len() > 1)
                .count(),
            recent_days,
            recent_change_count: recent(changes),
            recent_fix_count: recent(fixes),
            earlier_days: days.saturating_sub(recent_days),
        }
    }

    fn earlier(&self) -> (usize, usize) {
        (
            self.fix_count - self.recent_fix_count,
            self.change_count - self.recent_change_count,
        )
    }

    /// Whether fixes come at a third of their earlier pace, or more slowly and as half their earlier share.
    fn is_fading(&self) -> bool {
        let (fixes, changes) = self.earlier();
        let expected = share(fixes, self.earlier_days as usize) * f64::from(self.recent_days);
        let recent = self.recent_fix_count as f64;
        let is_halved =
            2.0 * share(self.recent_fix_count, self.recent_change_count) <= share(fixes, changes);
        3.0 * recent <= expected || (recent < expected && is_halved)
    }

    /// The verdict, with the counts that decided it in a sentence.
    pub fn verdict(&self, limits: &config::Systems) -> (Verdict, String) {
        let (enough_fixes, fragile) = (limits.min_fixes.0 as usize, limits.fragile_share.0);
        let (earlier_fixes, earlier_changes) = self.earlier();
        let has_fixes = self.fix_count >= enough_fixes;
        let was_fragile =
            earlier_fixes >= enough_fixes && share(earlier_fixes, earlier_changes) >= fragile;
        let is_busy = self.change_count >= limits.busy_changes.0 as usize;
        let recent = format!(
            "{} of {} in the last {}",
            self.recent_fix_count,
            self.recent_change_count,
            count(self.recent_days as usize, "day")
        );
        let (verdict, detail) = match () {
            () if self.change_count < limits.min_changes.0 as usize => {
                (Verdict::InsufficientSignal, "too few to judge".to_owned())
            }
            () if has_fixes
                && self.fix_share > limits.calm_share.0
                && 2 * self.spanning_fix_count > self.fix_count =>
            {
                (
                    Verdict::Coupled,
                    format!("{} of them span other systems", self.spanning_fix_count),
                )
            }
            () if was_fragile && self.is_fading() => (Verdict::Settling, format!("only {recent}")),
            () if has_fixes && self.fix_share >= fragile && self.recent_fix_count > 0 => {
                (Verdict::LikelyFragile, recent)
            }
            () if is_busy && self.fix_share <= limits.calm_share.0 => {
                (Verdict::LikelyFastMoving, recent)
            }
            () if !is_busy && !has_fixes => {
                (Verdict::InsufficientSignal, "too few to judge".to_owned())
            }
            () => (Verdict::Mixed, recent),
        };
        let (fixes, changes) = (
            count(self.fix_count, "fix"),
            count(self.change_count, "change"),
        );
        (
            verdict,
            format!(
                "{fixes} in {changes} ({}); {detail}",
                percent(self.fix_share)
            ),
        )
    }
}
