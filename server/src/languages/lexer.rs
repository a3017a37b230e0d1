//! A fast, forgiving lexer that splits any text into words, strings, comments and punctuation.
//!
//! It needs no grammar, only a [`Style`], and it never fails. Every byte that is neither a space
//! nor a control character lies in exactly one token.

use memchr::{memchr, memchr2};

use super::style::{Delimiters, Style, starts_with};

/// The length of the longest character literal, `'\u{10FFFF}'`.
const MAX_CHAR_LITERAL: usize = 12;
/// A `/` that has no partner within so many bytes is taken for a division.
const MAX_REGEX_LITERAL: usize = 400;
/// After one of these a value is expected, so a `/` cannot be a division.
const BEFORE_REGEX: &[u8] = b"(,=:[!&|?;>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, a keyword or a number.
    Word,
    /// A string, a character or a regular expression, with its delimiters.
    Literal,
    Comment,
    /// Any other single byte.
    Punctuation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
    pub start: usize,
    /// Where its line starts, if it is the first token on that line.
    pub line_start: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn starts_line(&self) -> bool {
        self.line_start.is_some()
    }

    /// Whether it starts its line without any indentation.
    pub fn is_at_margin(&self) -> bool {
        self.line_start == Some(self.start)
    }
}

/// What a byte can mean in one style. Skimming that stops at one role stops at the later ones too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ByteRole {
    Plain,
    /// A round or square bracket, or a line break.
    Layout,
    /// A brace, or the `#` that may start a directive.
    Block,
    /// It may open a comment or a literal.
    Opener,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a [u8],
    style: &'a Style,
    roles: [ByteRole; 256],
    position: usize,
    /// The last byte of the last token that was no comment.
    last_code_byte: u8,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let line_start = self.skip_spaces();
        let start = self.position;
        let rest = &self.text[start..];
        if rest.is_empty() {
            return None;
        }
        let (kind, length) = self.kind_and_length(rest);
        let text = &rest[..length.clamp(1, rest.len())];
        self.position += text.len();
        if kind != TokenKind::Comment {
            self.last_code_byte = text[text.len() - 1];
        }
        Some(Token {
            kind,
            text,
            start,
            line_start,
        })
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], style: &'a Style) -> Lexer<'a> {
        Lexer {
            text,
            style,
            roles: byte_roles(style),
            position: 0,
            last_code_byte: b';',
        }
    }

    /// The remaining tokens without the comments.
    pub fn code(self) -> impl Iterator<Item = Token<'a>> + Clone {
        self.filter(|token| token.kind != TokenKind::Comment)
    }

    /// Passes over words and plain punctuation, up to the next bracket, literal, comment or line
    /// break. Returns the offset at which the code read so far ends.
    ///
    /// This is for callers that only follow the structure: in `let a = b.c(d)`, it passes from
    /// `let` to `(` without making a token.
    pub fn skim(&mut self) -> usize {
        self.skim_up_to(ByteRole::Layout)
    }

    /// Like [`Lexer::skim`], but it also passes over line breaks and all brackets except braces.
    pub fn skim_lines(&mut self) -> usize {
        self.skim_up_to(ByteRole::Block)
    }

    /// Goes on from `offset`, at which a token that is no comment ends.
    pub fn resume_after_code(&mut self, offset: usize) {
        self.position = offset;
        self.last_code_byte = self.text[offset - 1];
    }

    #[inline]
    fn skim_up_to(&mut self, role: ByteRole) -> usize {
        let rest = &self.text[self.position..];
        let stop = rest
            .iter()
            .position(|byte| self.roles[usize::from(*byte)] >= role)
            .unwrap_or(rest.len());
        let mut skipped = &rest[..stop];
        if may_follow_string_prefix(rest.get(stop)) {
            // The last word may be the `r` of `r"…"`, so it is left for the next token.
            while let [before @ .., last] = skipped
                && is_word(*last)
            {
                skipped = before;
            }
        }
        while let [before @ .., last] = skipped
            && is_space(*last)
        {
            skipped = before;
        }
        if let Some(last) = skipped.last() {
            self.last_code_byte = *last;
        }
        self.position += skipped.len();
        self.position
    }

    /// Moves to the next token. Returns where its line starts, if it is the first token there.
    #[inline]
    fn skip_spaces(&mut self) -> Option<usize> {
        let mut line_start = if self.position == 0 { Some(0) } else { None };
        while let Some(&byte) = self.text.get(self.position)
            && is_space(byte)
        {
            self.position += 1;
            if byte == b'\n' {
                line_start = Some(self.position);
            }
        }
        line_start
    }

    /// The kind and the length of the token that `rest` starts with.
    fn kind_and_length(&self, rest: &[u8]) -> (TokenKind, usize) {
        if is_word(rest[0]) {
            let word_length = rest
                .iter()
                .position(|byte| !is_word(*byte))
                .unwrap_or(rest.len());
            if may_follow_string_prefix(rest.get(word_length))
                && let Some(length) = delimited_length(self.style.raw_strings, rest)
            {
                return (TokenKind::Literal, length);
            }
            return (TokenKind::Word, word_length);
        }
        if self.roles[usize::from(rest[0])] == ByteRole::Opener {
            if let Some(length) = self.comment_length(rest) {
                return (TokenKind::Comment, length);
            }
            if let Some(length) = self.literal_length(rest) {
                return (TokenKind::Literal, length);
            }
        }
        (TokenKind::Punctuation, 1)
    }

    fn comment_length(&self, rest: &[u8]) -> Option<usize> {
        if let Some(length) = delimited_length(self.style.block_comments, rest) {
            return Some(length);
        }
        let openers = self.style.line_comments;
        if !openers.iter().any(|opener| starts_with(rest, opener)) || self.mimics_comment(rest) {
            return None;
        }
        Some(memchr(b'\n', rest).unwrap_or(rest.len()))
    }

    /// Whether the opener of a line comment is part of the code here, as in `${#list}`, in
    /// `url(http://example.com)` and in the `#!` of a script.
    fn mimics_comment(&self, rest: &[u8]) -> bool {
        if self.position == 0 {
            return rest.starts_with(b"#!");
        }
        let before = self.text[self.position - 1];
        if rest[0] == b'#' {
            return !before.is_ascii_whitespace();
        }
        self.style.has_bare_urls && before == b':' && rest.get(2).is_some_and(|byte| is_word(*byte))
    }

    fn literal_length(&self, rest: &[u8]) -> Option<usize> {
        for quote in self.style.long_quotes {
            if starts_with(rest, quote) {
                return Some(long_string_length(rest, quote.as_bytes()));
            }
        }
        if let Some(length) = delimited_length(self.style.raw_strings, rest) {
            return Some(length);
        }
        match rest[0] {
            b'\'' if self.style.has_char_literals => char_literal_length(rest),
            b'"' | b'\'' => Some(short_string_length(rest)),
            b'/' if self.expects_regex() => regex_length(rest),
            _ => None,
        }
    }

    fn expects_regex(&self) -> bool {
        self.style.has_regex_literals && BEFORE_REGEX.contains(&self.last_code_byte)
    }
}

