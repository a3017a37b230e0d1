//! Tells the lexer where Elixir's strings, sigils and documentation end.

use crate::languages::style::{Delimiters, end_of, starts_with};

pub const LITERALS: &[Delimiters] = &[
    string("\"\"\""),
    string("'''"),
    string("\""),
    string("'"),
    // Characters, whose quotes open nothing.
    Delimiters::Custom {
        open: "?",
        length: quote_character_length,
    },
    Delimiters::Custom {
        open: "~",
        length: sigil_length,
    },
];

const DOCUMENTATION_ATTRIBUTES: [&str; 4] = ["@doc ", "@moduledoc ", "@typedoc ", "@shortdoc "];
const SIGIL_OPENERS: &[u8] = b"\"'/|([{<";
const SIGIL_CLOSERS: &[u8] = b"\"'/|)]}>";

const fn string(quote: &'static str) -> Delimiters {
    Delimiters::Interpolated { quote, code: "#{" }
}

/// The length of `@doc "…"` or `@doc false`; `None` for any other attribute.
pub fn documentation_length(text: &[u8]) -> Option<usize> {
    let attribute = DOCUMENTATION_ATTRIBUTES
        .iter()
        .find(|attribute| starts_with(text, attribute))?;
    let value = &text[attribute.len()..];
    if starts_with(value, "false") {
        return Some(attribute.len() + "false".len());
    }
    let length = LITERALS.iter().find_map(|form| form.length_in(value))?;
    Some(attribute.len() + length)
}

/// The length of `?"` or `?\'`.
fn quote_character_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'?', b'"' | b'\'', ..] => Some(2),
        [b'?', b'\\', _, ..] => Some(3),
        _ => None,
    }
}

/// The length of `~r/a"b/` or `~S"""…"""`; `None` for an operator such as `~>`.
fn sigil_length(text: &[u8]) -> Option<usize> {
    let letters = text[1..].iter().take_while(|b| b.is_ascii_alphabetic());
    let open = 1 + letters.count();
    if open == 1 {
        return None;
    }
    for heredoc in ["\"\"\"", "'''"] {
        if starts_with(&text[open..], heredoc) {
            return Some(end_of(heredoc.as_bytes(), text, open + heredoc.len()));
        }
    }
    let closer = SIGIL_CLOSERS[memchr::memchr(*text.get(open)?, SIGIL_OPENERS)?];
    let mut at = open + 1;
    while let Some(&byte) = text.get(at) {
        if byte == closer {
            return Some(at + 1);
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    Some(text.len())
}
