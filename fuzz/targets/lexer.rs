//! A byte that picks a language, and then source text.
#![no_main]

mod languages;

use languages::lexer::{Lexer, Token, TokenKind, is_word};
use languages::style::Style;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, text)) = input.split_first() else {
        return;
    };
    let style = languages::pick(*choice).style;
    let tokens: Vec<Token<'_>> = Lexer::new(text, &style).collect();
    check_coverage(text, &tokens);
    check_skimming(text, &style, &tokens);
});

/// The tokens are in order, only spaces lie between them, and each knows whether it starts a line.
fn check_coverage(text: &[u8], tokens: &[Token<'_>]) {
    let mut end = 0;
    for token in tokens {
        assert_eq!(token.text, &text[token.start..token.end()]);
        match token.kind {
            TokenKind::Word => assert!(token.text.iter().all(|byte| is_word(*byte))),
            TokenKind::Punctuation => assert_eq!(token.text.len(), 1),
            TokenKind::Literal | TokenKind::Comment => assert!(!token.text.is_empty()),
        }
        let gap = &text[end..token.start];
        assert!(gap.iter().all(|byte| *byte <= b' '));
        let line_start = match memchr::memrchr(b'\n', gap) {
            Some(line_break) => Some(end + line_break + 1),
            None if end == 0 => Some(0),
            None => None,
        };
        assert_eq!(token.line_start, line_start);
        end = token.end();
    }
    assert!(text[end..].iter().all(|byte| *byte <= b' '));
}

/// Skimming after each token of code, as the folder does, loses nothing that the folder needs.
fn check_skimming(text: &[u8], style: &Style, tokens: &[Token<'_>]) {
    let mut lexer = Lexer::new(text, style);
    let mut skimmed = Vec::new();
    while let Some(token) = lexer.next() {
        skimmed.push(token);
        if token.kind != TokenKind::Comment {
            lexer.skim();
        }
    }
    let expected = tokens.iter().filter(|token| shows_structure(token));
    assert!(expected.eq(skimmed.iter().filter(|token| shows_structure(token))));
}

fn shows_structure(token: &Token<'_>) -> bool {
    token.starts_line()
        || matches!(token.kind, TokenKind::Literal | TokenKind::Comment)
        || b"()[]{}".contains(&token.text[0])
}
