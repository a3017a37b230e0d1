//! Turns a system's counts into a verdict, and says which counts decided it.

use schemars::JsonSchema;
use serde::Serialize;
use strum::IntoStaticStr;

use super::counts::SystemCounts;
use crate::config;
use crate::model::text::{count, percent};

/// Fixes that come this many times more slowly than before are fading, whatever else changed.
const CLEAR_DROP_IN_PACE: f64 = 3.0;
/// A smaller drop may only mean less work, so the fixes' share must have dropped this many times.
const CLEAR_DROP_IN_SHARE: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[schemars(rename = "Verdict")]
pub enum SystemVerdict {
    LikelyFragile,
    Settling,
    Coupled,
    LikelyFastMoving,
    Mixed,
    InsufficientSignal,
}

impl SystemVerdict {
    /// The first rule that holds gives the verdict.
    pub(super) fn of(counts: &SystemCounts, config: &config::SystemsConfig) -> SystemVerdict {
        if counts.change_count < config.min_changes.get() as usize {
            return SystemVerdict::InsufficientSignal;
        }
        let min_fixes = config.min_fixes.get() as usize;
        let fragile_share = config.fragile_share.get();
        let has_enough_fixes = counts.fix_count >= min_fixes;
        let is_calm = counts.fix_share <= config.calm_share.get();
        let is_busy = counts.change_count >= config.busy_changes.get() as usize;

        let most_fixes_span_systems = 2 * counts.spanning_fix_count > counts.fix_count;
        if has_enough_fixes && !is_calm && most_fixes_span_systems {
            return SystemVerdict::Coupled;
        }
        let was_fragile =
            counts.earlier_fix_count() >= min_fixes && counts.earlier_fix_share() >= fragile_share;
        if was_fragile && are_fixes_fading(counts) {
            return SystemVerdict::Settling;
        }
        if has_enough_fixes && counts.fix_share >= fragile_share && counts.recent_fix_count > 0 {
            return SystemVerdict::LikelyFragile;
        }
        if is_busy && is_calm {
            return SystemVerdict::LikelyFastMoving;
        }
        if !is_busy && !has_enough_fixes {
            return SystemVerdict::InsufficientSignal;
        }
        SystemVerdict::Mixed
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The counts behind the verdict, as in "4 fixes in 10 changes (40%); 2 of 3 in the last 21
    /// days".
    pub(super) fn explain(self, counts: &SystemCounts) -> String {
        let recent = format!(
            "{} of {} in the last {}",
            counts.recent_fix_count,
            counts.recent_change_count,
            count(counts.recent_days as usize, "day")
        );
        let detail = match self {
            SystemVerdict::InsufficientSignal => "too few to judge".to_owned(),
            SystemVerdict::Coupled => {
                format!("{} of them span other systems", counts.spanning_fix_count)
            }
            SystemVerdict::Settling => format!("only {recent}"),
            SystemVerdict::LikelyFragile
            | SystemVerdict::LikelyFastMoving
            | SystemVerdict::Mixed => recent,
        };
        format!(
            "{} in {} ({}); {detail}",
            count(counts.fix_count, "fix"),
            count(counts.change_count, "change"),
            percent(counts.fix_share)
        )
    }
}

fn are_fixes_fading(counts: &SystemCounts) -> bool {
    let recent = counts.recent_fix_count as f64;
    let expected = counts.expected_recent_fixes();
    if CLEAR_DROP_IN_PACE * recent <= expected {
        return true;
    }
    recent < expected
        && CLEAR_DROP_IN_SHARE * counts.recent_fix_share() <= counts.earlier_fix_share()
}
