//! Names a function or type within its file, in a way that outlasts edits and commits.

use serde::{Deserialize, Serialize};

use super::symbol::Symbol;

/// The qualified name, such as `Cart.add`. An overload also has the hash of its signature, as in
/// `Cart.add@5c0f1d9e`. If that is shared too, as under two `#ifdef`s, the second is
/// `Cart.add@5c0f1d9e.2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
pub struct SymbolKey(String);

impl SymbolKey {
    /// `in_file` must hold the file's symbols without fixes too. Otherwise the key of one overload
    /// would pass to another as their fixes come and go.
    pub fn of<'a>(symbol: &Symbol, in_file: impl IntoIterator<Item = &'a Symbol>) -> SymbolKey {
        let mut namesakes = in_file
            .into_iter()
            .filter(|other| are_namesakes(symbol, other))
            .peekable();
        if namesakes.peek().is_none() {
            return SymbolKey(symbol.qualified_name.clone());
        }
        SymbolKey::with_signature(symbol, namesakes)
    }

    /// The key as if the symbol were an overload. This is for a caller that knows only some of the
    /// file's symbols, as a lens does, which must not wait for the whole file to be parsed.
    pub fn with_signature<'a>(
        symbol: &Symbol,
        known: impl IntoIterator<Item = &'a Symbol>,
    ) -> SymbolKey {
        let mut earlier_twins = 0;
        for other in known {
            if are_namesakes(symbol, other)
                && other.signature == symbol.signature
                && other.name_position() < symbol.name_position()
            {
                earlier_twins += 1;
            }
        }
        let key = format!("{}@{:08x}", symbol.qualified_name, symbol.signature);
        if earlier_twins == 0 {
            return SymbolKey(key);
        }
        SymbolKey(format!("{key}.{}", earlier_twins + 1))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for SymbolKey {
    fn from(written: &str) -> SymbolKey {
        SymbolKey(written.to_owned())
    }
}

fn are_namesakes(symbol: &Symbol, other: &Symbol) -> bool {
    other.qualified_name == symbol.qualified_name
        && other.kind.holds_fixes()
        && other.name_position() != symbol.name_position()
}
