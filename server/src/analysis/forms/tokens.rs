//! Tells the names that identify a form from the local variables that differ between its places.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

use crate::syntax::{CodeToken, code_tokens};

/// Words that say nothing of what code is about, in any of the languages.
const KEYWORDS: &[&str] = &[
    "$this",
    "Err",
    "False",
    "NULL",
    "None",
    "Ok",
    "Self",
    "Some",
    "True",
    "and",
    "as",
    "assert",
    "async",
    "await",
    "bool",
    "break",
    "case",
    "catch",
    "char",
    "const",
    "continue",
    "def",
    "defer",
    "do",
    "elif",
    "else",
    "elsif",
    "end",
    "except",
    "false",
    "finally",
    "fn",
    "for",
    "foreach",
    "fun",
    "func",
    "function",
    "goto",
    "guard",
    "if",
    "in",
    "instanceof",
    "int",
    "is",
    "let",
    "match",
    "mut",
    "new",
    "nil",
    "not",
    "null",
    "of",
    "or",
    "raise",
    "range",
    "return",
    "self",
    "sizeof",
    "static",
    "struct",
    "switch",
    "this",
    "throw",
    "true",
    "try",
    "typeof",
    "undefined",
    "unless",
    "using",
    "val",
    "var",
    "void",
    "when",
    "while",
    "with",
    "yield",
];
/// A line that holds one of these tests something.
const TEST_TOKENS: &[&str] = &[
    "if", "elif", "elsif", "unless", "guard", "while", "assert", "and", "or", "?", "&", "|",
];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub(super) enum FormRole {
    /// A function, field, type or constant.
    Name,
    Local,
    /// A string or a number.
    Literal,
    /// A keyword or punctuation.
    Syntax,
}

#[derive(Clone, Copy)]
pub(super) struct FormToken<'a> {
    pub text: &'a [u8],
    /// From 0.
    pub line: u32,
    pub role: FormRole,
}

impl FormToken<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.role == FormRole::Syntax && self.text == text.as_bytes()
    }

    pub fn is_identifier(&self) -> bool {
        matches!(self.role, FormRole::Name | FormRole::Local)
    }

    pub fn is_test(&self) -> bool {
        TEST_TOKENS.iter().any(|test| self.is(test))
    }
}

pub(super) fn form_tokens<'a>(path: &str, text: &'a [u8]) -> Vec<FormToken<'a>> {
    let code = code_tokens(path, text);
    let mut tokens = Vec::with_capacity(code.len());
    for (index, token) in code.iter().enumerate() {
        tokens.push(FormToken {
            text: token.text,
            line: token.line,
            role: role_of(token, &code[..index], &code[index + 1..]),
        });
    }
    tokens
}

/// A word in lower case is taken for a local variable, unless it is a member or is called.
fn role_of(token: &CodeToken<'_>, before: &[CodeToken<'_>], after: &[CodeToken<'_>]) -> FormRole {
    if !token.is_word {
        return FormRole::Syntax;
    }
    let is_identifier = !token.is_unquoted()
        && !token.continues_string
        && token.text.first().is_some_and(|it| !it.is_ascii_digit())
        && token.text.iter().all(|byte| is_word_byte(*byte));
    if !is_identifier {
        return FormRole::Literal;
    }
    let is_member = match before {
        [.., last] if matches!(last.text, b"." | b"@") => true,
        [.., first, last] => matches!((first.text, last.text), (b"-", b">") | (b":", b":")),
        _ => false,
    };
    let keyword = KEYWORDS.binary_search_by(|keyword| keyword.as_bytes().cmp(token.text));
    if keyword.is_ok() && !is_member {
        return FormRole::Syntax;
    }
    let is_called = match after {
        [next, ..] if next.text == b"(" => true,
        [next, second, ..] => matches!((next.text, second.text), (b":", b":") | (b"!", b"(")),
        _ => false,
    };
    if is_member || is_called || token.text[0].is_ascii_uppercase() {
        FormRole::Name
    } else {
        FormRole::Local
    }
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// The indices of the tokens that stand on the lines.
pub(super) fn on_lines(tokens: &[FormToken<'_>], lines: Range<u32>) -> Range<usize> {
    let start = tokens.partition_point(|token| token.line < lines.start);
    let end = tokens.partition_point(|token| token.line < lines.end);
    start..end.max(start)
}

/// How many tokens the `.` or `->` at the start has; 0 if there is none.
pub(super) fn accessor_length(tokens: &[FormToken<'_>]) -> usize {
    match tokens {
        [first, ..] if first.is(".") => 1,
        [first, second, ..] if first.is("-") && second.is(">") => 2,
        _ => 0,
    }
}

pub(super) fn words_of(tokens: &[FormToken<'_>], role: FormRole) -> BTreeSet<Vec<u8>> {
    let words = tokens.iter().filter(|token| token.role == role);
    words.map(|token| token.text.to_vec()).collect()
}

/// The tokens of `tokens` that are left when each of `others` has cancelled one like it.
pub(super) fn tokens_beyond<'a>(
    tokens: &[FormToken<'a>],
    others: &[FormToken<'_>],
) -> Vec<FormToken<'a>> {
    let mut left = tokens.to_vec();
    for other in others {
        if let Some(index) = left.iter().position(|token| token.text == other.text) {
            left.remove(index);
        }
    }
    left
}
