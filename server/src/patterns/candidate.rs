//! A rule that might be proposed, with the fixes that it was tried on.
//!
//! A rule is either a check from the built-in catalogue, or is learned from a *habit*: an edit that
//! fixes make again and again around one call, such as awaiting it. A rule *caught* a fix if the
//! fix took away something that the rule flags.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::catalogue::{CheckId, StaticCheck};
use super::cause::CauseClass;
use super::current_code::{CodeQuery, CurrentCode};
use super::habit::LearnedRule;
use super::recurring::STRONG_SIGNAL_FIXES;
use super::study::{FileTrial, FixStudy};
use crate::model::Id;
use crate::syntax::causes::{RuleNames, RuleTrial};

/// This many caught fixes are enough when something else speaks for the rule too.
const WEAK_SIGNAL_FIXES: usize = 2;

pub(super) struct CandidateRule<'s> {
    origin: RuleOrigin<'s>,
    /// One for each fix that the rule bears on, newest first. There is at least one.
    trials: Vec<FixTrial<'s>>,
}

#[derive(Clone, Copy)]
enum RuleOrigin<'s> {
    Catalogue(&'static StaticCheck),
    Learned(&'s LearnedRule),
}

/// What the rule finds in one fix, summed over its files.
struct FixTrial<'s> {
    study: &'s FixStudy,
    first_path: &'s str,
    trial: RuleTrial,
}

/// Identifies a rule, and orders the rules that caught equally many fixes. The catalogue comes
/// first, and then the habits in their order. Within a habit, `db.save` comes before the vaguer
/// `.save`, and an option's name before its number.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum CandidateKey<'s> {
    Catalogue(CheckId<'static>),
    Learned {
        habit_index: usize,
        call_is_any_method: bool,
        other_is_number: bool,
        family: &'static str,
        call: &'s str,
        other: &'s str,
    },
}

impl<'s> CandidateRule<'s> {
    /// Every rule that bears on a fix. Those that would have caught the most come first.
    pub fn gather(studies: &'s [FixStudy]) -> Vec<CandidateRule<'s>> {
        let mut by_key = BTreeMap::new();
        for study in studies {
            for tried in &study.checks {
                find_or_insert_candidate(&mut by_key, RuleOrigin::Catalogue(tried.rule))
                    .add_trial(study, tried);
            }
            for tried in &study.learned {
                find_or_insert_candidate(&mut by_key, RuleOrigin::Learned(&tried.rule))
                    .add_trial(study, tried);
            }
        }
        let mut candidates: Vec<CandidateRule<'s>> = by_key.into_values().collect();
        candidates.sort_by_cached_key(|candidate| Reverse(candidate.caught().len()));
        candidates
    }

    /// Adds the trial on one file. The files of one fix come in a row, and are summed.
    fn add_trial<Rule>(&mut self, study: &'s FixStudy, tried: &'s FileTrial<Rule>) {
        match self.trials.last_mut() {
            Some(last) if last.study.commit() == study.commit() => last.trial += tried.trial,
            _ => self.trials.push(FixTrial {
                study,
                first_path: &tried.path,
                trial: tried.trial,
            }),
        }
    }

    /// The catalogue's check behind this candidate, or `None` if the rule was learned.
    pub fn check(&self) -> Option<&'static StaticCheck> {
        match self.origin {
            RuleOrigin::Catalogue(check) => Some(check),
            RuleOrigin::Learned(_) => None,
        }
    }

    /// "E722", or "await db.save".
    pub fn name(&self) -> String {
        match self.origin {
            RuleOrigin::Catalogue(check) => check.rule.clone(),
            RuleOrigin::Learned(rule) => format!("{} {}", rule.habit().name, rule.names.call),
        }
    }

    /// What it flags, in words.
    pub fn description(&self) -> String {
        match self.origin {
            RuleOrigin::Catalogue(check) => check.flags.clone(),
            RuleOrigin::Learned(rule) => format!(
                "calls that lack the edit these fixes share: {}",
                rule.describe_edit()
            ),
        }
    }

