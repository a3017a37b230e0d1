//! Collects the cues of a message's title: its prefixes, its phrases and its form.
//!
//! A *cue* is a phrase or a property of a message that speaks for or against a fix. Cues that mean
//! the same form a *family*, and share a weight.

use std::sync::LazyLock;

use super::evidence::MessageEvidence;
use super::evidence::MessagePart::Subject;
use super::fix_object::FixObject;
use super::passing_mention::{is_passing_mention, is_statement};
use super::verb::leading_verb;
use crate::message::title::{Title, TitlePrefixes};
use crate::message::words::CueFamily::{self, *};
use crate::message::words::{
    self, CODE, CueRole, FIX, ISSUE, PhraseMatch, Stem, Word, stem, stems,
};
use crate::message::work_kind::WorkKind;

/// A sentence of at most this many words is terse: "Update the parser".
const TERSE_WORDS: usize = 3;
/// A cue whose weight before training is at least this says enough, however short the sentence:
/// "Plug leak".
const TELLING_PRIOR: f32 = 1.5;
/// A sentence of at least this many words goes into detail.
const DETAILED_WORDS: usize = 8;
/// The verb of a statement such as "Tailer skips the last line" is among this many first words.
const STATEMENT_VERB_WITHIN: usize = 6;

const AND: Stem = stem("and");

/// Verbs that change what existing code does.
const ADJUSTING_VERBS: &[CueFamily] = &[
    AdjustVerb, EscapeVerb, UseVerb, UpdateVerb, AllowVerb, StateVerb, SkipVerb, CheckVerb,
    StopVerb,
];
/// Wording that stands against the defect which follows it: "Avoid a crash".
const GUARDING: &[CueFamily] = &[
    PreventVerb,
    AvoidVerb,
    DoNotVerb,
    HandleVerb,
    CorrectVerb,
    EscapeVerb,
    StopVerb,
    ResolveVerb,
    RemoveVerb,
    Purpose,
];
/// Wording that says that something is amiss, without naming a defect.
const COMPLAINTS: &[CueFamily] = &[
    Wrong, Failure, Negation, DidNot, Error, Missing, Should, Misbehaves,
];

/// After a word for a chore, these make it a job of the product: "typo detection".
static PRODUCT_JOBS: LazyLock<Vec<Stem>> = LazyLock::new(|| {
    stems(
        "detection detector handling handler parsing parser resolution rendering marker \
         tolerance highlighting",
    )
});

pub fn collect(evidence: &mut MessageEvidence, title: &Title<'_>) {
    evidence.prefixes = title.prefixes;
    mark_prefixes(evidence, &title.prefixes);

    let words = words::split(title.sentence);
    let mut verb = leading_verb(&words, 0);
    if title.prefixes.marks_fix && is_statement(&words) {
        verb = verb.filter(|verb| verb.family != BumpVerb);
    }
    add_phrases(evidence, &words, verb.as_ref());

    evidence.fix_object = fix_object(evidence, &words, verb.as_ref());
    if evidence.fix_object != FixObject::Anything {
        evidence.mark(Subject, ChoreObject);
    }
    if verb.is_none() {
        mark_statements(evidence, &words);
    }
    mark_combinations(evidence);
    mark_length_and_contents(evidence, &words);
}

fn mark_prefixes(evidence: &mut MessageEvidence, prefixes: &TitlePrefixes) {
    if prefixes.marks_fix {
        evidence.mark(Subject, TypedFix);
    }
    if prefixes.closes_issue {
        evidence.mark(Subject, IssuePrefix);
    }
    if prefixes.has_bug_number {
        evidence.mark(Subject, BugNumber);
    }
    if prefixes.has_ticket {
        evidence.mark(Subject, Ticket);
    }
    match prefixes.other_type {
        Some(WorkKind::Chore) => evidence.mark(Subject, TypedChore),
        Some(_) => evidence.mark(Subject, TypedOther),
        None => {}
    }
    if prefixes.scope.is_some() {
        evidence.mark(Subject, OtherScope);
    }
}

fn add_phrases(evidence: &mut MessageEvidence, words: &[Word], verb: Option<&PhraseMatch>) {
    if let Some(verb) = verb {
        evidence.add_phrase(Subject, verb, words);
    }
    for phrase in words::phrases(words) {
        if let Some(verb) = verb {
            let repeats_verb =
                phrase.words.start == verb.words.start && phrase.words.end <= verb.words.end;
            if repeats_verb || is_fixed_as_adjective(words, phrase.words.start) {
                continue;
            }
        }
        if !names_product_job(&phrase, words)
            && !is_passing_mention(&phrase, words, verb, &evidence.prefixes)
        {
            evidence.add_phrase(Subject, &phrase, words);
        }
    }
}

