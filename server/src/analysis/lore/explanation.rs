//! Scores the sentences of a message's body by how much they explain.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::section::Section;
use super::tense::describes_fault;
use super::wording::{key_words, words_and_names};
use crate::message::{self, pattern::wording_patterns};

/// The score of a plain sentence, with nothing for or against it.
pub const PLAIN_SENTENCE: f32 = 1.0;
/// A sentence that scores less is no explanation, except in a revert.
const MIN_SCORE: f32 = -0.45;

/// A longer text is hard to read in a table, so two sentences are joined only up to this length.
pub const MAX_TEXT_BYTES: usize = 380;
/// A sentence needs this many key words, and of them this many that the title lacks.
const MIN_KEY_WORDS: usize = 3;
const MIN_NEW_KEY_WORDS: usize = 2;
/// A sentence with fewer key words than this says little.
pub const SUBSTANTIAL_KEY_WORDS: usize = 5;
/// A shorter word, such as "iOS", is too often no name of code.
const MIN_CODE_NAME_BYTES: usize = 4;

/// What a sentence loses when it needs the one before it, which is then quoted with it.
const JOINED_PENALTY: f32 = 0.3;
/// What a sentence loses when it refers to something that is not quoted with it.
const DANGLING_PENALTY: f32 = 1.5;
/// Later sentences take more of the message for granted, so each of the first few loses this.
const POSITION_PENALTY: f32 = 0.08;
const MAX_PENALISED_POSITION: usize = 10;

