//! Cuts text into words, and replaces names, issues and hashes with placeholders.

use std::mem::take;
use std::ops::RangeInclusive;

use super::foreign;
use super::stem::{CODE, HASH, ISSUE, Stem, THROWABLE, stem};

/// Separates paragraphs in a text that has been joined into one line. It ends a sentence.
pub const PARAGRAPH_BREAK: char = '¶';

/// The cue tables list "werror" under lint, so it stands for `-Wshadow` and `clippy::…` as well.
const LINT_NAME: Stem = stem("werror");
const NOT: Stem = stem("not");

/// From git's shortest default abbreviation to a whole SHA-256.
const HASH_LENGTHS: RangeInclusive<usize> = 7..=64;
/// A backtick that is not closed within this distance is taken to be a stray one.
const MAX_CODE_SPAN_BYTES: usize = 120;
/// The longest project key in a ticket such as `PAY-12`.
const MAX_TICKET_KEY_BYTES: usize = 16;
/// A guess at the length of a word and its space, to size the list of words.
const BYTES_PER_WORD: usize = 5;

/// One word of a message.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub stem: Stem,
    /// The word as written. It is empty for the "not" that is split off "doesn't".
    pub text: &'a str,
    /// Punctuation or the start of the text precedes it.
    pub opens_clause: bool,
    pub opens_sentence: bool,
}

/// The words of `text`, in order.
pub fn split(text: &str) -> Vec<Word<'_>> {
    let mut splitter = WordSplitter {
        rest: text,
        words: Vec::with_capacity(text.len() / BYTES_PER_WORD),
        next_opens_clause: true,
        next_opens_sentence: true,
        lowered: String::new(),
    };
    while let Some(first) = splitter.rest.chars().next() {
        splitter.read_token(first);
    }
    splitter.words
}

struct WordSplitter<'a> {
    /// The text that is still to be read.
    rest: &'a str,
    words: Vec<Word<'a>>,
    next_opens_clause: bool,
    next_opens_sentence: bool,
    /// The current word in lower case. The buffer is reused from word to word.
    lowered: String,
}

impl WordSplitter<'_> {
    /// Reads at least one character. `first` is the one that comes next.
    fn read_token(&mut self, first: char) {
        let rest = self.rest;
        if let Some(word) = simple_word(rest) {
            self.take_word(foreign::translate_stem(stem(word)), word.len());
            self.skip(" ".len());
        } else if first == ' ' {
            self.skip(" ".len());
        } else if foreign::is_unspaced(first) {
            match foreign::unspaced_word_at_start(rest) {
                Some(word) if foreign::only_qualifies(&word, rest) => self.skip(word.length),
                Some(word) => self.take_word(stem(word.english), word.length),
                None => self.skip(first.len_utf8()),
            }
        } else if first.is_alphanumeric() || first == '_' {
            self.read_name_or_prose();
        } else if let Some(code) = code_span(rest) {
            let placeholder = if is_throwable(code) { THROWABLE } else { CODE };
            self.take_word(placeholder, code.len() + "``".len());
        } else if let Some(number) = rest.strip_prefix('#')
            && number.starts_with(|c: char| c.is_ascii_digit())
        {
            self.take_word(ISSUE, "#".len() + word_length(number));
        } else if let Some(flag) = rest.strip_prefix("--")
            && flag.starts_with(char::is_alphabetic)
        {
            self.take_word(CODE, "--".len() + flag_length(flag));
        } else if let Some(warning) = rest.strip_prefix("-W")
            && warning.starts_with(char::is_lowercase)
        {
            self.take_word(LINT_NAME, "-W".len() + flag_length(warning));
        } else {
            self.read_punctuation(first);
        }
    }

    fn read_name_or_prose(&mut self) {
        let rest = self.rest;
        let (word, after) = rest.split_at(word_length(rest));
        if after.starts_with("://") {
            self.read_url();
        } else if let Some(length) = ticket_length(rest)
            && word != "CVE"
        {
            self.take_word(ISSUE, length);
        } else if word.starts_with("clippy::") {
            self.take_word(LINT_NAME, word.len());
        } else if is_throwable(word) {
            self.take_word(THROWABLE, word.len());
        } else if after.starts_with("()") {
            self.take_word(CODE, word.len() + "()".len());
        } else if word.bytes().any(|byte| matches!(byte, b'_' | b'.' | b':')) {
            self.take_word(CODE, word.len());
        } else if is_hash(word) && word.bytes().any(|byte| byte.is_ascii_digit()) {
            // Without a digit it may be a word such as "defaced".
            self.take_word(HASH, word.len());
        } else {
            self.read_prose(word, after);
        }
    }

    fn read_url(&mut self) {
        let rest = self.rest;
        let length = rest
            .find([' ', '\n', ')', PARAGRAPH_BREAK])
            .unwrap_or(rest.len());
        let url = &rest[..length];
        let is_issue = url.contains("/issues/") || url.contains("/browse/") || url.contains("bug");
        self.take_word(if is_issue { ISSUE } else { CODE }, length);
    }

    /// Reads `word`, which comes next and is followed by the text `after`.
    fn read_prose(&mut self, word: &str, after: &str) {
        self.lowered.clear();
        if word.is_ascii() {
            self.lowered.push_str(word);
            self.lowered.make_ascii_lowercase();
        } else {
            self.lowered
                .push_str(&word.to_lowercase().replace('’', "'"));
        }

        if let Some(verb) = negated_verb(&self.lowered) {
            self.take_word(stem(verb), word.len());
            self.take_word(NOT, 0);
            return;
        }

        let opens_compound = after
            .strip_prefix('-')
            .is_some_and(|next| next.starts_with(char::is_lowercase));
        let english = if opens_compound && self.lowered == "fixed" {
            // "fixed-size" repairs nothing.
            "constant"
        } else {
            foreign::translate_by_beginning(&self.lowered).unwrap_or(&self.lowered)
        };
        self.take_word(foreign::translate_stem(stem(english)), word.len());

        // Right after a word, two hyphens are a dash and not the start of a flag.
        if after.starts_with("--") {
            self.next_opens_clause = true;
            self.skip("--".len());
        }
    }

    fn read_punctuation(&mut self, mark: char) {
        match mark {
            '.' | ';' | ':' | PARAGRAPH_BREAK => {
                self.next_opens_sentence = true;
                self.next_opens_clause = true;
            }
            ',' | '!' | '?' | '(' | ')' | '[' | ']' | '&' => self.next_opens_clause = true,
            _ => {}
        }
        self.skip(mark.len_utf8());
    }

    /// Makes a word of the next `length` bytes.
    fn take_word(&mut self, stem: Stem, length: usize) {
        self.words.push(Word {
            stem,
            text: &self.rest[..length],
            opens_clause: take(&mut self.next_opens_clause),
            opens_sentence: take(&mut self.next_opens_sentence),
        });
        self.skip(length);
    }

    fn skip(&mut self, length: usize) {
        self.rest = &self.rest[length..];
    }
}

