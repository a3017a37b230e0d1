//! Finds the phrases of the cue tables in a run of words.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::words::{self, Stem, Word, stem};

/// Words that a `*` in a phrase may skip.
const GAP: usize = 3;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::parse(&[
        include_str!("cues/verbs.txt"),
        include_str!("cues/wording.txt"),
    ])
});

/// Phrases that mean the same to the classifier and share a weight.
#[derive(Debug)]
pub struct Family {
    pub name: &'static str,
    pub role: Role,
    /// Completes "the subject ..." or "the body ...".
    pub says: &'static str,
    /// Its weight in a subject and in a body before training.
    pub priors: [f32; 2],
}

/// How the firm rules may use a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Matches only where a subject or a clause of the body starts.
    Verb,
    /// Names wrong behaviour beyond doubt.
    Defect,
    /// Names work that corrects no behaviour.
    Chore,
    /// Only adds its weight.
    Hint,
    /// Only hides a shorter phrase.
    Neutral,
}

/// A phrase found in a message.
pub struct Match {
    pub family: usize,
    pub words: Range<usize>,
}

#[derive(Clone, Copy)]
enum Step {
    /// One of `stems[start..end]`.
    OneOf(u16, u16),
    Gap,
    ClauseEnd,
}

/// A phrase under one of its first words. Small, since every run of the program builds these.
struct Phrase {
    family: u16,
    /// What follows the first word, in `steps`.
    rest: Range<u16>,
    /// Another phrase with the same first word.
    next: Option<u16>,
}

struct Lexicon {
    families: Vec<Family>,
    phrases: Vec<Phrase>,
    steps: Vec<Step>,
    stems: Vec<Stem>,
    /// By first word, and whether the phrases are verbs.
    heads: FxHashMap<(Stem, bool), Head>,
}

/// The phrases that share a first word.
#[derive(Default)]
struct Head {
    first: Option<u16>,
    /// The [`bit`] of every word that may come second, which turns most text away at once.
    seconds: u64,
}

fn bit(stem: Stem) -> u64 {
    1 << (stem % 64)
}

pub fn families() -> &'static [Family] {
    &LEXICON.families
}

/// The verb phrase that starts at `words[at]`.
pub fn verb_at(words: &[Word], at: usize) -> Option<Match> {
    LEXICON.longest(words, at, true).map(|(found, _)| found)
}

/// Every phrase other than verbs. The longest wins, so "crash reporter" hides "crash".
pub fn phrases(words: &[Word]) -> Vec<Match> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < words.len() {
        match LEXICON.longest(words, at, false) {
            Some((phrase, has_gap)) => {
                at = if has_gap { at + 1 } else { phrase.words.end };
                found.push(phrase);
            }
            None => at += 1,
        }
    }
    found
}

impl Lexicon {
    fn parse(tables: &[&'static str]) -> Lexicon {
        let mut lexicon = Lexicon {
            families: Vec::with_capacity(96),
            phrases: Vec::with_capacity(2048),
            steps: Vec::with_capacity(1024),
            stems: Vec::with_capacity(1536),
            heads: FxHashMap::with_capacity_and_hasher(1500, FxBuildHasher),
        };
        for line in tables.iter().flat_map(|table| table.lines()) {
            if let Some(header) = line.strip_prefix('@') {
                lexicon.families.push(Family::parse(header));
            } else if !line.starts_with('#') && !line.is_empty() {
                for phrase in line.as_bytes().split(|byte| *byte == b',') {
                    lexicon.add(phrase.trim_ascii());
                }
            }
        }
        lexicon
    }

    fn add(&mut self, phrase: &[u8]) {
        let choices = |part| <[u8]>::split(part, |byte| *byte == b'/').map(words::stem_bytes);
        let mut parts = phrase.split(|byte| *byte == b' ');
        let first = parts.next().unwrap_or_default();
        let start = self.steps.len() as u16;
        for part in parts {
            let from = self.stems.len() as u16;
            self.steps.push(match part {
                b"*" => Step::Gap,
                b"$" => Step::ClauseEnd,
                _ => {
                    self.stems.extend(choices(part));
                    Step::OneOf(from, self.stems.len() as u16)
                }
            });
        }
        let family = self.families.len() as u16 - 1;
        let is_verb = self.families[usize::from(family)].role == Role::Verb;
        let seconds = match self.steps.get(usize::from(start)) {
            Some(Step::OneOf(from, to)) => self.stems[usize::from(*from)..usize::from(*to)]
                .iter()
                .fold(0, |bits, stem| bits | bit(*stem)),
            _ => u64::MAX,
        };
        for stem in choices(first) {
            let head = self.heads.entry((stem, is_verb)).or_default();
            head.seconds |= seconds;
            let next = head.first.replace(self.phrases.len() as u16);
            self.phrases.push(Phrase {
                family,
                rest: start..self.steps.len() as u16,
                next,
            });
        }
    }

    /// The match with most steps at `words[at]`, and whether it has a gap.
    fn longest(&self, words: &[Word], at: usize, verbs: bool) -> Option<(Match, bool)> {
        let phrase = |index: u16| &self.phrases[usize::from(index)];
        let head = self.heads.get(&(words.get(at)?.stem, verbs))?;
        let first = head.first.filter(|_| {
            words
                .get(at + 1)
                .is_none_or(|second| head.seconds & bit(second.stem) != 0)
        })?;
        std::iter::successors(Some(phrase(first)), |current| current.next.map(phrase))
            .filter_map(|each| {
                let steps = &self.steps[each.rest.start.into()..each.rest.end.into()];
                let words = at..self.follow(steps, words, at + 1)?;
                Some((
                    Match {
                        family: each.family.into(),
                        words,
                    },
                    steps,
                ))
            })
            .max_by_key(|(_, steps)| steps.len())
            .map(|(found, steps)| (found, steps.iter().any(|step| matches!(step, Step::Gap))))
    }

    /// Where `steps` end when they match from `words[at]` within one clause.
    fn follow(&self, steps: &[Step], words: &[Word], at: usize) -> Option<usize> {
        let Some((step, rest)) = steps.split_first() else {
            return Some(at);
        };
        let in_clause = |at: usize| words.get(at).filter(|word| !word.opens_clause);
        match *step {
            Step::OneOf(start, end) => {
                in_clause(at)
                    .filter(|word| self.stems[start.into()..end.into()].contains(&word.stem))?;
                self.follow(rest, words, at + 1)
            }
            Step::Gap => (at..=at + GAP)
                .take_while(|at| in_clause(*at).is_some())
                .find_map(|at| self.follow(rest, words, at)),
            Step::ClauseEnd => in_clause(at).is_none().then_some(at),
        }
    }
}

impl Family {
    /// `NAME ROLE SUBJECT_PRIOR BODY_PRIOR SAYS...`
    fn parse(header: &'static str) -> Family {
        let mut fields = header.splitn(5, ' ');
        let mut next = || fields.next().unwrap_or_default();
        let name = next();
        let role = match next() {
            "verb" => Role::Verb,
            "defect" => Role::Defect,
            "chore" => Role::Chore,
            "neutral" => Role::Neutral,
            _ => Role::Hint,
        };
        let priors = [next(), next()].map(|weight| weight.parse().unwrap_or(0.0));
        Family {
            name,
            role,
            says: next(),
            priors,
        }
    }
}

/// Stems of a space-separated list, for word classes that carry no weight.
pub fn class(list: &str) -> Vec<Stem> {
    list.split_ascii_whitespace().map(stem).collect()
}