/// Whether `words[position]` is "fixed" inside a clause, as in "parse fixed headers".
fn is_fixed_as_adjective(words: &[Word], position: usize) -> bool {
    let word = &words[position];
    if word.text != "fixed" || word.opens_clause {
        return false;
    }
    let (Some(previous), Some(next)) = (words[..position].last(), words.get(position + 1)) else {
        return false;
    };
    let is_verb = matches!(previous.text, "and" | "also" | "is" | "be");
    let precedes_noun = !next.opens_clause && next.stem != ISSUE;
    !is_verb && precedes_noun
}

fn names_product_job(phrase: &PhraseMatch, words: &[Word]) -> bool {
    let Some(next) = words.get(phrase.words.end) else {
        return false;
    };
    phrase.family.role() == CueRole::Chore && PRODUCT_JOBS.contains(&next.stem)
}

/// Finds the words that say what is fixed, and judges them.
fn fix_object(evidence: &MessageEvidence, words: &[Word], verb: Option<&PhraseMatch>) -> FixObject {
    // "Fix the docs"
    if let Some(verb) = verb
        && evidence.subject_has(&[FixVerb, CorrectVerb])
    {
        return FixObject::of(&words[verb.words.end..]);
    }

    // "Small fix for the docs", or else "docs fix"
    if let Some(position) = words.iter().position(|word| word.stem == FIX) {
        let after = &words[position + 1..];
        if after.first().is_some_and(|next| !next.opens_clause) {
            let object = FixObject::of(after);
            if object != FixObject::Anything {
                return object;
            }
        }
        return FixObject::of(&words[..position]);
    }

    // "fix: docs"
    if evidence.prefixes.marks_fix || evidence.prefixes.closes_issue {
        return FixObject::of(words);
    }
    FixObject::Anything
}

/// A sentence that opens with no verb may be the title of a bug report.
fn mark_statements(evidence: &mut MessageEvidence, words: &[Word]) {
    if evidence.defect_in_subject().is_some() || evidence.subject_has(COMPLAINTS) {
        evidence.mark(Subject, SymptomTitle);
    }
    let follows_ticket = evidence.prefixes.has_ticket || evidence.prefixes.has_bug_number;
    if follows_ticket && states_behaviour(words) {
        evidence.mark(Subject, TicketStatement);
    }
}

/// A ticket's title tells what is ("Tailer skips the last line"), and a commit's what has changed
/// ("Tailer now reads the last line").
fn states_behaviour(words: &[Word]) -> bool {
    if words.iter().any(|word| word.text == "now") {
        return false;
    }
    // The verb of a statement is neither its first word nor its last.
    let end = words.len().saturating_sub(1).min(STATEMENT_VERB_WITHIN);
    for position in 1..end {
        let text = words[position].text;
        let is_present_tense = text.ends_with('s') && words::verb_at(words, position).is_some();
        let is_state = matches!(text, "is" | "are" | "was" | "were" | "gets" | "has" | "may");
        if is_present_tense || is_state {
            return true;
        }
    }
    false
}

/// Marks the pairs of cues that mean more together than apart.
fn mark_combinations(evidence: &mut MessageEvidence) {
    // "[Fix #12] Allow empty lists"
    let changes_design = evidence.subject_has(&[AllowVerb, UseVerb, UpdateVerb, RemoveVerb]);
    if evidence.prefixes.closes_issue && changes_design {
        evidence.mark(Subject, IssueWithChange);
    }
    // "Skip the cache when it is empty"
    if evidence.subject_has(ADJUSTING_VERBS) && evidence.subject_has(&[Condition]) {
        evidence.mark(Subject, VerbWithCase);
    }
    // "Remove a race", but not "Remove the workaround for a race"
    let guards = evidence.subject_has(GUARDING) && !evidence.subject_has(&[Upkeep]);
    if guards && evidence.defect_in_subject().is_some() {
        evidence.mark(Subject, GuardedDefect);
    }
}

fn mark_length_and_contents(evidence: &mut MessageEvidence, words: &[Word]) {
    let has_telling_cue = evidence
        .cues()
        .iter()
        .any(|cue| cue.family.subject_prior() >= TELLING_PRIOR);
    if words.len() <= TERSE_WORDS && !has_telling_cue {
        evidence.mark(Subject, Terse);
    }
    if words.len() >= DETAILED_WORDS {
        evidence.mark(Subject, Detailed);
    }
    for (stem, family) in [(ISSUE, CitesIssue), (CODE, NamesCode), (AND, SeveralThings)] {
        if words.iter().any(|word| word.stem == stem) {
            evidence.mark(Subject, family);
        }
    }
}
