//! Tells whether the code of a fix went to another place of the change, in any of its files.

use std::ops::Range;

use super::fate::RegionEdits;
use super::regions::{AlignedCode, Region};
use super::tokens::Term;
use super::trigrams::{Surplus, trigrams, words};

/// Code of fewer trigrams is found anywhere, so it is looked for with its neighbours.
const MIN_OWN_TRIGRAMS: usize = 3;
/// Code has moved if the change as a whole keeps more than this share of its trigrams.
const MIN_KEPT_TRIGRAMS: f32 = 0.5;
/// A fix moved code if it removed this share of it in another place.
const MIN_SHARE_MOVED_BACK: f32 = 0.7;

/// What a whole change has less of than its base.
pub struct NetLoss {
    trigrams: Vec<u32>,
    words: Vec<u32>,
}

impl NetLoss {
    /// `old` and `new` hold the terms of each changed file.
    pub fn between(old: &[&[Term]], new: &[&[Term]]) -> NetLoss {
        let old_trigrams = old.iter().flat_map(|terms| trigrams(terms));
        let new_trigrams = new.iter().flat_map(|terms| trigrams(terms));
        let old_words = old.iter().flat_map(|terms| words(terms));
        let new_words = new.iter().flat_map(|terms| words(terms));
        NetLoss {
            trigrams: Surplus::between(old_trigrams, new_trigrams).lost,
            words: Surplus::between(old_words, new_words).lost,
        }
    }

    /// Whether what the fix added in `region` is still there after the change, elsewhere.
    pub fn is_moved(&self, code: &AlignedCode, region: &Region) -> bool {
        let edits = RegionEdits::of(code, region);
        if edits.fix_added.is_empty() {
            return false;
        }
        self.keeps_trigrams(code, region) || self.keeps_distinctive_words(&edits)
    }

    fn keeps_trigrams(&self, code: &AlignedCode, region: &Region) -> bool {
        let mut gone = trigrams_gone(code, region, 0);
        if gone.len() < MIN_OWN_TRIGRAMS {
            gone = trigrams_gone(code, region, 2);
        }
        let kept = gone
            .iter()
            .filter(|trigram| self.trigrams.binary_search(trigram).is_err());
        kept.count() as f32 > MIN_KEPT_TRIGRAMS * gone.len() as f32
    }

    /// A check that moves into a caller gets other variables, but calls the same functions and has
    /// the same message. Old code that is back in place is no such move.
    fn keeps_distinctive_words(&self, edits: &RegionEdits) -> bool {
        let gone = edits.fix_added.shared_with(&edits.lost);
        let gone: Vec<u32> = gone.distinctive_words().collect();
        edits.fix_removed.is_empty()
            && !gone.is_empty()
            && gone
                .iter()
                .all(|word| self.words.binary_search(word).is_err())
    }
}

/// Whether the fix itself moved the code to `region`, from one of the `reversed` regions, so that
/// the code is now back where it did harm.
pub fn is_moved_back(code: &AlignedCode, region: &Region, reversed: &[&Region]) -> bool {
    let added = RegionEdits::of(code, region).fix_added;
    reversed.iter().any(|other| {
        let removed = RegionEdits::of(code, other).fix_removed;
        !removed.is_empty() && added.share_in(&removed) >= MIN_SHARE_MOVED_BACK
    })
}

/// The trigrams that leave the region, when it is widened by `margin` terms on either side.
fn trigrams_gone(code: &AlignedCode, region: &Region, margin: usize) -> Vec<u32> {
    let base = widened(&code.terms.base, &region.base, margin);
    let edited = widened(&code.terms.edited, &region.edited, margin);
    Surplus::between(trigrams(base), trigrams(edited)).lost
}

fn widened<'a>(terms: &'a [Term], range: &Range<usize>, margin: usize) -> &'a [Term] {
    &terms[range.start.saturating_sub(margin)..terms.len().min(range.end + margin)]
}
