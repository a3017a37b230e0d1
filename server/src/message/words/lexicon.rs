//! Finds the phrases of the cue tables in a run of words.
//!
//! The cue tables, in `cues/`, list the phrases that speak for or against a commit being a fix.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::family::{CUE_TABLES, CueFamily, CueRole};
use super::split::Word;
use super::stem::{Stem, stem};

/// How many words a `*` in a phrase may skip.
const MAX_GAP_WORDS: usize = 3;
/// Room for about as many phrases as the tables hold, so that loading them seldom reallocates.
const EXPECTED_PHRASES: usize = 1500;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

/// A phrase found in a message.
pub struct PhraseMatch {
    pub family: CueFamily,
    /// The positions of its words.
    pub words: Range<usize>,
    /// The phrase has a `*`, so some of those words may not be its own.
    has_gap: bool,
}

/// The verb phrase that starts at `words[start]`.
pub fn verb_at(words: &[Word], start: usize) -> Option<PhraseMatch> {
    LEXICON.longest_match(PhraseKind::Verb, words, start)
}

/// Every phrase other than verbs. The longest wins, so "crash reporter" hides "crash".
pub fn phrases(words: &[Word]) -> Vec<PhraseMatch> {
    let mut found = Vec::new();
    let mut position = 0;
    while position < words.len() {
        let Some(phrase) = LEXICON.longest_match(PhraseKind::Other, words, position) else {
            position += 1;
            continue;
        };
        // The words in a gap may be a phrase of their own.
        position = if phrase.has_gap {
            position + 1
        } else {
            phrase.words.end
        };
        found.push(phrase);
    }
    found
}

/// All phrases, indexed by their first word.
///
/// Every run of the program builds this, so the phrases share a few flat lists and refer to each
/// other by index, and none has an allocation of its own.
struct Lexicon {
    by_first_word: FxHashMap<(Stem, PhraseKind), PhraseChain>,
    phrases: Vec<Phrase>,
    steps: Vec<PhraseStep>,
    choices: Vec<Stem>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PhraseKind {
    Verb,
    Other,
}

/// The phrases that share a first word, linked from the last in the tables to the first.
#[derive(Default)]
struct PhraseChain {
    /// An index into `Lexicon::phrases`.
    last: Option<u16>,
    /// The [`filter_bit`] of every word that may come second. It turns most text away at once.
    second_words: u64,
}

struct Phrase {
    family: CueFamily,
    /// What follows the first word, as a range of `Lexicon::steps`.
    steps: Range<u16>,
    /// The phrase before it in its chain, as an index into `Lexicon::phrases`.
    previous: Option<u16>,
}

enum PhraseStep {
    /// `a/b`: one of the words in this range of `Lexicon::choices`.
    OneOf(Range<u16>),
    /// `*`: a few other words, or none.
    Gap,
    /// `$`: the end of the clause.
    ClauseEnd,
}

impl Lexicon {
    /// The match with most steps at `words[start]`. Of equals, the first in the tables wins.
    fn longest_match(&self, kind: PhraseKind, words: &[Word], start: usize) -> Option<PhraseMatch> {
        let chain = self.by_first_word.get(&(words.get(start)?.stem, kind))?;
        if let Some(second) = words.get(start + 1)
            && chain.second_words & filter_bit(second.stem) == 0
        {
            return None;
        }

        let mut longest = None;
        let mut most_steps = 0;
        let mut next = chain.last;
        while let Some(index) = next {
            let phrase = &self.phrases[usize::from(index)];
            let steps = slice(&self.steps, &phrase.steps);
            if steps.len() >= most_steps
                && let Some(end) = self.match_steps(steps, words, start + 1)
            {
                most_steps = steps.len();
                longest = Some(PhraseMatch {
                    family: phrase.family,
                    words: start..end,
                    has_gap: steps.iter().any(|step| matches!(step, PhraseStep::Gap)),
                });
            }
            next = phrase.previous;
        }
        longest
    }

