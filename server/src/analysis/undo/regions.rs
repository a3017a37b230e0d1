//! Aligns four versions of some code, and cuts out what stands in each where the fix made an edit.
//!
//! A term that all four versions have is an *anchor*. A *region* is what lies between two anchors:
//!
//! ```text
//! before   total = price                  return total
//! after    total = price   if total < 0 … return total
//! base     total = price   if total < 0 … return total
//! edited   total = price                  return total
//! ```

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Term, hashes, is_same_code};
use crate::diff::{self, Hunk};

/// A diff of tokens matches stray brackets and names in code that was replaced. Equal terms between
/// two hunks are anchors only if there are this many, or [`MIN_ANCHOR_WORDS`] words.
const MIN_ANCHOR_TERMS: usize = 5;
const MIN_ANCHOR_WORDS: usize = 2;
/// A word that is replaced once may be another value. Replaced this often, it has been renamed.
const MIN_RENAMED_USES: usize = 2;

/// One value for each of the four versions.
#[derive(Clone, Default)]
pub struct FourVersions<T> {
    pub before: T,
    pub after: T,
    pub base: T,
    pub edited: T,
}

/// The indexes of the terms between two anchors.
pub type Region = FourVersions<Range<usize>>;

/// One function, or one whole file, in the four versions. All use the names that the base has.
pub struct AlignedCode {
    pub terms: FourVersions<Vec<Term>>,
    /// Those in which the fix changed something, in order.
    pub regions: Vec<Region>,
    /// For each term after the fix, its indexes in all versions if it is an anchor.
    anchors: Vec<Option<FourVersions<usize>>>,
}

impl AlignedCode {
    pub fn new(mut terms: FourVersions<Vec<Term>>) -> AlignedCode {
        let since_fix = renames(&terms.after, &terms.base);
        rename(&mut terms.before, &since_fix);
        rename(&mut terms.after, &since_fix);
        let mut back_to_base = renames(&terms.edited, &terms.base);
        // Only an older name can be renamed to a new one. A word from before the fix may be the
        // very undoing that is looked for, and one in place of the fix's own is other code.
        let older: FxHashSet<u32> = terms.before.iter().map(|term| term.hash).collect();
        back_to_base.retain(|word, at_base| !older.contains(word) && older.contains(&at_base.hash));
        rename(&mut terms.edited, &back_to_base);

        let anchors = find_anchors(&terms);
        let mut regions = between_anchors(&anchors, &terms);
        regions.retain(|region| {
            let before = &terms.before[region.before.clone()];
            !is_same_code(before, &terms.after[region.after.clone()])
        });
        AlignedCode {
            terms,
            regions,
            anchors,
        }
    }

    pub fn terms_in(&self, region: &Region) -> FourVersions<&[Term]> {
        FourVersions {
            before: &self.terms.before[region.before.clone()],
            after: &self.terms.after[region.after.clone()],
            base: &self.terms.base[region.base.clone()],
            edited: &self.terms.edited[region.edited.clone()],
        }
    }

    /// The share of the code after the fix that the base still has.
    pub fn share_kept_since_fix(&self) -> f32 {
        let in_base = counterparts(&self.terms.after, &self.terms.base);
        in_base.iter().flatten().count() as f32 / in_base.len().max(1) as f32
    }

    /// The share of anchors among the `reach` terms on either side of a region. It is low where
    /// the alignment is a matter of chance.
    pub fn anchored_share(&self, region: &Region, reach: usize) -> f32 {
        let left = &self.anchors[region.after.start.saturating_sub(reach)..region.after.start];
        let right = self.anchors[region.after.end..].iter().take(reach);
        let around: Vec<_> = left.iter().chain(right).collect();
        if around.is_empty() {
            return 1.0;
        }
        let anchored = around.iter().filter(|anchor| anchor.is_some()).count();
        anchored as f32 / around.len() as f32
    }
}

