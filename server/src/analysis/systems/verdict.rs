//! Turns a system's counts into a verdict, and says which counts decided it.

use schemars::JsonSchema;
use serde::Serialize;
use strum::IntoStaticStr;

use super::counts::SystemCounts;
use crate::config;
use crate::model::text::{count, percent};

/// Fewer fixes may only mean less work, so their share must have dropped this many times.
const CLEAR_DROP_IN_SHARE: f64 = 2.0;
/// The recent changes must be enough to hold this many fixes at the earlier share. One fix that
/// fails to come is chance.
const MIN_EXPECTED_FIXES: f64 = 2.0;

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
    /// In the order of how much attention they ask for.
    pub const ALL: [SystemVerdict; 6] = [
        SystemVerdict::LikelyFragile,
        SystemVerdict::Coupled,
        SystemVerdict::Settling,
        SystemVerdict::Mixed,
        SystemVerdict::LikelyFastMoving,
        SystemVerdict::InsufficientSignal,
    ];

    /// The first rule that holds gives the verdict.
    pub(super) fn of(counts: &SystemCounts, config: &config::SystemsConfig) -> SystemVerdict {
        if counts.change_count < config.min_changes.get() as usize {
            return SystemVerdict::InsufficientSignal;
        }
        // Nothing tells whether a system that nobody works on has become sound.
        if counts.recent_change_count == 0 {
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

    /// What earns it, for a reader who has not met the word.
    pub fn meaning(self, config: &config::SystemsConfig) -> String {
        let fixes = count(config.min_fixes.get() as usize, "fix");
        let fragile_share = percent(config.fragile_share.get());
        let calm_share = percent(config.calm_share.get());
        let busy_changes = count(config.busy_changes.get() as usize, "change");
        match self {
            SystemVerdict::LikelyFragile => format!(
                "It had at least {fixes}, which are {fragile_share} or more of its changes, and \
                 they continue."
            ),
            SystemVerdict::Coupled => format!(
                "Over {calm_share} of its changes are fixes, and most of those also fixed another \
                 system."
            ),
            SystemVerdict::Settling => {
                "It was fragile, but the share of fixes has at least halved lately.".to_owned()
            }
            SystemVerdict::Mixed => {
                "It has enough changes to judge, but fits no other verdict.".to_owned()
            }
            SystemVerdict::LikelyFastMoving => format!(
                "It is only busy: at least {busy_changes}, of which {calm_share} or less are fixes."
            ),
            SystemVerdict::InsufficientSignal => {
                "It had too few changes to judge by, or none lately.".to_owned()
            }
        }
    }

    /// The counts behind the verdict, as in "4 fixes in 10 changes (40%); 2 of 3 in the last 21
    /// days".
    pub(super) fn explain(self, counts: &SystemCounts) -> String {
        let days = count(counts.recent_days as usize, "day");
        let recent = format!(
            "{} of {} in the last {days}",
            counts.recent_fix_count, counts.recent_change_count
        );
        let detail = match self {
            SystemVerdict::InsufficientSignal if counts.recent_change_count == 0 => {
                format!("no change in the last {days} to judge by")
            }
            SystemVerdict::InsufficientSignal => "too few to judge".to_owned(),
            SystemVerdict::Coupled => {
                format!("{} of them span other systems", counts.spanning_fix_count)
            }
            SystemVerdict::Settling if counts.recent_fix_count > 0 => format!("only {recent}"),
            SystemVerdict::Settling
            | SystemVerdict::LikelyFragile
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
    let earlier_share = counts.earlier_fix_share();
    let has_enough_changes =
        earlier_share * counts.recent_change_count as f64 >= MIN_EXPECTED_FIXES;
    let is_slower = (counts.recent_fix_count as f64) < counts.expected_recent_fixes();
    let is_smaller_share = CLEAR_DROP_IN_SHARE * counts.recent_fix_share() <= earlier_share;
    has_enough_changes && is_slower && is_smaller_share
}
