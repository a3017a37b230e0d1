//! Cuts text into stemmed words, so that every spelling of a cue compares equal.

use std::mem::take;

use super::foreign;

/// A hash of a word's stem.
pub type Stem = u64;

/// One word of a message.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub stem: Stem,
    pub text: &'a str,
    /// Punctuation or the start of the text precedes it.
    pub opens_clause: bool,
    pub opens_sentence: bool,
}

/// Stands for an identifier, a path or quoted code: a name says nothing about the change.
pub const CODE: Stem = stem("CODE");
pub const ISSUE: Stem = stem("ISSUE");
pub const FIX: Stem = stem("fix");
pub const HASH: Stem = stem("HASH");
const THROWABLE: Stem = stem("THROWABLE");
const NOT: Stem = stem("not");

/// Strips English endings and hashes the rest. Capitals mark a placeholder, which no lowered text can equal.
pub const fn stem(word: &str) -> Stem {
    stem_bytes(word.as_bytes())
}

pub const fn stem_bytes(bytes: &[u8]) -> Stem {
    let mut end = bytes.len() - ending(bytes);
    if end > 3 && bytes[end - 1] == b'e' && !matches!(bytes, b"note" | b"notes") {
        end -= 1;
    }
    if end > 3 && bytes[end - 1] == bytes[end - 2] {
        end -= 1;
    }
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while at < end {
        let byte = if at + 1 == end && bytes[at] == b'y' {
            b'i'
        } else {
            bytes[at]
        };
        hash = (hash ^ byte as u64).wrapping_mul(0x0100_0000_01b3);
        at += 1;
    }
    hash
}

/// Length of a word's inflection.
const fn ending(word: &[u8]) -> usize {
    match word {
        // These mean something other than their stems.
        b"does" | b"news" | b"oops" | b"missing" | b"warning" | b"naming" | b"wording"
        | b"typing" | b"noted" | b"noting" => 0,
        b"warnings" | b"typings" | b"freed" | b"use" => 1,
        b"uses" => 2,
        b"using" | [_, _, _, .., b'i', b'n', b'g'] => 3,
        [.., b'e', b'e', b'd'] | [.., b's' | b'u' | b'i', b's'] => 0,
        [_, _, .., b'e', b'd'] => 2,
        [_, _, _, .., b's'] => 1,
        _ => 0,
    }
}

/// Whether `text` looks like an abbreviated or full object id.
pub fn is_hash(text: &str) -> bool {
    (7..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The words of `text`, in order.
pub fn split(text: &str) -> Vec<Word<'_>> {
    let mut splitter = Splitter {
        words: Vec::with_capacity(text.len() / 5),
        opens_clause: true,
        opens_sentence: true,
        lowered: String::new(),
    };
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let taken = splitter
            .take_plain(rest)
            .unwrap_or_else(|| splitter.take(rest, first));
        rest = &rest[taken..];
    }
    splitter.words
}

struct Splitter<'a> {
    words: Vec<Word<'a>>,
    opens_clause: bool,
    opens_sentence: bool,
    lowered: String,
}

impl<'a> Splitter<'a> {
    /// Reads a lower-case word and the space after it, which most tokens are.
    fn take_plain(&mut self, rest: &'a str) -> Option<usize> {
        let length = rest.bytes().position(|byte| !byte.is_ascii_lowercase())?;
        let (word, after) = rest.as_bytes().split_at(length);
        let is_plain = matches!(after, [b' ', ..])
            && !matches!(word, [] | [.., b'n', b't'] | b"cannot" | b"donot");
        is_plain.then(|| self.push(foreign::translate(stem_bytes(word)), &rest[..length]) + 1)
    }

    /// Reads one token from the front of `rest` and returns its length.
    fn take(&mut self, rest: &'a str, first: char) -> usize {
        if first == ' ' {
            return 1;
        }
        if foreign::is_unspaced(first) {
            return match foreign::unspaced_word(rest) {
                Some((length, english)) => self.push(stem(english), &rest[..length]),
                None => first.len_utf8(),
            };
        }
        if first == '`'
            && let Some(length) = rest.bytes().skip(1).take(120).position(|byte| byte == b'`')
        {
            let stem = if is_throwable(&rest[1..=length]) {
                THROWABLE
            } else {
                CODE
            };
            return self.push(stem, &rest[..length + 2]);
        }
        if first == '#' && rest[1..].starts_with(|c: char| c.is_ascii_digit()) {
            return self.push(ISSUE, &rest[..1 + word_length(&rest[1..])]);
        }
        if let Some(flag) = rest
            .strip_prefix("--")
            .filter(|flag| flag.starts_with(char::is_alphabetic))
        {
            return self.push(CODE, &rest[..2 + flag_length(flag)]);
        }
        if let Some(flag) = rest
            .strip_prefix("-W")
            .filter(|flag| flag.starts_with(char::is_lowercase))
        {
            return self.push(stem("werror"), &rest[..2 + flag_length(flag)]);
        }
        if first.is_alphanumeric() || first == '_' {
            return self.take_word(rest);
        }
        self.opens_sentence |= matches!(first, '.' | ';' | ':' | '\u{b6}');
        self.opens_clause |= matches!(
            first,
            '.' | ',' | ';' | ':' | '!' | '?' | '(' | ')' | '[' | ']' | '\u{b6}' | '&'
        );
        first.len_utf8()
    }

