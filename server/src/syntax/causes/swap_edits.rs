//! Finds small replacements within a line: one name, operator or type for another.

use std::ops::Range;

use tree_sitter::Node;

use super::changed_code::ChangedCode;
use super::edit::{EditKind, SyntaxEdit};
use super::family::NodeRole;
use super::nodes::rows;
use super::source::SourceTree;

/// A replacement of more tokens than this, on either side, is a rewrite and not a swap.
const MAX_SWAP_TOKENS: usize = 10;
/// Up to this many single tokens that differ in a line are each a swap of their own.
const MAX_SEPARATE_SWAPS: usize = 2;

/// Some old tokens, and the new ones that took their place. Either list may be empty.
struct TokenSwap<'a, 't> {
    old: &'a [Node<'t>],
    new: &'a [Node<'t>],
}

pub(super) fn find<'t>(old: &ChangedCode<'t>, new: &ChangedCode<'t>) -> Vec<SyntaxEdit> {
    let mut edits = Vec::new();
    for (old_rows, new_rows) in old.hunk_rows.iter().zip(&new.hunk_rows) {
        if old_rows.len() != new_rows.len() {
            edits.extend(swaps_in_rows(old, new, old_rows, new_rows));
            continue;
        }
        // A hunk that keeps its number of lines is compared line by line.
        for (old_row, new_row) in old_rows.clone().zip(new_rows.clone()) {
            let old_line = old_row..old_row + 1;
            let new_line = new_row..new_row + 1;
            edits.extend(swaps_in_rows(old, new, &old_line, &new_line));
        }
    }
    edits
}

fn swaps_in_rows<'t>(
    old: &ChangedCode<'t>,
    new: &ChangedCode<'t>,
    old_rows: &Range<u32>,
    new_rows: &Range<u32>,
) -> Vec<SyntaxEdit> {
    let old_tokens = tokens_in_rows(old, old_rows);
    let new_tokens = tokens_in_rows(new, new_rows);
    if old_tokens.is_empty() || new_tokens.is_empty() {
        return Vec::new();
    }
    let mut edits = Vec::new();
    for swap in differences(old.source, new.source, &old_tokens, &new_tokens) {
        if swap.old.len().max(swap.new.len()) > MAX_SWAP_TOKENS {
            continue;
        }
        let old_text = join_tokens(old.source, swap.old);
        let new_text = join_tokens(new.source, swap.new);
        let mut kind = EditKind::TokensSwapped;
        if is_one_name(old.source, swap.old) && is_one_name(new.source, swap.new) {
            if is_introduced(&new_text, old.source, new.source) {
                continue;
            }
            kind = EditKind::NameSwapped;
        }
        edits.push(SyntaxEdit {
            kind,
            text: format!("{old_text} → {new_text}"),
            usage: new.source.join_rows(new_rows.clone()),
            old_rows: old_rows.clone(),
            new_rows: new_rows.clone(),
        });
    }
    edits
}

fn tokens_in_rows<'t>(code: &ChangedCode<'t>, wanted: &Range<u32>) -> Vec<Node<'t>> {
    code.tokens()
        .filter(|token| wanted.contains(&rows(*token).start))
        .collect()
}

/// Where two lists of tokens differ. `a < b + c` against `a <= b - c` gives two swaps of one token
/// each. When more differ, or the lengths do, the one swap is all from the first difference to the
/// last.
fn differences<'a, 't>(
    old_source: &SourceTree<'_>,
    new_source: &SourceTree<'_>,
    old: &'a [Node<'t>],
    new: &'a [Node<'t>],
) -> Vec<TokenSwap<'a, 't>> {
    let shorter = old.len().min(new.len());
    let differing: Vec<usize> = (0..shorter)
        .filter(|&at| old_source.text(old[at]) != new_source.text(new[at]))
        .collect();
    if old.len() == new.len() && differing.len() <= MAX_SEPARATE_SWAPS {
        let mut swaps = Vec::new();
        for at in differing {
            swaps.push(TokenSwap {
                old: &old[at..=at],
                new: &new[at..=at],
            });
        }
        return swaps;
    }

    let common_prefix = differing.first().copied().unwrap_or(shorter);
    let mut old = &old[common_prefix..];
    let mut new = &new[common_prefix..];
    while let [old_rest @ .., old_last] = old
        && let [new_rest @ .., new_last] = new
        && old_source.text(*old_last) == new_source.text(*new_last)
    {
        old = old_rest;
        new = new_rest;
    }
    vec![TokenSwap { old, new }]
}

fn join_tokens(source: &SourceTree<'_>, tokens: &[Node<'_>]) -> String {
    let texts: Vec<String> = tokens
        .iter()
        .map(|token| source.text_on_one_line(*token))
        .collect();
    texts.join(" ")
}

fn is_one_name(source: &SourceTree<'_>, tokens: &[Node<'_>]) -> bool {
    tokens.len() == 1 && source.has_role(tokens[0], NodeRole::Name)
}

/// Whether the change brings the name into the file and uses it more than once. That is a rename
/// or new code, and not the correction of a wrong name.
fn is_introduced(name: &str, old: &SourceTree<'_>, new: &SourceTree<'_>) -> bool {
    old.count_word(name) == 0 && new.count_word(name) > 1
}
