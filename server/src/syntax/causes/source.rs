//! One parsed version of a file, and ways to walk its product code.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::{InputEdit, Node, Point};

use super::{Family, Names, Structure};
use crate::diff::Lines;
use crate::model::Symbol;
use crate::syntax::Language;
use crate::syntax::outline::Outline;
use crate::syntax::parse::Parsed;

pub struct Source<'a> {
    pub(super) family: &'static Family,
    pub(super) parsed: Parsed<'a>,
    pub(super) outline: Outline,
}

pub(super) fn rows(node: Node<'_>) -> Range<u32> {
    let (start, end) = (node.start_position(), node.end_position());
    // A node that takes its line break ends at the start of the next line.
    let last = if end.column == 0 && end.row > start.row {
        end.row
    } else {
        end.row + 1
    };
    start.row as u32..last as u32
}

/// An empty range of lines is a gap, which only a range with lines on both sides overlaps.
pub(super) fn overlaps(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// `root` and the nodes below it, in order, without those that `enter` refuses and all that they hold.
pub(super) fn walk<'t>(root: Node<'t>, mut enter: impl FnMut(Node<'t>) -> bool) -> Vec<Node<'t>> {
    let (mut found, mut cursor) = (Vec::new(), root.walk());
    loop {
        if enter(cursor.node()) {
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

/// The parser is shown a macro's body as one word, without its line breaks. Puts the rows after it right again.
fn restore_rows(parsed: &mut Parsed<'_>) {
    let root = parsed.tree.root_node();
    let nodes = walk(root, |node| {
        node == root || node.has_error() || node.kind().starts_with("preproc")
    });
    let unfolding = |body: &Node<'_>| {
        let breaks = memchr::memchr_iter(b'\n', parsed.text.get(body.byte_range())?).count();
        let (start_position, old_end_position) = (body.start_position(), body.end_position());
        let new_end_position = Point {
            row: start_position.row + breaks,
            ..old_end_position
        };
        (new_end_position != old_end_position).then(|| InputEdit {
            start_byte: body.start_byte(),
            old_end_byte: body.end_byte(),
            new_end_byte: body.end_byte(),
            start_position,
            old_end_position,
            new_end_position,
        })
    };
    let edits: Vec<InputEdit> = nodes
        .iter()
        .filter(|node| node.kind() == "preproc_arg")
        .filter_map(unfolding)
        .collect();
    edits.iter().rev().for_each(|edit| parsed.tree.edit(edit));
}

impl<'a> Source<'a> {
    /// `None` for a language without rules, or a file beyond the limits of parsing.
    pub fn new(path: &str, lines: &'a Lines<'a>) -> Option<Source<'a>> {
        let family = Family::of(path)?;
        let mut parsed = Parsed::new(Language::of_text(path, lines.text)?, lines, &[]).ok()?;
        restore_rows(&mut parsed);
        Some(Source {
            family,
            outline: Outline::of(&parsed).ok()?,
            parsed,
        })
    }

    /// The lines, from 0, at which product code has the structure. Every match must hold `needle`.
    pub fn find(&self, structure: &Structure, names: &Names<'_>, needle: &str) -> Vec<u32> {
        let nodes = self.code(|node| self.text(node).contains(needle));
        let hits = nodes
            .into_iter()
            .filter(|node| structure.matches(self, *node, names));
        let mut lines: Vec<u32> = hits.map(|node| rows(node).start).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// The nodes that `enter` takes, without comments, imports and tests.
    pub(super) fn code<'t>(&'t self, mut enter: impl FnMut(Node<'t>) -> bool) -> Vec<Node<'t>> {
        let root = self.parsed.tree.root_node();
        walk(root, |node| {
            let is_aside = || {
                node.kind().contains("comment")
                    || self.family.is(node, "import")
                    || self.outline.docstrings.contains(&node.id())
                    || self.outline.is_test(node.start_byte())
            };
            node == root || enter(node) && !is_aside()
        })
    }

    pub(super) fn text(&self, node: Node<'_>) -> Cow<'_, str> {
        String::from_utf8_lossy(self.parsed.text.get(node.byte_range()).unwrap_or_default())
    }

    /// The node's text on one line.
    pub(super) fn line_of(&self, node: Node<'_>) -> String {
        one_line(&self.text(node))
    }

    /// Some lines of the file, joined into one.
    pub(super) fn joined(&self, rows: Range<u32>) -> String {
        let lines = self.parsed.lines;
        let bytes = lines
            .text
            .get(lines.start(rows.start)..lines.start(rows.end))
            .unwrap_or_default();
        one_line(&String::from_utf8_lossy(bytes))
    }

    /// The innermost function that holds the line.
    pub(super) fn function_at(&self, row: u32) -> Option<&Symbol> {
        self.outline
            .symbols
            .iter()
            .rfind(|symbol| symbol.kind.is_callable() && symbol.contains_line(row))
    }

    /// What a call calls.
    pub(super) fn callee<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        self.family
            .is(node, "call")
            .then(|| node.child_by_field_name(&self.family.callee))?
    }

    pub(super) fn count_word(&self, word: &str) -> usize {
        word_starts(&self.parsed.text, word).count()
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Where `word` stands in `text` without being part of a longer one.
pub(super) fn word_starts<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let joins = |at: Option<usize>| {
        at.and_then(|at| text.get(at))
            .is_some_and(|byte| is_word(char::from(*byte)))
    };
    memchr::memmem::find_iter(text, word.as_bytes())
        .filter(move |at| !joins(at.checked_sub(1)) && !joins(Some(at + word.len())))
}

/// The last name of a path such as `self.file.close`, with what leads to it: `.close`.
pub(super) fn last_name(path: &str) -> &str {
    let before = path.trim_end_matches(is_word);
    &path[before.strip_suffix('.').unwrap_or(before).len()..]
}
