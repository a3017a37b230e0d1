//! Says for each symbol of two versions of a file what became of it, and whether its code changed.

use super::located::Located;
use super::matching;
use super::outline::Outline;
use super::parse::Parsed;
use super::token_hashes::TokenHashes;
use super::tree_tokens::{TokenSource, hash_tokens};
use crate::diff::{self, Hunk};
use crate::model::{Shape, Symbol, SymbolEdit, SymbolKind};

/// One version of a file, with its symbols and the hashes of their code.
pub struct HashedVersion<'a> {
    /// The whole file.
    text: &'a [u8],
    symbols: Vec<Symbol>,
    pub hashes: TokenHashes,
}

impl<'a> HashedVersion<'a> {
    pub fn new(parsed: &Parsed<'a>, source: TokenSource) -> HashedVersion<'a> {
        let outline = Outline::of(parsed);
        HashedVersion {
            text: parsed.lines.text,
            hashes: hash_tokens(parsed, &outline, source),
            symbols: outline.symbols,
        }
    }

    fn located_symbols(&self, path: &str) -> Vec<Located<'_>> {
        self.symbols
            .iter()
            .map(|symbol| Located::new(symbol, path, self.text))
            .collect()
    }
}

/// An edit for each old symbol that the change touched, in order, and then for each added one.
pub fn of_touched_symbols(
    path: &str,
    old: &HashedVersion<'_>,
    new: &HashedVersion<'_>,
    hunks: &[Hunk],
) -> Vec<SymbolEdit> {
    let old_symbols = old.located_symbols(path);
    let new_symbols = new.located_symbols(path);
    let became = matching::within_file(&old_symbols, &new_symbols, hunks);
    let mut is_added = vec![true; new_symbols.len()];
    let mut is_changed = vec![true; old_symbols.len()];
    for (old_index, new_index) in became.iter().enumerate() {
        if let Some(new_index) = *new_index {
            is_added[new_index] = false;
            is_changed[old_index] = code_differs(old, old_index, new, new_index);
        }
    }

    let mut edits = Vec::new();
    for (index, before) in old_symbols.iter().enumerate() {
        let after = became[index].map(|new_index| &new_symbols[new_index]);
        let code_changed = is_changed[index];
        let member_changed = has_changed_member(&old.symbols, index, &is_changed);
        let stays = after.is_some_and(|after| stays_in_place(before.symbol, after.symbol, hunks));
        if code_changed || member_changed || !stays {
            edits.push(SymbolEdit {
                old: Some(before.sketched()),
                new: after.map(Located::sketched),
                code_changed,
                member_changed,
            });
        }
    }
    for (after, is_added) in new_symbols.iter().zip(is_added) {
        if is_added {
            edits.push(SymbolEdit {
                old: None,
                new: Some(after.sketched()),
                code_changed: true,
                member_changed: false,
            });
        }
    }
    edits
}

/// Whether a symbol has its old name and signature, and its declaration did not move.
fn stays_in_place(old: &Symbol, new: &Symbol, hunks: &[Hunk]) -> bool {
    old.same_key(new) && diff::map_line(hunks, old.line).kept_at() == Some(new.line)
}

/// Macros can make the same tokens parse in two ways, so a symbol's hash is not trusted alone: the
/// code of the whole file and the symbol's text must differ too.
fn code_differs(
    old: &HashedVersion<'_>,
    old_index: usize,
    new: &HashedVersion<'_>,
    new_index: usize,
) -> bool {
    let shape = old.hashes.shape_of_change_to(&new.hashes);
    matches!(shape, Shape::CodeFix | Shape::TestOnly)
        && old.hashes.of_symbol(old_index) != new.hashes.of_symbol(new_index)
        && old.symbols[old_index].source(old.text) != new.symbols[new_index].source(new.text)
}

/// Whether the symbol at `outer` is a function that holds a changed method, as of an object or a
/// class that it builds. `is_changed` has one entry for each of the `symbols`.
fn has_changed_member(symbols: &[Symbol], outer: usize, is_changed: &[bool]) -> bool {
    let function = &symbols[outer];
    if !function.kind.is_callable() {
        return false;
    }
    for inner in outer + 1..symbols.len() {
        if symbols[inner].bytes.start >= function.bytes.end {
            break;
        }
        let is_member = symbols[inner].kind == SymbolKind::Method
            && !is_sibling_between_clauses(&symbols[inner], function);
        if is_member && is_changed[inner] {
            return true;
        }
    }
    false
}

/// Whether `inner` lies in the function's range without bearing its name.
fn is_sibling_between_clauses(inner: &Symbol, function: &Symbol) -> bool {
    match inner.qualified_name.strip_prefix(&function.qualified_name) {
        Some(rest) => !rest.starts_with(['.', ':']),
        None => true,
    }
}
