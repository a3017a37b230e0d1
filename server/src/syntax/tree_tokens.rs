//! Reads the tokens of a syntax tree, without all that a formatter may change.
//!
//! A token's *ancestry* is a number that stands for the kinds of the nodes around it. It is hashed
//! with the token, so that moving a statement into an `if` is a change even if no token differs.

use std::ops::Range;

use tree_sitter::Node;

use super::code_hasher::{CodeHasher, TokenPosition};
use super::outline::Outline;
use super::parse::Parsed;
use super::quoting;
use super::token_hashes::TokenHashes;
use crate::languages::NodeKinds;
use crate::languages::lexer::{Lexer, TokenKind};
use crate::languages::style::Statements;

/// Where tokens come from. Two versions can only be compared if theirs come from the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenSource {
    /// The tree's leaves, each with the kinds of the nodes around it. This is for languages in
    /// which layout changes the tree, as a line break after JavaScript's `return` does.
    LeavesWithAncestry,
    Leaves,
    /// The lexer alone, since errors can split the same text into other leaves, or since the tree
    /// lacks the bodies of functions.
    Lexer,
    /// Without the trees of bodies, nothing tells which semicolons a line break could replace.
    LexerWithoutSemicolons,
}

impl TokenSource {
    pub fn for_comparing(old: &Parsed<'_>, new: &Parsed<'_>) -> TokenSource {
        let language = old.language;
        if old.lacks_bodies || new.lacks_bodies {
            match language.statements {
                Statements::Lines => TokenSource::LexerWithoutSemicolons,
                _ => TokenSource::Lexer,
            }
        } else if old.has_error() || new.has_error() {
            let has_hidden_text =
                old.is_repaired || new.is_repaired || language.quirks.has_preprocessor;
            if has_hidden_text {
                TokenSource::Lexer
            } else {
                TokenSource::Leaves
            }
        } else if language.statements == Statements::Semicolons {
            TokenSource::Leaves
        } else {
            TokenSource::LeavesWithAncestry
        }
    }
}

pub fn hash_tokens(parsed: &Parsed<'_>, outline: &Outline, source: TokenSource) -> TokenHashes {
    let mut reader = TreeReader {
        parsed,
        kinds: &parsed.language.nodes,
        outline,
        source,
        hasher: CodeHasher::new(outline),
        read_up_to: 0,
        ancestry: 0,
    };
    if let TokenSource::Leaves | TokenSource::LeavesWithAncestry = source {
        reader.read_tree();
    }
    reader.read_with_lexer(reader.read_up_to..parsed.text.len());
    reader.hasher.finish()
}

struct TreeReader<'a> {
    parsed: &'a Parsed<'a>,
    kinds: &'a NodeKinds,
    outline: &'a Outline,
    source: TokenSource,
    hasher: CodeHasher<'a>,
    read_up_to: usize,
    /// The sum of the weights of the nodes around the current one.
    ancestry: u64,
}

/// How the text of a node that is not looked into is read.
#[derive(Clone, Copy)]
enum LeafRole {
    Comment,
    /// The lexer splits it into tokens.
    Unparsed,
    MarkupText,
    Layout,
    /// A string, or several that make one, in quotes that mean nothing.
    RequotedString,
    /// A literal, in which spaces count.
    Literal,
    /// A keyword, an operator, a name or a number.
    Plain,
}