    pub fn query(&self, current_code: &CurrentCode<'_>) -> CodeQuery<'s> {
        match self.origin {
            RuleOrigin::Catalogue(check) => CodeQuery {
                family: check.family,
                rule: check
                    .structure
                    .as_ref()
                    .expect("only a check with a structure is tried"),
                names: RuleNames {
                    known: current_code.known_names(check, b""),
                    ..RuleNames::default()
                },
                needle: &check.needle,
            },
            RuleOrigin::Learned(rule) => CodeQuery {
                family: rule.family,
                rule: &rule.habit().structure,
                names: rule.names.clone(),
                needle: rule.names.call.trim_start_matches('.'),
            },
        }
    }

    /// One file of each fix that it was tried on, newest first.
    pub fn paths(&self) -> Vec<&'s str> {
        self.trials.iter().map(|fix| fix.first_path).collect()
    }

    pub fn fixes_tried(&self) -> usize {
        self.trials.len()
    }

    /// In how many fixes it still flags the repaired functions.
    pub fn fixes_still_flagged(&self) -> usize {
        self.trials.iter().filter(|fix| fix.trial.after > 0).count()
    }

    /// The fixes that took away something which it flags.
    fn caught(&self) -> Vec<&'s FixStudy> {
        self.trials
            .iter()
            .filter(|fix| fix.trial.is_repair())
            .map(|fix| fix.study)
            .collect()
    }

    pub fn caught_commits(&self) -> Vec<Id> {
        self.caught().iter().map(|study| study.commit()).collect()
    }

    pub fn caught_a_severe_fix(&self) -> bool {
        self.caught().iter().any(|study| study.is_severe())
    }

    /// The class of most of the fixes that it caught, or else the rule's own.
    pub fn class(&self) -> CauseClass {
        let mut caught = self.caught();
        caught.retain(|study| study.is_classified());
        let commonest = caught
            .iter()
            .map(|study| study.cause.class)
            .max_by_key(|class| count_in_class(caught.iter().copied(), *class));
        let class_of_rule = match self.origin {
            RuleOrigin::Catalogue(check) => check.class,
            RuleOrigin::Learned(rule) => rule.habit().class,
        };
        commonest
            .or(class_of_rule)
            .unwrap_or(CauseClass::Unclassified)
    }

    /// Whether it caught enough fixes to be worth a rule file of its own. Three do. Two do when one
    /// was severe, or when it is a check of the catalogue and its class recurs among `studies`.
    pub fn caught_enough(&self, studies: &[FixStudy]) -> bool {
        let caught = self.caught().len();
        if caught >= STRONG_SIGNAL_FIXES {
            return true;
        }
        if caught < WEAK_SIGNAL_FIXES {
            return false;
        }
        let class_recurs = count_in_class(studies.iter(), self.class()) >= STRONG_SIGNAL_FIXES;
        self.caught_a_severe_fix() || (self.check().is_some() && class_recurs)
    }
}

fn find_or_insert_candidate<'m, 's>(
    by_key: &'m mut BTreeMap<CandidateKey<'s>, CandidateRule<'s>>,
    origin: RuleOrigin<'s>,
) -> &'m mut CandidateRule<'s> {
    let key = match origin {
        RuleOrigin::Catalogue(check) => CandidateKey::Catalogue(check.id()),
        RuleOrigin::Learned(rule) => CandidateKey::Learned {
            habit_index: rule.habit_index,
            call_is_any_method: rule.names.call.starts_with('.'),
            other_is_number: rule.names.other.starts_with(char::is_numeric),
            family: rule.family,
            call: &rule.names.call,
            other: &rule.names.other,
        },
    };
    by_key.entry(key).or_insert(CandidateRule {
        origin,
        trials: Vec::new(),
    })
}

/// How many of the fixes were given the class. Unclassified fixes have no class in common.
fn count_in_class<'s>(studies: impl Iterator<Item = &'s FixStudy>, class: CauseClass) -> usize {
    studies
        .filter(|study| study.is_classified() && study.cause.class == class)
        .count()
}
