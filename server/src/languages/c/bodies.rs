//! Finds the bodies of C's functions by their tokens, in a text whose directives are hidden.

use std::ops::Range;

use crate::languages::bodies::BodyCollector;
use crate::languages::lexer::{Lexer, Token, TokenKind};
use crate::languages::style::Style;

pub fn find(text: &[u8], style: &Style) -> Vec<Range<usize>> {
    let code: Vec<Token<'_>> = Lexer::new(text, style).code().collect();
    let mut bodies = BodyCollector::default();
    let mut open_parentheses = Vec::new();
    // The index of the token that follows the latest list of parameters.
    let mut after_parameters = None;
    for (index, token) in code.iter().enumerate() {
        match token.text {
            b"(" => open_parentheses.push(index),
            b")" => {
                if let Some(open) = open_parentheses.pop()
                    && ends_with_type_and_name(&code[..open])
                {
                    after_parameters = Some(index + 1);
                }
            }
            b"{" if after_parameters == Some(index) => bodies.open_body(token),
            b"{" => bodies.open_other_brace(),
            b"}" => bodies.close_brace(token),
            _ if may_start_function(&code[index..]) => bodies.add_declaration(token),
            _ => {}
        }
    }
    bodies.finish()
}

/// `int *total` leads up to a function's parameters. `SECTION` and `struct ALIGNED` do not, and the
/// braces after their arguments may hold symbols.
fn ends_with_type_and_name(code: &[Token<'_>]) -> bool {
    let [.., result, name] = code else {
        return false;
    };
    let is_type = result.kind == TokenKind::Word || result.text == b"*";
    is_type
        && name.kind == TokenKind::Word
        && !matches!(result.text, b"struct" | b"union" | b"enum")
}

/// A macro can hide the brace that ends a body. The next function then starts at the margin, where
/// nothing else but a label stands.
fn may_start_function(code: &[Token<'_>]) -> bool {
    let [first, second, ..] = code else {
        return false;
    };
    first.kind == TokenKind::Word && first.is_at_margin() && second.text != b":"
}
