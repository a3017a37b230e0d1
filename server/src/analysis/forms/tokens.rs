//! Tells the names that identify a form from the local variables that differ between its places.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::syntax::{CodeToken, code_tokens};

/// Words that say nothing of what code is about, in any of the languages. `in` is left out, as it
/// names many a stream in Go and Java.
const KEYWORDS: &str = "\
    $this Err False NULL None Ok Self Some True and as assert async await bool break case \
    catch char const continue def defer delete do elif else elsif end except false finally \
    fn for foreach fun func function goto guard if instanceof int is let match mut new \
    nil not null nullptr of or raise range return self sizeof static struct switch this \
    throw true try typeof undefined unless using val var void when while with yield";
static KEYWORD_SET: LazyLock<FxHashSet<&[u8]>> =
    LazyLock::new(|| KEYWORDS.split(' ').map(str::as_bytes).collect());
/// A line that holds one of these tests something.
const TEST_TOKENS: &[&str] = &[
    "if", "elif", "elsif", "unless", "guard", "while", "assert", "and", "or", "?", "&", "|",
];

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum FormRole {
    /// A function, field, type, constant or module.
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

    /// Whether the text is one of the words, whatever the role. A string's contents are not.
    pub fn is_one_of(&self, words: &[&str]) -> bool {
        self.role != FormRole::Literal && words.iter().any(|word| self.text == word.as_bytes())
    }

    pub fn is_identifier(&self) -> bool {
        matches!(self.role, FormRole::Name | FormRole::Local)
    }

    pub fn is_test(&self) -> bool {
        self.role == FormRole::Syntax && self.is_one_of(TEST_TOKENS)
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
    mark_modules(&mut tokens);
    tokens
}

/// `json` in `json.loads(text)` looks like a variable, but must not stand for `pickle`. Unlike a
/// variable, it is never declared or passed on: outside imports, a member always follows it.
fn mark_modules(tokens: &mut [FormToken<'_>]) {
    let mut variables = FxHashSet::default();
    for line in tokens.chunk_by(|a, b| a.line == b.line) {
        if line.iter().any(|it| it.is_one_of(&["import", "require"])) {
            continue;
        }
        for (index, token) in line.iter().enumerate() {
            if token.role == FormRole::Local && accessor_length(&line[index + 1..]) == 0 {
                variables.insert(token.text);
            }
        }
    }
    for token in tokens {
        if token.role == FormRole::Local && !variables.contains(token.text) {
            token.role = FormRole::Name;
        }
    }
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
    if !is_member && KEYWORD_SET.contains(token.text) {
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

/// The indices of the tokens on the line of the token at `index`.
pub(super) fn line_of(tokens: &[FormToken<'_>], index: usize) -> Range<usize> {
    let line = tokens[index].line;
    on_lines(tokens, line..line + 1)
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
