//! A fast, forgiving lexer: words, strings, comments and single marks, for any [`Style`].

use memchr::{memchr, memchr_iter, memchr2};

use super::styles::{RawStrings, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Text,
    Comment,
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a [u8],
    pub start: usize,
    /// Where its line starts, when it is the first token there.
    pub line_start: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub struct Lexer<'a> {
    text: &'a [u8],
    style: &'a Style,
    at: usize,
    /// The last byte of the last token that was no comment.
    previous: u8,
    /// The bytes that can open a comment or a string, or are [`STRUCTURE`]; any other mark is a token by itself.
    opens: [bool; 256],
}

const WORD: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// Brackets, the end of a line, and the `#` of a raw string.
const STRUCTURE: [bool; 256] = {
    let (mut table, mut at, marks) = ([false; 256], 0, b"()[]{}\n#");
    while at < marks.len() {
        table[marks[at] as usize] = true;
        at += 1;
    }
    table
};

pub fn is_word(byte: u8) -> bool {
    WORD[usize::from(byte)]
}

/// Where `word` stands in `text`, other than inside a longer word.
pub fn find_word<'a>(text: &'a [u8], word: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    let is_edge = |at: Option<usize>| {
        at.and_then(|at| text.get(at))
            .is_none_or(|byte| !is_word(*byte))
    };
    memchr::memmem::find_iter(text, word)
        .filter(move |at| is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len())))
}

fn after(text: &[u8], from: usize, closer: &[u8]) -> usize {
    // Building a substring searcher costs more than the search, for so short a closer.
    let (rest, last) = (
        text.get(from..).unwrap_or_default(),
        closer[closer.len() - 1],
    );
    let found = memchr_iter(last, rest).find(|at| rest[..=*at].ends_with(closer));
    found.map_or(text.len(), |at| from + at + 1)
}

