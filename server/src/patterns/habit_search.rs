//! Finds the habits that one file of a fix followed.
//!
//! A *habit* is an edit that fixes make again and again around one call, such as awaiting it. Its
//! rule has the placeholder `{call}` for the function, and may have `{other}` for a second name.
//!
//! Each habit is filled in with each call near the change, and tried. If the fix turned
//! `db.save(a)` into `await db.save(a)`, the rule "`db.save` is not awaited" matches before the fix
//! and not after it, and so describes the fix.

use rustc_hash::FxHashSet;

use super::cause::CauseClass;
use super::fix::ParsedFixFile;
use super::habit::{Habit, LearnedRule, OtherNameSource};
use crate::syntax::causes::{ChangedNames, RuleNames, RuleTrial, TouchedFunctions};

/// A file with more changed lines of code than this is not searched: among so many edits, one
/// around a call is hardly the point of the fix.
const MAX_CHANGED_LINES: usize = 40;
/// These bound the trials of one file. A call is listed both by its path and by its method's name.
const MAX_CALLS: usize = 24;
const MAX_OTHER_NAMES: usize = 12;
/// A replacement is one call out and one in. With more, it is unknown which replaced which.
const MAX_CALLS_IN_REPLACEMENT: usize = 2;
/// One edit around more calls than this, such as a `try` around a block, is about none of them.
const MAX_CALLS_PER_EDIT: usize = 2;

#[derive(Clone)]
pub(super) struct FollowedHabit {
    pub rule: LearnedRule,
    pub trial: RuleTrial,
}

/// `class` is the cause of the whole fix.
pub(super) fn find_habits(
    file: &ParsedFixFile<'_>,
    touched: &TouchedFunctions<'_>,
    class: CauseClass,
) -> Vec<FollowedHabit> {
    if file.summary.changed_lines() > MAX_CHANGED_LINES {
        return Vec::new();
    }
    let changed = ChangedNames::of(&file.comparison);
    let mut found = Vec::new();
    for call in changed.calls_nearby.iter().take(MAX_CALLS) {
        let around_call = touched.containing(call.trim_start_matches('.'));
        let is_removed = is_call_removed(&around_call, call);
        for (habit_index, habit) in Habit::all().iter().enumerate() {
            // Once a call is gone no rule matches it, so every habit would seem to fit. Such a call
            // is tried only with the habit of replacing a call, and any other call never with it.
            if habit.replaces != is_removed || !habit.may_apply(class, &file.summary) {
                continue;
            }
            for other in other_names(habit, &changed).iter().take(MAX_OTHER_NAMES) {
                let names = RuleNames {
                    call: call.clone(),
                    other: other.clone(),
                    known: None,
                };
                if let Some(trial) = around_call.try_rule(&habit.structure, &names)
                    && trial.is_repair()
                {
                    let rule = LearnedRule {
                        family: file.comparison.family().name(),
                        habit_index,
                        names,
                    };
                    found.push(FollowedHabit { rule, trial });
                }
            }
        }
    }
    without_edits_around_many_calls(&found)
}

/// Whether the touched functions make the call less often after the fix.
fn is_call_removed(touched: &TouchedFunctions<'_>, call: &str) -> bool {
    let replacing = Habit::all().iter().find(|habit| habit.replaces);
    let every_call = &replacing
        .expect("habits.toml should have a habit that replaces")
        .structure;
    let names = RuleNames {
        call: call.to_owned(),
        ..RuleNames::default()
    };
    touched
        .try_rule(every_call, &names)
        .is_some_and(|trial| trial.is_repair())
}

/// What to try as the habit's `{other}`. A habit without one is tried once, with an empty name.
fn other_names<'a>(habit: &Habit, changed: &'a ChangedNames) -> &'a [String] {
    const ONE_EMPTY_NAME: &[String] = &[String::new()];

    let changed_calls = changed.calls_added.len() + changed.calls_removed.len();
    if habit.replaces && changed_calls > MAX_CALLS_IN_REPLACEMENT {
        return &[];
    }
    match habit.other {
        None => ONE_EMPTY_NAME,
        Some(OtherNameSource::AddedCalls) => &changed.calls_added,
        Some(OtherNameSource::RemovedCalls) => &changed.calls_removed,
        Some(OtherNameSource::AddedConstants) => &changed.constants_added,
    }
}

fn without_edits_around_many_calls(found: &[FollowedHabit]) -> Vec<FollowedHabit> {
    found
        .iter()
        .filter(|habit| count_calls_with_edit(&habit.rule, found) <= MAX_CALLS_PER_EDIT)
        .cloned()
        .collect()
}

/// Around how many different calls the edit of `rule` was made. `db.save` and `.save` are one.
fn count_calls_with_edit(rule: &LearnedRule, found: &[FollowedHabit]) -> usize {
    let mut methods = FxHashSet::default();
    for followed in found {
        let is_same_edit = followed.rule.habit_index == rule.habit_index
            && followed.rule.names.other == rule.names.other;
        if is_same_edit {
            let call = followed.rule.names.call.as_str();
            methods.insert(call.rsplit_once('.').map_or(call, |(_, method)| method));
        }
    }
    methods.len()
}
