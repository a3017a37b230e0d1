//! A text's code as a flat list of tokens, without what a formatter may change: layout, comments,
//! optional punctuation and the kind of quotes.

use crate::languages;
use crate::languages::lexer::{Lexer, Token, TokenKind};
use crate::languages::style::Style;

#[derive(Clone, Copy)]
pub struct CodeToken<'a> {
    pub text: &'a [u8],
    /// Counted from 0.
    pub line: u32,
    /// Whether it is a name, a number or a string, and not punctuation.
    pub is_word: bool,
    /// Whether it is a later line of a string that spans several.
    pub continues_string: bool,
    /// Whether `text` is the contents of a string, without its quotes.
    is_unquoted: bool,
}

impl CodeToken<'_> {
    /// Whether both are the same code, wherever they stand.
    pub fn same(&self, other: &CodeToken<'_>) -> bool {
        self.text == other.text && self.is_unquoted == other.is_unquoted
    }

    pub fn is_unquoted(&self) -> bool {
        self.is_unquoted
    }
}

/// The tokens of a text. This needs no parse, so it is quick and works on broken syntax. A string
/// of several lines gives one token for each line.
pub fn code_tokens<'a>(path: &str, text: &'a [u8]) -> Vec<CodeToken<'a>> {
    let style = languages::style_of(path, text);
    let mut tokens: Vec<CodeToken<'a>> = Vec::new();
    let mut line = 0;
    let mut counted_up_to = 0;
    for token in Lexer::new(text, style).code() {
        line += memchr::memchr_iter(b'\n', &text[counted_up_to..token.start]).count() as u32;
        counted_up_to = token.start;
        if matches!(token.text, b";" | b"\\") || is_docstring(&token, tokens.last(), style) {
            continue;
        }
        if matches!(token.text, b")" | b"]" | b"}" | b">") {
            // A trailing comma is optional.
            tokens.pop_if(|last| last.text == b"," && !last.is_unquoted);
        }
        if let Some(contents) = unquoted(token.text, style) {
            tokens.push(CodeToken {
                text: contents,
                line,
                is_word: true,
                continues_string: false,
                is_unquoted: true,
            });
        } else {
            push_each_line(&token, line, &mut tokens);
        }
    }
    tokens
}

/// Whether the token is a long string on a line of its own at the start of a file or a block.
fn is_docstring(token: &Token<'_>, previous: Option<&CodeToken<'_>>, style: &Style) -> bool {
    let quotes = style.long_quotes;
    style.is_indented
        && token.starts_line()
        && previous.is_none_or(|previous| previous.text == b":")
        && quotes
            .iter()
            .any(|quote| token.text.starts_with(quote.as_bytes()))
}

/// A string's contents, if either kind of quote would mean the same. Escapes and interpolation
/// differ between the two in some languages.
fn unquoted<'a>(text: &'a [u8], style: &Style) -> Option<&'a [u8]> {
    let [open @ (b'"' | b'\''), contents @ .., close] = text else {
        return None;
    };
    let depends_on_quotes = contents.iter().any(|byte| b"$#\\\n".contains(byte));
    if open != close || style.has_char_literals || depends_on_quotes {
        return None;
    }
    Some(contents)
}

fn push_each_line<'a>(token: &Token<'a>, first_line: u32, tokens: &mut Vec<CodeToken<'a>>) {
    for (line, piece) in (first_line..).zip(token.text.split(|byte| *byte == b'\n')) {
        let text = piece.trim_ascii();
        if !text.is_empty() {
            tokens.push(CodeToken {
                text,
                line,
                is_word: token.kind != TokenKind::Punctuation,
                continues_string: line > first_line,
                is_unquoted: false,
            });
        }
    }
}