/// A table of what each byte can mean, which spares most bytes a search of the style's lists.
fn byte_roles(style: &Style) -> [ByteRole; 256] {
    let mut roles = [ByteRole::Plain; 256];
    for byte in b"()[]\n" {
        roles[usize::from(*byte)] = ByteRole::Layout;
    }
    for byte in b"{}#" {
        roles[usize::from(*byte)] = ByteRole::Block;
    }
    for byte in b"\"'/" {
        roles[usize::from(*byte)] = ByteRole::Opener;
    }
    for opener in style.line_comments.iter().chain(style.long_quotes) {
        roles[usize::from(opener.as_bytes()[0])] = ByteRole::Opener;
    }
    for delimiters in style.block_comments.iter().chain(style.raw_strings) {
        for byte in delimiters.first_bytes() {
            // A prefix such as the `r` of `r"…"` is first read as a word.
            if !is_word(byte) {
                roles[usize::from(byte)] = ByteRole::Opener;
            }
        }
    }
    roles
}

/// Control characters count as spaces.
fn is_space(byte: u8) -> bool {
    byte <= b' '
}

fn may_follow_string_prefix(byte: Option<&u8>) -> bool {
    matches!(byte, Some(b'"' | b'\'' | b'#'))
}

fn delimited_length(forms: &[Delimiters], text: &[u8]) -> Option<usize> {
    forms.iter().find_map(|form| form.length_in(text))
}

/// The length of a string that `quote` opens and closes, and that may span lines.
fn long_string_length(text: &[u8], quote: &[u8]) -> usize {
    let mut at = quote.len();
    while let Some(rest) = text.get(at..)
        && let Some(distance) = memchr2(quote[0], b'\\', rest)
    {
        at += distance;
        if text[at..].starts_with(quote) {
            return at + quote.len();
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len()
}

/// The length of `'a'` or `'\n'`; `None` for a lifetime or a label such as `'a`.
fn char_literal_length(text: &[u8]) -> Option<usize> {
    let first = *text.get(1)?;
    if first == b'\\' {
        // The search starts after the escaped byte, which may itself be a quote.
        let mut candidates = 3..text.len().min(MAX_CHAR_LITERAL);
        let closing_quote = candidates.find(|at| text[*at] == b'\'')?;
        return Some(closing_quote + 1);
    }
    // In UTF-8, the leading ones of a character's first byte count its bytes.
    let width = first.leading_ones().max(1) as usize;
    if text.get(1 + width) == Some(&b'\'') {
        Some(width + 2)
    } else {
        None
    }
}

/// The length of a string that ends at its quote, or else with its line.
fn short_string_length(text: &[u8]) -> usize {
    let quote = text[0];
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\n' if text[at - 1] == b'\r' => return at - 1,
            b'\n' => return at,
            b'\\' if text[at..].starts_with(b"\\\r\n") => at += 3,
            b'\\' => at += 2,
            _ if byte == quote => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}

/// The length of `/a[/]b/`; `None` if the line holds no closing slash.
fn regex_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    let mut is_in_class = false;
    while at < MAX_REGEX_LITERAL {
        match *text.get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            b'/' if !is_in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}

/// Whether the byte can be part of a word: a letter, a digit, `_`, `$` or anything beyond ASCII.
pub fn is_word(byte: u8) -> bool {
    static IS_WORD: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    IS_WORD[usize::from(byte)]
}

/// The offsets at which `word` stands in `text`, other than inside a longer word.
pub fn find_word<'a>(text: &'a [u8], word: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(text, word).filter(move |&start| {
        let continues_left = start > 0 && is_word(text[start - 1]);
        let continues_right = text.get(start + word.len()).is_some_and(|b| is_word(*b));
        !continues_left && !continues_right
    })
}
