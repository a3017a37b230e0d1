//! Tells the undoing of a fix from the reversal of a trifle that came with it.
//!
//! A large fix also renames a variable or drops a cast on its way. Taking that back, while the rest
//! stands, brings back no bug.

use super::bag::TermBag;
use super::functions::CodeChange;
use super::tokens::terms_on;
use crate::diff;

/// An undoing must be at least one in this many of the terms that the fix changed in the file.
const MIN_ONE_IN: usize = 5;
/// Or it must take back all that the fix did in some function, if that is this many terms: a fix
/// that guards six functions is undone in each.
const MIN_TERMS_IN_FUNCTION: usize = 5;

/// How many of a fix's terms an edit reverses.
#[derive(Default)]
pub struct UndoneSize {
    pub terms: usize,
    /// The most in one function that keeps nothing of the fix.
    pub in_whole_function: usize,
}

pub fn is_significant(fix: &CodeChange<'_>, undone: &UndoneSize) -> bool {
    let total = size_in_older_code(fix);
    tracing::debug!(
        undone.terms,
        undone.in_whole_function,
        total,
        "weighed an undoing"
    );
    undone.terms * MIN_ONE_IN >= total || undone.in_whole_function >= MIN_TERMS_IN_FUNCTION
}

/// How many terms a change adds and removes, without its tests and the functions that it adds.
fn size_in_older_code(change: &CodeChange<'_>) -> usize {
    let mut old = change.old.terms.clone();
    let mut new = change.new.terms.clone();
    for edit in &change.delta.edits {
        if let Some(symbol) = &edit.old
            && (symbol.is_test || edit.new.is_none())
        {
            old.retain(|term| !symbol.contains_line(term.line));
        }
        if let Some(symbol) = &edit.new
            && (symbol.is_test || edit.old.is_none())
        {
            new.retain(|term| !symbol.contains_line(term.line));
        }
    }
    let mut size = 0;
    for hunk in diff::diff(&change.old.lines, &change.new.lines) {
        let removed = TermBag::of(terms_on(&old, &hunk.old));
        let added = TermBag::of(terms_on(&new, &hunk.new));
        size += added.without(&removed).size() + removed.without(&added).size();
    }
    size
}
