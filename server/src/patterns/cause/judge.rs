//! Scores each class by a fix's edits and by its message, and picks the best.
//!
//! A class scores its strongest edit plus its strongest wording. For example, a new `free` call has
//! a weight of 1.1 for `resource-leak`. If it is all that a small fix does, that decides. If it is
//! a tenth of the fix it counts half, and decides only when the message also speaks of a leak.

use super::class::{Cause, CauseBasis, CauseClass};
use super::rules::{EDIT_RULES, EditRule, WORDING};
use crate::model::text;
use crate::syntax::causes::{EditSummary, SyntaxEdit};

/// The score at which a class is given. The weights in the tables are relative to it.
const DECIDING_SCORE: f32 = 1.0;

/// An edit decides alone only in a fix of at most this many changed lines. In a larger one, a new
/// guard or handler is often just a part of other work, so wording of `AGREEING_SCORE` must agree.
const MAX_LINES_FOR_EDIT_ALONE: usize = 4;
/// The weight of the weakest wording in a subject.
const AGREEING_SCORE: f32 = 0.25;

/// What wording in the body counts for. The body also describes things other than the bug.
const BODY_FACTOR: f32 = 0.5;
/// How much of the body is read. A long one drifts into logs, test plans and templates.
const BODY_CHARS: usize = 1_000;

/// An edit counts in full when its class accounts for this share of the fix's changed lines.
const MAJOR_SHARE: f32 = 0.6;
/// From this share up, an edit's weight is multiplied by `PARTIAL_FACTOR`, and below it by
/// `MINOR_FACTOR`.
const PARTIAL_SHARE: f32 = 0.3;
const PARTIAL_FACTOR: f32 = 0.75;
const MINOR_FACTOR: f32 = 0.5;
/// An edit of at least `MIN_WHOLE_FIX_LINES` is the whole fix if at most `MAX_INCIDENTAL_LINES`
/// others change. A guard of two lines often comes with a new variable or a log line.
const MIN_WHOLE_FIX_LINES: usize = 2;
const MAX_INCIDENTAL_LINES: usize = 4;
/// What an edit counts for in a fix that is larger than its rule expects.
const OVERSIZE_FACTOR: f32 = 0.8;

/// How much of an edit the reason quotes, so that it fits in a table's row.
const QUOTED_CHARS: usize = 60;

/// An edit or a wording that points to a class.
struct Clue {
    score: f32,
    reason: String,
}

/// The cause of a fix whose files were parsed.
pub fn judge(message: &str, files: &[&EditSummary]) -> Cause {
    match best_cause(message, files) {
        Some(cause) => cause,
        None => unclassified("neither its edits nor its message point to one cause"),
    }
}

/// The cause of a fix whose files were not parsed, for the reason `why_unparsed`.
pub fn judge_by_message(message: &str, why_unparsed: &str) -> Cause {
    let mut cause = match best_cause(message, &[]) {
        Some(cause) => cause,
        None => unclassified("the message names no cause"),
    };
    cause.reason += &format!(" (message alone: {why_unparsed})");
    cause
}

/// The words by which a message says that the bug was severe, such as "crash".
pub fn severe_words(message: &str) -> Option<String> {
    let words = WORDING.severe.find(&text::clip(message, BODY_CHARS))?;
    Some(words.to_lowercase())
}

fn unclassified(reason: &str) -> Cause {
    Cause {
        class: CauseClass::Unclassified,
        basis: CauseBasis::None,
        reason: reason.to_owned(),
    }
}

/// Of classes with equal scores, the one that comes first in `edits.toml` wins.
fn best_cause(message: &str, files: &[&EditSummary]) -> Option<Cause> {
    let (subject, body) = message
        .trim_start()
        .split_once('\n')
        .unwrap_or((message, ""));
    let body = text::clip(body, BODY_CHARS).replace('\n', " ");

    let changed_lines: usize = files.iter().map(|file| file.changed_lines()).sum();
    let mut best = None;
    let mut best_score = 0.0;
    for rules_of_class in EDIT_RULES.chunk_by(|a, b| a.class == b.class) {
        let class = rules_of_class[0].class;
        let edit = strongest_edit(rules_of_class, files);
        let wording = strongest_wording(class, subject, &body);
        if changed_lines > MAX_LINES_FOR_EDIT_ALONE && score_of(&wording) < AGREEING_SCORE {
            continue;
        }
        let score = score_of(&edit) + score_of(&wording);
        if score >= DECIDING_SCORE && score > best_score {
            best = cause_from(class, edit, wording);
            best_score = score;
        }
    }
    best
}

