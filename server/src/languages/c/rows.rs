//! Corrects the rows in the tree of a C file.
//!
//! The parser is shown a macro's body as one word, without its line breaks. Byte offsets stay
//! right, but every row after a macro of several lines is too small.

use tree_sitter::{InputEdit, Node, Point, Tree};

/// Gives each macro's body its line breaks back. `source` is the text as it was written.
pub fn correct(tree: &mut Tree, source: &[u8]) {
    let mut edits = Vec::new();
    for body in macro_bodies(tree) {
        let line_breaks = memchr::memchr_iter(b'\n', &source[body.byte_range()]).count();
        let true_end = Point {
            row: body.start_position().row + line_breaks,
            column: body.end_position().column,
        };
        if true_end != body.end_position() {
            edits.push(InputEdit {
                start_byte: body.start_byte(),
                old_end_byte: body.end_byte(),
                new_end_byte: body.end_byte(),
                start_position: body.start_position(),
                old_end_position: body.end_position(),
                new_end_position: true_end,
            });
        }
    }
    // From the last to the first, so that no edit moves the positions of one that is yet to come.
    edits.sort_by_key(|edit| edit.start_byte);
    for edit in edits.iter().rev() {
        tree.edit(edit);
    }
}

/// Macros are only shown at the top level, so nothing but errors can lie between them and the root.
fn macro_bodies(tree: &Tree) -> Vec<Node<'_>> {
    let mut bodies = Vec::new();
    let mut cursor = tree.walk();
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        for child in node.children(&mut cursor) {
            if child.kind() == "preproc_arg" {
                bodies.push(child);
            } else if child.has_error() || child.kind().starts_with("preproc") {
                pending.push(child);
            }
        }
    }
    bodies
}
