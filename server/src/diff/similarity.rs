//! Measures how alike two texts are by the lines that they share, in any order.

use std::cmp::Ordering;
use std::hash::Hasher;

use rustc_hash::FxHasher;

/// The lines of a text, reduced to what a comparison with many other texts needs.
pub struct LineFingerprint {
    /// Sorted, so that two fingerprints are compared in one pass.
    lines: Vec<HashedLine>,
    total_bytes: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HashedLine {
    hash: u64,
    /// The length of the line without the white space around it.
    bytes: u32,
}

impl LineFingerprint {
    pub fn of(text: &[u8]) -> LineFingerprint {
        let mut lines = Vec::new();
        let mut total_bytes = 0;
        for line in text.split(|&byte| byte == b'\n') {
            let bytes = line.trim_ascii().len() as u32;
            total_bytes += bytes;
            lines.push(HashedLine {
                hash: hash(line),
                bytes,
            });
        }
        lines.sort_unstable();
        LineFingerprint { lines, total_bytes }
    }

    /// The share of the longer text's bytes that lie in lines which both texts have, from 0 to 1.
    pub fn similarity(&self, other: &LineFingerprint) -> f32 {
        let shared: u32 = common(&self.lines, &other.lines)
            .map(|line| line.bytes)
            .sum();
        let longer = self.total_bytes.max(other.total_bytes);
        shared as f32 / longer.max(1) as f32
    }
}

/// A hash of a line that ignores the white space around it, and so its indentation.
pub fn hash(line: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(line.trim_ascii());
    hasher.finish()
}

/// The items that two sorted lists share, repeats included: `[1, 1, 2]` and `[1, 1, 1, 3]` share
/// `1` twice.
pub fn common<'a, T: Ord>(mut left: &'a [T], mut right: &'a [T]) -> impl Iterator<Item = &'a T> {
    std::iter::from_fn(move || {
        while let ([left_item, left_rest @ ..], [right_item, right_rest @ ..]) = (left, right) {
            match left_item.cmp(right_item) {
                Ordering::Less => left = left_rest,
                Ordering::Greater => right = right_rest,
                Ordering::Equal => {
                    left = left_rest;
                    right = right_rest;
                    return Some(left_item);
                }
            }
        }
        None
    })
}
