//! Studies one fix: its cause, and the rules that flag its code before the fix.

use serde::{Deserialize, Serialize};

use super::catalogue::StaticCheck;
use super::cause::{self, Cause, CauseClass};
use super::current_code::CurrentCode;
use super::fix::{FixCommit, ParsedFix, ParsedFixFile};
use super::habit::LearnedRule;
use super::habit_search::find_habits;
use crate::facts::Facts;
use crate::model::Id;
use crate::store::{Keep, Key};
use crate::syntax::causes::{LanguageFamily, RuleNames, RuleTrial, TouchedFunctions};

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
#[derive(Serialize, Deserialize)]
pub(super) struct FileTrial<Rule> {
    pub rule: Rule,
    pub path: String,
    pub trial: RuleTrial,
}

/// What parsing the fix has shown, in a form that can be stored.
#[derive(Serialize, Deserialize)]
struct ParsedFindings {
    cause: Cause,
    /// Each check by its place in [`StaticCheck::all`].
    checks: Vec<FileTrial<usize>>,
    learned: Vec<FileTrial<NamedHabit>>,
}

/// A [`LearnedRule`] without its language family, which the path of its trial tells.
#[derive(Serialize, Deserialize)]
struct NamedHabit {
    habit_index: usize,
    call: String,
    other: String,
}

impl FixStudy {
    pub fn of(fix: FixCommit, facts: &Facts, current_code: &CurrentCode<'_>) -> FixStudy {
        let known_names = current_code.digest_of_known_names(&fix.files);
        let key = Key::new("study", &(fix.commit.id, &fix.files, known_names));
        let found = facts.memo(&key, Keep::ManyRecent, || {
            fix.parse(facts, |parsed| try_rules(parsed, current_code))
        });
        let mut checks = Vec::new();
        for tried in found.checks {
            checks.push(FileTrial {
                rule: &StaticCheck::all()[tried.rule],
                path: tried.path,
                trial: tried.trial,
            });
        }
        FixStudy {
            severe_words: cause::severe_words(&fix.commit.message),
            fix,
            cause: found.cause,
            checks,
            learned: found.learned.into_iter().filter_map(with_family).collect(),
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

fn try_rules(fix: ParsedFix<'_>, current_code: &CurrentCode<'_>) -> ParsedFindings {
    let mut checks = Vec::new();
    let mut learned = Vec::new();
    for file in &fix.files {
        let touched = TouchedFunctions::of(&file.comparison);
        checks.extend(try_catalogue(&fix, file, &touched, current_code));
        for found in find_habits(file, &touched, fix.cause.class) {
            learned.push(FileTrial {
                rule: NamedHabit {
                    habit_index: found.rule.habit_index,
                    call: found.rule.names.call,
                    other: found.rule.names.other,
                },
                path: file.path.to_owned(),
                trial: found.trial,
            });
        }
    }
    ParsedFindings {
        cause: fix.cause,
        checks,
        learned,
    }
}

fn with_family(tried: FileTrial<NamedHabit>) -> Option<FileTrial<LearnedRule>> {
    let rule = LearnedRule {
        family: LanguageFamily::of(&tried.path)?.name(),
        habit_index: tried.rule.habit_index,
        names: RuleNames {
            call: tried.rule.call,
            other: tried.rule.other,
            known: None,
        },
    };
    Some(FileTrial {
        rule,
        path: tried.path,
        trial: tried.trial,
    })
}

/// Tries each check of the file's language, and keeps those that bear on the fix.
fn try_catalogue(
    fix: &ParsedFix<'_>,
    file: &ParsedFixFile<'_>,
    touched: &TouchedFunctions<'_>,
    current_code: &CurrentCode<'_>,
) -> Vec<FileTrial<usize>> {
    let changed_lines: usize = fix
        .files
        .iter()
        .map(|file| file.summary.changed_lines())
        .sum();
    let is_small_fix = changed_lines <= MAX_SMALL_FIX_LINES;

    let mut trials = Vec::new();
    for (index, check) in StaticCheck::all().iter().enumerate() {
        if check.family != file.comparison.family().name() {
            continue;
        }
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
                rule: index,
                path: file.path.to_owned(),
                trial,
            });
        }
    }
    trials
}
