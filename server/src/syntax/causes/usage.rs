//! Shows how the old code used the names that a new test is about.
//!
//! `if not items: return` could guard against a missing value, an empty list or a zero. What comes
//! next tells which: `§.total`, `§[0]` or `a / §`, where `§` stands for `items`.

use std::cmp::Reverse;

use super::source::SourceTree;
use super::vocabulary::VOCABULARY;
use super::words::is_word_char;
use crate::languages::lexer::find_word;

/// How many lines of the old code are searched. A guard stands shortly before the use it protects.
const USAGE_LINES: u32 = 25;

/// The old code from `first_row` on, at most to the end of its function, on one line and with `§`
/// for each name that the condition tests.
pub(super) fn usage_of_tested_names(
    old: &SourceTree<'_>,
    first_row: u32,
    condition: &str,
) -> String {
    let mut end_row = first_row + USAGE_LINES;
    if let Some(function) = old.function_at(first_row) {
        end_row = end_row.min(function.end_line + 1);
    }
    let mut code = old.join_rows(first_row..end_row);
    for name in tested_names(condition) {
        let starts: Vec<usize> = find_word(code.as_bytes(), name.as_bytes()).collect();
        for start in starts.into_iter().rev() {
            code.replace_range(start..start + name.len(), "§");
        }
    }
    code
}

/// The variables and paths of fields in a condition: `user.items` and `n` for
/// `user.items.length > n`. The longest come first, so that `a.b` is replaced before `a`.
fn tested_names(condition: &str) -> Vec<String> {
    // As one character, C's `->` can be told from a minus and a comparison while splitting.
    let condition = condition.replace("->", "→");
    let mut names = Vec::new();
    for mut path in condition.split(|c: char| !is_word_char(c) && c != '.' && c != '→') {
        if let Some((owner, member)) = path.rsplit_once('.')
            && VOCABULARY.not_subjects.contains(member)
        {
            path = owner;
        }
        let starts_like_name = path.starts_with(|c: char| is_word_char(c) && !c.is_numeric());
        if starts_like_name && !VOCABULARY.not_subjects.contains(path) {
            names.push(path.replace('→', "->"));
        }
    }
    names.sort_by_key(|name| Reverse(name.len()));
    names
}
