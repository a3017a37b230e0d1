//! Decides which symbol of one version became which of the next: by name first, then by likeness.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::Language;
use super::lexer::is_word;
use super::similarity::Fingerprint;
use super::styles::{self, Style};
use crate::diff::{self, Hunk};
use crate::model::Symbol;

/// Beyond this many pairs of leftover symbols, only same-named ones are compared.
const MAX_PAIRS: usize = 250_000;
/// Code with fewer features than this never outweighs a name.
const MIN_FEATURES: usize = 6;

/// A symbol with the version of the file that it was read from.
pub struct Located<'a> {
    symbol: &'a Symbol,
    text: &'a [u8],
    style: &'static Style,
    fingerprint: OnceCell<Fingerprint>,
}

impl<'a> Located<'a> {
    pub fn new(symbol: &'a Symbol, path: &str, text: &'a [u8]) -> Located<'a> {
        let style = Language::of(path).map_or(&styles::HASH, |language| &language.style);
        Located {
            symbol,
            text,
            style,
            fingerprint: OnceCell::new(),
        }
    }

    fn fingerprint(&self) -> &Fingerprint {
        self.fingerprint
            .get_or_init(|| Fingerprint::of(self.symbol, self.text, self.style))
    }

    fn similarity(&self, other: &Located<'_>) -> f32 {
        self.fingerprint().similarity(other.fingerprint())
    }

    fn is_intact_in(&self, other: &Located<'_>) -> bool {
        self.likeness(other, 0.9, 0.08).is_some()
    }

    fn mentions(&self, name: &str) -> bool {
        let source = self.symbol.source(self.text);
        let is_edge = |at: Option<usize>| {
            at.and_then(|at| source.get(at))
                .is_none_or(|byte| !is_word(*byte))
        };
        memchr::memmem::find_iter(source, name)
            .any(|at| is_edge(at.checked_sub(1)) && is_edge(Some(at + name.len())))
    }

    /// The similarity, if it reaches `needed`. Small symbols are alike by chance, so they need up to `extra` more.
    fn likeness(&self, other: &Located<'_>, needed: f32, extra: f32) -> Option<f32> {
        let size = self.fingerprint().size().min(other.fingerprint().size());
        let needed = needed + extra * (1.0 - size as f32 / 60.0).max(0.0);
        let possible = self.symbol.kind.is_like(other.symbol.kind)
            && self.fingerprint().bound(other.fingerprint()) >= needed;
        possible
            .then(|| self.similarity(other))
            .filter(|similarity| *similarity >= needed)
    }
}

