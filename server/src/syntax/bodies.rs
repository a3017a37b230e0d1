//! Parses a text without the insides of its functions' bodies, which are most of the work.
//!
//! ```text
//! fn total() -> u32 { read() + 41 }      is parsed as      fn total() -> u32 {}
//! ```
//!
//! The tree is then stretched, so that its offsets are those of the whole text. Its rows are not.

use std::ops::Range;

use tree_sitter::{InputEdit, Point};

use super::budget::nests_too_deep;
use super::repair::{RepairedTree, parse_and_repair};
use crate::languages::Language;
use crate::model::SyntaxLimit;

/// `insides` are in order, and not nested.
pub fn parse_without(
    language: &Language,
    text: &[u8],
    insides: &[Range<usize>],
) -> Result<RepairedTree, SyntaxLimit> {
    // The limit is the same whether or not a body is parsed.
    if nests_too_deep(text) {
        return Err(SyntaxLimit::Nesting);
    }
    let mut shortened = Vec::new();
    let mut kept_from = 0;
    for inside in insides {
        shortened.extend_from_slice(&text[kept_from..inside.start]);
        kept_from = inside.end;
    }
    shortened.extend_from_slice(&text[kept_from..]);

    let mut repaired = parse_and_repair(language, &shortened)?;
    for inside in insides {
        repaired.tree.edit(&InputEdit {
            start_byte: inside.start,
            old_end_byte: inside.start,
            new_end_byte: inside.end,
            start_position: Point::default(),
            old_end_position: Point::default(),
            new_end_position: Point::default(),
        });
    }
    Ok(repaired)
}
