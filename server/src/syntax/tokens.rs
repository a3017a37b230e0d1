//! Hashes of a file's tokens, kept apart by what they are and by the symbol that they belong to.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;
use tree_sitter::Node;

use super::languages::Statements;
use super::lexer::{Class, Lexer};
use super::outline::Outline;
use super::parse::Parsed;
use super::quoting;
use super::styles::Style;
use crate::model::Shape;

/// Where tokens come from. Two versions compare only when read in the same way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// The tree's leaves, each with its place in the tree, which spaces and line breaks can change.
    Places,
    Leaves,
    /// The lexer alone, since errors can split the same text into other leaves.
    Lexer,
}

impl Reading {
    pub fn of(old: &Parsed<'_>, new: &Parsed<'_>) -> Reading {
        match old.has_error() || new.has_error() {
            true if old.is_repaired || new.is_repaired || old.language.preprocessed => {
                Reading::Lexer
            }
            false if old.language.statements != Statements::Semicolons => Reading::Places,
            _ => Reading::Leaves,
        }
    }
}

#[derive(Default)]
pub struct Streams {
    product: FxHasher,
    tests: FxHasher,
    comments: FxHasher,
    /// Product code in no function or type.
    loose: FxHasher,
    /// Each symbol's own tokens, by its index in the outline.
    own: Vec<FxHasher>,
}

impl Streams {
    /// What a change from `self` to `new` is only in.
    pub fn shape(&self, new: &Streams) -> Shape {
        match () {
            () if self.product.finish() != new.product.finish() => Shape::CodeFix,
            () if self.tests_differ(new) => Shape::TestOnly,
            () if self.comments.finish() != new.comments.finish() => Shape::CommentOnly,
            () => Shape::FormatOnly,
        }
    }

    pub fn tests_differ(&self, new: &Streams) -> bool {
        self.tests.finish() != new.tests.finish()
    }

    pub fn loose(&self) -> u64 {
        self.loose.finish()
    }

    pub fn own(&self, symbol: usize) -> u64 {
        self.own[symbol].finish()
    }

    fn comment(&mut self, text: &[u8]) {
        text.split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .for_each(|word| self.comments.write(word));
    }

    /// The streams of a file without a grammar.
    pub fn of_plain(text: &[u8], style: &Style) -> Streams {
        let is_loose = |token: &[u8]| token.len() == 1 && style.loose_marks.contains(&token[0]);
        let (mut streams, mut previous, mut previous_end) = (Streams::default(), &b";"[..], 0);
        for token in Lexer::new(text, style) {
            if token.class == Class::Comment {
                streams.comment(token.text);
                continue;
            }
            if let (true, Some(line_start)) = (style.indented, token.line_start) {
                streams.product.write_usize(token.start - line_start + 1);
            }
            if style.loose_marks.is_empty() && token.line_start.is_some() {
                streams.product.write_u8(b'\n');
            } else if token.start > previous_end && !is_loose(previous) && !is_loose(token.text) {
                // `a .b` and `a.b` are different selectors, but `a {` and `a{` are not.
                streams.product.write_u8(b' ');
            }
            write(&mut streams.product, token.text);
            (previous, previous_end) = (token.text, token.end());
        }
        streams
    }

    pub fn of_tree(parsed: &Parsed<'_>, outline: &Outline, reading: Reading) -> Streams {
        let mut walker = Walker {
            parsed,
            outline,
            by_place: reading == Reading::Places,
            streams: Streams {
                own: vec![FxHasher::default(); outline.symbols.len()],
                ..Streams::default()
            },
            open: Vec::new(),
            next: 0,
            read_to: 0,
            place: 0,
            comma: None,
        };
        if reading == Reading::Lexer {
            walker.lex(0..parsed.text.len())
        } else {
            walker.walk()
        }
        walker.streams
    }
}

/// Writes a token, whatever its line endings.
fn write(hasher: &mut FxHasher, token: &[u8]) {
    if token.len() < 2 || memchr::memchr(b'\n', token).is_none() {
        return hasher.write(token);
    }
    token
        .split(|byte| *byte == b'\n')
        .for_each(|line| hasher.write(line.strip_suffix(b"\r").unwrap_or(line)));
}

struct Walker<'a> {
    parsed: &'a Parsed<'a>,
    outline: &'a Outline,
    by_place: bool,
    streams: Streams,
    /// The symbols around the position, each with the place at which it starts.
    open: Vec<(usize, u64)>,
    next: usize,
    read_to: usize,
    /// A sum over the nodes around the position.
    place: u64,
    /// A comma and its place, held back until the next token shows whether it only trails a list.
    comma: Option<(usize, u64)>,
}

/// Comments that a compiler or the system obeys.
fn is_directive(comment: &[u8]) -> bool {
    [&b"#!"[..], b"//go:", b"// +build", b"/// <reference"]
        .iter()
        .any(|start| comment.starts_with(start))
}

/// Nodes in which every space counts. Between the pieces of a concatenation none does.
fn is_literal(kind: &str) -> bool {
    let is_string =
        kind.ends_with("string") || kind.ends_with("string_literal") || kind.starts_with("heredoc");
    (is_string && !matches!(kind, "concatenated_string" | "chained_string"))
        || matches!(
            kind,
            "regex" | "char_literal" | "character_literal" | "interpolated_string_expression"
        )
}

