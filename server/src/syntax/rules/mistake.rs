//! Words what is wrong with a rule, and finds the line that it is on.
//!
//! Only a mistake in the YAML itself comes with a line. For the others, ast-grep quotes what it
//! refuses, as in "Kind `cal` is invalid", and the line is the one that holds those words.

use std::error::Error;

use anyhow::anyhow;
use ast_grep_config::RuleConfigError;

use crate::languages::AstGrepDialect;
use crate::model::text::{clip, printable};

/// A message can quote a whole pattern. This leaves room for the list of languages.
const MAX_MESSAGE_CHARS: usize = 400;

/// Where the YAML parser speaks of Rust, and what to tell the author of a rule instead.
const PLAIN_WORDING: &[(&str, &str)] = &[
    (", set DuplicateKeyPolicy in Options if acceptable", ""),
    (
        "cannot deserialize null into string; use Option<String>",
        "a key has no value",
    ),
    (
        "struct SerializableRule",
        "keys such as `pattern` or `kind`",
    ),
];

/// One document of a rule file.
pub(super) struct RuleDocument {
    /// From 1.
    pub first_line: usize,
    pub text: String,
}

impl RuleDocument {
    pub fn yaml_mistake(&self, error: &serde_saphyr::Error) -> anyhow::Error {
        let line = error.location().map_or(1, |place| place.line() as usize);
        self.mistake_on(line.saturating_sub(1), &yaml_message(error))
    }

    /// A mistake in a document that is valid YAML.
    pub fn rule_mistake(&self, error: &RuleConfigError) -> anyhow::Error {
        match error {
            RuleConfigError::Yaml(error) => self.mistake(&yaml_message(error)),
            RuleConfigError::MissingPotentialKinds => {
                let row = self.row_of("pattern").or_else(|| self.row_of("rule"));
                self.mistake_on(
                    row.unwrap_or(0),
                    "the rule needs a `kind`, or a `pattern` that is valid code in its language",
                )
            }
            _ => self.mistake(&root_cause(error).to_string()),
        }
    }

    pub fn mistake(&self, message: &str) -> anyhow::Error {
        // ast-grep quotes a pattern as it was parsed, with a letter for each `$`.
        let message = message.replace(AstGrepDialect::USUAL.metavariable_letter, "$");
        let row = self.row_of(refused_words(&message));
        self.mistake_on(row.or_else(|| self.row_of("rule")).unwrap_or(0), &message)
    }

    fn mistake_on(&self, row: usize, message: &str) -> anyhow::Error {
        let words: Vec<&str> = message.split_whitespace().collect();
        let message = words.join(" ");
        let message = clip(&message, MAX_MESSAGE_CHARS);
        anyhow!("line {}: {}", self.first_line + row, printable(&message))
    }

    /// The row, from 0, on which `words` are a whole key or value, or else a part of one.
    fn row_of(&self, words: &str) -> Option<usize> {
        if words.is_empty() {
            return None;
        }
        let mut first_mention = None;
        for (row, line) in self.text.lines().enumerate() {
            if !line.contains(words) || line.trim_start().starts_with('#') {
                continue;
            }
            let entry = line.trim_start_matches([' ', '-']);
            let (key, value) = entry.split_once(':').unwrap_or(("", entry));
            if key == words || (key != "id" && value.trim_matches([' ', '"', '\'']) == words) {
                return Some(row);
            }
            if !["id", "message", "note"].contains(&key) {
                first_mention.get_or_insert(row);
            }
        }
        first_mention
    }
}

/// The parser's message without its place, which counts from the start of the document.
fn yaml_message(error: &serde_saphyr::Error) -> String {
    let mut message = error.without_snippet().to_string();
    for (technical, plain) in PLAIN_WORDING {
        message = message.replace(technical, plain);
    }
    match message.rsplit_once(" at line ") {
        Some((cause, _place)) => cause.to_owned(),
        None => message,
    }
}

fn root_cause<'e>(mut error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    while let Some(source) = error.source() {
        error = source;
    }
    error
}

/// The part of the rule that a message is about: the expression below "regex parse error:", or the
/// first line of what it quotes, or else its last word.
fn refused_words(message: &str) -> &str {
    if let Some((_, below)) = message.split_once("regex parse error:\n") {
        return first_line(below);
    }
    for quote in ['`', '\''] {
        if let Some(quoted) = message.split(quote).nth(1) {
            return first_line(quoted);
        }
    }
    let last_word = message.split_whitespace().next_back().unwrap_or("");
    last_word.trim_end_matches('.')
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or("").trim()
}
