//! Turns undone regions into whole lines: those to show, and the edits that bring the fix back.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::functions::CodeChange;
use super::regions::{AlignedCode, Region, counterparts};
use super::tokens::{Term, is_same_code};
use super::undone_fix::{LineEdit, UndonePlace};
use crate::diff::{self, Hunk, Lines};
use crate::model::text;

/// The lines of the base and of the edited text that hold each of the `regions`, in order. Putting
/// the former in place of the latter restores the region.
pub fn lines_of_regions(
    edit: &CodeChange<'_>,
    code: &AlignedCode,
    regions: &[&Region],
) -> Vec<Hunk> {
    let breaks = common_line_breaks(edit, code);
    let mut hunks: Vec<Hunk> = Vec::new();
    for region in regions {
        let above = breaks.iter().rfind(|found| {
            found.base_term <= region.base.start && found.edited_term <= region.edited.start
        });
        let below = breaks.iter().find(|found| {
            found.base_term >= region.base.end && found.edited_term >= region.edited.end
        });
        let (Some(above), Some(below)) = (above, below) else {
            continue;
        };
        let hunk = Hunk {
            old: above.gap.old.start..below.gap.old.end.max(above.gap.old.start),
            new: above.gap.new.start..below.gap.new.end.max(above.gap.new.start),
        };
        match hunks.last_mut() {
            Some(last) if belong_together(edit, last, &hunk) => {
                last.old.end = hunk.old.end;
                last.new.end = hunk.new.end;
            }
            _ => hunks.push(hunk),
        }
    }
    hunks.iter().map(|hunk| trimmed(edit, hunk)).collect()
}

/// A place at which both versions start a line, with the same code on one side of it.
struct CommonBreak {
    /// The index of the first term after the break.
    base_term: usize,
    edited_term: usize,
    /// The lines without code that lie at the break.
    gap: Hunk,
}

fn common_line_breaks(edit: &CodeChange<'_>, code: &AlignedCode) -> Vec<CommonBreak> {
    let base = &code.terms.base;
    let edited = &code.terms.edited;
    let mut positions = vec![(0, 0)];
    for (index, counterpart) in counterparts(base, edited).into_iter().enumerate() {
        if let Some(counterpart) = counterpart {
            positions.push((index, counterpart));
            positions.push((index + 1, counterpart + 1));
        }
    }
    positions.push((base.len(), edited.len()));
    positions.dedup();

    let mut breaks = Vec::new();
    for (base_term, edited_term) in positions {
        if let Some(old) = gap_before(base, base_term, &edit.old.terms)
            && let Some(new) = gap_before(edited, edited_term, &edit.new.terms)
        {
            breaks.push(CommonBreak {
                base_term,
                edited_term,
                gap: Hunk { old, new },
            });
        }
    }
    breaks
}

/// The lines between the term at `index` and the one before it. `None` if both are on one line.
/// `terms` are a part of the `file`, whose other code is no gap.
fn gap_before(terms: &[Term], index: usize, file: &[Term]) -> Option<Range<u32>> {
    let previous = terms[..index].last();
    match (previous, terms.get(index)) {
        (Some(previous), Some(next)) if previous.line == next.line => None,
        (Some(previous), Some(next)) => {
            let following = file.partition_point(|term| term.line <= previous.line);
            Some(previous.line + 1..next.line.min(file[following].line))
        }
        (Some(last), None) => Some(last.line + 1..last.line + 1),
        (None, Some(first)) => Some(first.line..first.line),
        (None, None) => Some(0..0),
    }
}

