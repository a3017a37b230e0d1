//! Compares two texts line by line, and maps a line from one to the other.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::lines::Lines;

/// How many unchanged lines around the changed region the diff still sees. It needs some to slide
/// a hunk to a natural place, such as the start of a function.
const MARGIN_LINES: u32 = 24;
/// The common start and end of two texts are compared in blocks of this size, because comparing a
/// block is one `memcmp`.
const BLOCK_BYTES: usize = 128;

/// The lines `old` became the lines `new`. Both count from 0, and either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

impl Hunk {
    /// The hunk that undoes this one.
    pub fn reversed(&self) -> Hunk {
        Hunk {
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }
}

/// The hunks that turn `old` into `new`, in order.
pub fn diff(old: &Lines<'_>, new: &Lines<'_>) -> Vec<Hunk> {
    let region = changed_region(old, new);
    let mut input = InternedInput::<&[u8]>::default();
    input.reserve(region.old.len() as u32, region.new.len() as u32);
    input.update_before(old.range(region.old.clone()));
    input.update_after(new.range(region.new.clone()));

    let mut diff = Diff::compute(algorithm_for(old, region.old.clone()), &input);
    diff.postprocess_lines(&input);
    diff.hunks()
        .map(|hunk| Hunk {
            old: shifted(hunk.before, region.old.start),
            new: shifted(hunk.after, region.new.start),
        })
        .collect()
}

/// The hunks that turn one list of tokens into another. Their ranges count tokens, not lines.
pub fn diff_tokens(old: &[u32], new: &[u32]) -> Vec<Hunk> {
    let mut input = InternedInput::<u32>::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks()
        .map(|hunk| Hunk {
            old: hunk.before,
            new: hunk.after,
        })
        .collect()
}

/// Myers keeps as many lines as it can. In a text that is mostly blank, as a notebook's code is, it
/// would keep the blank lines and take the code for moved. A histogram prefers rare lines.
fn algorithm_for(text: &Lines<'_>, region: Range<u32>) -> Algorithm {
    let lines = text.range(region.clone());
    let blank_lines = lines.filter(|line| line.is_empty()).count();
    if 2 * blank_lines > region.len() {
        Algorithm::Histogram
    } else {
        Algorithm::Myers
    }
}

/// What became of an old line.
pub enum MappedLine<'a> {
    /// It is unchanged, and has this number in the new version.
    KeptAt(u32),
    /// This hunk replaced or deleted it.
    ChangedBy(&'a Hunk),
}

impl MappedLine<'_> {
    pub fn kept_at(&self) -> Option<u32> {
        match self {
            MappedLine::KeptAt(line) => Some(*line),
            MappedLine::ChangedBy(_) => None,
        }
    }

    pub fn is_changed(&self) -> bool {
        matches!(self, MappedLine::ChangedBy(_))
    }
}

/// Takes a line of the old version through `hunks`, which are in order.
pub fn map_line(hunks: &[Hunk], line: u32) -> MappedLine<'_> {
    let started = hunks.partition_point(|hunk| hunk.old.start <= line);
    let Some(nearest) = hunks[..started].last() else {
        return MappedLine::KeptAt(line);
    };
    if line < nearest.old.end {
        return MappedLine::ChangedBy(nearest);
    }
    MappedLine::KeptAt(line - nearest.old.end + nearest.new.end)
}

/// What `hunks` do inside `bounds`, which are, say, a function's lines before and after.
pub fn cut_to(hunks: &[Hunk], bounds: &Hunk) -> Vec<Hunk> {
    let mut inside = Vec::new();
    for hunk in hunks {
        let old = cut_range(&hunk.old, &bounds.old);
        let new = cut_range(&hunk.new, &bounds.new);
        if !old.is_empty() || !new.is_empty() {
            inside.push(Hunk { old, new });
        }
    }
    inside
}

/// One hunk that holds every difference, with a margin. Most changes are local, and comparing
/// bytes is far cheaper than interning lines, so the diff is given this region only.
fn changed_region(old: &Lines<'_>, new: &Lines<'_>) -> Hunk {
    let (prefix_bytes, suffix_bytes) = common_ends(old.text, new.text);
    let start = old.line_at(prefix_bytes).saturating_sub(MARGIN_LINES);
    let last_changed = old.line_at(old.text.len() - suffix_bytes);
    let lines_below = old.count().saturating_sub(last_changed + 1 + MARGIN_LINES);
    Hunk {
        old: start..old.count() - lines_below,
        new: start..new.count() - lines_below,
    }
}

/// Two texts without most of the lines that both start and end with. This is for a caller that
/// needs the changed lines and not their numbers, and so need not index the others.
pub fn without_common_ends<'a>(old: &'a [u8], new: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    let (prefix_bytes, suffix_bytes) = common_ends(old, new);
    let suffix = &old[old.len() - suffix_bytes..];
    let last_break_above =
        memchr::memrchr_iter(b'\n', &old[..prefix_bytes]).nth(MARGIN_LINES as usize);
    let first_break_below = memchr::memchr_iter(b'\n', suffix).nth(MARGIN_LINES as usize);
    let start = last_break_above.map_or(0, |newline| newline + 1);
    let cut_below = first_break_below.map_or(0, |newline| suffix_bytes - newline - 1);
    (
        &old[start..old.len() - cut_below],
        &new[start..new.len() - cut_below],
    )
}

/// How many bytes two texts share at their start, and how many of the others at their end. Each
/// may fall short by less than a block.
fn common_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    let prefix_bytes = equal_bytes(old.chunks(BLOCK_BYTES), new.chunks(BLOCK_BYTES));
    let suffix_bytes = equal_bytes(
        old[prefix_bytes..].rchunks(BLOCK_BYTES),
        new[prefix_bytes..].rchunks(BLOCK_BYTES),
    );
    (prefix_bytes, suffix_bytes)
}

/// The total length of the blocks before the first pair that differs.
fn equal_bytes<'a>(
    old_blocks: impl Iterator<Item = &'a [u8]>,
    new_blocks: impl Iterator<Item = &'a [u8]>,
) -> usize {
    let mut length = 0;
    for (old, new) in old_blocks.zip(new_blocks) {
        if old != new {
            break;
        }
        length += old.len();
    }
    length
}

fn shifted(lines: Range<u32>, distance: u32) -> Range<u32> {
    lines.start + distance..lines.end + distance
}

/// The part of `lines` inside `bounds`. If the two lie apart, it is empty and stays where it was.
fn cut_range(lines: &Range<u32>, bounds: &Range<u32>) -> Range<u32> {
    let start = lines.start.max(bounds.start);
    let end = lines.end.min(bounds.end);
    if start > end {
        return lines.start..lines.start;
    }
    start..end
}