impl Walker<'_> {
    fn walk(&mut self) {
        let mut cursor = self.parsed.tree.walk();
        let mut parents: Vec<(Node<'_>, u64)> = Vec::new();
        loop {
            let node = cursor.node();
            if !self.take_whole(node, parents.last().map(|parent| parent.0))
                && cursor.goto_first_child()
            {
                parents.push((node, self.place));
                self.place = self.place.wrapping_add(self.weight(node));
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some((_, place)) = parents.pop().filter(|_| cursor.goto_parent()) else {
                    return self.lex(self.read_to..self.parsed.text.len());
                };
                self.place = place;
            }
        }
    }

    /// What being inside `node` adds to a token's place.
    fn weight(&self, node: Node<'_>) -> u64 {
        let counts = match self.by_place {
            true => !self.only_groups(node),
            false => self.parsed.language.style.indented && node.kind() == "block",
        };
        let mixed = (u64::from(node.kind_id()) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if counts { mixed ^ (mixed >> 29) } else { 0 }
    }

    /// Whether the parentheses in `node` say nothing that the places of its tokens do not.
    fn only_groups(&self, node: Node<'_>) -> bool {
        self.parsed.language.style.restyled
            && matches!(
                node.kind(),
                "parenthesized_expression" | "import_from_statement" | "with_clause"
            )
    }

    /// Whether `node` is such a parenthesis, or a semicolon that a line break could replace.
    fn is_optional(&self, node: Node<'_>, parent: Option<Node<'_>>) -> bool {
        let Some(parent) = parent.filter(|_| self.by_place) else {
            return false;
        };
        match node.kind() {
            ";" => !parent.kind().contains("for_") && parent.kind() != "empty_statement",
            "(" | ")" => self.only_groups(parent),
            _ => false,
        }
    }

    /// Takes a string, or adjacent ones that make one.
    fn string(&mut self, node: Node<'_>) {
        let (mut cursor, mut contents) = (node.walk(), Vec::new());
        let pieces: Vec<Node<'_>> = if node.kind() == "string" {
            vec![node]
        } else {
            node.named_children(&mut cursor).collect()
        };
        for piece in pieces {
            let text = &self.parsed.text[piece.byte_range()];
            match piece.kind() {
                "string" => quoting::unquote(text, &mut contents),
                "comment" => self.streams.comment(text),
                _ => {}
            }
        }
        self.code(node.start_byte(), &contents);
    }

    /// Takes `node` if it is one token, or a comment.
    fn take_whole(&mut self, node: Node<'_>, parent: Option<Node<'_>>) -> bool {
        let (kind, is_leaf) = (
            if node.is_named() { node.kind() } else { "" },
            node.child_count() == 0,
        );
        let is_comment = kind.contains("comment") || self.outline.docstrings.contains(&node.id());
        let is_restyled =
            self.parsed.language.style.restyled && matches!(kind, "string" | "concatenated_string");
        if !is_leaf
            && !is_comment
            && !is_restyled
            && !is_literal(kind)
            && kind != "preproc_function_def"
        {
            // The comma in `(a,)` makes the tuple.
            if kind.starts_with("tuple") && node.named_child_count() == 1 {
                self.code(node.start_byte(), b"tuple");
            }
            return false;
        }
        let range = node.start_byte().max(self.read_to)..node.end_byte().max(self.read_to);
        let text = &self.parsed.text[range.clone()];
        // The grammar hides some tokens, and the preprocessor hid others from it.
        self.lex(self.read_to..range.start);
        self.read_to = range.end;
        match kind {
            _ if is_comment && !is_directive(text) => self.streams.comment(text),
            "preproc_function_def" | "ERROR" => self.lex(range),
            "jsx_text" | "text" => text
                .split(u8::is_ascii_whitespace)
                .for_each(|word| self.code(range.start, word)),
            "line_continuation" => {}
            _ if is_restyled => self.string(node),
            "" if self.is_optional(node, parent) => _ = self.comma.take_if(|_| text == b")"),
            _ if kind.contains("string") || is_literal(kind) => self.code(range.start, text),
            _ => self.code(range.start, text.trim_ascii()),
        }
        true
    }

    fn lex(&mut self, range: Range<usize>) {
        let text = &self.parsed.text[range.clone()];
        if text.trim_ascii().is_empty() {
            return;
        }
        for token in Lexer::new(text, &self.parsed.language.style) {
            match token.class {
                Class::Comment => self.streams.comment(token.text),
                _ if token.text == b"\\" || token.text == b"\xef\xbb\xbf" => {}
                _ => self.code(range.start + token.start, token.text),
            }
        }
    }

    fn code(&mut self, at: usize, token: &[u8]) {
        if token.is_empty() {
            return;
        }
        if let Some((at, place)) = self
            .comma
            .take()
            .filter(|_| !matches!(token, b")" | b"]" | b"}" | b">"))
        {
            self.emit(at, place, b",");
        }
        if token == b"," {
            self.comma = Some((at, self.place))
        } else {
            self.emit(at, self.place, token)
        }
    }

    fn emit(&mut self, at: usize, place: u64, token: &[u8]) {
        let ranges = &self.outline.ranges;
        loop {
            while self
                .open
                .pop_if(|(symbol, _)| ranges[*symbol].end <= at)
                .is_some()
            {}
            if ranges.get(self.next).is_none_or(|range| at < range.start) {
                break;
            }
            self.open.push((self.next, place));
            self.next += 1;
        }
        let mut hasher = FxHasher::default();
        write(&mut hasher, token);
        let add = |stream: &mut FxHasher, place: u64| {
            stream.write_u64(hasher.finish().wrapping_add(place))
        };
        if let Some((symbol, base)) = self.open.last() {
            add(&mut self.streams.own[*symbol], place.wrapping_sub(*base));
        }
        if self.outline.is_test(at) {
            return add(&mut self.streams.tests, place);
        }
        add(&mut self.streams.product, place);
        if self
            .open
            .iter()
            .all(|(symbol, _)| !self.outline.symbols[*symbol].kind.holds_fixes())
        {
            add(&mut self.streams.loose, place);
        }
    }
}