/// Two hunks are one if they touch, or if the same code between them was indented anew, as the
/// body of an `if` is when the `if` goes.
fn belong_together(edit: &CodeChange<'_>, first: &Hunk, second: &Hunk) -> bool {
    if second.old.start <= first.old.end || second.new.start <= first.new.end {
        return true;
    }
    let old_between = edit.old.terms_on(&(first.old.end..second.old.start));
    let new_between = edit.new.terms_on(&(first.new.end..second.new.start));
    let (Some(old), Some(new)) = (old_between.first(), new_between.first()) else {
        return false;
    };
    is_same_code(old_between, new_between)
        && edit.old.lines.get(old.line) != edit.new.lines.get(new.line)
}

/// The hunk without the lines at its ends that did not change.
fn trimmed(edit: &CodeChange<'_>, hunk: &Hunk) -> Hunk {
    let Hunk { mut old, mut new } = hunk.clone();
    while !old.is_empty()
        && !new.is_empty()
        && edit.old.lines.get(old.start) == edit.new.lines.get(new.start)
    {
        old.start += 1;
        new.start += 1;
    }
    while !old.is_empty()
        && !new.is_empty()
        && edit.old.lines.get(old.end - 1) == edit.new.lines.get(new.end - 1)
    {
        old.end -= 1;
        new.end -= 1;
    }
    Hunk { old, new }
}

pub fn place(edit: &CodeChange<'_>, hunk: &Hunk) -> UndonePlace {
    let mut lines = hunk.new.clone();
    if lines.is_empty() {
        let line = lines.start.min(edit.new.lines.count().saturating_sub(1));
        lines = line..line + 1;
    }
    UndonePlace {
        lines,
        base_lines: hunk.old.clone(),
        lost: text_of(&edit.old.lines, &hunk.old),
        came_back: text_of(&edit.new.lines, &hunk.new),
    }
}

/// The edits that restore the `undone` hunks, and what they need: the imports and the helper
/// functions of the fix, where the edit took out just those lines.
pub fn restoring_edits(
    fix: &CodeChange<'_>,
    edit: &CodeChange<'_>,
    undone: &[Hunk],
) -> Vec<LineEdit> {
    let mut added = FxHashSet::default();
    let mut removed = FxHashSet::default();
    for hunk in diff::diff(&fix.old.lines, &fix.new.lines) {
        removed.extend(fix.old.lines.range(hunk.old).map(diff::hash));
        added.extend(fix.new.lines.range(hunk.new).map(diff::hash));
    }
    let mut hunks = undone.to_vec();
    for hunk in diff::diff(&edit.old.lines, &edit.new.lines) {
        if are_all_among(&edit.old.lines, &hunk.old, &added)
            && are_all_among(&edit.new.lines, &hunk.new, &removed)
            && !is_blank(edit, &hunk)
            && !undone.iter().any(|known| are_near(known, &hunk))
        {
            hunks.push(hunk);
        }
    }
    hunks.sort_by_key(|hunk| hunk.new.start);
    hunks
        .iter()
        .map(|hunk| LineEdit {
            lines: hunk.new.clone(),
            new_lines: text_of(&edit.old.lines, &hunk.old),
        })
        .collect()
}

/// Whether two hunks overlap or touch, in either version.
pub fn are_near(one: &Hunk, other: &Hunk) -> bool {
    (one.old.start <= other.old.end && other.old.start <= one.old.end)
        || (one.new.start <= other.new.end && other.new.start <= one.new.end)
}

fn are_all_among(text: &Lines<'_>, lines: &Range<u32>, hashes: &FxHashSet<u64>) -> bool {
    text.range(lines.clone())
        .all(|line| line.trim_ascii().is_empty() || hashes.contains(&diff::hash(line)))
}

fn is_blank(edit: &CodeChange<'_>, hunk: &Hunk) -> bool {
    let old = edit.old.lines.range(hunk.old.clone());
    let new = edit.new.lines.range(hunk.new.clone());
    old.chain(new).all(|line| line.trim_ascii().is_empty())
}

fn text_of(text: &Lines<'_>, lines: &Range<u32>) -> Vec<String> {
    text.range(lines.clone())
        .map(|line| text::decode(line).into_owned())
        .collect()
}
