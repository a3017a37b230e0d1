//! Keeps a syntax error from spreading.
//!
//! Code that a grammar cannot read can cost the parser a brace, and then every later function is lost or lands
//! in the wrong type. A lexer still pairs the brackets, so what they hold around each error is hidden.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::lexer::{Class, Lexer};
use super::preprocessor::hide;
use super::styles::Style;

/// What went wrong in a tree.
#[derive(Default)]
pub struct Damage {
    /// Braces that the parser skipped or made up.
    pub lost_braces: usize,
    /// Where errors start, in order.
    spots: Vec<usize>,
}

impl Damage {
    pub fn of(tree: &Tree, text: &[u8]) -> Damage {
        let (mut damage, mut cursor) = (Damage::default(), tree.walk());
        let braces =
            |node: Node<'_>| memchr::memchr2_iter(b'{', b'}', &text[node.byte_range()]).count();
        let mut pending = Vec::from_iter(Some(tree.root_node()).filter(|root| root.has_error()));
        while let Some(node) = pending.pop() {
            let waiting = pending.len();
            let mut skipped = if node.is_error() { braces(node) } else { 0 };
            for child in node.children(&mut cursor) {
                pending.extend(child.has_error().then_some(child));
                if skipped > 0 && child.child_count() > 0 {
                    skipped = skipped.saturating_sub(braces(child));
                }
                damage.lost_braces +=
                    usize::from(child.is_missing() && matches!(child.kind(), "{" | "}"));
            }
            damage.lost_braces += skipped;
            damage
                .spots
                .extend((pending.len() == waiting).then(|| node.start_byte()));
        }
        damage.spots.sort_unstable();
        damage
    }
}

/// Words that make the next brace hold declarations, which must stay in sight.
fn opens_container(word: &[u8]) -> bool {
    const WORDS: &str = "class struct namespace interface object enum extension protocol actor impl trait mod extern";
    WORDS.split(' ').any(|own| own.as_bytes() == word)
}

/// The insides of bodies and parentheses, inner before outer; `None` when brackets do not pair up.
fn bodies(text: &[u8], style: &Style) -> Option<Vec<Range<usize>>> {
    let (mut open, mut found, mut is_container) = (Vec::new(), Vec::new(), false);
    for token in Lexer::new(text, style) {
        match token.text {
            b"(" => open.push((token.end(), b")", false)),
            b"{" => open.push((token.end(), b"}", std::mem::take(&mut is_container))),
            b")" | b"}" => {
                let (start, _, holds_declarations) =
                    open.pop().filter(|opened| opened.1 == token.text)?;
                found.extend((!holds_declarations).then_some(start..token.start));
                is_container &= token.text == b")";
            }
            b";" | b"fun" | b"func" => is_container = false,
            word => is_container |= token.class == Class::Word && opens_container(word),
        }
    }
    open.is_empty().then_some(found)
}

/// How much is hidden, from the mildest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The innermost brackets around each error.
    Innermost,
    /// All brackets around each error.
    Outermost,
    /// Every body from the first error on, since one error can mask the next.
    Rest,
}

/// A copy of `text` without what brackets hold around the errors.
pub fn hide_errors(text: &[u8], style: &Style, damage: &Damage, reach: Reach) -> Option<Vec<u8>> {
    let (mut copy, mut spots) = (text.to_vec(), damage.spots.clone());
    for body in bodies(text, style)? {
        let inside = spots.partition_point(|at| *at < body.start)
            ..spots.partition_point(|at| *at <= body.end);
        if !inside.is_empty() || (reach == Reach::Rest && inside.end > 0 && text[body.end] == b'}')
        {
            hide(&mut copy, body);
        }
        if reach == Reach::Innermost {
            spots.drain(inside);
        }
    }
    (copy != text).then_some(copy)
}
