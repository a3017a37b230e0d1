//! Collects the cues of a message's description: its phrases, its trailers and its form.
//!
//! A *cue* is a phrase or a property of a message that speaks for or against a fix. Cues that mean
//! the same form a *family*, and share a weight.

use super::evidence::MessageEvidence;
use super::evidence::MessagePart::Body;
use super::verb::leading_verb;
use crate::message::description::Description;
use crate::message::prose::{self, Prose};
use crate::message::references::blamed_commits;
use crate::message::words::CueFamily::{self, *};
use crate::message::words::{self, CueRole, HASH, ISSUE, Word};

/// A body that speaks of faults this often keeps returning to one.
const MANY_FAULTS: usize = 3;
/// A body of at least this many words is long.
const LONG_BODY_WORDS: usize = 30;

/// `evidence` must already hold the cues of the subject.
pub fn collect(evidence: &mut MessageEvidence, description: &Description) {
    // A list under a feature names the steps of that work, among them fixes to its own drafts.
    let description = if evidence.subject_has(&[AddVerb, FeatureVerb]) {
        prose::before_first_list(&description.own).to_owned()
    } else {
        format!("{}\n{}", description.own, description.of_other_commits)
    };
    let prose = Prose::parse(&description);
    let words = words::split(&prose.text);
    evidence.body_word_count = words.len();

    add_verbs(evidence, &words);
    add_phrases(evidence, &words);
    if prose.credits_reporter {
        evidence.mark(Body, Reporter);
    }
    if prose.ticks_bug_fix {
        evidence.mark(Body, TickedFix);
    }
    let cites_commit =
        words.iter().any(|word| word.stem == HASH) || description.contains("/commit/");
    if cites_commit {
        evidence.mark(Body, CitesCommit);
    }
    if words.len() >= LONG_BODY_WORDS {
        evidence.mark(Body, LongBody);
    }
    if cites_commit && !blamed_commits(&description).is_empty() {
        evidence.mark(Body, Blames);
    }
}

/// Adds the verb that opens each sentence.
fn add_verbs(evidence: &mut MessageEvidence, words: &[Word]) {
    for (position, word) in words.iter().enumerate() {
        if !word.opens_sentence {
            continue;
        }
        let Some(verb) = leading_verb(words, position) else {
            continue;
        };
        // "Fixes #12" closes features too, so it is weighed as a phrase of its own.
        let closes_issue = words
            .get(verb.words.end)
            .is_some_and(|next| next.stem == ISSUE);
        if !closes_issue {
            evidence.add_phrase(Body, &verb, words);
        }
    }
}

/// Adds the phrases other than verbs, and marks how early and how often they speak of a fault.
fn add_phrases(evidence: &mut MessageEvidence, words: &[Word]) {
    let first_sentence_end = first_sentence_length(words);
    let mut fault_count = 0;
    let mut opens_with_fault = false;
    for phrase in words::phrases(words) {
        if speaks_of_fault(phrase.family) {
            fault_count += 1;
            opens_with_fault |= phrase.words.start < first_sentence_end;
        }
        evidence.add_phrase(Body, &phrase, words);
    }
    if opens_with_fault {
        evidence.mark(Body, OpensWithFault);
    }
    if fault_count >= MANY_FAULTS {
        evidence.mark(Body, ManyFaults);
    }
}

fn first_sentence_length(words: &[Word]) -> usize {
    let later_words = words.iter().skip(1);
    1 + later_words.take_while(|word| !word.opens_sentence).count()
}

fn speaks_of_fault(family: CueFamily) -> bool {
    family.role() == CueRole::Defect || matches!(family, Wrong | Failure | Fix)
}