    fn take_word(&mut self, rest: &'a str) -> usize {
        let (text, after) = rest.split_at(word_length(rest));
        if after.starts_with("://") {
            let link = rest
                .split([' ', '\n', ')', '\u{b6}'])
                .next()
                .unwrap_or(rest);
            let is_issue = ["/issues/", "/browse/", "bug"]
                .iter()
                .any(|part| link.contains(part));
            return self.push(if is_issue { ISSUE } else { CODE }, link);
        }
        if let Some(length) = ticket_length(rest).filter(|_| text != "CVE") {
            return self.push(ISSUE, &rest[..length]);
        }
        if text.starts_with("clippy::") {
            return self.push(stem("werror"), text);
        }
        if is_throwable(text) {
            return self.push(THROWABLE, text);
        }
        if after.starts_with("()") {
            return self.push(CODE, &rest[..text.len() + 2]);
        }
        if text.bytes().any(|byte| matches!(byte, b'_' | b'.' | b':')) {
            return self.push(CODE, text);
        }
        if is_hash(text) && !text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return self.push(HASH, text);
        }
        self.take_prose(text, after)
    }

    fn take_prose(&mut self, text: &'a str, after: &str) -> usize {
        self.lowered.clear();
        if text.is_ascii() {
            self.lowered.push_str(text);
            self.lowered.make_ascii_lowercase();
        } else {
            self.lowered
                .push_str(&text.to_lowercase().replace('’', "'"));
        }
        if let Some(verb) = negated_verb(&self.lowered).map(stem) {
            self.push(verb, text);
            self.push(NOT, "");
            return text.len();
        }
        // "fixed-size" is an adjective.
        let word = if self.lowered == "fixed"
            && after.starts_with('-')
            && after[1..].starts_with(char::is_lowercase)
        {
            "constant"
        } else {
            foreign::inflected_word(&self.lowered).unwrap_or(&self.lowered)
        };
        self.push(foreign::translate(stem(word)), text);
        // Between words, two hyphens are a dash and not the start of a flag.
        let is_dash = after.starts_with("--");
        self.opens_clause |= is_dash;
        text.len() + 2 * usize::from(is_dash)
    }

    fn push(&mut self, stem: Stem, text: &'a str) -> usize {
        let (opens_clause, opens_sentence) =
            (take(&mut self.opens_clause), take(&mut self.opens_sentence));
        self.words.push(Word {
            stem,
            text,
            opens_clause,
            opens_sentence,
        });
        text.len()
    }
}

fn flag_length(flag: &str) -> usize {
    flag.find(|c: char| !c.is_alphanumeric() && c != '-')
        .unwrap_or(flag.len())
}

/// Length of the word at the front, with inner dots, apostrophes and `::`.
fn word_length(text: &str) -> usize {
    let is_letter = |c: char| c == '_' || c.is_alphanumeric() && !foreign::is_unspaced(c);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        if is_letter(c) {
            continue;
        }
        let after = &text[at + c.len_utf8()..];
        if c == ':'
            && after
                .strip_prefix(':')
                .is_some_and(|name| name.starts_with(is_letter))
        {
            chars.next();
        } else if !(matches!(c, '.' | '\'' | '’') && after.starts_with(is_letter)) {
            return at;
        }
    }
    text.len()
}

/// Length of a tracker key such as `ABC-123` at the front.
pub fn ticket_length(text: &str) -> Option<usize> {
    let key = text
        .bytes()
        .take(16)
        .take_while(u8::is_ascii_alphanumeric)
        .count();
    let (name, rest) = text.split_at(key);
    let digits = rest
        .strip_prefix('-')?
        .bytes()
        .take_while(u8::is_ascii_digit)
        .count();
    let is_key = name.starts_with(|c: char| c.is_ascii_uppercase())
        && !name.contains(|c: char| c.is_lowercase());
    let is_standard = matches!(name, "UTF" | "SHA" | "ISO" | "RFC" | "FIX");
    (digits > 0 && (is_key && !is_standard || matches!(name, "gh" | "bpo" | "issue")))
        .then_some(key + 1 + digits)
}

fn is_throwable(name: &str) -> bool {
    let name = name.strip_suffix('s').unwrap_or(name);
    ["Exception", "Error"]
        .iter()
        .any(|end| name.len() > end.len() && name.ends_with(end))
}

fn negated_verb(word: &str) -> Option<&str> {
    match word {
        "cannot" | "can't" | "cant" => Some("can"),
        "won't" | "wont" => Some("will"),
        "donot" => Some("do"),
        "dont" | "doesnt" | "didnt" | "isnt" | "wasnt" | "shouldnt" | "wouldnt" | "couldnt" => {
            word.strip_suffix("nt")
        }
        _ => word.strip_suffix("n't"),
    }
}
