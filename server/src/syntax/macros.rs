//! Rewrites C macros that stand where the grammar expects none, in the copy of a file that is parsed.

use std::ops::Range;

use super::lexer::{Class, Token};
use super::preprocessor::{Prepared, hide};

const MAX_ARGUMENT_TOKENS: usize = 64;
const MAX_TEST_TOKENS: usize = 20_000;

/// Macros that declare a test with the block after them.
fn declares_test(name: &[u8]) -> bool {
    name.split(|byte| *byte == b'_').any(|word| word == b"TEST")
}

/// `code` holds the tokens outside comments and directives.
pub fn disguise(code: &[Token<'_>], prepared: &mut Prepared) {
    for range in decorations(code) {
        hide(&mut prepared.text, range);
    }
    for (at, token) in code.iter().enumerate() {
        if token.line_start == Some(token.start) && is_macro(token) {
            definition(code, at, prepared);
        }
    }
}

/// Makes `HANDLER(name, …) {` read as `int name() {`, and sets `TEST(…) {…}` aside as a test.
fn definition(code: &[Token<'_>], at: usize, prepared: &mut Prepared) -> Option<()> {
    let follows_statement = at == 0 || matches!(code[at - 1].text, b";" | b"}" | b"{");
    (follows_statement && code.get(at + 1)?.text == b"(").then_some(())?;
    let close = closing(code, at + 1, MAX_ARGUMENT_TOKENS)?;
    let (start, name, body) = (code[at].start, &code[at + 2], code.get(close + 1).filter(|next| next.text == b"{")?);
    if declares_test(code[at].text) {
        let test = start..code[closing(code, close + 1, MAX_TEST_TOKENS)?].end();
        hide(&mut prepared.text, test.clone());
        prepared.tests.push(test);
    } else if code[at].text.contains(&b'_') && name.class == Class::Word && name.end() + 2 <= body.start {
        hide(&mut prepared.text, start..name.start);
        hide(&mut prepared.text, name.end()..body.start);
        prepared.text[start..start + 3].copy_from_slice(b"int");
        prepared.text[name.end()..name.end() + 2].copy_from_slice(b"()");
    }
    Some(())
}

fn is_macro(token: &Token<'_>) -> bool {
    let is_capital = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || *byte == b'_';
    let shouts = token.text.len() > 2 && !token.text[0].is_ascii_digit() && token.text.iter().all(is_capital);
    token.class == Class::Word
        && (shouts
            || matches!(
                token.text,
                b"__init" | b"__exit" | b"__user" | b"__iomem" | b"__always_inline" | b"__maybe_unused"
            ))
}

/// Words that can only begin or qualify a declaration, so that a macro before one is no type.
fn starts_declaration(word: &[u8]) -> bool {
    matches!(
        word,
        b"void"
            | b"int"
            | b"char"
            | b"bool"
            | b"auto"
            | b"long"
            | b"unsigned"
            | b"double"
            | b"float"
            | b"static"
            | b"inline"
            | b"struct"
            | b"class"
            | b"enum"
            | b"template"
            | b"namespace"
            | b"using"
            | b"typedef"
            | b"explicit"
            | b"constexpr"
            | b"virtual"
            | b"extern"
            | b"friend"
            | b"public"
            | b"private"
            | b"protected"
    )
}

/// Macros that decorate a declaration, such as `API` in `class API Name {` or `API int name(`.
fn decorations(code: &[Token<'_>]) -> Vec<Range<usize>> {
    let text = |at: usize| code.get(at).map_or(&b""[..], |token| token.text);
    let word = |at: usize| code.get(at).is_some_and(|token| token.class == Class::Word);
    let mut found = Vec::new();
    for (at, token) in code.iter().enumerate().filter(|(_, token)| is_macro(token)) {
        let (before, next) = (at.wrapping_sub(1), at + 1);
        if text(next) == b"(" {
            // `DEPRECATED("…") int name(`, or a statement-like macro that lacks its semicolon.
            let close = closing(code, next, MAX_ARGUMENT_TOKENS);
            let leads = matches!(text(before), b"" | b";" | b"}" | b"{" | b">");
            found.extend(
                close
                    .filter(|close| leads && starts_declaration(text(close + 1)))
                    .map(|close| token.start..code[close].end()),
            );
            continue;
        }
        let names_type = matches!(text(before), b"class" | b"struct")
            && word(next)
            && matches!(text(at + 2), b"{" | b":" | b"final");
        let precedes_type = word(next)
            && text(next) != b"const"
            && text(next) != b"operator"
            && (word(at + 2) || matches!(text(at + 2), b"*" | b"&" | b"<"));
        let follows_type = word(next)
            && text(at + 2) == b"("
            && (text(before) == b"*" || matches!(text(before), b"void" | b"int" | b"bool" | b"char" | b"long"));
        let follows_name = word(before)
            && matches!(text(next), b"," | b")")
            && (word(at.wrapping_sub(2)) || text(at.wrapping_sub(2)) == b"*");
        let follows_parameters = matches!(text(before), b")" | b"const") && text(next) == b"{";
        let stands_alone =
            token.line_start.is_some() && matches!(text(before), b"" | b";" | b"}") && matches!(text(next), b"" | b"}");
        if starts_declaration(text(next))
            || names_type
            || precedes_type
            || follows_type
            || follows_name
            || follows_parameters
            || stands_alone
        {
            found.push(token.start..token.end());
        }
    }
    found
}

/// The bracket that closes the one at `open`, if it is within `reach` tokens.
fn closing(code: &[Token<'_>], open: usize, reach: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |token: &Token<'_>| {
        depth += i32::from(matches!(token.text, b"(" | b"{")) - i32::from(matches!(token.text, b")" | b"}"));
        depth == 0
    };
    code[open..].iter().take(reach).position(closes).map(|at| open + at)
}
