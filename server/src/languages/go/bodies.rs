//! Finds the bodies of Go's functions and methods by their tokens. All that is declared in one is
//! part of it.

use std::ops::Range;

use crate::languages::bodies::BodyCollector;
use crate::languages::lexer::Lexer;
use crate::languages::style::Style;

pub fn find(text: &[u8], style: &Style) -> Vec<Range<usize>> {
    let mut bodies = BodyCollector::default();
    let mut is_in_header = false;
    let mut previous: &[u8] = b"";
    for token in Lexer::new(text, style).code() {
        // A function that is written in assembly has no body, so any declaration ends a header.
        if token.is_at_margin() && matches!(token.text, b"func" | b"var" | b"const" | b"type") {
            is_in_header = token.text == b"func";
            bodies.add_declaration(&token);
        }
        let opens_type = matches!(previous, b"struct" | b"interface");
        match token.text {
            b"{" if is_in_header && !opens_type => {
                is_in_header = false;
                bodies.open_body(&token);
            }
            b"{" => bodies.open_other_brace(),
            b"}" => bodies.close_brace(&token),
            _ => {}
        }
        previous = token.text;
    }
    bodies.finish()
}
