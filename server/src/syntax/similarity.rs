//! How alike two symbols are, by their tokens.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::diff;
use crate::languages::lexer::{Lexer, TokenKind};
use crate::languages::style::Style;
use crate::model::{Sketch, Symbol};

/// How many hash functions a [`Sketch`] keeps a byte of.
const SKETCH_BYTES: usize = 32;

/// The hashes of a symbol's features, sorted.
///
/// A feature is a name or a literal, alone or with the token on one side of it. `a + 1` gives
/// `a`, `a +`, `+ 1` and `1`. Keywords and punctuation alone say nothing about a function.
pub struct SymbolFeatures(Vec<u32>);

impl SymbolFeatures {
    /// The symbol's own name is left out, so that a rename changes nothing.
    pub fn of(symbol: &Symbol, text: &[u8], style: &Style) -> SymbolFeatures {
        let mut features = unsorted_features(symbol, text, style);
        features.sort_unstable();
        SymbolFeatures(features)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The Dice coefficient, from 0 to 1. Two symbols without any features are alike.
    pub fn similarity(&self, other: &SymbolFeatures) -> f32 {
        match self.count() + other.count() {
            0 => 1.0,
            total => 2.0 * diff::common(&self.0, &other.0).count() as f32 / total as f32,
        }
    }

    pub fn sketch(&self) -> Sketch {
        // A repeated feature changes no minimum.
        sketch_of(self.0.chunk_by(u32::eq).map(|repeats| repeats[0]))
    }

    /// A bound that the similarity cannot exceed, from the counts alone.
    pub fn max_similarity(&self, other: &SymbolFeatures) -> f32 {
        let most_in_common = self.count().min(other.count());
        (2 * most_in_common + 1) as f32 / (self.count() + other.count() + 1) as f32
    }
}

/// Gives a symbol the sketch by which it is recognised later, without its text.
pub fn add_sketch(symbol: &mut Symbol, text: &[u8], style: &Style) {
    if symbol.kind.holds_fixes() {
        symbol.sketch = sketch_of(unsorted_features(symbol, text, style));
    }
}

fn unsorted_features(symbol: &Symbol, text: &[u8], style: &Style) -> Vec<u32> {
    let mut features = Vec::new();
    let mut previous_hash = 0;
    let mut previous_is_distinctive = false;
    for token in Lexer::new(symbol.source(text), style).code() {
        let is_own_name = token.text == symbol.name.as_bytes();
        let hash = hash_of(if is_own_name { b"" } else { token.text });
        let is_distinctive =
            token.kind != TokenKind::Punctuation && !is_own_name && !is_keyword(token.text);
        if is_distinctive {
            features.push(hash);
        }
        if is_distinctive || previous_is_distinctive {
            features.push(hash_of_pair(previous_hash, hash));
        }
        previous_hash = hash;
        previous_is_distinctive = is_distinctive;
    }
    features
}

/// A MinHash: for each of several hash functions, one byte of the least hash of any feature.
/// The more features two symbols share, the more of these bytes are equal.
fn sketch_of(features: impl IntoIterator<Item = u32>) -> Sketch {
    let multipliers: [u32; SKETCH_BYTES] = std::array::from_fn(multiplier);
    let mut minimums = [u32::MAX; SKETCH_BYTES];
    for feature in features {
        for (minimum, multiplier) in minimums.iter_mut().zip(multipliers) {
            *minimum = feature.wrapping_mul(multiplier).min(*minimum);
        }
    }
    // The top byte of a minimum is mostly zero, so it is scrambled first.
    Sketch(minimums.map(|minimum| (minimum.wrapping_mul(0x85eb_ca6b) >> 24) as u8))
}

fn hash_of(token: &[u8]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(token);
    hasher.finish() as u32
}

fn hash_of_pair(first: u32, second: u32) -> u32 {
    first.rotate_left(13).wrapping_mul(0x9e37_79b1) ^ second
}

/// The odd number by which one of a sketch's hash functions multiplies.
fn multiplier(index: usize) -> u32 {
    let index = index as u32;
    (index + 1).wrapping_mul(0x9e37_79b9).rotate_left(index) | 1
}

/// Whether it is one of the words, from any language, that unrelated functions have in common.
#[rustfmt::skip]
fn is_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"fn" | b"def" | b"func" | b"fun" | b"function" | b"class" | b"struct" | b"end"
            | b"pub" | b"public" | b"private" | b"protected" | b"export" | b"Override" | b"throws"
            | b"static" | b"final" | b"const" | b"let" | b"var" | b"val" | b"async" | b"new"
            | b"return" | b"if" | b"else" | b"self" | b"this" | b"void" | b"int"
    )
}
