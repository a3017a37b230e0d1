//! Small helpers that decode repository text, make it safe to show, and keep sentences grammatical.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::Regex;

/// The characters that Markdown, or a forge that shows it, would act on.
const MARKDOWN_SYNTAX: &str = "\\`*_[]<>|~&!#$@";
/// `@name`, `#12`, `GH-12` and GitLab's `!12`. A forge looks for these after it has removed the
/// backslashes, so only a code span keeps it from notifying a person or linking an issue.
static FORGE_REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:@[0-9A-Za-z_][0-9A-Za-z_/-]*|(?:[#!]|GH-)[0-9]+)+")
        .expect("the pattern FORGE_REFERENCE is valid")
});

/// The text of a file: UTF-16 or UTF-8 as its byte order mark says, else UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _encoding, _is_malformed) = encoding_rs::UTF_8.decode(bytes);
    text
}

/// Source code as UTF-8, by its byte order mark or else by its declared encoding.
///
/// Without either, the bytes stay as they are: replacing those that are no UTF-8 would hide a
/// change from one of them to another. Text that is UTF-8 already stays too, whatever is declared,
/// because git stores UTF-8 from the day on which a file gets a `working-tree-encoding`.
pub fn decode_source<'a>(
    bytes: Cow<'a, [u8]>,
    declared: Option<&'static Encoding>,
) -> Cow<'a, [u8]> {
    let encoding = match (Encoding::for_bom(&bytes), declared) {
        (Some((marked, _mark_length)), _) => marked,
        (None, Some(declared)) if !is_plain_utf8(&bytes) => declared,
        (None, _) => return bytes,
    };
    let (text, _encoding, _is_malformed) = encoding.decode(&bytes);
    Cow::Owned(text.into_owned().into_bytes())
}

/// UTF-16 and ISO-2022-JP can be valid UTF-8, but are then full of NULs or escapes.
fn is_plain_utf8(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_ok() && memchr::memchr2(0, 0x1b, bytes).is_none()
}

/// One line with no terminal escapes, line breaks or direction overrides.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    Cow::Owned(text.chars().map(replace_if_unsafe).collect())
}

/// Like [`printable`] for a line of code, which keeps its tabs.
pub fn printable_code(line: &str) -> String {
    line.split('\t')
        .map(printable)
        .collect::<Vec<_>>()
        .join("\t")
}

/// [`printable`] text that Markdown shows as it is, in a paragraph or a table cell.
pub fn markdown(text: &str) -> String {
    let text = printable(text);
    let mut escaped = String::with_capacity(text.len());
    let mut done = 0;
    for reference in FORGE_REFERENCE.find_iter(&text) {
        push_escaped(&mut escaped, &text[done..reference.start()]);
        escaped += &format!("`{}`", reference.as_str());
        done = reference.end();
    }
    push_escaped(&mut escaped, &text[done..]);
    escaped
}

fn push_escaped(escaped: &mut String, text: &str) {
    for c in text.chars() {
        if MARKDOWN_SYNTAX.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
}

/// At most `limit` characters, the last an ellipsis when some were cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let mut clipped: String = text.chars().take(limit.saturating_sub(1)).collect();
    clipped.push('…');
    clipped.into()
}

/// "1 fix", "2 fixes", "3 commits".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 {
        ""
    } else if noun.ends_with('x') || noun.ends_with("ch") {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}

/// "42%" for 0.42.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A control character, a line or paragraph separator, or one that changes the direction of text.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn replace_if_unsafe(c: char) -> char {
    match c {
        '\t' | '\n' | '\r' => ' ',
        c if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    }
}