wording_patterns! {
    /// The sentence says why.
    REASON = r"
        \b( because | otherwise | so\ that | in\ order\ to | to\ (avoid|prevent|ensure|keep)
            | due\ to | caus(e|es|ed|ing) | le(ads?|d|ading)\ to | result(s|ed|ing)\ in
            | which\ means | therefore | thus | the\ (reason|problem) | broke | breaks
            | since\ (it|the|we|they|a) | as\ (it|they|this) )\b
        | ,\ (so|since)\b";
    /// The sentence says what must hold.
    RULE = r"
        \b( must | never | always | ha(s|ve)\ to | needs?\ to | cannot | can't | requires?
            | assumes? | expects? | relies | guarantee\w* | (un|not\ )safe | should(\ not|n't)?
            | only\ (when|if|after) )\b";
    /// The sentence says how the code behaves.
    BEHAVIOUR = r"
        \b( may | can | does\ not | doesn't | do\ not | is\ not | returns | instead\ of
            | rather\ than | now | no\ longer )\b";
    /// Backticks, a call, `camelCase` or `snake_case`.
    CODE = r"`[^`]+` | \w\(\) | (?-i:\b[a-z]+[A-Z]\w+|\b\w+_\w+)";
    /// The sentence says what a caller has to know about a changed contract.
    NEWS_FOR_CALLERS = r"\b(breaking|no\ longer|removed?|renamed?|instead|attack\w*|must)\b";
    /// The sentence says how the fault was cured.
    REMEDY = r"\b(now|the\ (fix|solution)\ is|(fix|avoid|solve)\ (this|that|it)\ by)\b";

    /// The sentence speaks of the author, the review or the patch series, and not of the code.
    ABOUT_PROCESS = r"
        \b( (?-i:I) | my | me | tests? | tested
            | (next|previous|subsequent|following|preceding|later|parent|future|upcoming)
                \ (commit|patch|change|step)\w*
            | this\ series | review\w* | todo | probably | maybe | hopefully | not\ sure | seems?
            | reported | noticed | while\ at\ it | for\ now | will\ soon | about\ to | prepar\w+
            | lint\w* | comments? | docs? | documentation )\b
        | \?$ | https?: | cosmetic | no\ functional | no\ longer\ (used|needed) | we\ had\ to
        | should(\ not|n't)\ (cause|affect|matter|change)
        | \b(harmless|marginal|readab\w+|nicer|cleaner)\b";
    /// The sentence speaks of the code before the change.
    ABOUT_THE_PAST = r"
        \b( previously | currently | used\ to | before\ this | at\ the\ moment | right\ now
            | until\ now | today | historically | originally | was | were | had | prior )\b
        | \b[0-9a-f]{7,40}\b";
    COMPLAINT = r"
        \b( unfortunately | tedious | awkward | unnecessar\w+ | confusing | cumbersome
            | not\ very | we\ already | a\ bit | somewhat )\b";

    /// The text starts in the middle of a sentence.
    FRAGMENT = r"^(?-i:from|which|and|or|but|that|of|with|as|than|into|by|where|so)\ ";
    /// The sentence opens with words that point to the sentence before it.
    REFERS_BACK = r"
        ^( this | that | these | those | it | they | but | however | so | thus | therefore | hence
            | instead | otherwise | also | as\ such | as\ a\ result | consequently | and | then
            | such | notably | although | both | here | additionally | moreover | furthermore
            | likewise | in\ other\ words | as\ a\ (\w+\ )?side\ effect | for\ instance
            | in\ (reality|particular|addition) | for\ (this|that|example) | further | similarly
            | in\ (this|that|which)\ case | doing\ so | because\ of\ (this|that)
            | the\ (reason|problem|latter|former|same)
            | (fix|avoid|solve|address|do)\ (this|that|it|so) | to\ (fix|avoid)\ (this|that) )\b";
    /// The opening "this" points to the commit, and so needs no sentence before it.
    REFERS_TO_COMMIT = r"^this\ (commit|patch|change|pr|pull\ request)\b";
}

/// A sentence, maybe with the one before it, and how much it explains.
pub struct Explanation {
    pub text: String,
    pub score: f32,
    /// The positions of its sentences among those of the body.
    pub positions: RangeInclusive<usize>,
}

/// The sentence of `body` that scores best, and of equals the first. Returns `None` if none
/// explains anything that the title does not say.
pub fn best_explanation(title: &str, body: &str, section: Section) -> Option<Explanation> {
    let mut best: Option<Explanation> = None;
    for found in explanations(title, &message::sentences(body), section) {
        if best.as_ref().is_none_or(|best| found.score > best.score) {
            best = Some(found);
        }
    }
    best
}

/// Each of the sentences that explains something that the title does not say.
pub fn explanations(title: &str, sentences: &[String], section: Section) -> Vec<Explanation> {
    let title_words = key_words(title);
    let mut found = Vec::new();
    for (position, sentence) in sentences.iter().enumerate() {
        if !adds_to_title(sentence, &title_words) {
            continue;
        }
        let explanation = score_in_context(sentences, position, section);
        if explanation.score >= MIN_SCORE || section == Section::AntiPatterns {
            found.push(explanation);
        }
    }
    found
}

fn adds_to_title(sentence: &str, title_words: &BTreeSet<String>) -> bool {
    // The sentence may be the subject of a squashed commit, with a type of its own.
    let words = key_words(&message::headline(sentence));
    words.len() >= MIN_KEY_WORDS && words.difference(title_words).count() >= MIN_NEW_KEY_WORDS
}

/// Scores `sentences[position]`. "This breaks the cache" means nothing alone, so a sentence that
/// refers back is quoted together with the one before it.
fn score_in_context(sentences: &[String], position: usize, section: Section) -> Explanation {
    let sentence = &sentences[position];
    let mut text = sentence.clone();
    let mut first = position;
    let mut context_penalty = 0.0;
    if position > 0 && REFERS_BACK.is_match(sentence) && !REFERS_TO_COMMIT.is_match(sentence) {
        let previous = &sentences[position - 1];
        context_penalty = DANGLING_PENALTY;
        if previous.len() + sentence.len() < MAX_TEXT_BYTES {
            text = format!("{previous} {sentence}");
            first = position - 1;
            let previous_refers_back = position > 1 && REFERS_BACK.is_match(previous);
            if !previous_refers_back && !previous.ends_with(':') {
                context_penalty = JOINED_PENALTY;
            }
        }
    }
    let position_penalty = POSITION_PENALTY * position.min(MAX_PENALISED_POSITION) as f32;
    Explanation {
        positions: first..=position,
        score: score_wording(&text, section) - context_penalty - position_penalty,
        text,
    }
}

/// Adds points for what makes a text worth knowing today, and takes some off for what does not.
/// The points only order the sentences: a reason or a rule outweighs any one small flaw.
fn score_wording(text: &str, section: Section) -> f32 {
    let mut score = PLAIN_SENTENCE;
    if REASON.is_match(text) {
        score += 1.6;
    }
    if RULE.is_match(text) {
        score += 1.4;
    }
    if BEHAVIOUR.is_match(text) {
        score += 0.4;
    }
    if CODE.is_match(text) {
        score += 0.4;
    }
    if section == Section::Contracts && NEWS_FOR_CALLERS.is_match(text) {
        score += 1.0;
    }
    if REMEDY.is_match(text) {
        score += 0.5;
    }

    // Without a full stop or a capital, it is a fragment or the subject of a squashed commit.
    if !text.ends_with(['.', '!', ':', ')', '`']) {
        score -= 0.4;
    }
    let first_word = text.split(' ').next().unwrap_or(text);
    if first_word.starts_with(char::is_lowercase) && !CODE.is_match(first_word) {
        score -= 0.4;
    }
    score -= 1.5 * ABOUT_PROCESS.find_iter(text).take(2).count() as f32;
    // What the code once did is a warning in a pitfall, and anywhere else just false.
    if ABOUT_THE_PAST.is_match(text) {
        score -= match section {
            Section::Pitfalls | Section::AntiPatterns => 1.0,
            _ => 2.0,
        };
    }
    // What a change complains of is what it did away with.
    if section != Section::AntiPatterns && COMPLAINT.is_match(text) {
        score -= 2.0;
    }
    // It announces a list or an example that is not quoted.
    if text.ends_with(':') {
        score -= 2.0;
    }
    if FRAGMENT.is_match(text) {
        score -= 3.0;
    }
    // How the code works now, and why, outlasts how it failed.
    if section != Section::AntiPatterns && describes_fault(text) {
        score -= 0.8;
    }
    if text.len() > MAX_TEXT_BYTES {
        score -= 1.0;
    }
    if key_words(text).len() < SUBSTANTIAL_KEY_WORDS {
        score -= 0.3;
    }
    score
}

/// Whether a text says why, or what must hold.
pub fn gives_reason_or_rule(text: &str) -> bool {
    REASON.is_match(text) || RULE.is_match(text)
}

/// Whether a text speaks of the author or the review, or complains of the code that it replaced.
pub fn is_aside(text: &str) -> bool {
    ABOUT_PROCESS.is_match(text) || COMPLAINT.is_match(text)
}

/// Whether a text opens in the middle of a sentence or of a thought.
pub fn opens_with_reference(text: &str) -> bool {
    FRAGMENT.is_match(text) || (REFERS_BACK.is_match(text) && !REFERS_TO_COMMIT.is_match(text))
}

/// The words of a text that look like names in code.
pub fn code_names(text: &str) -> Vec<&str> {
    words_and_names(text)
        .filter(|word| word.len() >= MIN_CODE_NAME_BYTES && CODE.is_match(word))
        .collect()
}
