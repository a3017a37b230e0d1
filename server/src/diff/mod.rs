//! Line diffs. A line's ending is not part of it, so CRLF and LF versions of a file are equal.

pub mod patch;

use std::hash::Hasher;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::FxHasher;

/// A text with an index of its lines, which count from 0.
pub struct Lines<'a> {
    pub text: &'a [u8],
    /// Where each line starts, and then the length of the text.
    starts: Vec<u32>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Lines<'a> {
        let mut starts = Vec::with_capacity(text.len() / 24 + 2);
        starts.push(0);
        starts.extend(memchr::memchr_iter(b'\n', text).map(|at| at as u32 + 1));
        if starts.last() != Some(&(text.len() as u32)) {
            starts.push(text.len() as u32);
        }
        Lines { text, starts }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// Where `line` starts; the end of the text for a line past it.
    pub fn start(&self, line: u32) -> usize {
        self.starts
            .get(line as usize)
            .map_or(self.text.len(), |start| *start as usize)
    }

    /// The line without its ending; empty past the end.
    pub fn get(&self, line: u32) -> &'a [u8] {
        let text = &self.text[self.start(line)..self.start(line.saturating_add(1))];
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        text.strip_suffix(b"\r").unwrap_or(text)
    }

    pub fn range(&self, lines: Range<u32>) -> impl Iterator<Item = &'a [u8]> + '_ {
        lines.map(|line| self.get(line))
    }

    /// The line that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> u32 {
        let after = self
            .starts
            .partition_point(|start| *start as usize <= offset) as u32;
        after.min(self.count()).saturating_sub(1)
    }
}

/// Lines `old` became lines `new`. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

impl Hunk {
    pub fn reversed(&self) -> Hunk {
        Hunk {
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }
}

/// Lines around the changed region that the diff still sees, so that it can slide a hunk to a natural place.
const MARGIN: u32 = 24;

fn common_length<'a>(
    a: impl Iterator<Item = &'a [u8]>,
    b: impl Iterator<Item = &'a [u8]>,
) -> usize {
    a.zip(b)
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum()
}

pub fn diff(old: &Lines<'_>, new: &Lines<'_>) -> Vec<Hunk> {
    // Most changes are local, and comparing bytes is far cheaper than interning lines.
    let prefix = common_length(old.text.chunks(128), new.text.chunks(128));
    let first = old.line_at(prefix).saturating_sub(MARGIN);
    let suffix = common_length(
        old.text[prefix..].rchunks(128),
        new.text[prefix..].rchunks(128),
    );
    let shared = old
        .count()
        .saturating_sub(old.line_at(old.text.len() - suffix) + 1 + MARGIN);

    let mut input = InternedInput::<&[u8]>::default();
    let (before, after) = (first..old.count() - shared, first..new.count() - shared);
    input.reserve(before.len() as u32, after.len() as u32);
    input.update_before(old.range(before));
    input.update_after(new.range(after));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let shift = |lines: Range<u32>| lines.start + first..lines.end + first;
    diff.hunks()
        .map(|hunk| Hunk {
            old: shift(hunk.before),
            new: shift(hunk.after),
        })
        .collect()
}

/// Where an old line is in the new version, or the hunk that replaced it.
pub fn map_line(hunks: &[Hunk], line: u32) -> Result<u32, &Hunk> {
    match hunks[..hunks.partition_point(|hunk| hunk.old.start <= line)].last() {
        None => Ok(line),
        Some(hunk) if line < hunk.old.end => Err(hunk),
        Some(hunk) => Ok(line - hunk.old.end + hunk.new.end),
    }
}

/// A hash of a line that ignores its indentation.
pub fn hash(line: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(line.trim_ascii());
    hasher.finish()
}

/// The share of two texts, by bytes, that lies in lines they both have; from 0 to 1.
pub struct Profile {
    /// Each line's hash and length, sorted.
    lines: Vec<(u64, u32)>,
    size: u32,
}

impl Profile {
    pub fn of(text: &[u8]) -> Profile {
        let weigh = |line: &[u8]| (hash(line), line.trim_ascii().len() as u32);
        let mut lines: Vec<_> = text.split(|byte| *byte == b'\n').map(weigh).collect();
        lines.sort_unstable();
        Profile {
            size: lines.iter().map(|line| line.1).sum(),
            lines,
        }
    }

    pub fn similarity(&self, other: &Profile) -> f32 {
        let shared: u32 = common(&self.lines, &other.lines).map(|line| line.1).sum();
        shared as f32 / self.size.max(other.size).max(1) as f32
    }
}

/// The items that two sorted lists share, repeats included.
pub fn common<'a, T: Ord>(mut a: &'a [T], mut b: &'a [T]) -> impl Iterator<Item = &'a T> {
    std::iter::from_fn(move || {
        loop {
            let (first, order) = (a.first()?, a.first()?.cmp(b.first()?));
            a = &a[usize::from(order.is_le())..];
            b = &b[usize::from(order.is_ge())..];
            if order.is_eq() {
                return Some(first);
            }
        }
    })
}