fn strongest_edit(rules: &[EditRule], files: &[&EditSummary]) -> Option<Clue> {
    let changed_lines: usize = files.iter().map(|file| file.changed_lines()).sum();
    let removed_lines: usize = files.iter().map(|file| file.removed_lines()).sum();
    let mut strongest = None;
    let mut explained_lines = 0;
    for file in files {
        let mut matching = Vec::new();
        for rule in rules {
            let score = weight_in_fix(rule, changed_lines, removed_lines);
            for edit in file.edits() {
                if rule.matches(edit, file.family()) {
                    let reason = describe_edit(rule, edit);
                    keep_stronger(&mut strongest, Clue { score, reason });
                    matching.push(edit);
                }
            }
        }
        explained_lines += file.lines_explained_by(&matching);
    }
    let mut clue = strongest?;
    clue.score *= share_factor(explained_lines, changed_lines);
    Some(clue)
}

fn weight_in_fix(rule: &EditRule, changed_lines: usize, removed_lines: usize) -> f32 {
    let changes_too_much = rule.most_lines.is_some_and(|most| changed_lines > most);
    let removes_too_much = rule.most_removed.is_some_and(|most| removed_lines > most);
    if changes_too_much || removes_too_much {
        return rule.weight * OVERSIZE_FACTOR;
    }
    rule.weight
}

fn describe_edit(rule: &EditRule, edit: &SyntaxEdit) -> String {
    let code = edit.text.trim().trim_start_matches('.');
    format!("{}: `{}`", rule.says, text::clip(code, QUOTED_CHARS))
}

/// What edits count for, by how much of the fix they account for.
fn share_factor(explained_lines: usize, changed_lines: usize) -> f32 {
    let is_whole_fix = explained_lines >= MIN_WHOLE_FIX_LINES
        && changed_lines <= explained_lines + MAX_INCIDENTAL_LINES;
    let share = explained_lines as f32 / changed_lines.max(1) as f32;
    if is_whole_fix || share >= MAJOR_SHARE {
        1.0
    } else if share >= PARTIAL_SHARE {
        PARTIAL_FACTOR
    } else {
        MINOR_FACTOR
    }
}

fn strongest_wording(class: CauseClass, subject: &str, body: &str) -> Option<Clue> {
    let mut strongest = None;
    for rule in WORDING.rules.iter().filter(|rule| rule.class == class) {
        if let Some(words) = rule.find(subject) {
            keep_stronger(&mut strongest, wording_clue(&words, rule.weight));
        } else if let Some(words) = rule.find(body) {
            let score = rule.weight * BODY_FACTOR;
            keep_stronger(&mut strongest, wording_clue(&words, score));
        }
    }
    strongest
}

fn wording_clue(words: &str, score: f32) -> Clue {
    Clue {
        score,
        reason: format!("the message says \"{words}\""),
    }
}

fn keep_stronger(strongest: &mut Option<Clue>, clue: Clue) {
    if clue.score > score_of(strongest) {
        *strongest = Some(clue);
    }
}

fn score_of(clue: &Option<Clue>) -> f32 {
    clue.as_ref().map_or(0.0, |clue| clue.score)
}

fn cause_from(class: CauseClass, edit: Option<Clue>, wording: Option<Clue>) -> Option<Cause> {
    match (edit, wording) {
        (Some(edit), Some(wording)) => Some(Cause {
            class,
            basis: CauseBasis::SyntaxAndMessage,
            reason: format!("{}; {}", edit.reason, wording.reason),
        }),
        (Some(edit), None) => Some(Cause {
            class,
            basis: CauseBasis::Syntax,
            reason: edit.reason,
        }),
        (None, Some(wording)) => Some(Cause {
            class,
            basis: CauseBasis::Message,
            reason: wording.reason,
        }),
        (None, None) => None,
    }
}
