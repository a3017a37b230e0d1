//! Whether the project's settings already check for the fault that a fix repaired.

use schemars::JsonSchema;
use serde::Serialize;

use super::catalogue::StaticCheck;
use super::settings::{self, CheckState, SettingsFiles};
use super::snapshot::FileSnapshot;
use super::study::FixStudy;
use crate::history::Scope;
use crate::model::Change;
use crate::syntax::causes::LanguageFamily;

#[derive(Default)]
pub(super) struct CheckCoverage {
    /// The checks for the fix's class or fault that today's settings do not switch off.
    pub active_checks: Vec<ActiveCheck>,
    /// Whether one of these checks was already on in the fix's parent.
    pub was_checked_before_fix: bool,
    pub detection: FaultDetection,
}

/// Whether a check that is on today flags the code as it was before the fix.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum FaultDetection {
    Caught,
    Missed,
    /// Only running the project's tools would tell.
    #[default]
    Unknown,
}

/// A check that is on, or may be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(rename = "Guard")]
pub struct ActiveCheck {
    pub state: CheckState,
    pub rule: String,
    pub flags: String,
    /// The settings that say so.
    pub file: String,
}

impl CheckCoverage {
    /// The settings that count are those of the fix's first file in a [`LanguageFamily`]. The
    /// linters of other languages are not read, so nothing is known of a fix without such a file.
    pub fn of(scope: &Scope, study: &FixStudy) -> CheckCoverage {
        for file in &study.fix.files {
            if let Some(family) = LanguageFamily::of(&file.path) {
                let checks = relevant_checks(study, family);
                return CheckCoverage::by_checks(scope, study, file, &checks);
            }
        }
        CheckCoverage::default()
    }

    fn by_checks(
        scope: &Scope,
        study: &FixStudy,
        file: &Change,
        checks: &[&StaticCheck],
    ) -> CheckCoverage {
        let mut coverage = CheckCoverage {
            detection: FaultDetection::Missed,
            ..CheckCoverage::default()
        };
        if checks.is_empty() {
            return coverage;
        }
        let files = SettingsFiles::for_source(&file.path, FileSnapshot::today(scope));
        let mut active = Vec::new();
        for &check in checks {
            let Some(setting) = settings::setting_of(&files, check) else {
                continue;
            };
            if setting.state == CheckState::Off {
                continue;
            }
            coverage.update_detection(study, check, setting.state);
            coverage.active_checks.push(ActiveCheck {
                state: setting.state,
                rule: check.title(),
                flags: check.flags.clone(),
                file: setting.file,
            });
            active.push(check);
        }
        coverage.was_checked_before_fix = was_any_on_before(scope, study, file, &active);
        coverage
    }

    /// One check that surely flags the fault settles `detection`. Until then, one that might flag
    /// it makes the answer unknown: it cannot be tried, or it is not known to be on.
    fn update_detection(&mut self, study: &FixStudy, check: &StaticCheck, state: CheckState) {
        if self.detection == FaultDetection::Caught {
            return;
        }
        let flags_fault = study.is_flagged_by(check);
        if flags_fault && state == CheckState::On {
            self.detection = FaultDetection::Caught;
        } else if flags_fault || check.structure.is_none() {
            self.detection = FaultDetection::Unknown;
        }
    }

    pub fn rules_that_are_on(&self) -> Vec<String> {
        self.active_checks
            .iter()
            .filter(|check| check.state == CheckState::On)
            .map(|check| check.rule.clone())
            .collect()
    }
}

/// The checks that are for the fix's class, or that flag what it repaired.
fn relevant_checks(study: &FixStudy, family: &LanguageFamily) -> Vec<&'static StaticCheck> {
    StaticCheck::of_family(family)
        .filter(|check| check.class == Some(study.cause.class) || study.is_flagged_by(check))
        .collect()
}

fn was_any_on_before(
    scope: &Scope,
    study: &FixStudy,
    file: &Change,
    checks: &[&StaticCheck],
) -> bool {
    let Some(parent) = study.fix.commit.parents.first() else {
        return false;
    };
    if checks.is_empty() {
        return false;
    }
    let files = SettingsFiles::for_source(file.old_path(), FileSnapshot::at(scope, parent));
    checks
        .iter()
        .filter_map(|check| settings::setting_of(&files, check))
        .any(|setting| setting.state == CheckState::On)
}
