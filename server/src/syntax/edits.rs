//! Says for each symbol of two versions of a file what became of it, and whether its code changed.

use super::located::Located;
use super::matching;
use super::outline::Outline;
use super::parse::Parsed;
use super::token_hashes::TokenHashes;
use super::tree_tokens::{TokenSource, hash_tokens};
use crate::diff::Hunk;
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

/// An edit for every old symbol in order, changed or not, and then one for each added symbol.
pub fn for_all_symbols(
    path: &str,
    old: &HashedVersion<'_>,
    new: &HashedVersion<'_>,
    hunks: &[Hunk],
) -> Vec<SymbolEdit> {
    let became = matching::within_file(
        &old.located_symbols(path),
        &new.located_symbols(path),
        hunks,
    );
    let mut edits = Vec::new();
    let mut is_added = vec![true; new.symbols.len()];
    for (old_index, symbol) in old.symbols.iter().enumerate() {
        let mut edit = SymbolEdit {
            old: Some(symbol.clone()),
            new: None,
            code_changed: true,
            member_changed: false,
        };
        if let Some(new_index) = became[old_index] {
            is_added[new_index] = false;
            edit.new = Some(new.symbols[new_index].clone());
            edit.code_changed = code_differs(old, old_index, new, new_index);
        }
        edits.push(edit);
    }
    mark_changed_members(&old.symbols, &mut edits);
    for (new_index, symbol) in new.symbols.iter().enumerate() {
        if is_added[new_index] {
            edits.push(SymbolEdit {
                old: None,
                new: Some(symbol.clone()),
                code_changed: true,
                member_changed: false,
            });
        }
    }
    edits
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

/// Marks each function that holds a changed method, as of an object or a class that it builds.
/// `edits` has one entry for each of the `symbols`.
fn mark_changed_members(symbols: &[Symbol], edits: &mut [SymbolEdit]) {
    for (outer, function) in symbols.iter().enumerate() {
        if !function.kind.is_callable() {
            continue;
        }
        for inner in outer + 1..symbols.len() {
            if symbols[inner].bytes.start >= function.bytes.end {
                break;
            }
            let is_member = symbols[inner].kind == SymbolKind::Method
                && !is_sibling_between_clauses(&symbols[inner], function);
            if is_member && edits[inner].code_changed {
                edits[outer].member_changed = true;
                break;
            }
        }
    }
}

/// Whether `inner` lies in the function's range without bearing its name.
fn is_sibling_between_clauses(inner: &Symbol, function: &Symbol) -> bool {
    match inner.qualified_name.strip_prefix(&function.qualified_name) {
        Some(rest) => !rest.starts_with(['.', ':']),
        None => true,
    }
}