/// The word that `text` starts with, if it is in lower case, is followed by a space and cannot be
/// a negation such as "dont". Most words are like that, and need no other test.
fn simple_word(text: &str) -> Option<&str> {
    let length = text.bytes().position(|byte| !byte.is_ascii_lowercase())?;
    let (word, after) = text.split_at(length);
    let may_be_negation = word.ends_with("nt") || word == "cannot" || word == "donot";
    if word.is_empty() || may_be_negation || !after.starts_with(' ') {
        return None;
    }
    Some(word)
}

/// The code between the backticks that `text` starts with.
fn code_span(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('`')?;
    let mut bytes = inside.bytes().take(MAX_CODE_SPAN_BYTES);
    let length = bytes.position(|byte| byte == b'`')?;
    Some(&inside[..length])
}

fn flag_length(flag: &str) -> usize {
    flag.find(|c: char| !c.is_alphanumeric() && c != '-')
        .unwrap_or(flag.len())
}

/// The length of the word that `text` starts with. `a.b`, `don't` and `a::b` are one word each.
fn word_length(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_word_character);
        let after_joiner = rest
            .strip_prefix(['.', '\'', '’'])
            .or_else(|| rest.strip_prefix("::"));
        match after_joiner {
            Some(more) if more.starts_with(is_word_character) => rest = more,
            _ => return text.len() - rest.len(),
        }
    }
}

fn is_word_character(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && !foreign::is_unspaced(c))
}

/// The length of the ticket, such as `PAY-123` or `gh-123`, that `text` starts with.
pub fn ticket_length(text: &str) -> Option<usize> {
    let key_bytes = text.bytes().take(MAX_TICKET_KEY_BYTES);
    let key_length = key_bytes.take_while(u8::is_ascii_alphanumeric).count();
    let (key, rest) = text.split_at(key_length);
    let number = rest.strip_prefix('-')?;
    let digits = number.bytes().take_while(u8::is_ascii_digit).count();
    if digits == 0 || !is_ticket_key(key) {
        return None;
    }
    Some(key_length + "-".len() + digits)
}

fn is_ticket_key(key: &str) -> bool {
    match key {
        "gh" | "bpo" | "issue" => true,
        // "UTF-8" is a standard, and "FIX-12" says more than a ticket does.
        "UTF" | "SHA" | "ISO" | "RFC" | "FIX" => false,
        _ => key.starts_with(char::is_uppercase) && !key.contains(char::is_lowercase),
    }
}

/// Whether `text` looks like an abbreviated or full object id.
pub fn is_hash(text: &str) -> bool {
    HASH_LENGTHS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `name` is like `KeyError` or `IOExceptions`. The bare word "Error" is not.
fn is_throwable(name: &str) -> bool {
    let name = name.strip_suffix('s').unwrap_or(name);
    ["Exception", "Error"]
        .iter()
        .any(|ending| name.len() > ending.len() && name.ends_with(ending))
}

/// "does" for "doesn't" or "doesnt".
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
