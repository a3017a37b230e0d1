//! Sorts the landings into systems, and gives each system its verdict and its place among the rest.
//!
//! A *system* is a folder, or a set of files that the config names. A *landing* is a pull request
//! or topic branch, or a commit that belongs to none. The *lookback* is the span of days whose
//! changes are judged.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::counts::SystemCounts;
use super::landing::{CitedChange, Landing};
use super::verdict::SystemVerdict;
use crate::history::Scope;

const HOUR: i64 = 3_600;
/// Without a focus, a system lists only as many fixes as a reader will check.
const MAX_FIXES_TO_READ: usize = 5;

#[derive(Serialize, JsonSchema)]
pub struct System {
    pub name: String,
    /// The percentage of active systems that have fewer fixes; those with as many count half.
    pub percentile: u32,
    pub verdict: SystemVerdict,
    pub why: String,
    #[serde(flatten)]
    pub counts: SystemCounts,
    pub window_change_count: usize,
    /// The fixes to read before believing the verdict; with a focus, all of them. Newest first.
    pub fixes: Vec<CitedChange>,
}

impl System {
    /// Whether it changed in the lookback.
    pub(super) fn is_active(&self) -> bool {
        self.counts.change_count > 0
    }

    pub(super) fn changed_in_window(&self) -> bool {
        self.window_change_count > 0
    }
}

/// Judges every system that has changed, and the `focused` ones in any case.
/// Those that changed most in the last `window_hours` come first.
pub fn judge_systems(
    scope: &Scope,
    landings: &[Landing],
    focused: &BTreeSet<String>,
    window_hours: u32,
) -> Vec<System> {
    let window_start = scope.clock.moment - i64::from(window_hours) * HOUR;
    let mut systems = Vec::new();
    for (name, changes) in landings_by_system(landings, focused) {
        let mut fixes = changes.clone();
        fixes.retain(|landing| landing.fixed_systems.contains(name));
        let counts = SystemCounts::of(&changes, &fixes, &scope.clock);
        let verdict = SystemVerdict::of(&counts, &scope.config.systems);

        put_most_telling_first(&mut fixes, verdict);
        if focused.is_empty() {
            fixes.truncate(MAX_FIXES_TO_READ);
        }
        fixes.sort_by_key(|fix| Reverse(fix.time));

        let in_window = changes
            .iter()
            .filter(|change| change.landed_at >= window_start);
        systems.push(System {
            name: name.clone(),
            percentile: 0,
            verdict,
            why: verdict.explain(&counts),
            counts,
            window_change_count: in_window.count(),
            fixes: fixes.iter().map(|fix| fix.cited_as_fix()).collect(),
        });
    }
    set_percentiles(&mut systems);
    systems.sort_by_key(|system| Reverse((system.window_change_count, system.counts.change_count)));
    systems
}

/// The landings of each system. A `focused` system is there even without any.
fn landings_by_system<'a>(
    landings: &'a [Landing],
    focused: &'a BTreeSet<String>,
) -> BTreeMap<&'a String, Vec<&'a Landing>> {
    let mut by_system: BTreeMap<&String, Vec<&Landing>> = BTreeMap::new();
    for name in focused {
        by_system.insert(name, Vec::new());
    }
    for landing in landings {
        for name in &landing.cited.systems {
            by_system.entry(name).or_default().push(landing);
        }
    }
    by_system
}

/// "Coupled" rests on the fixes that span systems, and every other verdict on those that do not.
fn put_most_telling_first(fixes: &mut [&Landing], verdict: SystemVerdict) {
    if verdict == SystemVerdict::Coupled {
        fixes.sort_by_key(|fix| Reverse(fix.spans_systems));
    } else {
        fixes.sort_by_key(|fix| fix.spans_systems);
    }
}

/// Among active systems with 0, 2, 2 and 5 fixes, one with 2 has percentile (1 + 2/2) / 4 = 50.
fn set_percentiles(systems: &mut [System]) {
    let mut fix_counts: Vec<usize> = systems
        .iter()
        .filter(|system| system.is_active())
        .map(|system| system.counts.fix_count)
        .collect();
    fix_counts.sort_unstable();
    for system in systems {
        let own = system.counts.fix_count;
        let fewer = fix_counts.partition_point(|other| *other < own);
        let as_many = fix_counts.partition_point(|other| *other <= own) - fewer;
        system.percentile = ((100 * fewer + 50 * as_many) / fix_counts.len().max(1)) as u32;
    }
}
