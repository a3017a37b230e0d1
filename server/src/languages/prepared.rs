//! A copy of a text in which what a grammar cannot read is hidden, and the tools to make one.
//!
//! Hidden text is overwritten with spaces, so all offsets stay as they are. Only the parser sees
//! the copy: a change to hidden text still counts, since tokens are read from the original.

use std::ops::Range;

use super::lexer::Token;

#[derive(Default)]
pub struct Prepared {
    pub text: Vec<u8>,
    /// Code that is compiled for tests only, such as that under `#ifdef UNIT_TEST`.
    pub tests: Vec<Range<usize>>,
    /// Hidden text that belongs to the declaration that starts where it ends; in order.
    pub annotations: Vec<Range<usize>>,
}

impl Prepared {
    /// A copy in which nothing is hidden yet.
    pub fn copy_of(source: &[u8]) -> Prepared {
        Prepared {
            text: source.to_vec(),
            ..Prepared::default()
        }
    }
}

/// Overwrites all but the line breaks with spaces.
pub fn hide(text: &mut [u8]) {
    for byte in text {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}

/// 1 for a token that opens a parenthesis or a brace, -1 for one that closes it, and otherwise 0.
pub fn depth_change(token: &Token<'_>) -> i32 {
    match token.text {
        b"(" | b"{" => 1,
        b")" | b"}" => -1,
        _ => 0,
    }
}

/// The index of the bracket that closes the one at index `open`, if it is within `max_tokens`.
pub fn closing_bracket(code: &[Token<'_>], open: usize, max_tokens: usize) -> Option<usize> {
    let mut depth = 0;
    for (distance, token) in code[open..].iter().take(max_tokens).enumerate() {
        depth += depth_change(token);
        if depth == 0 {
            return Some(open + distance);
        }
    }
    None
}
