//! Finds the bodies of C's functions by their tokens, in a text whose directives are hidden.

use std::ops::Range;

use crate::languages::bodies::BodyCollector;
use crate::languages::lexer::{Lexer, Token, TokenKind};
use crate::languages::style::Style;

pub fn find(text: &[u8], style: &Style) -> Vec<Range<usize>> {
    let code: Vec<Token<'_>> = Lexer::new(text, style).code().collect();
    let mut bodies = BodyCollector::default();
    for (index, token) in code.iter().enumerate() {
        match token.text {
            b"{" if index > 0 && code[index - 1].text == b")" => bodies.open_body(token),
            b"{" => bodies.open_other_brace(),
            b"}" => bodies.close_brace(token),
            _ if may_start_declaration(&code[index..]) => bodies.add_declaration(token),
            _ => {}
        }
    }
    bodies.finish()
}

/// What looks like a body may hold types, as `struct ALIGNED(8) {…}` does, or functions, as
/// `NAMESPACE(a) {…}` does. A function starts at the margin, where nothing else but a label stands.
fn may_start_declaration(code: &[Token<'_>]) -> bool {
    let [first, second, third, ..] = code else {
        return false;
    };
    if first.kind == TokenKind::Word && first.is_at_margin() && second.text != b":" {
        return true;
    }
    matches!(first.text, b"struct" | b"union" | b"enum") && third.text == b"{"
}