    /// The position after `steps`, if they match from `words[position]` on within one clause.
    fn match_steps(&self, steps: &[PhraseStep], words: &[Word], position: usize) -> Option<usize> {
        let Some((step, later_steps)) = steps.split_first() else {
            return Some(position);
        };
        match step {
            PhraseStep::OneOf(choices) => {
                let is_match = continues_clause(words, position)
                    && slice(&self.choices, choices).contains(&words[position].stem);
                if !is_match {
                    return None;
                }
                self.match_steps(later_steps, words, position + 1)
            }
            PhraseStep::Gap => (position..=position + MAX_GAP_WORDS)
                .take_while(|after_gap| continues_clause(words, *after_gap))
                .find_map(|after_gap| self.match_steps(later_steps, words, after_gap)),
            PhraseStep::ClauseEnd if continues_clause(words, position) => None,
            PhraseStep::ClauseEnd => Some(position),
        }
    }

    /// Parses the cue tables, and panics on a line that is not well formed.
    fn load() -> Lexicon {
        let mut lexicon = Lexicon {
            by_first_word: FxHashMap::with_capacity_and_hasher(EXPECTED_PHRASES, FxBuildHasher),
            phrases: Vec::with_capacity(EXPECTED_PHRASES),
            steps: Vec::with_capacity(EXPECTED_PHRASES),
            choices: Vec::with_capacity(EXPECTED_PHRASES),
        };
        for table in CUE_TABLES {
            let mut current_family = None;
            for line in table.lines() {
                if let Some(family) = CueFamily::opened_by(line) {
                    current_family = Some(family);
                } else if !line.is_empty() && !line.starts_with('#') {
                    let family = current_family.expect("a cue table opens with an `@name` line");
                    for phrase in line.split(',') {
                        lexicon.add_phrase(family, phrase.trim_ascii());
                    }
                }
            }
        }
        lexicon
    }

    /// Adds a phrase such as `resolve/address * issue/bug`, once under each of its first words.
    fn add_phrase(&mut self, family: CueFamily, phrase: &str) {
        let mut parts = phrase.split(' ');
        let first_words = parts.next().unwrap_or(phrase);

        let steps_start = end_index(&self.steps);
        for part in parts {
            let step = match part {
                "*" => PhraseStep::Gap,
                "$" => PhraseStep::ClauseEnd,
                _ => {
                    let choices_start = end_index(&self.choices);
                    for word in part.split('/') {
                        self.choices.push(checked_stem(word, phrase));
                    }
                    PhraseStep::OneOf(choices_start..end_index(&self.choices))
                }
            };
            self.steps.push(step);
        }
        let steps = steps_start..end_index(&self.steps);

        let kind = match family.role() {
            CueRole::Verb => PhraseKind::Verb,
            _ => PhraseKind::Other,
        };
        let second_words = self.second_word_filter(&steps);
        for word in first_words.split('/') {
            let key = (checked_stem(word, phrase), kind);
            let chain = self.by_first_word.entry(key).or_default();
            chain.second_words |= second_words;
            let previous = chain.last.replace(end_index(&self.phrases));
            self.phrases.push(Phrase {
                family,
                steps: steps.clone(),
                previous,
            });
        }
    }

    /// The bits of the words with which `steps` may start. All are set if any word may come next.
    fn second_word_filter(&self, steps: &Range<u16>) -> u64 {
        let Some(PhraseStep::OneOf(choices)) = slice(&self.steps, steps).first() else {
            return u64::MAX;
        };
        let mut bits = 0;
        for choice in slice(&self.choices, choices) {
            bits |= filter_bit(*choice);
        }
        bits
    }
}

fn continues_clause(words: &[Word], position: usize) -> bool {
    words.get(position).is_some_and(|word| !word.opens_clause)
}

/// The bit that stands for a stem in a 64-bit set. Many stems share each bit.
fn filter_bit(stem: Stem) -> u64 {
    1 << (stem % u64::from(u64::BITS))
}

/// The stem of a word of `phrase`. It panics on one that no text could match, such as the empty
/// word after a stray comma.
fn checked_stem(word: &str, phrase: &str) -> Stem {
    let is_word = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '\'');
    assert!(is_word, "`{word}` is no word in the cue phrase `{phrase}`");
    stem(word)
}

fn slice<'a, T>(list: &'a [T], range: &Range<u16>) -> &'a [T] {
    &list[usize::from(range.start)..usize::from(range.end)]
}

/// The index that the next item of `list` gets.
fn end_index<T>(list: &[T]) -> u16 {
    u16::try_from(list.len()).expect("the cue tables fit 16-bit indices")
}
