//! Finds the lines that a diff shows as new although they only have another layout or place.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diff::{Hunk, Lines};

/// The letters and digits that make one equal line more than a coincidence, as in `git blame -M`.
const DISTINCTIVE_LETTERS: usize = 20;
/// How many removed lines of the same text are tried as a line's source. A file can have thousands
/// of closing brackets.
const MAX_SOURCES_TRIED: usize = 16;
/// How many neighbours are compared in each direction to choose between those sources.
const MAX_NEIGHBOURS: usize = 16;

pub(super) struct MovedLines {
    /// The old line behind each such new line.
    sources: FxHashMap<u32, u32>,
}

/// How well a removed line fits as a new line's source. Greater is better, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SourceFit {
    /// The letters and digits in the block of equal lines around the two.
    block_letters: usize,
    /// The removed line follows the source of the line above.
    is_next_in_order: bool,
    old_line: u32,
}

impl MovedLines {
    pub fn find(old: &Lines<'_>, new: &Lines<'_>, hunks: &[Hunk]) -> MovedLines {
        let mut moved = MovedLines {
            sources: FxHashMap::default(),
        };
        let mut other_hunks = Vec::new();
        for hunk in hunks {
            if is_rewrapped(old, new, hunk) {
                moved.add_rewrapped(old, new, hunk);
            } else {
                other_hunks.push(hunk);
            }
        }
        moved.add_relocated(old, new, &other_hunks);
        moved
    }

    /// The old line that a new line of one of the hunks came from, if it has one.
    pub fn source(&self, new_line: u32) -> Option<u32> {
        self.sources.get(&new_line).copied()
    }

    /// Each new line comes from the old line that held its last character.
    fn add_rewrapped(&mut self, old: &Lines<'_>, new: &Lines<'_>, hunk: &Hunk) {
        let before = bytes_without_layout(old, hunk.old.clone());
        let after = bytes_without_layout(new, hunk.new.clone());
        for (old_byte, new_byte) in before.zip(after) {
            self.sources.insert(new_byte.line, old_byte.line);
        }
    }

    /// Pairs each added line with a removed one that has the same text, spaces aside.
    fn add_relocated(&mut self, old: &Lines<'_>, new: &Lines<'_>, hunks: &[&Hunk]) {
        let mut removed_by_text: FxHashMap<Vec<u8>, Vec<u32>> = FxHashMap::default();
        for hunk in hunks {
            for line in hunk.old.clone() {
                removed_by_text
                    .entry(without_spaces(old.get(line)).collect())
                    .or_default()
                    .push(line);
            }
        }
        let mut used = FxHashSet::default();
        for hunk in hunks {
            for new_line in hunk.new.clone() {
                let text: Vec<u8> = without_spaces(new.get(new_line)).collect();
                let Some(same_text) = removed_by_text.get(&text) else {
                    continue;
                };
                let expected = self.expected_source(hunk, new_line);
                let mut best = None;
                for &old_line in nearest(same_text, expected) {
                    if !used.contains(&old_line) {
                        // `None` is less than any fit.
                        let fit = source_fit(old, new, hunk, old_line, new_line, expected);
                        best = best.max(fit);
                    }
                }
                if let Some(best) = best {
                    used.insert(best.old_line);
                    self.sources.insert(new_line, best.old_line);
                }
            }
        }
    }

    /// Lines move in blocks, so a line most likely comes from just below the last one's source.
    fn expected_source(&self, hunk: &Hunk, new_line: u32) -> u32 {
        match new_line.checked_sub(1).and_then(|above| self.source(above)) {
            Some(source_above) => source_above + 1,
            None => hunk.old.start,
        }
    }
}

/// Whether a hunk breaks its lines elsewhere, and differs in nothing but spaces and commas.
fn is_rewrapped(old: &Lines<'_>, new: &Lines<'_>, hunk: &Hunk) -> bool {
    let before = bytes_without_layout(old, hunk.old.clone()).map(|placed| placed.byte);
    let after = bytes_without_layout(new, hunk.new.clone()).map(|placed| placed.byte);
    hunk.old.len() != hunk.new.len() && before.eq(after)
}

struct ByteOnLine {
    byte: u8,
    line: u32,
}

/// Each byte of some lines, with its line. Commas count as layout, since formatters add a last one.
fn bytes_without_layout<'a>(
    text: &'a Lines<'_>,
    lines: Range<u32>,
) -> impl Iterator<Item = ByteOnLine> + 'a {
    lines.flat_map(|line| {
        let bytes = without_spaces(text.get(line)).filter(|byte| *byte != b',');
        bytes.map(move |byte| ByteOnLine { byte, line })
    })
}

/// Those of the sorted `lines` that lie around `line`.
fn nearest(lines: &[u32], line: u32) -> &[u32] {
    let start = lines
        .partition_point(|other| *other < line)
        .saturating_sub(MAX_SOURCES_TRIED / 2);
    &lines[start..lines.len().min(start + MAX_SOURCES_TRIED)]
}

/// How well two lines of the same text fit. `None` when they may be equal by chance: the text is
/// short, has no equal neighbour, and comes from another hunk than the one that adds it.
fn source_fit(
    old: &Lines<'_>,
    new: &Lines<'_>,
    hunk: &Hunk,
    old_line: u32,
    new_line: u32,
    expected: u32,
) -> Option<SourceFit> {
    let block = equal_block(old, new, old_line, new_line);
    let block_letters: usize = block.iter().sum();
    let is_only_reindented = hunk.old.contains(&old_line) && count_letters(old.get(old_line)) > 0;
    if !is_only_reindented && block.len() <= 1 && block_letters < DISTINCTIVE_LETTERS {
        return None;
    }
    Some(SourceFit {
        block_letters,
        is_next_in_order: old_line == expected,
        old_line,
    })
}

/// The number of letters in each line that has any, in the block of equal lines through the two.
fn equal_block(old: &Lines<'_>, new: &Lines<'_>, old_line: u32, new_line: u32) -> Vec<usize> {
    let upwards = (0..old_line).rev().zip((0..new_line).rev());
    let downwards = (old_line..old.count()).zip(new_line..new.count());
    let mut block = letters_while_equal(old, new, upwards);
    block.extend(letters_while_equal(old, new, downwards));
    block
}

fn letters_while_equal(
    old: &Lines<'_>,
    new: &Lines<'_>,
    pairs: impl Iterator<Item = (u32, u32)>,
) -> Vec<usize> {
    let mut counts = Vec::new();
    for (old_line, new_line) in pairs.take(MAX_NEIGHBOURS) {
        if !without_spaces(old.get(old_line)).eq(without_spaces(new.get(new_line))) {
            break;
        }
        let letters = count_letters(old.get(old_line));
        if letters > 0 {
            counts.push(letters);
        }
    }
    counts
}

fn without_spaces(line: &[u8]) -> impl Iterator<Item = u8> + '_ {
    line.iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace())
}

/// Digits, and bytes of other scripts, count as letters.
fn count_letters(line: &[u8]) -> usize {
    line.iter()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        .count()
}
