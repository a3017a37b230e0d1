//! Finds the lines of a text by their numbers.

use std::ops::Range;

use wide::u8x64;

/// A guess at the length of a line of code. It only sizes an allocation.
const TYPICAL_LINE_BYTES: usize = 24;
/// So many bytes are compared at once.
const BLOCK_BYTES: usize = 64;

/// A text with an index of its lines, which count from 0.
pub struct Lines<'a> {
    pub text: &'a [u8],
    /// The offset at which each line starts, and then the length of the text.
    starts: Vec<u32>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Lines<'a> {
        let mut starts = Vec::with_capacity(text.len() / TYPICAL_LINE_BYTES + 2);
        starts.push(0);
        push_offsets_after_newlines(text, &mut starts);
        // The last line may lack its newline.
        let end = text.len() as u32;
        if starts.last() != Some(&end) {
            starts.push(end);
        }
        Lines { text, starts }
    }

    /// What [`Lines::count`] would give, much sooner.
    pub fn count_in(text: &[u8]) -> u32 {
        let lacks_last_newline = text.last().is_some_and(|byte| *byte != b'\n');
        memchr::memchr_iter(b'\n', text).count() as u32 + u32::from(lacks_last_newline)
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The offset at which `line` starts. A line past the end starts at the end of the text.
    pub fn start(&self, line: u32) -> usize {
        match self.starts.get(line as usize) {
            Some(&start) => start as usize,
            None => self.text.len(),
        }
    }

    /// The line without its ending. A line past the end is empty.
    pub fn get(&self, line: u32) -> &'a [u8] {
        let text = &self.text[self.start(line)..self.start(line.saturating_add(1))];
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        text.strip_suffix(b"\r").unwrap_or(text)
    }

    /// The text of the `lines`, with their endings.
    pub fn text_of(&self, lines: &Range<u32>) -> &'a [u8] {
        &self.text[self.start(lines.start)..self.start(lines.end)]
    }

    /// Each of the `lines`, without its ending.
    pub fn range(&self, lines: Range<u32>) -> impl Iterator<Item = &'a [u8]> + '_ {
        lines.map(|line| self.get(line))
    }

    /// The line that holds the byte at `offset`. An offset past the end is in the last line.
    pub fn line_at(&self, offset: usize) -> u32 {
        let next_line = self
            .starts
            .partition_point(|&start| start as usize <= offset) as u32;
        next_line.min(self.count()).saturating_sub(1)
    }
}

/// Lines of code are short, so comparing whole blocks is much faster than one search for each.
fn push_offsets_after_newlines(text: &[u8], offsets: &mut Vec<u32>) {
    let (blocks, rest) = text.as_chunks::<BLOCK_BYTES>();
    let mut last_block = [0; BLOCK_BYTES];
    last_block[..rest.len()].copy_from_slice(rest);

    let mut block_start = 0;
    for block in blocks.iter().chain([&last_block]) {
        let mut newlines = u8x64::from_array(*block)
            .simd_eq(u8x64::splat(b'\n'))
            .to_bitmask();
        while newlines != 0 {
            offsets.push(block_start + newlines.trailing_zeros() + 1);
            newlines &= newlines - 1; // Clears the lowest bit.
        }
        block_start += BLOCK_BYTES as u32;
    }
}
