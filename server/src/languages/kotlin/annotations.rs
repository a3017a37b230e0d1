//! Hides Kotlin's top-level annotations from its grammar, which takes `@A @B class C {}` for an
//! expression.

use crate::languages::lexer::{Lexer, Token, TokenKind};
use crate::languages::prepared::{Prepared, closing_bracket, depth_change, hide};
use crate::languages::style::Style;

pub fn prepare(source: &[u8], style: &Style) -> Prepared {
    let mut prepared = Prepared::copy_of(source);
    let code: Vec<Token<'_>> = Lexer::new(source, style).code().collect();
    let mut index = 0;
    let mut depth = 0;
    while let Some(token) = code.get(index) {
        if depth == 0 && token.text == b"@" && token.starts_line() {
            while code.get(index).is_some_and(|next| next.text == b"@") {
                index = annotation_end(&code, index);
            }
            let declaration_start = code.get(index).map_or(source.len(), |next| next.start);
            hide(&mut prepared.text[token.start..declaration_start]);
            prepared.annotations.push(token.start..declaration_start);
            continue;
        }
        depth += depth_change(token);
        if is_mistaken_for_in(token.text) {
            prepared.text[token.start] = b'x';
        }
        index += 1;
    }
    prepared
}

/// The index just past the annotation whose `@` is at index `at_sign`: `@file:a.B(…)`.
fn annotation_end(code: &[Token<'_>], at_sign: usize) -> usize {
    let mut index = at_sign + 1;
    while let Some(token) = adjacent_token(code, index)
        && (token.kind == TokenKind::Word || matches!(token.text, b"." | b":"))
    {
        index += 1;
    }
    if adjacent_token(code, index).is_some_and(|token| token.text == b"(")
        && let Some(close) = closing_bracket(code, index, usize::MAX)
    {
        return close + 1;
    }
    index
}

/// The token at `index`, if no space parts it from the one before.
fn adjacent_token<'a>(code: &[Token<'a>], index: usize) -> Option<Token<'a>> {
    let token = code.get(index).copied();
    token.filter(|token| token.start == code[index - 1].end())
}

/// The grammar also takes the start of a name such as `in1` for the keyword `in`.
fn is_mistaken_for_in(word: &[u8]) -> bool {
    matches!(word, [b'i', b'n', next, ..] if !next.is_ascii_alphabetic())
}
