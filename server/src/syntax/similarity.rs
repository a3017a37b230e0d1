//! How alike two symbols are, by their tokens.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::lexer::{Class, Lexer};
use super::styles::Style;
use crate::diff;
use crate::model::{Sketch, Symbol};

/// A symbol's names and literals, alone and with their neighbours; sorted.
pub struct Fingerprint(Vec<u32>);

/// Words that any two functions have in common.
fn is_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"fn"
            | b"def"
            | b"func"
            | b"fun"
            | b"function"
            | b"pub"
            | b"public"
            | b"private"
            | b"protected"
            | b"static"
            | b"final"
            | b"const"
            | b"let"
            | b"var"
            | b"val"
            | b"return"
            | b"if"
            | b"else"
            | b"self"
            | b"this"
            | b"void"
            | b"int"
            | b"end"
            | b"export"
            | b"async"
            | b"new"
            | b"class"
            | b"struct"
            | b"Override"
            | b"throws"
    )
}

impl Fingerprint {
    /// The symbol's own name is left out, so that a rename changes nothing.
    pub fn of(symbol: &Symbol, text: &[u8], style: &Style) -> Fingerprint {
        let mut features = Vec::new();
        let (mut previous, mut previous_tells) = (0_u32, false);
        for token in
            Lexer::new(symbol.source(text), style).filter(|token| token.class != Class::Comment)
        {
            let is_name = token.text == symbol.name.as_bytes();
            let mut hasher = FxHasher::default();
            hasher.write(if is_name { b"" } else { token.text });
            let hash = hasher.finish() as u32;
            let tells = token.class != Class::Mark && !is_name && !is_keyword(token.text);
            features.extend(tells.then_some(hash));
            features.extend(
                (tells || previous_tells)
                    .then(|| previous.rotate_left(13).wrapping_mul(0x9e37_79b1) ^ hash),
            );
            (previous, previous_tells) = (hash, tells);
        }
        features.sort_unstable();
        Fingerprint(features)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The Dice coefficient, from 0 to 1. Two symbols with nothing to tell are alike.
    pub fn similarity(&self, other: &Fingerprint) -> f32 {
        match self.size() + other.size() {
            0 => 1.0,
            total => 2.0 * diff::common(&self.0, &other.0).count() as f32 / total as f32,
        }
    }

    /// The most that [`Fingerprint::similarity`] can be, given the sizes alone.
    pub fn bound(&self, other: &Fingerprint) -> f32 {
        (2 * self.size().min(other.size()) + 1) as f32 / (self.size() + other.size() + 1) as f32
    }

    pub fn sketch(&self) -> Sketch {
        let factors: [u32; 32] = std::array::from_fn(|lane| {
            (lane as u32 + 1)
                .wrapping_mul(0x9e37_79b9)
                .rotate_left(lane as u32)
                | 1
        });
        let mut least = [u32::MAX; 32];
        for feature in self.0.chunk_by(u32::eq).map(|same| same[0]) {
            for (least, factor) in least.iter_mut().zip(factors) {
                *least = (*least).min(feature.wrapping_mul(factor));
            }
        }
        Sketch(least.map(|least| (least.wrapping_mul(0x85eb_ca6b) >> 24) as u8))
    }
}
