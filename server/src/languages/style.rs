//! How a language spells its comments and strings, and how it ends its statements.

use memchr::memchr_iter;

/// What the lexer needs to know of a language.
///
/// Every style has strings in `"` and `'` that end with their line, and in which `\` escapes.
#[derive(Clone, Copy)]
pub struct Style {
    /// What starts a comment that ends with its line.
    pub line_comments: &'static [&'static str],
    /// These are tried first, so they may start as a line comment does.
    pub block_comments: &'static [Delimiters],
    /// The starts of comments that a compiler obeys, which are therefore code.
    pub directive_comments: &'static [&'static str],
    /// The quotes of strings that may span lines, and in which `\` escapes.
    pub long_quotes: &'static [&'static str],
    /// Strings in which `\` does not escape. Letters may lead up to a `"`, `'` or `#`: `r"`.
    pub raw_strings: &'static [Delimiters],
    /// Whether `'` encloses one character, and otherwise starts a lifetime or a label.
    pub has_char_literals: bool,
    /// Whether `/…/` is a regular expression where a value is expected.
    pub has_regex_literals: bool,
    /// Whether indentation carries meaning.
    pub is_indented: bool,
    /// For a file that is not parsed, the punctuation around which spaces mean nothing. Where
    /// there is none, as in a shell, line breaks count too.
    pub free_spacing: &'static [u8],
}

impl Style {
    /// No comments at all.
    pub const PLAIN: Style = Style {
        line_comments: &[],
        block_comments: &[],
        directive_comments: &[],
        long_quotes: &[],
        raw_strings: &[],
        has_char_literals: false,
        has_regex_literals: false,
        is_indented: false,
        free_spacing: b"{}()[];,=:<>+*",
    };

    /// Comments after `#`.
    pub const HASH_COMMENTS: Style = Style {
        line_comments: &["#"],
        ..Style::PLAIN
    };

    /// Comments after `//`, and between `/*` and `*/`.
    pub const SLASH_COMMENTS: Style = Style {
        line_comments: &["//"],
        block_comments: &[Delimiters::fixed("/*", "*/")],
        ..Style::PLAIN
    };
}

/// What opens and closes a block comment or a raw string.
#[derive(Clone, Copy)]
pub enum Delimiters {
    /// Always the same text, such as `/*` and `*/`.
    Fixed {
        open: &'static str,
        close: &'static str,
    },
    /// The `mark` in `open` may be left out or repeated, and `close` must then have as many.
    /// With `[=[`, `]=]` and `=`, both `[[a]]` and `[==[a]==]` match.
    Counted {
        open: &'static str,
        close: &'static str,
        mark: char,
    },
    /// For any other form, a function that gives its length in a text that starts with `open`.
    Custom {
        open: &'static str,
        length: fn(&[u8]) -> Option<usize>,
    },
}

impl Delimiters {
    pub const fn fixed(open: &'static str, close: &'static str) -> Delimiters {
        Delimiters::Fixed { open, close }
    }

    /// The bytes with which a match can start. They differ when the first is an optional mark.
    pub fn first_bytes(&self) -> [u8; 2] {
        match *self {
            Delimiters::Counted { open, mark, .. } if open.starts_with(mark) => {
                [open.as_bytes()[0], open.as_bytes()[1]]
            }
            Delimiters::Fixed { open, .. }
            | Delimiters::Counted { open, .. }
            | Delimiters::Custom { open, .. } => [open.as_bytes()[0]; 2],
        }
    }

    /// The length of the comment or string that `text` starts with, if it has these delimiters.
    /// One that is never closed takes the rest of the text.
    pub fn length_in(&self, text: &[u8]) -> Option<usize> {
        match *self {
            Delimiters::Fixed { open, close } if starts_with(text, open) => {
                Some(end_of(close.as_bytes(), text, open.len()))
            }
            Delimiters::Counted { open, close, mark } => counted_length(text, open, close, mark),
            Delimiters::Custom { open, length } if starts_with(text, open) => length(text),
            _ => None,
        }
    }
}

fn counted_length(text: &[u8], open: &str, close: &str, mark: char) -> Option<usize> {
    let (before_marks, after_marks) = open.split_once(mark).expect("`open` holds its mark");
    let rest = text.strip_prefix(before_marks.as_bytes())?;
    let count = rest.iter().take_while(|byte| **byte == mark as u8).count();
    if !rest[count..].starts_with(after_marks.as_bytes()) {
        return None;
    }
    let contents_start = before_marks.len() + count + after_marks.len();
    let closer = close.replace(mark, &mark.to_string().repeat(count));
    Some(end_of(closer.as_bytes(), text, contents_start))
}

/// Whether `text` starts with `opener`. Most calls end at the first byte, so it is tried alone.
pub fn starts_with(text: &[u8], opener: &str) -> bool {
    text.first() == opener.as_bytes().first() && text.starts_with(opener.as_bytes())
}

/// The offset just past the first `closer` in `text[from..]`, or else the end of the text.
pub fn end_of(closer: &[u8], text: &[u8], from: usize) -> usize {
    // A closer is so short that building a substring searcher would cost more than the search.
    let rest = &text[from.min(text.len())..];
    for at in memchr_iter(closer[closer.len() - 1], rest) {
        if rest[..=at].ends_with(closer) {
            return from + at + 1;
        }
    }
    text.len()
}

/// How statements end, which decides where untouched ones can be left out before parsing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Statements {
    /// Blocks are in braces, and statements end in `;` or `}`.
    Semicolons,
    /// Blocks are in braces, and a line break can end a statement too.
    Lines,
    /// Blocks are indented.
    Indented,
    /// Blocks end in keywords such as `end`, which a lexer cannot pair up, so files are parsed
    /// whole. This is the slowest choice, and right for any language.
    Keywords,
}