/// The length of a string that `quote` opens and closes and that may span lines.
fn long_string(text: &[u8], quote: &[u8]) -> usize {
    let mut at = quote.len();
    while let Some(found) = text
        .get(at..)
        .and_then(|rest| memchr2(quote[0], b'\\', rest))
    {
        at += found;
        if text[at..].starts_with(quote) {
            return at + quote.len();
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len()
}

/// The length of a string that ends at its quote or with its line.
fn short_string(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\n' => return at - usize::from(text[at - 1] == b'\r'),
            b'\\' => at += 2,
            _ if byte == text[0] => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}

fn char_literal(text: &[u8]) -> Option<usize> {
    let width = match *text.get(1)? {
        b'\\' => {
            return text
                .iter()
                .take(12)
                .skip(3)
                .position(|byte| *byte == b'\'')
                .map(|at| at + 4);
        }
        byte => byte.leading_ones().max(1) as usize,
    };
    (text.get(1 + width) == Some(&b'\'')).then_some(width + 2)
}

fn regex_literal(text: &[u8]) -> Option<usize> {
    let (mut at, mut in_class) = (1, false);
    while at < 400 {
        match *text.get(at)? {
            b'\n' => break,
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], style: &'a Style) -> Lexer<'a> {
        let blocks = style.block_comments.iter().map(|block| &block.0);
        let mut opens = STRUCTURE;
        for opener in style
            .line_comments
            .iter()
            .chain(blocks)
            .chain(&["\"", "'", "`", "/", "@"])
        {
            opens[usize::from(opener.as_bytes()[0])] = true;
        }
        Lexer {
            text,
            style,
            at: 0,
            previous: b';',
            opens,
        }
    }

    /// The length of a raw string whose prefix is the word `rest[..word]`.
    fn raw_string(&self, rest: &[u8], word: usize) -> Option<usize> {
        let (prefix, tail) = rest.split_at(word);
        match self.style.raw_strings {
            RawStrings::Rust if matches!(prefix, b"r" | b"br" | b"cr") => {
                let hashes = tail.iter().take_while(|byte| **byte == b'#').count();
                let closer = [b"\"", &tail[..hashes]].concat();
                (tail.get(hashes) == Some(&b'"')).then(|| after(rest, word + hashes + 1, &closer))
            }
            RawStrings::Cpp
                if matches!(prefix, b"R" | b"LR" | b"u8R") && tail.starts_with(b"\"") =>
            {
                let open = tail.iter().take(18).position(|byte| *byte == b'(')?;
                Some(after(
                    rest,
                    word + open,
                    &[b")", &tail[1..open], b"\""].concat(),
                ))
            }
            _ => None,
        }
    }

    fn comment(&self, rest: &[u8]) -> Option<usize> {
        let opens =
            |opener: &str| opener.as_bytes()[0] == rest[0] && rest.starts_with(opener.as_bytes());
        if let Some((opener, closer)) = self
            .style
            .block_comments
            .iter()
            .find(|block| opens(block.0))
        {
            return Some(after(rest, opener.len(), closer.as_bytes()));
        }
        let before = self.at.checked_sub(1).map_or(b'\n', |at| self.text[at]);
        // Neither `${#list}` nor `url(http://…)` starts a comment.
        let is_glued = match rest[0] {
            b'#' => !before.is_ascii_whitespace() || (self.at == 0 && opens("#!")),
            _ => before == b':' && rest.get(2).is_some_and(|byte| is_word(*byte)),
        };
        let is_comment = !is_glued && self.style.line_comments.iter().any(|opener| opens(opener));
        is_comment.then(|| memchr(b'\n', rest).unwrap_or(rest.len()))
    }

    fn string(&self, rest: &[u8]) -> Option<usize> {
        if let Some(quote) = self
            .style
            .long_quotes
            .iter()
            .find(|quote| quote.as_bytes()[0] == rest[0] && rest.starts_with(quote.as_bytes()))
        {
            return Some(long_string(rest, quote.as_bytes()));
        }
        match (rest[0], self.style.raw_strings) {
            (b'\'', _) if self.style.char_quotes => char_literal(rest),
            (b'"', RawStrings::Kotlin) if rest.starts_with(b"\"\"\"") => {
                let end = after(rest, 3, b"\"\"\"");
                Some(end + rest[end..].iter().take_while(|byte| **byte == b'"').count())
            }
            (b'"' | b'\'', _) => Some(short_string(rest)),
            (b'`', RawStrings::Go | RawStrings::Kotlin) => Some(after(rest, 1, b"`")),
            (b'@', RawStrings::CSharp) if rest.starts_with(b"@\"") => Some(after(rest, 2, b"\"")),
            (b'/', _) if self.style.regex_literals && b"(,=:[!&|?;>".contains(&self.previous) => {
                regex_literal(rest)
            }
            _ => None,
        }
    }

    /// Passes over words and plain marks, up to the next bracket, string, comment or line. Returns where the
    /// last code ends.
    pub fn skim(&mut self) -> usize {
        let rest = &self.text[self.at..];
        let mut plain = &rest[..rest
            .iter()
            .position(|byte| self.opens[usize::from(*byte)])
            .unwrap_or(rest.len())];
        if matches!(rest.get(plain.len()), Some(b'"' | b'#')) {
            // The word before may be a raw string's prefix.
            plain = &plain[..plain
                .iter()
                .rposition(|byte| !is_word(*byte))
                .map_or(0, |at| at + 1)];
        }
        let plain = plain.trim_ascii_end();
        self.previous = plain.last().copied().unwrap_or(self.previous);
        self.at += plain.len();
        self.at
    }

    fn measure(&self, rest: &[u8]) -> (Class, usize) {
        if is_word(rest[0]) {
            let word = rest
                .iter()
                .position(|byte| !is_word(*byte))
                .unwrap_or(rest.len());
            let raw =
                matches!(rest.get(word), Some(b'"' | b'#')).then(|| self.raw_string(rest, word));
            return raw
                .flatten()
                .map_or((Class::Word, word), |length| (Class::Text, length));
        }
        if !self.opens[usize::from(rest[0])] || matches!(rest[0], b')' | b'[' | b']' | b'}') {
            return (Class::Mark, 1);
        }
        (self.comment(rest).map(|length| (Class::Comment, length)))
            .or_else(|| Some((Class::Text, self.string(rest)?)))
            .unwrap_or((Class::Mark, 1))
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let mut line_start = (self.at == 0).then_some(0);
        while let byte @ ..=b' ' = *self.text.get(self.at)? {
            self.at += 1;
            if byte == b'\n' {
                line_start = Some(self.at);
            }
        }
        let (start, rest) = (self.at, &self.text[self.at..]);
        let (class, length) = self.measure(rest);
        let text = &rest[..length.clamp(1, rest.len())];
        self.at += text.len();
        if class != Class::Comment {
            self.previous = text[text.len() - 1];
        }
        Some(Token {
            class,
            text,
            start,
            line_start,
        })
    }
}
