//! One hunk of a change, as tokens.

use std::ops::Range;

use super::tokens::{FormToken, on_lines, tokens_beyond};
use crate::diff::Hunk;

pub(super) struct HunkTokens<'a> {
    /// The whole file before the change.
    pub old: &'a [FormToken<'a>],
    /// The line of that file at which the hunk starts, from 0.
    pub old_line: u32,
    /// The indices in `old` of the lines that are taken out.
    pub replaced: Range<usize>,
    /// The lines that are put in.
    pub written: &'a [FormToken<'a>],
    /// The tokens that only the new lines have, and those that only the old ones have.
    pub added: Vec<FormToken<'a>>,
    pub removed: Vec<FormToken<'a>>,
}

impl<'a> HunkTokens<'a> {
    pub fn new(old: &'a [FormToken<'a>], new: &'a [FormToken<'a>], hunk: &Hunk) -> HunkTokens<'a> {
        let replaced = on_lines(old, hunk.old.clone());
        let written = &new[on_lines(new, hunk.new.clone())];
        HunkTokens {
            added: tokens_beyond(written, &old[replaced.clone()]),
            removed: tokens_beyond(&old[replaced.clone()], written),
            old,
            old_line: hunk.old.start,
            replaced,
            written,
        }
    }

    pub fn replaced_tokens(&self) -> &'a [FormToken<'a>] {
        &self.old[self.replaced.clone()]
    }

    pub fn adds(&self, word: &FormToken<'_>) -> bool {
        self.added.iter().any(|token| token.text == word.text)
    }

    /// Whether the new lines have the identifier.
    pub fn mentions(&self, word: &FormToken<'_>) -> bool {
        word.is_identifier() && self.written.iter().any(|token| token.text == word.text)
    }

    /// The index in `written` of the first token that differs from the old lines.
    pub fn first_difference(&self) -> usize {
        let pairs = self.written.iter().zip(self.replaced_tokens());
        let kept = pairs.take_while(|(a, b)| a.text == b.text).count();
        if kept < self.written.len() { kept } else { 0 }
    }
}
