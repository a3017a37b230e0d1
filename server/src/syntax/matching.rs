//! Decides which symbol of one version became which of the next.
//!
//! Matching goes in rounds, from the strongest evidence to the weakest, and each round sees only
//! the symbols that are still unmatched. The less else two symbols share, the more alike their code
//! must be.
//!
//! Code is compared by its *features*: each name or literal, alone and with the token next to it.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::located::{Located, MinSimilarity};
use crate::diff::{self, Hunk, MappedLine};
use crate::model::Symbol;

// The similarity that is needed, by what else the two share. Small symbols need up to the second
// number more.
const SAME_SIGNATURE: MinSimilarity = MinSimilarity::new(0.0, 0.0);
const SAME_QUALIFIED_NAME: MinSimilarity = MinSimilarity::new(0.25, 0.0);
const SAME_CALLER: MinSimilarity = MinSimilarity::new(0.3, 0.45);
const SAME_BARE_NAME: MinSimilarity = MinSimilarity::new(0.35, 0.15);
const SAME_LINE: MinSimilarity = MinSimilarity::new(0.4, 0.35);
const SAME_NAME_IN_OTHER_FILE: MinSimilarity = MinSimilarity::new(0.45, 0.25);
const SAME_FILE: MinSimilarity = MinSimilarity::new(0.6, 0.3);
const NOTHING_SHARED: MinSimilarity = MinSimilarity::new(0.7, 0.25);
/// The code is as good as unchanged, which outweighs a name.
const INTACT: MinSimilarity = MinSimilarity::new(0.9, 0.08);

/// Among candidates that are about as alike, these let the one in the same place win.
const SAME_LINE_BONUS: f32 = 0.1;
const SAME_OWNER_BONUS: f32 = 0.05;

/// A function that kept its name and is less alike than this may really be another function.
const REWRITTEN_BELOW: f32 = 0.5;
/// Code with fewer features says too little to outweigh a name.
const MIN_FEATURES_AGAINST_NAME: usize = 6;
/// Code with fewer features says too little to be followed to another name in another file.
const MIN_FEATURES_WITHOUT_NAME: usize = 8;
/// No round compares more pairs than this, which bounds the time for a file of thousands.
const MAX_PAIRS: usize = 250_000;

/// For each `old` symbol of a file, the index of the `new` one that it became across `hunks`.
pub fn within_file<'a>(
    old: &'a [Located<'a>],
    new: &'a [Located<'a>],
    hunks: &[Hunk],
) -> Vec<Option<usize>> {
    let mut matcher = SymbolMatcher::new(old, new);
    for group in matcher.unmatched_by(|symbol| (&symbol.qualified_name, symbol.signature)) {
        matcher.match_namesakes(&group, hunks, SAME_SIGNATURE);
    }
    for group in matcher.unmatched_by(|symbol| &symbol.qualified_name) {
        matcher.match_namesakes(&group, hunks, SAME_QUALIFIED_NAME);
    }
    matcher.prefer_code_to_name();
    // A method moved to another class, or its class was renamed.
    for group in matcher.unmatched_by(|symbol| &symbol.name) {
        matcher.match_best(&group, |old, new| score(old, new, hunks, SAME_BARE_NAME));
    }
    // A symbol was renamed.
    matcher.match_best(&matcher.unmatched(), |old, new| {
        if is_on_same_line(old, new, hunks) {
            score(old, new, hunks, SAME_LINE)
        } else {
            score(old, new, hunks, SAME_FILE)
        }
    });
    matcher.match_by_callers();
    matcher.became
}

