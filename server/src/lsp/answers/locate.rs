//! `fixlens/locate`: where a function is in a text, which may have been edited since it was listed.

use crate::lsp::protocol::extensions::{LocateParams, LocatedSymbol};
use crate::model::SymbolKey;
use crate::syntax;

/// `None` if the text has no such function.
pub fn locate(params: &LocateParams) -> Option<LocatedSymbol> {
    let symbols = match syntax::outline(&params.path, params.text.as_bytes()) {
        Ok(symbols) => symbols,
        Err(limit) => {
            tracing::debug!("the functions of {} are unknown, as {limit}", params.path);
            return None;
        }
    };
    let found = symbols.iter().find(|symbol| {
        symbol.kind.holds_fixes()
            && params.key.as_str().starts_with(&symbol.qualified_name)
            && SymbolKey::of(symbol, &symbols) == params.key
    })?;
    Some(LocatedSymbol { line: found.line })
}
