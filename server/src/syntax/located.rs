//! A symbol together with its text, which is what it takes to compare it with another.
//!
//! Code is compared by its *features*: each name or literal, alone and with the token next to it.

use std::cell::OnceCell;

use super::similarity::SymbolFeatures;
use crate::languages;
use crate::languages::lexer::find_word;
use crate::languages::style::Style;
use crate::model::Symbol;

/// From this many features on, a symbol is large enough not to resemble another by chance.
const LARGE_SYMBOL_FEATURES: f32 = 60.0;

/// A symbol with the version of the file that it was read from.
pub struct Located<'a> {
    pub(super) symbol: &'a Symbol,
    text: &'a [u8],
    style: &'static Style,
    /// Worked out when first needed, since most symbols are matched by their name alone.
    features: OnceCell<SymbolFeatures>,
}

/// The similarity, from 0 to 1, that two symbols need to be taken for the same.
#[derive(Clone, Copy)]
pub struct MinSimilarity {
    for_large: f32,
    /// Small symbols are alike by chance, so the smaller they are, the more of this they need too.
    extra_for_small: f32,
}

impl MinSimilarity {
    pub const fn new(for_large: f32, extra_for_small: f32) -> MinSimilarity {
        MinSimilarity {
            for_large,
            extra_for_small,
        }
    }

    fn for_size(self, feature_count: usize) -> f32 {
        let smallness = (1.0 - feature_count as f32 / LARGE_SYMBOL_FEATURES).max(0.0);
        self.for_large + self.extra_for_small * smallness
    }
}

impl<'a> Located<'a> {
    pub fn new(symbol: &'a Symbol, path: &str, text: &'a [u8]) -> Located<'a> {
        Located {
            symbol,
            text,
            style: languages::style_of(path, text),
            features: OnceCell::new(),
        }
    }

    /// The similarity of the two, if they are of like kinds and it reaches the minimum.
    pub(super) fn similarity_above(&self, other: &Located<'_>, min: MinSimilarity) -> Option<f32> {
        if !self.symbol.kind.is_like(other.symbol.kind) {
            return None;
        }
        let needed = min.for_size(self.feature_count().min(other.feature_count()));
        if self.features().max_similarity(other.features()) < needed {
            return None;
        }
        Some(self.similarity(other)).filter(|similarity| *similarity >= needed)
    }

    pub(super) fn resembles(&self, other: &Located<'_>, min: MinSimilarity) -> bool {
        self.similarity_above(other, min).is_some()
    }

    pub(super) fn similarity(&self, other: &Located<'_>) -> f32 {
        self.features().similarity(other.features())
    }

    /// The symbol with its sketch, by which it is recognised later without its text.
    pub(super) fn sketched(&self) -> Symbol {
        let mut symbol = self.symbol.clone();
        if symbol.kind.holds_fixes() {
            symbol.sketch = self.features().sketch();
        }
        symbol
    }

    pub(super) fn feature_count(&self) -> usize {
        self.features().count()
    }

    /// Whether its text holds the name of the other symbol, and so probably calls it.
    pub(super) fn mentions(&self, other: &Located<'_>) -> bool {
        let name = other.symbol.name.as_bytes();
        find_word(self.source(), name).next().is_some()
    }

    pub(super) fn source(&self) -> &[u8] {
        self.symbol.source(self.text)
    }

    fn features(&self) -> &SymbolFeatures {
        self.features
            .get_or_init(|| SymbolFeatures::of(self.symbol, self.text, self.style))
    }
}
