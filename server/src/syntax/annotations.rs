//! Hides Kotlin's top-level annotations from its grammar, which takes `@A @B class C {}` for an expression.

use super::lexer::{Class, Lexer, Token};
use super::macros::closing;
use super::preprocessor::{Prepared, hide};
use super::styles::Style;

/// The index just past the annotation whose `@` is at `at`: `@file:a.B(…)`.
fn annotation_end(code: &[Token<'_>], mut at: usize) -> usize {
    let is_glued = |at: usize| {
        code.get(at)
            .is_some_and(|token| token.start == code[at - 1].end())
    };
    at += 1;
    while is_glued(at) && (code[at].class == Class::Word || matches!(code[at].text, b"." | b":")) {
        at += 1;
    }
    let has_arguments = is_glued(at) && code[at].text == b"(";
    has_arguments
        .then(|| closing(code, at, usize::MAX))
        .flatten()
        .map_or(at, |close| close + 1)
}

pub fn prepare(source: &[u8], style: &Style) -> Prepared {
    let mut prepared = Prepared::of(source);
    let code: Vec<Token<'_>> = Lexer::new(source, style)
        .filter(|token| token.class != Class::Comment)
        .collect();
    let (mut at, mut depth) = (0, 0);
    while let Some(token) = code.get(at) {
        if depth == 0 && token.text == b"@" && token.line_start.is_some() {
            while code.get(at).is_some_and(|next| next.text == b"@") {
                at = annotation_end(&code, at);
            }
            let annotations = token.start..code.get(at).map_or(source.len(), |next| next.start);
            hide(&mut prepared.text, annotations.clone());
            prepared.annotations.push(annotations);
            continue;
        }
        depth += i32::from(matches!(token.text, b"{" | b"("))
            - i32::from(matches!(token.text, b"}" | b")"));
        // It also takes a name such as `in1` for the keyword.
        if token.text.starts_with(b"in")
            && token
                .text
                .get(2)
                .is_some_and(|byte| !byte.is_ascii_alphabetic())
        {
            prepared.text[token.start] = b'x';
        }
        at += 1;
    }
    prepared
}
