//! One file's and one function's fixes in the window.
//!
//! *Fix mass* is the number of fixes with each fading by age: 1 today, 0.5 after one half-life.

use super::records::{Fix, FixPart};
use crate::model::{Symbol, SymbolKey, SyntaxLimit, Tally};

/// One fix is no pattern, so a file's fixes are "mostly in" a function only from this many on.
const MIN_MOSTLY_IN: usize = 2;

/// A file with at least one fix in the window.
pub struct FixedFile<'a> {
    /// At the head.
    pub path: &'a str,
    /// Where the user sees it. This is another path after a `git mv` that is not committed.
    pub current_path: &'a str,
    /// The number, the mass and the newest date of `fixes`.
    pub tally: Tally,
    /// Newest first. The commits of one pull request appear as the newest of them.
    pub fixes: Vec<&'a Fix>,
    /// What each commit behind `fixes` changed, newest first.
    pub parts: Vec<(&'a Fix, &'a FixPart)>,
    /// In the order of the head's version.
    pub symbols: Vec<FixedSymbol<'a>>,
    /// Why some or all of its fixes belong to no symbol.
    pub limit: Option<SyntaxLimit>,
}

/// A function, method or type with at least one fix in the window.
pub struct FixedSymbol<'a> {
    /// As it is at the head.
    pub symbol: &'a Symbol,
    /// The number, the mass and the newest date of `fixes`.
    pub tally: Tally,
    /// Newest first. The commits of one pull request appear as the newest of them.
    pub fixes: Vec<&'a Fix>,
    /// What each commit behind `fixes` changed, newest first.
    pub parts: Vec<(&'a Fix, &'a FixPart)>,
}

impl<'a> FixedFile<'a> {
    /// The sentence that every surface shows for this file.
    pub fn line(&self) -> String {
        let mostly_in = self.mostly_in().map(|fixed| fixed.symbol.name.as_str());
        self.tally.file_line(self.current_path, mostly_in)
    }

    /// The function that holds at least half of the file's fixes, and more than one.
    pub fn mostly_in(&self) -> Option<&FixedSymbol<'a>> {
        let function = self.most_fixed_function()?;
        let count = function.tally.count();
        if count < MIN_MOSTLY_IN || 2 * count < self.tally.count() {
            return None;
        }
        Some(function)
    }

    pub fn most_fixed_function(&self) -> Option<&FixedSymbol<'a>> {
        self.ranked_symbols()
            .into_iter()
            .find(|fixed| fixed.symbol.kind.is_callable())
    }

    /// The key by which an editor names one of `symbols`.
    pub fn key_of(&self, symbol: &Symbol) -> SymbolKey {
        SymbolKey::with_signature(symbol, self.symbols.iter().map(|fixed| fixed.symbol))
    }

    /// The symbol with this key. A qualified name will do if only one fixed symbol has it.
    pub fn symbol_with_key(&self, key: &SymbolKey) -> Option<&FixedSymbol<'a>> {
        let mut namesakes = Vec::new();
        for fixed in &self.symbols {
            if self.key_of(fixed.symbol) == *key {
                return Some(fixed);
            }
            if fixed.symbol.qualified_name == key.as_str() {
                namesakes.push(fixed);
            }
        }
        match namesakes.as_slice() {
            [only] => Some(*only),
            _ => None,
        }
    }

    /// Most fixes first, then by mass, then by place in the file.
    pub fn ranked_symbols(&self) -> Vec<&FixedSymbol<'a>> {
        let mut ranked: Vec<&FixedSymbol<'a>> = self.symbols.iter().collect();
        ranked.sort_by(|a, b| {
            let by_count = b.tally.count().cmp(&a.tally.count());
            let by_mass = b.tally.mass().total_cmp(&a.tally.mass());
            by_count.then(by_mass)
        });
        ranked
    }
}

impl FixedSymbol<'_> {
    /// The sentence that every surface shows for this symbol.
    pub fn line(&self) -> String {
        self.tally.symbol_line(&self.symbol.name)
    }
}
