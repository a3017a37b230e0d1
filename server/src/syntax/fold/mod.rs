//! Leaves what a change did not touch out of a file before it is parsed.
//!
//! A fix touches a few lines of a long file, and parsing the rest would cost more than all other
//! work together. Three things are cut: lines of comments, the insides of untouched blocks, and
//! runs of sibling statements or list items. With only the line of `41` to keep:
//!
//! ```text
//! fn total() -> u32 {          fn total() -> u32 {
//!     // In cents.
//!     let a = read();
//!     let b = read();
//!     let c = read();              let c = read();
//!     a + b + c + 41               a + b + c + 41
//! }                            }
//! ```
//!
//! Only the lexer is used. Brackets, indentation and `#if` nesting must all agree that two
//! statements are siblings, so what remains is nearly always a valid file, with the same functions
//! around the kept lines. Where it is not, the callers see errors and parse the whole file.

mod folder;
mod runs;

use std::ops::Range;

use crate::diff::Lines;
use crate::languages::Language;
use crate::languages::style::Statements;

/// The ranges of lines that can be left out when only the `keep` lines, which are in order, matter.
pub fn cuts(
    lines: &Lines<'_>,
    language: &Language,
    keep: impl Iterator<Item = Range<u32>>,
) -> Vec<Range<u32>> {
    if language.statements == Statements::Keywords {
        return Vec::new();
    }
    let kept_bytes: Vec<Range<usize>> = keep
        .map(|kept| lines.start(kept.start)..lines.start(kept.end))
        .collect();
    folder::cut_bytes(lines.text, language, &kept_bytes)
        .into_iter()
        .map(|cut| lines_before(lines, cut.start)..lines_before(lines, cut.end))
        .collect()
}

/// How many lines lie before an offset, which is the start of a line or the end of the text.
fn lines_before(lines: &Lines<'_>, offset: usize) -> u32 {
    if offset == lines.text.len() {
        lines.count()
    } else {
        lines.line_at(offset)
    }
}