struct Matcher<'a> {
    old: &'a [Located<'a>],
    new: &'a [Located<'a>],
    /// For each old symbol, the new one that it became.
    became: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Matcher<'a> {
    fn new(old: &'a [Located<'a>], new: &'a [Located<'a>]) -> Matcher<'a> {
        Matcher {
            old,
            new,
            became: vec![None; old.len()],
            taken: vec![false; new.len()],
        }
    }

    fn free(&self) -> (Vec<usize>, Vec<usize>) {
        let old = (0..self.old.len()).filter(|old| self.became[*old].is_none());
        (
            old.collect(),
            (0..self.new.len())
                .filter(|new| !self.taken[*new])
                .collect(),
        )
    }

    /// Pairs off `old` with `new`, best score first.
    fn greedy(
        &mut self,
        old: &[usize],
        new: &[usize],
        score: &impl Fn(&Located<'_>, &Located<'_>) -> Option<f32>,
    ) {
        let pairs = old
            .iter()
            .flat_map(|old| new.iter().map(move |new| (*old, *new)))
            .take(MAX_PAIRS);
        let mut scored: Vec<_> = pairs
            .filter_map(|(old, new)| Some((score(&self.old[old], &self.new[new])?, old, new)))
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, old, new) in scored {
            if self.became[old].is_none() && !self.taken[new] {
                (self.became[old], self.taken[new]) = (Some(new), true);
            }
        }
    }

    /// Pairs off the free symbols that share a key. With `lone`, one on each side needs no likeness.
    fn by_key<K: Eq + std::hash::Hash>(
        &mut self,
        key: impl Fn(&'a Symbol) -> K,
        lone: bool,
        score: impl Fn(&Located<'_>, &Located<'_>) -> Option<f32>,
    ) {
        let mut groups: FxHashMap<_, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        let key = |symbol: &'a Symbol| {
            (
                key(symbol),
                symbol.kind.is_callable(),
                symbol.kind.holds_fixes(),
            )
        };
        let (old, new) = self.free();
        old.into_iter().for_each(|old| {
            groups
                .entry(key(self.old[old].symbol))
                .or_default()
                .0
                .push(old)
        });
        new.into_iter().for_each(|new| {
            groups
                .entry(key(self.new[new].symbol))
                .or_default()
                .1
                .push(new)
        });
        for (old, new) in groups.values() {
            if lone && old.len() == 1 && new.len() == 1 {
                self.greedy(old, new, &|_, _| Some(1.0));
            } else {
                self.greedy(old, new, &score);
            }
        }
    }

    /// The functions that kept their name and little of their code, each with its namesake.
    fn rewritten(&self) -> Vec<(usize, usize)> {
        let is_rewritten = |(old, new): &(usize, usize)| {
            let (old, new) = (&self.old[*old], &self.new[*new]);
            old.symbol.kind.is_callable()
                && old.symbol.source(old.text) != new.symbol.source(new.text)
                && old.fingerprint().size() >= MIN_FEATURES
                && old.similarity(new) < 0.5
        };
        self.became
            .iter()
            .enumerate()
            .filter_map(|(old, new)| Some((old, (*new)?)))
            .filter(is_rewritten)
            .collect()
    }

    /// Undoes a match by name when the code went to another name and something else took the old one.
    fn follow_code_over_name(&mut self) {
        let (removed, added) = self.free();
        let rewritten = self.rewritten();
        for &(index, same) in rewritten
            .iter()
            .take(MAX_PAIRS / (removed.len() + added.len() + rewritten.len()).max(1))
        {
            let (old, namesake) = (&self.old[index], &self.new[same]);
            let is_swapped = |(other, its): &&(usize, usize)| {
                old.is_intact_in(&self.new[*its]) && self.old[*other].is_intact_in(namesake)
            };
            if let Some(&(other, its)) = rewritten.iter().find(is_swapped) {
                if (self.became[index], self.became[other]) == (Some(same), Some(its)) {
                    self.became.swap(index, other);
                }
                continue;
            }
            if self.became[index] == Some(same) {
                self.hand_over(index, same, &removed, &added);
            }
        }
    }

    /// Gives a rewritten function's code to an `added` one that has it, and its name to a `removed` one that took it.
    fn hand_over(&mut self, index: usize, same: usize, removed: &[usize], added: &[usize]) {
        let (old, namesake) = (&self.old[index], &self.new[same]);
        let usurper = removed.iter().find(|other| {
            self.became[**other].is_none()
                && self.old[**other].likeness(namesake, 0.6, 0.3).is_some()
        });
        // Handing its body to a helper, or taking one in, leaves a function the same.
        let is_heir = |new: &Located<'_>| match usurper {
            Some(_) => old.likeness(new, 0.7, 0.25).is_some(),
            None => old.is_intact_in(new) && !namesake.mentions(&new.symbol.name),
        };
        let heir = added
            .iter()
            .copied()
            .find(|new| !self.taken[*new] && is_heir(&self.new[*new]));
        let usurper =
            usurper.filter(|other| heir.is_some() || !old.mentions(&self.old[**other].symbol.name));
        if heir.is_some() || usurper.is_some() {
            (self.became[index], self.taken[same]) = (heir, usurper.is_some());
            heir.into_iter().for_each(|heir| self.taken[heir] = true);
            usurper
                .into_iter()
                .for_each(|other| self.became[*other] = Some(same));
        }
    }

    /// Pairs off functions of which a caller gave up one for the other; they need less in common.
    fn by_callers(&mut self) {
        let (removed, added) = self.free();
        let (old, new) = (self.old, self.new);
        let callers: Vec<_> = self
            .became
            .iter()
            .zip(old)
            .filter_map(|(now, then)| Some((then, &new[(*now)?])))
            .collect();
        self.greedy(&removed, &added, &|old, new| {
            let (from, to) = (&old.symbol.name, &new.symbol.name);
            let switched = |(then, now): &(&Located<'_>, &Located<'_>)| {
                then.symbol.kind.is_callable()
                    && then.mentions(from)
                    && now.mentions(to)
                    && !then.mentions(to)
                    && !now.mentions(from)
            };
            old.likeness(new, 0.3, 0.45)
                .filter(|_| callers.iter().any(switched))
        });
    }
}

/// For each `old` symbol of a file, the index of the `new` one that it became across `hunks`.
pub fn within_file<'a>(
    old: &'a [Located<'a>],
    new: &'a [Located<'a>],
    hunks: &[Hunk],
) -> Vec<Option<usize>> {
    let in_place = |old: &Symbol, new: &Symbol| match diff::map_line(hunks, old.line) {
        Ok(line) => line == new.line,
        Err(hunk) => hunk.new.contains(&new.line),
    };
    let score = |old: &Located<'_>, new: &Located<'_>, needed: f32, extra: f32| {
        Some(
            old.likeness(new, needed, extra)?
                + if in_place(old.symbol, new.symbol) {
                    0.1
                } else {
                    0.0
                },
        )
    };
    let mut matcher = Matcher::new(old, new);
    matcher.by_key(
        |symbol| (&symbol.qualified_name, symbol.signature),
        true,
        |old, new| score(old, new, 0.0, 0.0),
    );
    matcher.by_key(
        |symbol| &symbol.qualified_name,
        true,
        |old, new| score(old, new, 0.25, 0.0),
    );
    matcher.follow_code_over_name();
    matcher.by_key(
        |symbol| &symbol.name,
        false,
        |old, new| score(old, new, 0.35, 0.15),
    );
    let (removed, added) = matcher.free();
    matcher.greedy(&removed, &added, &|old, new| {
        if in_place(old.symbol, new.symbol) {
            score(old, new, 0.4, 0.35)
        } else {
            score(old, new, 0.6, 0.3)
        }
    });
    matcher.by_callers();
    matcher.became
}

/// For each symbol that a commit `removed` from one file, the index of the one `added` to another that it became.
pub fn moves<'a>(removed: &'a [Located<'a>], added: &'a [Located<'a>]) -> Vec<Option<usize>> {
    let mut matcher = Matcher::new(removed, added);
    matcher.by_key(
        |symbol| &symbol.name,
        false,
        |old, new| {
            Some(
                old.likeness(new, 0.45, 0.25)?
                    + if old.symbol.same_name(new.symbol) {
                        0.05
                    } else {
                        0.0
                    },
            )
        },
    );
    let (removed, added) = matcher.free();
    matcher.greedy(&removed, &added, &|old, new| {
        old.likeness(new, 0.7, 0.25)
            .filter(|_| old.fingerprint().size() >= 8)
    });
    matcher.became
}
