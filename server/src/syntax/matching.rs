//! Decides which symbol of one version became which of the next: by name first, then by likeness.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::Language;
use super::similarity::Fingerprint;
use super::styles::{self, Style};
use crate::lines::{self, Hunk};
use crate::model::Symbol;

/// Beyond this many pairs of leftover symbols, only same-named ones are compared.
const MAX_PAIRS: usize = 250_000;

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
        Located { symbol, text, style, fingerprint: OnceCell::new() }
    }

    fn fingerprint(&self) -> &Fingerprint {
        self.fingerprint.get_or_init(|| Fingerprint::of(self.symbol, self.text, self.style))
    }

    fn similarity(&self, other: &Located<'_>) -> f32 {
        self.fingerprint().similarity(other.fingerprint())
    }

    /// The similarity, if it reaches `needed`. Small symbols are alike by chance, so they need up to `extra` more.
    fn likeness(&self, other: &Located<'_>, needed: f32, extra: f32) -> Option<f32> {
        let size = self.fingerprint().size().min(other.fingerprint().size());
        let needed = needed + extra * (1.0 - size as f32 / 60.0).max(0.0);
        let possible =
            self.symbol.kind.is_like(other.symbol.kind) && self.fingerprint().bound(other.fingerprint()) >= needed;
        possible.then(|| self.similarity(other)).filter(|similarity| *similarity >= needed)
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
        Matcher { old, new, became: vec![None; old.len()], taken: vec![false; new.len()] }
    }

    fn free(&self) -> (Vec<usize>, Vec<usize>) {
        let old = (0..self.old.len()).filter(|old| self.became[*old].is_none());
        (old.collect(), (0..self.new.len()).filter(|new| !self.taken[*new]).collect())
    }

    /// Pairs off `old` with `new`, best score first.
    fn greedy(&mut self, old: &[usize], new: &[usize], score: &impl Fn(&Located<'_>, &Located<'_>) -> Option<f32>) {
        let pairs = old.iter().flat_map(|old| new.iter().map(move |new| (*old, *new))).take(MAX_PAIRS);
        let mut scored: Vec<_> =
            pairs.filter_map(|(old, new)| Some((score(&self.old[old], &self.new[new])?, old, new))).collect();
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
        let key = |symbol: &'a Symbol| (key(symbol), symbol.kind.is_callable(), symbol.kind.holds_fixes());
        let (old, new) = self.free();
        old.into_iter().for_each(|old| groups.entry(key(self.old[old].symbol)).or_default().0.push(old));
        new.into_iter().for_each(|new| groups.entry(key(self.new[new].symbol)).or_default().1.push(new));
        for (old, new) in groups.values() {
            if lone && old.len() == 1 && new.len() == 1 {
                self.greedy(old, new, &|_, _| Some(1.0));
            } else {
                self.greedy(old, new, &score);
            }
        }
    }

    /// Undoes a match by name when the code went, intact, to a new name and something else took the old one.
    fn follow_code_over_name(&mut self) {
        let (_, added) = self.free();
        for (index, old) in self.old.iter().enumerate().take(MAX_PAIRS / added.len().max(1)) {
            let Some(same) = self.became[index].filter(|_| !added.is_empty() && old.symbol.kind.is_callable()) else {
                continue;
            };
            let namesake = self.new[same].symbol.source(self.new[same].text);
            if namesake == old.symbol.source(old.text)
                || old.fingerprint().size() < 8
                || old.similarity(&self.new[same]) >= 0.5
            {
                continue;
            }
            // A function that hands its body to a helper is still the same function.
            let is_called = |new: &Located<'_>| {
                memchr::memmem::find(namesake, format!("{}(", new.symbol.name).as_bytes()).is_some()
            };
            let is_heir = |new: &&usize| {
                !self.taken[**new]
                    && !is_called(&self.new[**new])
                    && old.likeness(&self.new[**new], 0.9, 0.05).is_some()
            };
            if let Some(&heir) = added.iter().find(is_heir) {
                (self.became[index], self.taken[heir], self.taken[same]) = (Some(heir), true, false);
            }
        }
    }
}

/// For each `old` symbol of a file, the index of the `new` one that it became across `hunks`.
pub fn within_file<'a>(old: &'a [Located<'a>], new: &'a [Located<'a>], hunks: &[Hunk]) -> Vec<Option<usize>> {
    let in_place = |old: &Symbol, new: &Symbol| match lines::map_line(hunks, old.line) {
        Ok(line) => line == new.line,
        Err(hunk) => hunk.new.contains(&new.line),
    };
    let score = |old: &Located<'_>, new: &Located<'_>, needed: f32, extra: f32| {
        Some(old.likeness(new, needed, extra)? + if in_place(old.symbol, new.symbol) { 0.1 } else { 0.0 })
    };
    let mut matcher = Matcher::new(old, new);
    matcher.by_key(|symbol| (&symbol.qualified_name, symbol.signature), true, |old, new| score(old, new, 0.0, 0.0));
    matcher.by_key(|symbol| &symbol.qualified_name, true, |old, new| score(old, new, 0.25, 0.0));
    matcher.follow_code_over_name();
    matcher.by_key(|symbol| &symbol.name, false, |old, new| score(old, new, 0.35, 0.15));
    let (removed, added) = matcher.free();
    matcher.greedy(&removed, &added, &|old, new| {
        if in_place(old.symbol, new.symbol) { score(old, new, 0.4, 0.35) } else { score(old, new, 0.6, 0.3) }
    });
    matcher.became
}

/// For each symbol that a commit `removed` from one file, the index of the one `added` to another that it became.
pub fn moves<'a>(removed: &'a [Located<'a>], added: &'a [Located<'a>]) -> Vec<Option<usize>> {
    let mut matcher = Matcher::new(removed, added);
    matcher.by_key(
        |symbol| &symbol.name,
        false,
        |old, new| Some(old.likeness(new, 0.45, 0.25)? + if old.symbol.same_name(new.symbol) { 0.05 } else { 0.0 }),
    );
    let (removed, added) = matcher.free();
    matcher
        .greedy(&removed, &added, &|old, new| old.likeness(new, 0.7, 0.25).filter(|_| old.fingerprint().size() >= 8));
    matcher.became
}
