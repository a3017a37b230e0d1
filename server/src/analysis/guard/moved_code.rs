//! Tells whether the code of a changed line is still there, in another place or layout.
//!
//! A line diff reports `total = clamp(total - fee)` as gone when it is moved, indented or wrapped
//! over three lines. Its tokens are still among the added lines, and this file looks for them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diff::Hunk;
use crate::syntax::{CodeToken, code_tokens};

/// How many added tokens are tried as the start of one old line. It bounds the work for each
/// keystroke when thousands of pasted lines start with the same word.
const MAX_TRIES: usize = 2_000;

/// The tokens of a file before and after an edit.
pub struct MovedCode<'a> {
    old: Vec<CodeToken<'a>>,
    new: Vec<CodeToken<'a>>,
    /// For a token's text, the indexes in `new` at which added lines have it. An index is taken
    /// out when an old line claims it.
    unclaimed: FxHashMap<&'a [u8], Vec<usize>>,
}

/// What an edit did to the code of a line that the diff shows as changed.
#[derive(PartialEq, Eq)]
pub enum LineFate {
    /// The code is still there, in another place or layout.
    Kept,
    Lost,
}

/// An index in the old tokens, and the index in the new tokens that is compared with it.
#[derive(Clone, Copy)]
struct TokenPair {
    old: usize,
    new: usize,
}

impl<'a> MovedCode<'a> {
    pub fn new(path: &str, old: &'a [u8], new: &'a [u8], hunks: &[Hunk]) -> MovedCode<'a> {
        let old = code_tokens(path, old);
        let new = code_tokens(path, new);
        let mut unclaimed: FxHashMap<&[u8], Vec<usize>> = FxHashMap::default();
        for hunk in hunks {
            for index in tokens_on_lines(&new, hunk.new.clone()) {
                unclaimed.entry(new[index].text).or_default().push(index);
            }
        }
        MovedCode {
            old,
            new,
            unclaimed,
        }
    }

    /// Looks for the code of an old line among the added lines, and says whether it is there. Each
    /// find serves one old line only, so that deleting one of two equal lines is noticed.
    pub fn claim_line(&mut self, line: u32) -> LineFate {
        let start = first_token_from_line(&self.old, line);
        let Some(first_token) = self.old.get(start) else {
            return LineFate::Kept; // It had no code to lose.
        };
        let Some(candidates) = self.unclaimed.get(first_token.text) else {
            return LineFate::Lost;
        };
        let found = candidates
            .iter()
            .take(MAX_TRIES)
            .position(|&new| self.is_same_code_around(TokenPair { old: start, new }));
        let Some(found) = found else {
            return LineFate::Lost;
        };
        if let Some(candidates) = self.unclaimed.get_mut(first_token.text) {
            candidates.remove(found);
        }
        LineFate::Kept
    }

    /// Whether the tokens agree in both directions, up to places where both versions break the
    /// line. Comparing the old line's own tokens is not enough: `a + 1` would pass for `a`.
    fn is_same_code_around(&self, start: TokenPair) -> bool {
        self.agrees_to_line_end(start) && self.agrees_to_line_start(start)
    }

    fn agrees_to_line_end(&self, mut pair: TokenPair) -> bool {
        while self.is_same_token(pair) {
            pair.old += 1;
            pair.new += 1;
            if self.both_start_a_line(pair) {
                return true;
            }
        }
        false
    }

    fn agrees_to_line_start(&self, mut pair: TokenPair) -> bool {
        while !self.both_start_a_line(pair) {
            if pair.old == 0 || pair.new == 0 {
                return false;
            }
            pair.old -= 1;
            pair.new -= 1;
            if !self.is_same_token(pair) {
                return false;
            }
        }
        true
    }

    fn is_same_token(&self, pair: TokenPair) -> bool {
        match (self.old.get(pair.old), self.new.get(pair.new)) {
            (Some(old), Some(new)) => old.same(new),
            _ => false,
        }
    }

    fn both_start_a_line(&self, pair: TokenPair) -> bool {
        starts_a_line(&self.old, pair.old) && starts_a_line(&self.new, pair.new)
    }
}

/// The indexes of the tokens that stand on `lines`.
fn tokens_on_lines(tokens: &[CodeToken<'_>], lines: Range<u32>) -> Range<usize> {
    first_token_from_line(tokens, lines.start)..first_token_from_line(tokens, lines.end)
}

/// The index of the first token on `line` or below it.
fn first_token_from_line(tokens: &[CodeToken<'_>], line: u32) -> usize {
    tokens.partition_point(|token| token.line < line)
}

/// Whether the token at `index` is the first of its line. The end of the text counts as one too.
fn starts_a_line(tokens: &[CodeToken<'_>], index: usize) -> bool {
    index == 0 || index >= tokens.len() || tokens[index].line != tokens[index - 1].line
}
