//! Parses a text without the insides of its functions' bodies, which are most of the work.
//!
//! ```text
//! fn total() -> u32 { read() + 41 }      is parsed as      fn total() -> u32 {}
//! ```
//!
//! The tree is then stretched, so that its offsets are those of the whole text. Its rows are not.

use tree_sitter::{InputEdit, Point, Tree};

use super::budget::{nests_too_deep, parse_within_budget};
use crate::languages::Language;
use crate::model::SyntaxLimit;

/// `None` if the language cannot find its bodies, or if the rest has errors. The parser recovers
/// from those by skipping as little text as it can, and without bodies, functions are little text.
pub fn parse_without_bodies(language: &Language, text: &[u8]) -> Result<Option<Tree>, SyntaxLimit> {
    let Some(find_bodies) = language.quirks.find_bodies else {
        return Ok(None);
    };
    // The limit is the same whether or not a body is parsed.
    if nests_too_deep(text) {
        return Err(SyntaxLimit::Nesting);
    }
    let insides = find_bodies(text, &language.style);
    let mut shortened = Vec::new();
    let mut kept_from = 0;
    for inside in &insides {
        shortened.extend_from_slice(&text[kept_from..inside.start]);
        kept_from = inside.end;
    }
    shortened.extend_from_slice(&text[kept_from..]);

    let mut tree = parse_within_budget(language, &shortened)?;
    if tree.root_node().has_error() {
        return Ok(None);
    }
    for inside in insides {
        tree.edit(&InputEdit {
            start_byte: inside.start,
            old_end_byte: inside.start,
            new_end_byte: inside.end,
            start_position: Point::default(),
            old_end_position: Point::default(),
            new_end_position: Point::default(),
        });
    }
    Ok(Some(tree))
}
