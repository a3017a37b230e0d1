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
    /// Strings in which `\` does not escape, or that have other rules of their own. Letters may
    /// lead up to a `"`, `'` or `#`: `r"`.
    pub raw_strings: &'static [Delimiters],
    /// Whether `'` encloses one character, and otherwise starts a lifetime or a label.
    pub has_char_literals: bool,
    /// Whether `/…/` is a regular expression where a value is expected.
    pub has_regex_literals: bool,
    /// Whether code can hold a URL without quotes, whose `//` starts no comment.
    pub has_bare_urls: bool,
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
        has_bare_urls: true,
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
    /// A comment that may hold others: `/* a /* b */ c */`.
    Nested {
        open: &'static str,
        close: &'static str,
    },
    /// A string in which `\` escapes, and `code` opens code that runs to its `}`. That code may
    /// hold the same quote, as in `'${names['a']}'`.
    Interpolated {
        quote: &'static str,
        code: &'static str,
    },
    /// For any other form, a function that gives its length in a text that starts with `open`.
    Custom {
        open: &'static str,
        length: fn(&[u8]) -> Option<usize>,
    },
}

impl Delimiters {
    /// `/* a /* b */ c */`
    pub const NESTED_COMMENT: Delimiters = Delimiters::Nested {
        open: "/*",
        close: "*/",
    };

    /// A raw string that ends with the last of a run of quotes, so that `"""a""""` holds `a"`.
    pub const RAW_TRIPLE_QUOTES: Delimiters = Delimiters::Custom {
        open: "\"\"\"",
        length: triple_quoted_length,
    };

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
            | Delimiters::Nested { open, .. }
            | Delimiters::Interpolated { quote: open, .. }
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
            Delimiters::Nested { open, close } if starts_with(text, open) => {
                Some(nested_length(text, open, close))
            }
            Delimiters::Interpolated { quote, code } if starts_with(text, quote) => {
                Some(interpolated_length(text, quote, code))
            }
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

fn nested_length(text: &[u8], open: &str, close: &str) -> usize {
    let mut depth = 1;
    let mut at = open.len();
    while depth > 0 && at < text.len() {
        if starts_with(&text[at..], close) {
            depth -= 1;
            at += close.len();
        } else if starts_with(&text[at..], open) {
            depth += 1;
            at += open.len();
        } else {
            at += 1;
        }
    }
    at
}

fn interpolated_length(text: &[u8], quote: &str, code: &str) -> usize {
    const END_OF_CODE: &str = "}";
    // What closes the innermost string or piece of code, and what closes each one around that.
    let mut closer = quote;
    let mut outer_closers = Vec::new();
    let mut at = quote.len();
    while at < text.len() {
        let rest = &text[at..];
        if starts_with(rest, closer) {
            at += closer.len();
            match outer_closers.pop() {
                Some(outer) => closer = outer,
                None => return at,
            }
            continue;
        }
        let inner_closer = match rest[0] {
            b'\\' => {
                at += 2;
                continue;
            }
            b'{' if closer == END_OF_CODE => END_OF_CODE,
            b'"' if closer == END_OF_CODE => "\"",
            b'\'' if closer == END_OF_CODE => "'",
            _ if starts_with(rest, code) => {
                at += code.len() - 1;
                END_OF_CODE
            }
            _ => {
                at += 1;
                continue;
            }
        };
        at += 1;
        outer_closers.push(closer);
        closer = inner_closer;
    }
    text.len()
}

fn triple_quoted_length(text: &[u8]) -> Option<usize> {
    const QUOTES: &[u8] = b"\"\"\"";
    let end = end_of(QUOTES, text, QUOTES.len());
    let further_quotes = text[end..].iter().take_while(|byte| **byte == b'"');
    Some(end + further_quotes.count())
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
