//! Stands in for `fixlens::languages`, with the real lexer and without any grammar.
//!
//! The first byte of an input picks one of a few languages that, together, use every feature of a
//! style. So a new language folder needs nothing here.

#[path = "../../../server/src/languages/c/directives.rs"]
pub mod directives;
#[path = "../../../server/src/languages/lexer.rs"]
pub mod lexer;
#[path = "../../../server/src/languages/c/raw_strings.rs"]
mod raw_strings;
#[path = "../../../server/src/languages/style.rs"]
pub mod style;

pub mod c {
    pub use super::directives;
}

use style::{Delimiters, Statements, Style};

/// The fields of the real type that the folder reads.
pub struct Language {
    pub style: Style,
    pub statements: Statements,
    pub quirks: Quirks,
}

pub struct Quirks {
    pub has_preprocessor: bool,
}

const LIKE_C: Style = Style {
    raw_strings: raw_strings::RAW_STRINGS,
    has_char_literals: true,
    ..Style::SLASH_COMMENTS
};
const LIKE_RUST: Style = Style {
    long_quotes: &["\""],
    raw_strings: &[counted("r#\"", "\"#", '#'), Delimiters::fixed("@\"", "\"")],
    ..LIKE_C
};
const LIKE_JAVASCRIPT: Style = Style {
    long_quotes: &["`"],
    has_regex_literals: true,
    ..Style::SLASH_COMMENTS
};
const LIKE_PYTHON: Style = Style {
    long_quotes: &["\"\"\"", "'''"],
    is_indented: true,
    ..Style::HASH_COMMENTS
};
const LIKE_LUA: Style = Style {
    line_comments: &["--"],
    block_comments: &[counted("--[=[", "]=]", '=')],
    raw_strings: &[counted("[=[", "]=]", '=')],
    ..Style::PLAIN
};

const fn counted(open: &'static str, close: &'static str, mark: char) -> Delimiters {
    Delimiters::Counted { open, close, mark }
}

/// The digits `0` to `4` pick the styles above, in order.
pub fn pick(byte: u8) -> Language {
    let index = byte.wrapping_sub(b'0') % 5;
    let (style, statements) = match index {
        0 => (LIKE_C, Statements::Semicolons),
        1 => (LIKE_RUST, Statements::Semicolons),
        2 => (LIKE_JAVASCRIPT, Statements::Lines),
        3 => (LIKE_PYTHON, Statements::Indented),
        _ => (LIKE_LUA, Statements::Keywords),
    };
    Language {
        style,
        statements,
        quirks: Quirks {
            has_preprocessor: index == 0,
        },
    }
}
