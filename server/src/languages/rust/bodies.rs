//! Finds the bodies of Rust's functions by their tokens.

use std::ops::Range;

use crate::languages::bodies::BodyCollector;
use crate::languages::lexer::{Lexer, TokenKind};
use crate::languages::style::Style;

pub fn find(text: &[u8], style: &Style) -> Vec<Range<usize>> {
    let mut bodies = BodyCollector::default();
    // Between a function's name and its body: how many brackets are open, as in `(a: [u8; 4])`.
    let mut header_depth: Option<u32> = None;
    let mut previous: &[u8] = b"";
    for token in Lexer::new(text, style).code() {
        match (token.text, header_depth) {
            (b"(" | b"[", Some(depth)) => header_depth = Some(depth + 1),
            (b")" | b"]", Some(depth)) => header_depth = depth.checked_sub(1),
            (b";", Some(0)) => header_depth = None,
            (b"{", Some(0)) => {
                header_depth = None;
                bodies.open_body(&token);
            }
            (b"{", _) => bodies.open_other_brace(),
            // In a macro call, `fn name` may have neither a body nor a semicolon.
            (b"}", Some(0)) => {
                header_depth = None;
                bodies.close_brace(&token);
            }
            (b"}", _) => bodies.close_brace(&token),
            // Types and macros are part of the function around them. `test` may mark a statement.
            (b"fn" | b"impl" | b"trait" | b"mod" | b"test", _) => bodies.add_declaration(&token),
            // Without a name, `fn` starts the type of a pointer.
            _ if previous == b"fn" && token.kind == TokenKind::Word => header_depth = Some(0),
            _ => {}
        }
        previous = token.text;
    }
    bodies.finish()
}