/// For each symbol that a commit `removed` from one file, the index of the one `added` to another
/// that it became.
pub fn moves<'a>(removed: &'a [Located<'a>], added: &'a [Located<'a>]) -> Vec<Option<usize>> {
    let mut matcher = SymbolMatcher::new(removed, added);
    for group in matcher.unmatched_by(|symbol| &symbol.name) {
        matcher.match_best(&group, |old, new| {
            let similarity = old.similarity_above(new, SAME_NAME_IN_OTHER_FILE)?;
            if old.symbol.same_name(new.symbol) {
                Some(similarity + SAME_OWNER_BONUS)
            } else {
                Some(similarity)
            }
        });
    }
    matcher.match_best(&matcher.unmatched(), |old, new| {
        if old.feature_count() < MIN_FEATURES_WITHOUT_NAME {
            return None;
        }
        old.similarity_above(new, NOTHING_SHARED)
    });
    matcher.became
}

/// How well two symbols of one file match; `None` if they are less alike than `min`.
fn score(old: &Located<'_>, new: &Located<'_>, hunks: &[Hunk], min: MinSimilarity) -> Option<f32> {
    let similarity = old.similarity_above(new, min)?;
    if is_on_same_line(old, new, hunks) {
        Some(similarity + SAME_LINE_BONUS)
    } else {
        Some(similarity)
    }
}

/// Whether the line that declared `old` became the line that declares `new`, or was replaced by it.
fn is_on_same_line(old: &Located<'_>, new: &Located<'_>, hunks: &[Hunk]) -> bool {
    match diff::map_line(hunks, old.symbol.line) {
        MappedLine::KeptAt(line) => line == new.symbol.line,
        MappedLine::ChangedBy(hunk) => hunk.new.contains(&new.symbol.line),
    }
}

struct SymbolMatcher<'a> {
    old: &'a [Located<'a>],
    new: &'a [Located<'a>],
    /// For each old symbol, the index of the new one that it became.
    became: Vec<Option<usize>>,
    /// For each new symbol, whether an old one became it.
    is_taken: Vec<bool>,
}

/// The indexes of some old and some new symbols.
#[derive(Default)]
struct SymbolGroup {
    old: Vec<usize>,
    new: Vec<usize>,
}

/// The indexes of one old and one new symbol.
#[derive(Clone, Copy)]
struct SymbolPair {
    old: usize,
    new: usize,
}

