//! Small replacements within a line: one name, operator or type for another.

use std::ops::Range;

use tree_sitter::Node;

use super::comparison::Side;
use super::source::rows;
use super::{Edit, EditKind};

/// More tokens than this on either side are a rewrite, not a swap.
const MOST_TOKENS: usize = 10;

type Run<'r, 't> = &'r [Node<'t>];

fn tokens_in<'t>(side: &Side<'t>, lines: &Range<u32>) -> Vec<Node<'t>> {
    side.tokens()
        .filter(|token| lines.contains(&rows(*token).start))
        .collect()
}

/// The places where two runs of tokens differ: each token when few do, else all between the first and last.
fn differences<'r, 't>(
    old: Run<'r, 't>,
    new: Run<'r, 't>,
    same: impl Fn(&Node<'t>, &Node<'t>) -> bool,
) -> Vec<(Run<'r, 't>, Run<'r, 't>)> {
    let differing = || (0..old.len().min(new.len())).filter(|at| !same(&old[*at], &new[*at]));
    if old.len() == new.len() && differing().count() <= 2 {
        return differing()
            .map(|at| (&old[at..=at], &new[at..=at]))
            .collect();
    }
    let prefix = differing().next().unwrap_or(old.len().min(new.len()));
    let (old, new) = (&old[prefix..], &new[prefix..]);
    let suffix = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(|(a, b)| same(a, b))
        .count();
    vec![(&old[..old.len() - suffix], &new[..new.len() - suffix])]
}

pub(super) fn edits<'t>(old: &Side<'t>, new: &Side<'t>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (before, after) in old.changed.iter().zip(&new.changed) {
        let pairs: Vec<(Range<u32>, Range<u32>)> = if before.len() == after.len() {
            before
                .clone()
                .zip(after.clone())
                .map(|(a, b)| (a..a + 1, b..b + 1))
                .collect()
        } else {
            vec![(before.clone(), after.clone())]
        };
        for (before, after) in pairs {
            let (was, is) = (tokens_in(old, &before), tokens_in(new, &after));
            if was.is_empty() || is.is_empty() {
                continue;
            }
            let same = |a: &Node<'t>, b: &Node<'t>| old.source.text(*a) == new.source.text(*b);
            for (gone, came) in differences(&was, &is, same) {
                if gone.len().max(came.len()) <= MOST_TOKENS {
                    let edit = swap(old, new, gone, came, (before.clone(), after.clone()));
                    edits.push(Edit {
                        usage: new.source.joined(after.clone()),
                        ..edit
                    });
                }
            }
        }
    }
    edits.retain(|edit| !is_new_name(edit, old, new));
    edits
}

fn swap(
    old: &Side<'_>,
    new: &Side<'_>,
    gone: Run<'_, '_>,
    came: Run<'_, '_>,
    lines: (Range<u32>, Range<u32>),
) -> Edit {
    let spell = |side: &Side<'_>, run: Run<'_, '_>| {
        run.iter()
            .map(|token| side.source.line_of(*token))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let is_name = |run: Run<'_, '_>| matches!(run, [token] if token.kind().ends_with("identifier"));
    let kind = if is_name(gone) && is_name(came) {
        EditKind::NameSwapped
    } else {
        EditKind::TokensSwapped
    };
    Edit::new(
        kind,
        format!("{} → {}", spell(old, gone), spell(new, came)),
        lines.0,
        lines.1,
    )
}

/// A name that the change itself brings in, and uses more than once, is a rename or new code.
fn is_new_name(edit: &Edit, old: &Side<'_>, new: &Side<'_>) -> bool {
    let is_new = |(_, name)| old.source.count_word(name) == 0 && new.source.count_word(name) > 1;
    edit.kind == EditKind::NameSwapped && edit.text.split_once(" → ").is_some_and(is_new)
}
