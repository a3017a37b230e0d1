//! Keeps a syntax error from spreading.
//!
//! Code that a grammar cannot read can cost the parser a brace, and then every later function is
//! lost or lands in the wrong type. The lexer still pairs the brackets, so the text is parsed again
//! with the insides of those around each error hidden:
//!
//! ```text
//! fun a() { some new syntax }    becomes    fun a() {                 }
//! fun b() { … }                             fun b() { … }
//! ```

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::budget::parse_within_budget;
use crate::languages::Language;
use crate::languages::lexer::{Lexer, TokenKind};
use crate::languages::prepared::hide;
use crate::languages::style::{Statements, Style};
use crate::model::SyntaxLimit;

/// How much one attempt at a repair hides.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Repair {
    /// The inside of the innermost brackets around each error.
    InnermostBrackets,
    /// The insides of all brackets around each error.
    AllBrackets,
    /// Also every body after the first error, since one error can mask the next.
    LaterBodies,
}

const MILDEST_FIRST: [Repair; 3] = [
    Repair::InnermostBrackets,
    Repair::AllBrackets,
    Repair::LaterBodies,
];

pub struct RepairedTree {
    pub tree: Tree,
    pub took_repairs: bool,
}

/// Parses `text`. While braces are lost, tries ever stronger repairs, and keeps each that helps.
pub fn parse_and_repair(language: &Language, text: &[u8]) -> Result<RepairedTree, SyntaxLimit> {
    let mut best = RepairedTree {
        tree: parse_within_budget(language, text)?,
        took_repairs: false,
    };
    if let Statements::Indented | Statements::Keywords = language.statements {
        return Ok(best); // Its blocks are not in braces.
    }
    let mut text = Cow::Borrowed(text);
    let mut errors = TreeErrors::find(&best.tree, &text);
    for repair in MILDEST_FIRST {
        if errors.lost_braces == 0 {
            break;
        }
        let Some(copy) = hide_errors(&text, &language.style, &errors, repair) else {
            continue;
        };
        let tree = parse_within_budget(language, &copy)?;
        let remaining = TreeErrors::find(&tree, &copy);
        if remaining.lost_braces < errors.lost_braces {
            best.tree = tree;
            best.took_repairs = true;
            errors = remaining;
            text = Cow::Owned(copy);
        }
    }
    Ok(best)
}

#[derive(Default)]
struct TreeErrors {
    /// How many braces the parser skipped or made up.
    lost_braces: usize,
    /// Where the innermost errors start, in order.
    starts: Vec<usize>,
}

impl TreeErrors {
    fn find(tree: &Tree, text: &[u8]) -> TreeErrors {
        let mut errors = TreeErrors::default();
        if !tree.root_node().has_error() {
            return errors;
        }
        let mut cursor = tree.walk();
        let mut pending = vec![tree.root_node()];
        while let Some(node) = pending.pop() {
            if node.is_error() {
                errors.lost_braces += skipped_braces(node, text);
            }
            let mut is_innermost = true;
            for child in node.children(&mut cursor) {
                if child.has_error() {
                    pending.push(child);
                    is_innermost = false;
                }
                if child.is_missing() && matches!(child.kind(), "{" | "}") {
                    errors.lost_braces += 1;
                }
            }
            if is_innermost {
                errors.starts.push(node.start_byte());
            }
        }
        errors.starts.sort_unstable();
        errors
    }
}

/// The braces in an error node, without those of the subtrees in it that did parse.
fn skipped_braces(error: Node<'_>, text: &[u8]) -> usize {
    let mut skipped = count_braces(&text[error.byte_range()]);
    for child in error.children(&mut error.walk()) {
        if skipped > 0 && child.child_count() > 0 {
            skipped = skipped.saturating_sub(count_braces(&text[child.byte_range()]));
        }
    }
    skipped
}

fn count_braces(text: &[u8]) -> usize {
    memchr::memchr2_iter(b'{', b'}', text).count()
}

/// A copy of `text` with the repair made; `None` if there is nothing that it could hide.
fn hide_errors(text: &[u8], style: &Style, errors: &TreeErrors, repair: Repair) -> Option<Vec<u8>> {
    let mut copy = text.to_vec();
    let mut starts = errors.starts.clone();
    for inside in hideable_insides(text, style)? {
        let errors_before = starts.partition_point(|start| *start < inside.start);
        let errors_up_to_end = starts.partition_point(|start| *start <= inside.end);
        let holds_error = errors_up_to_end > errors_before;
        let is_later_body = errors_up_to_end > 0 && text[inside.end] == b'}';
        if holds_error || (repair == Repair::LaterBodies && is_later_body) {
            hide(&mut copy[inside]);
        }
        if repair == Repair::InnermostBrackets {
            // These are dealt with, so the brackets further out need not be hidden for them.
            starts.drain(errors_before..errors_up_to_end);
        }
    }
    if copy == text { None } else { Some(copy) }
}

struct OpenBracket {
    inside_start: usize,
    closer: &'static [u8],
    /// The bracket opens the body of a class or the like, whose members must not be hidden.
    holds_declarations: bool,
}

/// The insides of parentheses and of the braces that hold no declarations, inner before outer;
/// `None` if the brackets do not pair up.
fn hideable_insides(text: &[u8], style: &Style) -> Option<Vec<Range<usize>>> {
    let mut insides = Vec::new();
    let mut open = Vec::new();
    let mut is_in_type_header = false;
    for token in Lexer::new(text, style) {
        match token.text {
            b"(" => open.push(OpenBracket {
                inside_start: token.end(),
                closer: b")",
                holds_declarations: false,
            }),
            b"{" => open.push(OpenBracket {
                inside_start: token.end(),
                closer: b"}",
                holds_declarations: is_in_type_header,
            }),
            b")" | b"}" => {
                let bracket = open.pop()?;
                if bracket.closer != token.text {
                    return None;
                }
                if !bracket.holds_declarations {
                    insides.push(bracket.inside_start..token.start);
                }
            }
            _ => {}
        }
        // `class A(b: B) {` is one header, but Swift's `class func f() {` declares a function.
        if matches!(token.text, b"{" | b"}" | b";" | b"fun" | b"func") {
            is_in_type_header = false;
        } else if token.kind == TokenKind::Word && starts_type_header(token.text) {
            is_in_type_header = true;
        }
    }
    if open.is_empty() { Some(insides) } else { None }
}

/// Whether, in any language with braces, the next brace after this word holds declarations.
fn starts_type_header(word: &[u8]) -> bool {
    const WORDS: &str = "class struct namespace interface object enum extension protocol actor \
        impl trait mod extern";
    WORDS.split(' ').any(|own| own.as_bytes() == word)
}
