//! Scores fixes or files against the words of a query, by BM25 over their several documents.
//!
//! All statistics come from the items that are passed in, so they are those of one head.

use crate::facts::FoundWords;
use crate::message::{SearchWord, SearchWordKind};

/// BM25's `k1`: how soon the repetitions of a word stop adding to a score.
const SATURATION: f64 = 1.5;
/// What a word such as "error" weighs beside others that are as rare.
const GENERAL_WORD_WEIGHT: f64 = 0.4;
/// Both words of a pair count already.
const PAIR_WEIGHT: f64 = 0.5;
/// A word that a larger share of the items have is common...
const COMMON_SHARE: f64 = 0.4;
/// ...unless they are as few as this, as in a young repository.
const FEW_ITEMS: usize = 10;
/// No fix has all the words of a long report, so a share is taken of this many at most.
const MAX_EXPECTED_WORDS: usize = 16;

/// How one of an item's documents counts.
pub(super) struct DocumentWeight {
    /// What one occurrence of a word counts as.
    pub occurrence: f64,
    /// BM25's `b`: from 0, where the document's length is ignored, to 1.
    pub length_penalty: f64,
    /// How much of a word counts as shared, if only this document has it.
    pub share: f64,
}

/// Items whose documents lie side by side among those that were searched.
pub(super) struct SearchedItems<'a> {
    pub first_document: usize,
    pub count: usize,
    /// One for each document of an item.
    pub weights: &'a [DocumentWeight],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Relevance {
    pub score: f64,
    /// The share of the query's words that the item has, where rare words weigh more.
    pub shared: f64,
    /// How many of those words are not general.
    pub specific_words: usize,
    /// How many are not common either.
    pub telling_words: usize,
    /// One of them is a whole identifier that few items have.
    pub has_rare_identifier: bool,
}

/// How much one item has of one word.
struct ItemHit {
    item: usize,
    frequency: f64,
    share: f64,
}

impl SearchedItems<'_> {
    /// The relevance of each item. `found` holds the hits of `words`.
    pub fn relevance(&self, words: &[SearchWord], found: &FoundWords) -> Vec<Relevance> {
        let mean_lengths = self.mean_lengths(found);
        let mut items = vec![Relevance::default(); self.count];
        let mut word_weights = Vec::new();
        for (position, word) in words.iter().enumerate() {
            let hits = self.hits_of(position, found, &mean_lengths);
            let weight = self.weight_of(word, hits.len());
            let is_common =
                hits.len() > FEW_ITEMS && hits.len() as f64 > COMMON_SHARE * self.count as f64;
            let is_rare_identifier =
                word.kind == SearchWordKind::Identifier && hits.len() <= FEW_ITEMS;
            if word.kind != SearchWordKind::Pair {
                word_weights.push(weight);
            }
            for hit in hits {
                let item = &mut items[hit.item];
                item.score += weight * hit.frequency / (hit.frequency + SATURATION);
                item.shared += weight * hit.share;
                item.has_rare_identifier |= is_rare_identifier;
                if !word.is_general() {
                    item.specific_words += 1;
                    item.telling_words += usize::from(!is_common);
                }
            }
        }
        word_weights.sort_by(|one, other| other.total_cmp(one));
        let expected: f64 = word_weights.iter().take(MAX_EXPECTED_WORDS).sum();
        for item in &mut items {
            item.shared /= expected.max(f64::MIN_POSITIVE);
        }
        items
    }

    fn mean_lengths(&self, found: &FoundWords) -> Vec<f64> {
        let mut means = vec![0.0; self.weights.len()];
        let lengths = found.lengths[self.first_document..].chunks(self.weights.len());
        for of_item in lengths.take(self.count) {
            for (mean, length) in means.iter_mut().zip(of_item) {
                *mean += f64::from(*length) / self.count as f64;
            }
        }
        means
    }

    fn hits_of(&self, word: usize, found: &FoundWords, mean_lengths: &[f64]) -> Vec<ItemHit> {
        let documents = self.first_document..self.first_document + self.count * self.weights.len();
        let mut hits: Vec<ItemHit> = Vec::new();
        for hit in &found.hits[word] {
            if !documents.contains(&hit.document) {
                continue;
            }
            let item = (hit.document - self.first_document) / self.weights.len();
            let kind = (hit.document - self.first_document) % self.weights.len();
            let weight = &self.weights[kind];
            let length = f64::from(found.lengths[hit.document]) / mean_lengths[kind];
            let penalty = 1.0 - weight.length_penalty + weight.length_penalty * length;
            let frequency = weight.occurrence * f64::from(hit.count) / penalty;
            match hits.last_mut() {
                Some(last) if last.item == item => {
                    last.frequency += frequency;
                    last.share = last.share.max(weight.share);
                }
                _ => hits.push(ItemHit {
                    item,
                    frequency,
                    share: weight.share,
                }),
            }
        }
        hits
    }

    /// BM25's inverse document frequency. A word that no item has weighs as if one had it.
    fn weight_of(&self, word: &SearchWord, items_with_word: usize) -> f64 {
        let with_word = items_with_word.max(1) as f64;
        let rarity = ((self.count.max(1) as f64 + 1.0) / (with_word + 0.5)).ln();
        if word.is_general() {
            GENERAL_WORD_WEIGHT * rarity
        } else if word.kind == SearchWordKind::Pair {
            PAIR_WEIGHT * rarity
        } else {
            rarity
        }
    }
}

impl Relevance {
    /// An item that shares one telling word must have this share of the query.
    const MIN_SHARE_OF_ONE_WORD: f64 = 0.4;
    /// With more telling words, this share is enough.
    const MIN_SHARE: f64 = 0.25;
    /// With none, it must have about all of the query, as many of a linter's fixes have all of
    /// "false positive".
    const MIN_SHARE_OF_COMMON_WORDS: f64 = 0.9;

    /// Whether the item has more in common with the query than chance gives.
    pub fn is_similar(&self) -> bool {
        match self.telling_words {
            0 => self.specific_words > 0 && self.shared >= Self::MIN_SHARE_OF_COMMON_WORDS,
            1 => self.has_rare_identifier || self.shared >= Self::MIN_SHARE_OF_ONE_WORD,
            _ => self.has_rare_identifier || self.shared >= Self::MIN_SHARE,
        }
    }
}

/// The highest score, by which others are divided. It is never zero.
pub(super) fn best_score(items: &[Relevance]) -> f64 {
    let scores = items.iter().map(|item| item.score);
    scores.fold(f64::MIN_POSITIVE, f64::max)
}
