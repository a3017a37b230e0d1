//! The classes of cause that come up again and again, and whether the project checks for them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::cause::CauseClass;
use super::coverage::{ActiveCheck, CheckCoverage, FaultDetection};
use super::settings::CheckState;
use super::study::FixStudy;
use crate::model::Id;

/// This many fixes of one kind are a strong signal. Two are often a coincidence.
pub(super) const STRONG_SIGNAL_FIXES: usize = 3;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Pattern")]
pub struct RecurringClass {
    pub class: CauseClass,
    pub count: usize,
    /// Three or more fixes. Fewer are listed only when one was severe and a cheap check flags it.
    pub strong: bool,
    pub severity: Severity,
    /// The words that make it severe.
    pub severe_words: Vec<String>,
    pub commits: Vec<Id>,
    /// Whether today's settings check for the class.
    pub checked: CheckState,
    pub checks: Vec<ActiveCheck>,
    /// A check for the class was on, and such a bug shipped anyway.
    pub shipped_despite_check: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A message tells of a crash, a vulnerability or lost data.
    High,
    /// The class tends to crash or leak.
    Medium,
    Low,
}

/// The fixes that were given one class.
#[derive(Default)]
struct FixesOfClass<'a> {
    studies: Vec<&'a FixStudy>,
    coverages: Vec<&'a CheckCoverage>,
}

/// The classes that are worth listing, the most frequent first. `coverages` has one item for each
/// of `studies`.
pub(super) fn recurring_classes(
    studies: &[FixStudy],
    coverages: &[CheckCoverage],
) -> Vec<RecurringClass> {
    let mut by_class: BTreeMap<CauseClass, FixesOfClass<'_>> = BTreeMap::new();
    for (study, coverage) in studies.iter().zip(coverages) {
        if study.is_classified() {
            let fixes = by_class.entry(study.cause.class).or_default();
            fixes.studies.push(study);
            fixes.coverages.push(coverage);
        }
    }
    let mut recurring = Vec::new();
    for (class, fixes) in by_class {
        if fixes.is_strong() || fixes.has_severe_fix_that_a_check_flags() {
            recurring.push(fixes.summarize(class));
        }
    }
    recurring.sort_by_key(|class| Reverse(class.count));
    recurring
}

impl FixesOfClass<'_> {
    fn is_strong(&self) -> bool {
        self.studies.len() >= STRONG_SIGNAL_FIXES
    }

    fn has_severe_fix_that_a_check_flags(&self) -> bool {
        self.studies
            .iter()
            .any(|study| study.is_severe() && study.is_flagged_by_any_check())
    }

    fn summarize(&self, class: CauseClass) -> RecurringClass {
        let severe_words: BTreeSet<String> = self
            .studies
            .iter()
            .filter_map(|study| study.severe_words.clone())
            .collect();
        let checks = self.active_checks();
        RecurringClass {
            class,
            count: self.studies.len(),
            strong: self.is_strong(),
            severity: if severe_words.is_empty() {
                usual_severity(class)
            } else {
                Severity::High
            },
            severe_words: severe_words.into_iter().collect(),
            commits: self.studies.iter().map(|study| study.commit()).collect(),
            checked: self.state(&checks),
            checks,
            shipped_despite_check: self
                .coverages
                .iter()
                .any(|coverage| coverage.was_checked_before_fix),
        }
    }

    /// The checks of all the fixes, those that are on first.
    fn active_checks(&self) -> Vec<ActiveCheck> {
        let mut checks = Vec::new();
        for coverage in &self.coverages {
            checks.extend_from_slice(&coverage.active_checks);
        }
        checks.sort();
        checks.dedup_by(|a, b| a.rule == b.rule);
        checks
    }

    fn state(&self, sorted_checks: &[ActiveCheck]) -> CheckState {
        if let Some(surest) = sorted_checks.first() {
            return surest.state;
        }
        // Without an active check, `detection` is unknown only where no linter's settings are read.
        let were_settings_read = self
            .coverages
            .iter()
            .any(|coverage| coverage.detection != FaultDetection::Unknown);
        if were_settings_read {
            CheckState::Off
        } else {
            CheckState::Unknown
        }
    }
}

/// Mistakes of plain logic give a wrong result. The other classes tend to crash or leak.
fn usual_severity(class: CauseClass) -> Severity {
    match class {
        CauseClass::WrongCondition | CauseClass::WrongName | CauseClass::MissingCase => {
            Severity::Low
        }
        _ => Severity::Medium,
    }
}
