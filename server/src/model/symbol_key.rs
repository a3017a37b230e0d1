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
        let mut is_overloaded = false;
        let mut earlier_twins = 0;
        for other in in_file {
            let is_namesake = other.qualified_name == symbol.qualified_name
                && other.kind.holds_fixes()
                && other.name_position() != symbol.name_position();
            if !is_namesake {
                continue;
            }
            is_overloaded = true;
            if other.signature == symbol.signature && other.name_position() < symbol.name_position()
            {
                earlier_twins += 1;
            }
        }
        let mut key = symbol.qualified_name.clone();
        if is_overloaded {
            key.push_str(&format!("@{:08x}", symbol.signature));
        }
        if earlier_twins > 0 {
            key.push_str(&format!(".{}", earlier_twins + 1));
        }
        SymbolKey(key)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
