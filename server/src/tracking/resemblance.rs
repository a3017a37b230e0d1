//! Recognises a symbol in another version of its file, by its name and by a sketch of its tokens.
//!
//! A *sketch* is a small summary of a symbol's tokens, from which the share of code that two
//! symbols have in common can be estimated.

use crate::facts::{Facts, SMALL_FILE_LINES};
use crate::model::{Id, Symbol, SymbolEdit};
use crate::syntax::Wanted;

/// The share of their sketches that two symbols have in common when they are alike.
const ALIKE: f32 = 0.5;
/// Symbols up to this size are often alike by chance, as two getters are.
const SMALL_SYMBOL_BYTES: usize = 400;

/// The symbol among `others` that is plainly the same, by name, signature and code. When there is
/// none, the symbol must be followed commit by commit.
pub(super) fn plainly_same<'a>(symbol: &Symbol, others: &'a [Symbol]) -> Option<&'a Symbol> {
    let found = most_alike(symbol, others.iter().filter(|other| other.same_key(symbol)))?;
    let is_small_symbol = symbol.bytes.len() <= SMALL_SYMBOL_BYTES;
    // In a small file, following commit by commit is cheap, so less is taken on trust.
    let is_small_file = found.end_line <= SMALL_FILE_LINES;
    let needed = if is_small_symbol && is_small_file {
        1.0
    } else if is_small_symbol || is_small_file {
        ALIKE
    } else {
        ALIKE / 2.0
    };
    if resemblance(symbol, found) < needed {
        return None;
    }
    Some(found)
}

/// The one of `others` whose code is closest to the symbol's. The first wins a tie.
pub(super) fn most_alike<'a>(
    symbol: &Symbol,
    others: impl Iterator<Item = &'a Symbol>,
) -> Option<&'a Symbol> {
    let mut best: Option<&Symbol> = None;
    for other in others {
        if best.is_none_or(|best| resemblance(symbol, other) > resemblance(symbol, best)) {
            best = Some(other);
        }
    }
    best
}

/// Whether two symbols have the same name and much the same code, whatever their signatures.
pub(super) fn is_variant(symbol: &Symbol, other: &Symbol) -> bool {
    other.same_name(symbol) && is_alike(symbol, other)
}

pub(super) fn is_alike(symbol: &Symbol, other: &Symbol) -> bool {
    resemblance(symbol, other) >= ALIKE
}

/// How much of their code two symbols share, from 0 to 1.
pub(super) fn resemblance(symbol: &Symbol, other: &Symbol) -> f32 {
    symbol.sketch.resemblance(&other.sketch)
}

/// The symbols of a blob that have the name of `symbol`. There are none if it cannot be parsed.
pub(super) fn namesakes(facts: &Facts, path: &str, blob: Id, symbol: &Symbol) -> Vec<Symbol> {
    match facts.locate(path, blob, &[wanted(symbol)]) {
        Ok(found) => found,
        Err(limit) => {
            tracing::debug!(path, %blob, "cannot look for a symbol: {limit}");
            Vec::new()
        }
    }
}

/// What the parser needs to find a symbol without reading the whole file.
pub(super) fn wanted(symbol: &Symbol) -> Wanted {
    Wanted {
        name: symbol.name.clone(),
        declaration: symbol.declaration,
    }
}

/// A symbol's name after one of its containers was renamed. The innermost container sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ContainerRename {
    bytes_after_container: usize,
    qualified_name: String,
}

/// The symbol under its new qualified name, if `edits` rename a type or module around it. When
/// `Cart` becomes `Basket`, `Cart.total` becomes `Basket.total`. The innermost rename applies.
pub(super) fn with_renamed_container(symbol: &Symbol, edits: &[SymbolEdit]) -> Option<Symbol> {
    let mut renamed = Vec::new();
    for edit in edits {
        if let (Some(old), Some(new)) = (&edit.old, &edit.new)
            && old.qualified_name != new.qualified_name
            && let Some(rest) = symbol.qualified_name.strip_prefix(&old.qualified_name)
            && rest.starts_with(['.', ':'])
        {
            renamed.push(ContainerRename {
                bytes_after_container: rest.len(),
                qualified_name: format!("{}{rest}", new.qualified_name),
            });
        }
    }
    let innermost = renamed.into_iter().min()?;
    Some(Symbol {
        qualified_name: innermost.qualified_name,
        ..symbol.clone()
    })
}