impl TreeReader<'_> {
    /// Visits the nodes in the order of the text, without recursion, since trees can be deep.
    fn read_tree(&mut self) {
        let mut cursor = self.parsed.tree.walk();
        // The nodes around the cursor, each with the ancestry to return to when it is left.
        let mut parents: Vec<(Node<'_>, u64)> = Vec::new();
        loop {
            let node = cursor.node();
            let kind = if node.is_named() { node.kind() } else { "" };
            if let Some(role) = self.leaf_role(node, kind) {
                self.read_leaf(node, role, parents.last().map(|(parent, _)| *parent));
            } else if cursor.goto_first_child() {
                // Trailing commas are dropped, but that of `(a,)` makes the tuple.
                if self.kinds.tuples.contains(&kind) && node.named_child_count() == 1 {
                    self.add_code(b"tuple", node.start_byte());
                }
                parents.push((node, self.ancestry));
                self.ancestry = self.ancestry.wrapping_add(self.weight(node, kind));
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some((_, ancestry)) = parents.pop() else {
                    return;
                };
                cursor.goto_parent();
                self.ancestry = ancestry;
            }
        }
    }

    /// `None` for a node whose children must be read. An unnamed node has an empty `kind`.
    fn leaf_role(&self, node: Node<'_>, kind: &str) -> Option<LeafRole> {
        let kinds = self.kinds;
        if kinds.comments.contains(&kind) || self.outline.docstrings.contains(&node.id()) {
            Some(LeafRole::Comment)
        } else if kinds.requoted_strings.contains(&kind) || kinds.joined_strings.contains(&kind) {
            Some(LeafRole::RequotedString)
        } else if kinds.literals.contains(&kind) {
            Some(LeafRole::Literal)
        } else if kinds.unparsed.contains(&kind) {
            Some(LeafRole::Unparsed)
        } else if node.child_count() > 0 {
            None
        } else if node.is_error() {
            Some(LeafRole::Unparsed)
        } else if kinds.markup_text.contains(&kind) {
            Some(LeafRole::MarkupText)
        } else if kinds.layout.contains(&kind) {
            Some(LeafRole::Layout)
        } else if kinds.literal_parts.contains(&kind) {
            Some(LeafRole::Literal)
        } else {
            Some(LeafRole::Plain)
        }
    }

    fn read_leaf(&mut self, node: Node<'_>, role: LeafRole, parent: Option<Node<'_>>) {
        let start = node.start_byte().max(self.read_up_to);
        let end = node.end_byte().max(self.read_up_to);
        // Code can lie between two leaves: the grammar hides some tokens, and others were hidden
        // from it.
        self.read_with_lexer(self.read_up_to..start);
        self.read_up_to = end;

        let text = &self.parsed.text[start..end];
        match role {
            LeafRole::Comment => self.read_comment(text, start),
            LeafRole::Unparsed => self.read_with_lexer(start..end),
            LeafRole::MarkupText => {
                for word in text.split(u8::is_ascii_whitespace) {
                    self.add_code(word, start);
                }
            }
            LeafRole::Layout => {}
            LeafRole::RequotedString => self.read_requoted_string(node),
            LeafRole::Literal => self.add_code(text, start),
            LeafRole::Plain if self.is_optional_punctuation(node, parent) => {
                if text == b")" {
                    self.hasher.drop_trailing_comma();
                }
            }
            LeafRole::Plain => self.add_code(text.trim_ascii(), start),
        }
    }

    fn read_with_lexer(&mut self, range: Range<usize>) {
        let text = &self.parsed.text[range.clone()];
        if text.trim_ascii().is_empty() {
            return;
        }
        for token in Lexer::new(text, &self.parsed.language.style) {
            if token.kind == TokenKind::Comment {
                self.read_comment(token.text, range.start + token.start);
            } else if !self.is_layout(token.text) {
                self.add_code(token.text, range.start + token.start);
            }
        }
    }

    /// Whether a token of the lexer only joins or parts lines.
    fn is_layout(&self, token: &[u8]) -> bool {
        token == b"\\" || (token == b";" && self.source == TokenSource::LexerWithoutSemicolons)
    }

    fn read_comment(&mut self, text: &[u8], offset: usize) {
        if self.is_directive(text) {
            self.add_code(text.trim_ascii(), offset);
        } else {
            self.hasher.add_comment(text);
        }
    }

    /// Whether a compiler or the system obeys the comment.
    fn is_directive(&self, comment: &[u8]) -> bool {
        let starts = self.parsed.language.style.directive_comments;
        comment.starts_with(b"#!")
            || starts
                .iter()
                .any(|start| comment.starts_with(start.as_bytes()))
    }

    fn read_requoted_string(&mut self, node: Node<'_>) {
        let mut contents = Vec::new();
        if self.kinds.joined_strings.contains(&node.kind()) {
            for piece in node.named_children(&mut node.walk()) {
                let text = &self.parsed.text[piece.byte_range()];
                if self.kinds.requoted_strings.contains(&piece.kind()) {
                    quoting::append_contents(text, &mut contents);
                } else if self.kinds.comments.contains(&piece.kind()) {
                    self.hasher.add_comment(text);
                }
            }
        } else {
            quoting::append_contents(&self.parsed.text[node.byte_range()], &mut contents);
        }
        self.add_code(&contents, node.start_byte());
    }

    /// Whether the node is a semicolon that a line break could replace, a parenthesis that only
    /// groups, or a leading operator. The ancestry of the tokens around it says all that it does.
    fn is_optional_punctuation(&self, node: Node<'_>, parent: Option<Node<'_>>) -> bool {
        if self.source != TokenSource::LeavesWithAncestry || node.is_named() {
            return false;
        }
        let Some(parent) = parent else {
            return false;
        };
        match node.kind() {
            ";" => !self.kinds.required_semicolons.contains(&parent.kind()),
            "(" | ")" => self.kinds.optional_parentheses.contains(&parent.kind()),
            "|" | "&" => self.has_only_leading_operator(parent, parent.kind()),
            _ => false,
        }
    }

    /// Whether the node is the `| A` of `| A | B`, which means no more than `A`.
    fn has_only_leading_operator(&self, node: Node<'_>, kind: &str) -> bool {
        self.kinds.leading_operators.contains(&kind)
            && node.child(0).is_some_and(|first| !first.is_named())
    }

    /// What lying inside `node` adds to a token's ancestry. Even where ancestry is otherwise left
    /// out, an indented block counts, since no token shows where it ends.
    fn weight(&self, node: Node<'_>, kind: &str) -> u64 {
        let counts = if self.source == TokenSource::LeavesWithAncestry {
            !self.kinds.optional_parentheses.contains(&kind)
                && !self.has_only_leading_operator(node, kind)
        } else {
            self.kinds.indented_blocks.contains(&kind)
        };
        if !counts {
            return 0;
        }
        // The id is scrambled, so that different kinds do not add up to the same sum.
        let scrambled = (u64::from(node.kind_id()) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        scrambled ^ (scrambled >> 29)
    }

    fn add_code(&mut self, token: &[u8], offset: usize) {
        let position = TokenPosition {
            offset,
            ancestry: self.ancestry,
        };
        self.hasher.add_code(token, position);
    }
}
