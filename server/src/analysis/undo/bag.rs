//! The terms of some code, counted and without their order.

use rustc_hash::FxHashMap;

use super::tokens::{Term, TermKind};

/// Delimiters are left out.
#[derive(Default)]
pub struct TermBag {
    counts: FxHashMap<(u32, TermKind), usize>,
}

impl TermBag {
    pub fn of(terms: &[Term]) -> TermBag {
        let mut bag = TermBag::default();
        for term in terms {
            if term.kind != TermKind::Delimiter {
                *bag.counts.entry((term.hash, term.kind)).or_default() += 1;
            }
        }
        bag
    }

    pub fn size(&self) -> usize {
        self.counts.values().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn without(&self, other: &TermBag) -> TermBag {
        let mut rest = TermBag::default();
        for (term, count) in &self.counts {
            let taken = other.counts.get(term).copied().unwrap_or(0);
            if *count > taken {
                rest.counts.insert(*term, count - taken);
            }
        }
        rest
    }

    pub fn shared_with(&self, other: &TermBag) -> TermBag {
        self.without(&self.without(other))
    }

    /// The share of this bag that `other` holds too. All of an empty bag is held.
    pub fn share_in(&self, other: &TermBag) -> f32 {
        if self.is_empty() {
            return 1.0;
        }
        self.shared_with(other).size() as f32 / self.size() as f32
    }

    pub fn distinctive_words(&self) -> impl Iterator<Item = u32> + '_ {
        let terms = self.counts.keys();
        let distinctive = terms.filter(|(_, kind)| *kind == TermKind::DistinctiveWord);
        distinctive.map(|(hash, _)| *hash)
    }
}