/// For each term of `from`, its index in `to` if it is kept there.
pub fn counterparts(from: &[Term], to: &[Term]) -> Vec<Option<usize>> {
    let mut found = vec![None; from.len()];
    let mut next_from = 0;
    let mut next_to = 0;
    let end = Hunk {
        old: from.len() as u32..from.len() as u32,
        new: to.len() as u32..to.len() as u32,
    };
    let hunks = diff::diff_tokens(&hashes(from), &hashes(to));
    for (index, hunk) in hunks.iter().chain([&end]).enumerate() {
        let equal = next_from..hunk.old.start as usize;
        let is_at_edge = index == 0 || index == hunks.len();
        if is_at_edge || can_anchor(&from[equal.clone()]) {
            for (offset, counterpart) in found[equal].iter_mut().enumerate() {
                *counterpart = Some(next_to + offset);
            }
        }
        next_from = hunk.old.end as usize;
        next_to = hunk.new.end as usize;
    }
    found
}

fn can_anchor(equal: &[Term]) -> bool {
    equal.len() >= MIN_ANCHOR_TERMS
        || equal.iter().filter(|term| term.is_word()).count() >= MIN_ANCHOR_WORDS
}

/// The words of `from` that `to` calls otherwise throughout, with their names there.
fn renames(from: &[Term], to: &[Term]) -> FxHashMap<u32, Term> {
    let from_words: FxHashSet<u32> = from.iter().map(|term| term.hash).collect();
    let to_words: FxHashSet<u32> = to.iter().map(|term| term.hash).collect();
    let mut uses: FxHashMap<(u32, u32), usize> = FxHashMap::default();
    let mut found = FxHashMap::default();
    for hunk in diff::diff_tokens(&hashes(from), &hashes(to)) {
        if hunk.old.len() != 1 || hunk.new.len() != 1 {
            continue;
        }
        let old = from[hunk.old.start as usize];
        let new = to[hunk.new.start as usize];
        let is_replaced = !to_words.contains(&old.hash) && !from_words.contains(&new.hash);
        if old.is_word() && new.is_word() && is_replaced {
            let count = uses.entry((old.hash, new.hash)).or_default();
            *count += 1;
            if *count >= MIN_RENAMED_USES {
                found.insert(old.hash, new);
            }
        }
    }
    found
}

fn rename(terms: &mut [Term], renames: &FxHashMap<u32, Term>) {
    for term in terms {
        if let Some(renamed) = renames.get(&term.hash) {
            term.hash = renamed.hash;
            term.kind = renamed.kind;
        }
    }
}

fn find_anchors(terms: &FourVersions<Vec<Term>>) -> Vec<Option<FourVersions<usize>>> {
    let in_before = counterparts(&terms.after, &terms.before);
    let in_base = counterparts(&terms.after, &terms.base);
    let in_edited = counterparts(&terms.base, &terms.edited);
    let mut anchors = Vec::new();
    for after in 0..terms.after.len() {
        let mut anchor = None;
        if let Some(before) = in_before[after]
            && let Some(base) = in_base[after]
            && let Some(edited) = in_edited[base]
        {
            anchor = Some(FourVersions {
                before,
                after,
                base,
                edited,
            });
        }
        anchors.push(anchor);
    }
    anchors
}

/// Every stretch between two anchors, or between an anchor and an end, in which the fix has terms
/// on one of its sides.
fn between_anchors(
    anchors: &[Option<FourVersions<usize>>],
    terms: &FourVersions<Vec<Term>>,
) -> Vec<Region> {
    let end = FourVersions {
        before: terms.before.len(),
        after: terms.after.len(),
        base: terms.base.len(),
        edited: terms.edited.len(),
    };
    let mut regions = Vec::new();
    let mut start = FourVersions::<usize>::default();
    for anchor in anchors.iter().flatten().chain([&end]) {
        if start.before < anchor.before || start.after < anchor.after {
            regions.push(Region {
                before: start.before..anchor.before,
                after: start.after..anchor.after,
                base: start.base..anchor.base,
                edited: start.edited..anchor.edited,
            });
        }
        start = FourVersions {
            before: anchor.before + 1,
            after: anchor.after + 1,
            base: anchor.base + 1,
            edited: anchor.edited + 1,
        };
    }
    regions
}
