//! Walks syntax trees, and tells which lines a node covers.

use std::ops::Range;

use tree_sitter::Node;

/// The lines that a node covers, from 0.
pub(super) fn rows(node: Node<'_>) -> Range<u32> {
    let start = node.start_position();
    let end = node.end_position();
    // A node that includes its line break ends at the start of a line that it does not cover.
    if end.column == 0 && end.row > start.row {
        return start.row as u32..end.row as u32;
    }
    start.row as u32..end.row as u32 + 1
}

/// Whether two ranges of lines overlap. An empty range is the gap between two lines, so `3..3`
/// overlaps `2..4`, but not `3..5`.
pub(super) fn overlaps(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

/// `root` and the nodes below it, in the order of the text. A node that `include` refuses is left
/// out with all that it holds.
pub(super) fn descendants<'t>(
    root: Node<'t>,
    mut include: impl FnMut(Node<'t>) -> bool,
) -> Vec<Node<'t>> {
    let mut found = Vec::new();
    let mut cursor = root.walk();
    loop {
        if include(cursor.node()) {
            found.push(cursor.node());
            if cursor.goto_first_child() {
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}
