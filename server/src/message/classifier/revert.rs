//! The rule for reverts: one is a candidate only if its own words give a defect as the reason.
//!
//! `Revert "Fix a crash"` speaks of a crash, but those are the words of the reverted commit.
//!
//! A *candidate* is a commit that is taken for a fix, before other rules look at what it changed.
//! A *cue* is a phrase or a property of a message that speaks for or against a fix.

use super::evidence::{Cue, MessageEvidence};
use super::rules::FirmVerdict;
use crate::message::references::{is_one_of, is_revert_subject, reverted_subject};
use crate::message::title::Title;
use crate::message::words::CueFamily::{self, *};
use crate::message::words::{self, CueRole, FIX};

/// What leads from the thing that is reverted to the reason for reverting it.
#[rustfmt::skip]
const REASON_OPENERS: &[&str] = &[
    " because ", " due to ", " since ", " as ", " which ", " to fix ", " to avoid ", ", ", ": ",
];

/// Wording that is too weak to make a fix elsewhere, but enough as the reason for a revert.
const FAULTS: &[CueFamily] = &[
    Wrong,
    Harmed,
    Failure,
    Blames,
    Reporter,
    Problem,
    Consequence,
    Error,
];

/// The part of a revert's title that does not repeat the reverted commit's. It may be empty.
/// Returns `None` if the title is not that of a revert.
pub fn own_words<'a>(title: &Title<'a>) -> Option<&'a str> {
    // "fix: revert the cache" gives its reason in its type, and is judged like any other fix.
    if title.prefixes.marks_fix && reverted_subject(title.text).is_none() {
        return None;
    }

    if let Some(quoted) = reverted_subject(title.text).or_else(|| reverted_subject(title.sentence))
    {
        let (_, after_quote) = title.text.rsplit_once(quoted)?;
        return Some(after_quote.trim_start_matches(['"', '\'']));
    }

    let (verb, object) = title.sentence.split_once(' ')?;
    // "Undo" and "roll back" are also things that a product does, so their object must be a commit.
    let is_revert = is_one_of(verb, "revert reverts reverted reverting reapply")
        || (is_revert_subject(title.sentence) && (object.contains('"') || mentions_fix(object)));
    if !is_revert {
        return None;
    }
    let unquoted = object.rsplit_once('"').map_or(object, |(_, after)| after);
    if !mentions_fix(unquoted) {
        return Some(unquoted);
    }

    // In "Revert the fix for the crash", the crash belongs to the reverted commit.
    let reason_start = REASON_OPENERS
        .iter()
        .filter_map(|opener| unquoted.find(opener))
        .min();
    Some(&unquoted[reason_start.unwrap_or(unquoted.len())..])
}

fn mentions_fix(text: &str) -> bool {
    words::split(text).iter().any(|word| word.stem == FIX)
}

/// `evidence` holds the cues of the revert's own words and of its body.
pub fn judge(evidence: &MessageEvidence) -> FirmVerdict {
    match stated_fault(evidence.cues()) {
        Some(cue) => FirmVerdict::candidate(format!("a revert for a defect: {}", cue.describe())),
        None => FirmVerdict::no_candidate("a revert that gives no defect as its reason"),
    }
}

fn stated_fault(cues: &[Cue]) -> Option<&Cue> {
    // What was "accidentally" committed need not have been wrong.
    let defect = cues
        .iter()
        .find(|cue| cue.family.role() == CueRole::Defect && cue.quote != "accidentally");
    if defect.is_some() {
        return defect;
    }
    // In "It broke the tests" the fault is not the product's.
    let is_about_build = cues
        .iter()
        .any(|cue| matches!(cue.family, Compile | Lint | Tests));
    if is_about_build {
        return None;
    }
    cues.iter().find(|cue| FAULTS.contains(&cue.family))
}
