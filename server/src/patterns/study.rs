//! Studies one fix: its cause, and the rules that flag its code before the fix.

use super::catalogue::StaticCheck;
use super::cause::{self, Cause, CauseClass};
use super::current_code::CurrentCode;
use super::fix::{FixCommit, ParsedFix, ParsedFixFile};
use super::habit::LearnedRule;
use super::habit_search::find_habits;
use crate::facts::Facts;
use crate::model::Id;
use crate::syntax::causes::{RuleNames, RuleTrial, TouchedFunctions};

/// In a fix of up to this many changed lines of code, whatever it took away is taken to be its
/// point. In a larger one, a check counts only if it is for the fix's class.
const MAX_SMALL_FIX_LINES: usize = 12;

pub(super) struct FixStudy {
    pub fix: FixCommit,
    pub cause: Cause,
    /// The words by which its message says that the bug was severe.
    pub severe_words: Option<String>,
    /// The catalogue's checks that flag what the fix was about.
    pub checks: Vec<FileTrial<&'static StaticCheck>>,
    /// The rules that describe an edit which the fix made around a call.
    pub learned: Vec<FileTrial<LearnedRule>>,
}

/// What a rule finds in one file of a fix.
pub(super) struct FileTrial<Rule> {
    pub rule: Rule,
    pub path: String,
    pub trial: RuleTrial,
}

impl FixStudy {
    pub fn of(fix: FixCommit, facts: &Facts, current_code: &CurrentCode<'_>) -> FixStudy {
        let mut checks = Vec::new();
        let mut learned = Vec::new();
        let cause = fix.parse(facts, |parsed| {
            for file in &parsed.files {
                let touched = TouchedFunctions::of(&file.comparison);
                checks.extend(try_catalogue(&parsed, file, &touched, current_code));
                for found in find_habits(file, &touched, parsed.cause.class) {
                    learned.push(FileTrial {
                        rule: found.rule,
                        path: file.path.to_owned(),
                        trial: found.trial,
                    });
                }
            }
            parsed.cause
        });
        FixStudy {
            severe_words: cause::severe_words(&fix.commit.message),
            fix,
            cause,
            checks,
            learned,
        }
    }

    pub fn commit(&self) -> Id {
        self.fix.commit.id
    }

    pub fn is_classified(&self) -> bool {
        self.cause.class != CauseClass::Unclassified
    }

    pub fn is_severe(&self) -> bool {
        self.severe_words.is_some()
    }

    /// Whether the fix took away something that the check flags.
    pub fn is_flagged_by(&self, check: &StaticCheck) -> bool {
        self.checks
            .iter()
            .any(|tried| tried.rule.id() == check.id() && tried.trial.is_repair())
    }

    pub fn is_flagged_by_any_check(&self) -> bool {
        self.checks.iter().any(|tried| tried.trial.is_repair())
    }
}

/// Tries each check of the file's language, and keeps those that bear on the fix.
fn try_catalogue(
    fix: &ParsedFix<'_>,
    file: &ParsedFixFile<'_>,
    touched: &TouchedFunctions<'_>,
    current_code: &CurrentCode<'_>,
) -> Vec<FileTrial<&'static StaticCheck>> {
    let changed_lines: usize = fix
        .files
        .iter()
        .map(|file| file.summary.changed_lines())
        .sum();
    let is_small_fix = changed_lines <= MAX_SMALL_FIX_LINES;

    let mut trials = Vec::new();
    for check in StaticCheck::of_family(file.comparison.family()) {
        let Some(structure) = &check.structure else {
            continue;
        };
        let is_for_class = check.class == Some(fix.cause.class);
        if !is_for_class && !is_small_fix {
            continue;
        }
        let names = RuleNames {
            known: current_code.known_names(check, file.comparison.new_text()),
            ..RuleNames::default()
        };
        if let Some(trial) = touched.try_rule(structure, &names)
            && (is_for_class || trial.is_repair())
        {
            trials.push(FileTrial {
                rule: check,
                path: file.path.to_owned(),
                trial,
            });
        }
    }
    trials
}
