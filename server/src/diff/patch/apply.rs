//! Applies a file's hunks in memory. Like `patch`, it finds each hunk by its text, because the
//! file may have changed since the diff was made.

use std::ops::RangeInclusive;

use super::file_patch::{LineKind, PatchHunk, PatchLine};
use super::saved_text::split_lines;

/// How many lines of context a hunk may do without at each end. Git writes three.
const MAX_FUZZ: usize = 3;
/// How many lines are compared for one file before its other hunks count as rejected. It bounds
/// the work for a long hunk that almost fits everywhere in a file of equal lines.
const MAX_COMPARISONS: usize = 50_000_000;

/// A file after a patch.
pub struct Patched {
    /// Every line ends with LF.
    pub text: Vec<u8>,
    /// How many hunks fit nowhere and were left out.
    pub rejected_hunks: usize,
}

/// Applies to `old` those of the `hunks` that fit, in order.
pub fn apply(old: &[u8], hunks: &[PatchHunk]) -> Patched {
    let old_lines = split_lines(old);
    let mut finder = HunkFinder::new(&old_lines);
    let mut new_lines: Vec<&[u8]> = Vec::new();
    let mut rejected_hunks = 0;
    // The old lines above this one are already copied or removed.
    let mut next_old_line = 0;
    for hunk in hunks {
        let Some(found) = finder.find(hunk, next_old_line) else {
            tracing::debug!("the hunk for line {} fits nowhere", hunk.old_start + 1);
            rejected_hunks += 1;
            continue;
        };
        new_lines.extend(&old_lines[next_old_line..found.start]);
        next_old_line = found.start;
        for line in found.lines {
            match line.kind {
                LineKind::Context => new_lines.push(old_lines[next_old_line]),
                LineKind::Added => new_lines.push(&line.text),
                LineKind::Removed => {}
            }
            if line.kind.is_in_old() {
                next_old_line += 1;
            }
        }
    }
    new_lines.extend(&old_lines[next_old_line..]);

    let mut text = Vec::with_capacity(old.len());
    for line in new_lines {
        text.extend_from_slice(line);
        text.push(b'\n');
    }
    Patched {
        text,
        rejected_hunks,
    }
}

/// Where a hunk fits.
struct FoundHunk<'a> {
    /// The old line that matches the first of `lines`.
    start: usize,
    /// The hunk's lines, less the context that did not match.
    lines: &'a [PatchLine],
}

/// Searches one file for its hunks.
struct HunkFinder<'a> {
    /// The file's lines, each made [`comparable`].
    old_lines: Vec<&'a [u8]>,
    comparisons_left: usize,
}

impl<'a> HunkFinder<'a> {
    fn new(old_lines: &[&'a [u8]]) -> HunkFinder<'a> {
        HunkFinder {
            old_lines: old_lines.iter().map(|line| comparable(line)).collect(),
            comparisons_left: MAX_COMPARISONS,
        }
    }

    /// Finds a hunk at the line `earliest` or below. If it does not fit as a whole, its outermost
    /// lines of context are dropped, one at each end at a time.
    fn find<'h>(&mut self, hunk: &'h PatchHunk, earliest: usize) -> Option<FoundHunk<'h>> {
        let context_above = count_context(hunk.lines.iter());
        let context_below = count_context(hunk.lines[context_above..].iter().rev());
        let max_fuzz = context_above.max(context_below).min(MAX_FUZZ);
        for fuzz in 0..=max_fuzz {
            let dropped_above = context_above.min(fuzz);
            let dropped_below = context_below.min(fuzz);
            let lines = &hunk.lines[dropped_above..hunk.lines.len() - dropped_below];
            let wanted: Vec<&[u8]> = lines
                .iter()
                .filter(|line| line.kind.is_in_old())
                .map(|line| comparable(&line.text))
                .collect();
            if earliest + wanted.len() > self.old_lines.len() {
                continue;
            }
            let starts = earliest..=self.old_lines.len() - wanted.len();
            let expected = hunk.old_start.saturating_add(dropped_above);
            let Some(start) = self.nearest_match(&wanted, &starts, expected) else {
                continue;
            };
            // With less context a common line, such as `}`, could fit anywhere.
            if fuzz == 0 || self.matches_only_once(&wanted, &starts) {
                return Some(FoundHunk { start, lines });
            }
        }
        None
    }

    /// The one of `starts` that is nearest to `expected` and at which the file has the `wanted`
    /// lines. Of two that are equally near, the upper one wins.
    fn nearest_match(
        &mut self,
        wanted: &[&[u8]],
        starts: &RangeInclusive<usize>,
        expected: usize,
    ) -> Option<usize> {
        let expected = expected.clamp(*starts.start(), *starts.end());
        for distance in 0..=starts.end() - starts.start() {
            if self.comparisons_left == 0 {
                break;
            }
            if let Some(above) = expected.checked_sub(distance)
                && starts.contains(&above)
                && self.matches_at(wanted, above)
            {
                return Some(above);
            }
            let below = expected + distance;
            if starts.contains(&below) && self.matches_at(wanted, below) {
                return Some(below);
            }
        }
        None
    }

    fn matches_only_once(&mut self, wanted: &[&[u8]], starts: &RangeInclusive<usize>) -> bool {
        let first = self.nearest_match(wanted, starts, *starts.start());
        let last = self.nearest_match(wanted, starts, *starts.end());
        first == last
    }

    fn matches_at(&mut self, wanted: &[&[u8]], start: usize) -> bool {
        let pairs = self.old_lines[start..].iter().zip(wanted);
        let equal_lines = pairs.take_while(|(old, wanted)| old == wanted).count();
        self.comparisons_left = self.comparisons_left.saturating_sub(equal_lines + 1);
        equal_lines == wanted.len()
    }
}

/// How many lines of context `lines` start with.
fn count_context<'a>(lines: impl Iterator<Item = &'a PatchLine>) -> usize {
    lines
        .take_while(|line| line.kind == LineKind::Context)
        .count()
}

/// A line without what gets lost when a diff is passed around: mailers and editors strip trailing
/// spaces, and a shell that decodes the diff drops the byte order mark of a file's first line.
fn comparable(line: &[u8]) -> &[u8] {
    let line = match encoding_rs::Encoding::for_bom(line) {
        Some((_encoding, mark_length)) => &line[mark_length..],
        None => line,
    };
    line.trim_ascii_end()
}