impl<'a> SymbolMatcher<'a> {
    fn new(old: &'a [Located<'a>], new: &'a [Located<'a>]) -> SymbolMatcher<'a> {
        SymbolMatcher {
            old,
            new,
            became: vec![None; old.len()],
            is_taken: vec![false; new.len()],
        }
    }

    fn unmatched(&self) -> SymbolGroup {
        SymbolGroup {
            old: (0..self.old.len())
                .filter(|old| self.became[*old].is_none())
                .collect(),
            new: (0..self.new.len())
                .filter(|new| !self.is_taken[*new])
                .collect(),
        }
    }

    /// The unmatched symbols, grouped by a key. Functions, types and scopes never share a group.
    fn unmatched_by<K: Eq + Hash>(&self, key: fn(&'a Symbol) -> K) -> Vec<SymbolGroup> {
        let mut groups: FxHashMap<_, SymbolGroup> = FxHashMap::default();
        let unmatched = self.unmatched();
        for index in unmatched.old {
            let symbol = self.old[index].symbol;
            let full_key = (
                key(symbol),
                symbol.kind.is_callable(),
                symbol.kind.holds_fixes(),
            );
            groups.entry(full_key).or_default().old.push(index);
        }
        for index in unmatched.new {
            let symbol = self.new[index].symbol;
            let full_key = (
                key(symbol),
                symbol.kind.is_callable(),
                symbol.kind.holds_fixes(),
            );
            if let Some(group) = groups.get_mut(&full_key) {
                group.new.push(index);
            }
        }
        groups.into_values().collect()
    }

    fn matched(&self) -> Vec<SymbolPair> {
        let mut pairs = Vec::new();
        for (old, became) in self.became.iter().enumerate() {
            if let Some(new) = *became {
                pairs.push(SymbolPair { old, new });
            }
        }
        pairs
    }

    fn link(&mut self, old: usize, new: usize) {
        self.became[old] = Some(new);
        self.is_taken[new] = true;
    }

    fn is_linked(&self, pair: SymbolPair) -> bool {
        self.became[pair.old] == Some(pair.new)
    }

    /// Matches symbols of one qualified name. Their code only matters if there is a choice.
    fn match_namesakes(&mut self, group: &SymbolGroup, hunks: &[Hunk], min: MinSimilarity) {
        if group.old.len() == 1 && group.new.len() == 1 {
            self.link(group.old[0], group.new[0]);
        } else {
            self.match_best(group, |old, new| score(old, new, hunks, min));
        }
    }

    /// Matches the pairs of a group that have a score, the best first.
    fn match_best(
        &mut self,
        group: &SymbolGroup,
        score: impl Fn(&Located<'_>, &Located<'_>) -> Option<f32>,
    ) {
        let mut scored = Vec::new();
        let mut pairs_left = MAX_PAIRS;
        for &old in &group.old {
            for &new in group.new.iter().take(pairs_left) {
                if let Some(score) = score(&self.old[old], &self.new[new]) {
                    scored.push((score, SymbolPair { old, new }));
                }
            }
            pairs_left = pairs_left.saturating_sub(group.new.len());
        }
        scored.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        for (_, pair) in scored {
            if self.became[pair.old].is_none() && !self.is_taken[pair.new] {
                self.link(pair.old, pair.new);
            }
        }
    }

    /// Undoes a match by name where the code went to another name. When `parse` is renamed to
    /// `parse_legacy` and `parse_next` to `parse`, the old `parse` is not the new one.
    fn prefer_code_to_name(&mut self) {
        let unmatched = self.unmatched();
        let mut rewritten = self.matched();
        rewritten.retain(|pair| self.is_rewritten(*pair));
        let candidates = unmatched.old.len() + unmatched.new.len() + rewritten.len();
        for &pair in rewritten.iter().take(MAX_PAIRS / candidates.max(1)) {
            let swapped = rewritten
                .iter()
                .find(|other| self.have_swapped_names(pair, **other));
            if let Some(&other) = swapped {
                if self.is_linked(pair) && self.is_linked(other) {
                    self.became.swap(pair.old, other.old);
                }
            } else if self.is_linked(pair) {
                self.rematch(pair, &unmatched);
            }
        }
    }

    /// Whether the pair is a function that kept its name and little of its code.
    fn is_rewritten(&self, pair: SymbolPair) -> bool {
        let old = &self.old[pair.old];
        let new = &self.new[pair.new];
        old.symbol.kind.is_callable()
            && old.source() != new.source()
            && old.feature_count() >= MIN_FEATURES_AGAINST_NAME
            && old.similarity(new) < REWRITTEN_BELOW
    }

    fn have_swapped_names(&self, one: SymbolPair, other: SymbolPair) -> bool {
        self.old[one.old].resembles(&self.new[other.new], INTACT)
            && self.old[other.old].resembles(&self.new[one.new], INTACT)
    }

    /// Splits a rewritten pair, if an added function has its old code or a removed one had its new
    /// code. A function that hands its body to a helper, or takes in a helper's, stays the same.
    fn rematch(&mut self, pair: SymbolPair, unmatched: &SymbolGroup) {
        let old = &self.old[pair.old];
        let namesake = &self.new[pair.new];
        let mut renamed_to_this_name = unmatched.old.iter().copied().find(|&removed| {
            self.became[removed].is_none() && self.old[removed].resembles(namesake, SAME_FILE)
        });
        let got_the_old_code = unmatched.new.iter().copied().find(|&index| {
            let added = &self.new[index];
            if self.is_taken[index] {
                false
            } else if renamed_to_this_name.is_some() {
                old.resembles(added, NOTHING_SHARED)
            } else {
                old.resembles(added, INTACT) && !namesake.mentions(added)
            }
        });
        if got_the_old_code.is_none() {
            // If the old function called the removed one, it has only inlined it.
            renamed_to_this_name =
                renamed_to_this_name.filter(|&removed| !old.mentions(&self.old[removed]));
        }
        if got_the_old_code.is_none() && renamed_to_this_name.is_none() {
            return;
        }
        self.became[pair.old] = None;
        self.is_taken[pair.new] = false;
        if let Some(added) = got_the_old_code {
            self.link(pair.old, added);
        }
        if let Some(removed) = renamed_to_this_name {
            self.link(removed, pair.new);
        }
    }

    /// Matches a removed function with an added one that a caller now calls in its place.
    fn match_by_callers(&mut self) {
        let mut callers = Vec::new();
        for pair in self.matched() {
            if self.old[pair.old].symbol.kind.is_callable() {
                callers.push((&self.old[pair.old], &self.new[pair.new]));
            }
        }
        self.match_best(&self.unmatched(), |removed, added| {
            let similarity = removed.similarity_above(added, SAME_CALLER)?;
            for (before, after) in &callers {
                let dropped_removed = before.mentions(removed) && !after.mentions(removed);
                if dropped_removed && after.mentions(added) && !before.mentions(added) {
                    return Some(similarity);
                }
            }
            None
        });
    }
}
