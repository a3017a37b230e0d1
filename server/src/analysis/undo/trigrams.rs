//! A small summary of a change, which tells without a diff whether another may be its reverse.
//!
//! A *trigram* is three terms in a row. Putting `if x: return` between `a b` and `c d` gains the
//! trigrams of the guard, and loses `a b c` and `b c d`. Its reverse loses and gains the same ones,
//! wherever the code has moved and however it is laid out.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::tokens::{Term, TermKind, hash_of};
use crate::diff::common;

/// A change of more trigrams is a rewrite, which is kept in no summary.
const MAX_TRIGRAMS: usize = 4_000;
/// Where the neighbouring code has changed since, only one direction matches. That is enough with
/// this many trigrams, if they are at least one in [`ONE_SIDED_ONE_IN`] of either change's.
const MIN_ONE_SIDED: usize = 3;
const ONE_SIDED_ONE_IN: usize = 4;

/// Each list is sorted, and holds a hash once.
#[derive(Default, Serialize, Deserialize)]
pub struct TrigramChange {
    gained: Vec<u32>,
    lost: Vec<u32>,
    /// The words that are more frequent afterwards.
    gained_words: Vec<u32>,
}

impl TrigramChange {
    pub fn between(old: &[Term], new: &[Term]) -> TrigramChange {
        let (old, new) = without_common_ends(old, new);
        let trigrams = Surplus::between(trigrams(&padded(old)), trigrams(&padded(new)));
        TrigramChange {
            gained: trigrams.gained,
            lost: trigrams.lost,
            gained_words: Surplus::between(words(old), words(new)).gained,
        }
    }

    /// What is worth storing of a past change.
    pub fn bounded(mut self) -> TrigramChange {
        if self.gained.len() + self.lost.len() > MAX_TRIGRAMS {
            self.gained.clear();
            self.lost.clear();
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.gained.is_empty() && self.lost.is_empty()
    }

    pub fn gains_word(&self, word: u32) -> bool {
        self.gained_words.binary_search(&word).is_ok()
    }

    pub fn may_reverse(&self, past: &TrigramChange) -> bool {
        let taken_out = common(&self.lost, &past.gained).count();
        let brought_back = common(&self.gained, &past.lost).count();
        (taken_out > 0 && brought_back > 0)
            || is_much_of(taken_out, &past.gained)
            || is_much_of(taken_out, &self.lost)
            || is_much_of(brought_back, &past.lost)
    }
}

pub fn trigrams(terms: &[Term]) -> impl Iterator<Item = u32> + '_ {
    let windows = terms.windows(3);
    windows.map(|three| hash_of(&(three[0].hash, three[1].hash, three[2].hash)))
}

pub fn words(terms: &[Term]) -> impl Iterator<Item = u32> + '_ {
    let words = terms.iter().filter(|term| term.is_word());
    words.map(|term| term.hash)
}

/// The hashes that one list has more often than the other, sorted.
pub struct Surplus {
    pub gained: Vec<u32>,
    pub lost: Vec<u32>,
}

impl Surplus {
    pub fn between(old: impl Iterator<Item = u32>, new: impl Iterator<Item = u32>) -> Surplus {
        let mut balance: FxHashMap<u32, i32> = FxHashMap::default();
        for hash in old {
            *balance.entry(hash).or_default() -= 1;
        }
        for hash in new {
            *balance.entry(hash).or_default() += 1;
        }
        let mut gained = Vec::new();
        let mut lost = Vec::new();
        for (hash, count) in balance {
            if count > 0 {
                gained.push(hash);
            } else if count < 0 {
                lost.push(hash);
            }
        }
        gained.sort_unstable();
        lost.sort_unstable();
        Surplus { gained, lost }
    }
}

/// A term at the very start or end of a file would otherwise be in one trigram only, or in none.
fn padded(terms: &[Term]) -> Vec<Term> {
    let edge = [Term {
        hash: 0,
        kind: TermKind::Delimiter,
        line: 0,
    }; 2];
    [&edge, terms, &edge].concat()
}

fn is_much_of(matched: usize, trigrams: &[u32]) -> bool {
    let is_all = matched > 0 && matched == trigrams.len();
    is_all || (matched >= MIN_ONE_SIDED && matched * ONE_SIDED_ONE_IN >= trigrams.len())
}

/// Both versions from two terms before their first difference to two after their last.
fn without_common_ends<'a>(old: &'a [Term], new: &'a [Term]) -> (&'a [Term], &'a [Term]) {
    let from_start = old.iter().zip(new);
    let prefix = from_start.take_while(|(a, b)| a.hash == b.hash).count();
    let from_end = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
    let suffix = from_end.take_while(|(a, b)| a.hash == b.hash).count();
    let start = prefix.saturating_sub(2);
    let cut = suffix.saturating_sub(2);
    (&old[start..old.len() - cut], &new[start..new.len() - cut])
}
