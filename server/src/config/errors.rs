//! Errors in `.fixlens.toml`. Each is one line that names the file, the line and the cause.

use anyhow::anyhow;

use crate::model::text;

pub const FILE_NAME: &str = ".fixlens.toml";

/// The parser's words, which are Rust's, and the words of the file for the same thing.
const PLAIN_WORDS: [(&str, &str); 5] = [
    ("unknown field", "unknown key"),
    ("expected i64", "expected a whole number"),
    ("expected f64", "expected a number"),
    ("expected a sequence", "expected a list in [brackets]"),
    ("expected struct", "expected the section"),
];

/// The parser's `error` about `source`, the text of the file.
pub(super) fn from_parser(source: &str, error: &toml::de::Error) -> anyhow::Error {
    let offset = source.floor_char_boundary(offset_of_fault(source, error));
    at_end_of(&source[..offset], &plain_cause(error.message()))
}

/// An error at the point where the text `before` ends. It names the key on that line, if any.
pub(super) fn at_end_of(before: &str, cause: &str) -> anyhow::Error {
    let line_number = before.matches('\n').count() + 1;
    let line = before.rsplit('\n').next().unwrap_or(before);
    let message = match line.split_once('=') {
        Some((key, _)) => format!("{}: {cause}", key.trim()),
        None => cause.to_owned(),
    };
    anyhow!("{FILE_NAME}:{line_number}: {}", text::printable(&message))
}

/// For a wrong item the parser points at the whole list, which can span many lines. But the message
/// starts with the item, as in `"xyz" is not a commit hash`, so it is looked for in the list.
fn offset_of_fault(source: &str, error: &toml::de::Error) -> usize {
    let Some(span) = error.span() else {
        return 0;
    };
    if let Some(quoted) = error.message().strip_prefix('"')
        && let Some(item) = quoted.split('"').next()
        && let Some(list) = source.get(span.clone())
        && let Some(offset) = list.find(item)
    {
        return span.start + offset;
    }
    span.start
}

fn plain_cause(message: &str) -> String {
    let mut cause = message.split_whitespace().collect::<Vec<_>>().join(" ");
    for (rust_words, plain_words) in PLAIN_WORDS {
        cause = cause.replace(rust_words, plain_words);
    }
    if cause.contains("escaped value") || cause.contains("unicode value") {
        cause.push_str("; put text with backslashes in 'single quotes'");
    }
    cause
}
