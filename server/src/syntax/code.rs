//! A text's code as a flat run of tokens, without what a formatter may change: layout, comments, optional marks.

use super::lexer::{Class, Lexer, Token};
use super::styles::Style;
use super::{Language, styles};

#[derive(Clone, Copy)]
pub struct CodeToken<'a> {
    pub text: &'a [u8],
    /// From 0.
    pub line: u32,
    /// A name, a number or a string, not a mark.
    pub is_word: bool,
    is_string: bool,
}

impl CodeToken<'_> {
    pub fn same(&self, other: &CodeToken<'_>) -> bool {
        self.text == other.text && self.is_string == other.is_string
    }
}

/// A string's contents, where either kind of quote would mean the same.
fn unquoted<'a>(text: &'a [u8], style: &Style) -> Option<&'a [u8]> {
    let [open @ (b'"' | b'\''), inner @ .., close] = text else {
        return None;
    };
    (open == close && !style.char_quotes && !inner.iter().any(|byte| b"$#\\\n".contains(byte)))
        .then_some(inner)
}

fn is_docstring(token: &Token<'_>, previous: Option<&CodeToken<'_>>, style: &Style) -> bool {
    style.indented
        && token.line_start.is_some()
        && previous.is_none_or(|previous| previous.text == b":")
        && style
            .long_quotes
            .iter()
            .any(|quote| token.text.starts_with(quote.as_bytes()))
}

/// Needs no parse, so it is quick and works on broken syntax. A string of several lines is a token a line.
pub fn code_tokens<'a>(path: &str, text: &'a [u8]) -> Vec<CodeToken<'a>> {
    let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    let style = Language::of(path).map_or_else(
        || styles::without_grammar(path, text),
        |language| language.style,
    );
    let (mut tokens, mut line, mut counted_to) = (Vec::<CodeToken<'a>>::new(), 0, 0);
    for token in Lexer::new(text, &style) {
        line += memchr::memchr_iter(b'\n', &text[counted_to..token.start]).count() as u32;
        counted_to = token.start;
        if token.class == Class::Comment || matches!(token.text, b";" | b"\\") {
            continue;
        }
        if matches!(token.text, b")" | b"]" | b"}" | b">") {
            tokens.pop_if(|last| last.text == b"," && !last.is_string);
        }
        let (source, is_word) = (&text[token.start..token.end()], token.class != Class::Mark);
        match unquoted(source, &style) {
            _ if is_docstring(&token, tokens.last(), &style) => {}
            Some(text) => tokens.push(CodeToken {
                text,
                line,
                is_word,
                is_string: true,
            }),
            None => {
                let pieces = source
                    .split(|byte| *byte == b'\n')
                    .map(<[u8]>::trim_ascii)
                    .zip(line..);
                let pieces = pieces.filter(|(text, _)| !text.is_empty());
                tokens.extend(pieces.map(|(text, line)| CodeToken {
                    text,
                    line,
                    is_word,
                    is_string: false,
                }));
            }
        }
    }
    tokens
}
