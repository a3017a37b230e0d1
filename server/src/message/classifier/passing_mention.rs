//! Tells a chore that a subject is about from a word that it only uses in passing.
//!
//! "fix: satisfy ruff" is about lint, while "fix: parse ruff output" is not. Such a word must not
//! overrule a plain "fix".

use std::sync::LazyLock;

use super::verb::is_predicate;
use crate::message::title::TitlePrefixes;
use crate::message::words::CueFamily::{self, *};
use crate::message::words::{CueRole, PhraseMatch, Stem, Word, stem, stems};

/// The verb of a statement such as "pedantic mode ignores the flag" is among this many first words.
const PREDICATE_WITHIN: usize = 4;

/// Verbs that say what the product now does.
const BEHAVIOUR_VERBS: &[CueFamily] = &[
    AdjustVerb,
    StateVerb,
    RespectVerb,
    EscapeVerb,
    HandleVerb,
    CheckVerb,
    AllowVerb,
    FeatureVerb,
];

/// Words that leave no doubt of a chore, whatever the verb: "handle clippy warnings".
static CHORE_WORDS: LazyLock<Vec<Stem>> = LazyLock::new(|| {
    stems(
        "typo spelling warning error issue violation offense offence complaint failure lint \
         finding suggestion happy happier unused style bump",
    )
});
/// Common English words that are none in the languages whose words are translated.
static ENGLISH_WORDS: LazyLock<Vec<Stem>> =
    LazyLock::new(|| stems("the of when with from and not after while without"));

/// Whether `phrase` would mark the subject as a chore, but is not what the subject is about.
pub fn is_passing_mention(
    phrase: &PhraseMatch,
    words: &[Word],
    verb: Option<&PhraseMatch>,
    prefixes: &TitlePrefixes,
) -> bool {
    if phrase.family.role() != CueRole::Chore {
        return false;
    }
    let tells_behaviour = verb.is_some_and(|verb| {
        BEHAVIOUR_VERBS.contains(&verb.family) && verb.words.end <= phrase.words.start
    });
    // A foreign word in an English sentence is a name.
    if is_translated(&words[phrase.words.start]) {
        return tells_behaviour || words.iter().any(|word| ENGLISH_WORDS.contains(&word.stem));
    }
    let names_chore = words.iter().any(|word| CHORE_WORDS.contains(&word.stem));
    prefixes.marks_fix && (is_statement(words) || (tells_behaviour && !names_chore))
}

/// Whether the sentence tells what a thing with a name of several words does: "upgrade button does
/// nothing". The first of those words is then neither a verb nor the topic.
pub fn is_statement(words: &[Word]) -> bool {
    for (position, word) in words.iter().enumerate().take(PREDICATE_WITHIN).skip(1) {
        if word.opens_clause || matches!(word.text, "that" | "which" | "it" | "in" | "as") {
            return false;
        }
        if is_predicate(word) {
            return position > 1;
        }
    }
    false
}

fn is_translated(word: &Word) -> bool {
    word.stem == stem("typo") && stem(&word.text.to_lowercase()) != word.stem
}
