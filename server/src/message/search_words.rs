//! Cuts prose and code into the words by which they are searched.
//!
//! An identifier gives its parts and itself, so `parseHTTPHeader` is found by "parsing headers"
//! and, better still, by `parse_http_header`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::words::{Stem, stem, stems};

/// Longer runs of letters are data, such as base64.
const MAX_IDENTIFIER_BYTES: usize = 80;
/// Scripts from here on, such as Chinese and Japanese, put no spaces between words.
const FIRST_UNSPACED_LETTER: char = '\u{2e80}';

/// These say nothing about a fix, and are not searched for.
static STOP_WORDS: LazyLock<FxHashSet<Stem>> = LazyLock::new(|| {
    let list = "an the and or but if then than so as at by for from in into of on to with is are \
        was were be been being am it its this that these those there here we you they he she my \
        our your their me us do does did don doesn didn isn has have had can could should would \
        will may might not no when while which what who why how also just very too some any fix \
        bug bugfix hotfix";
    stems(list).into_iter().collect()
});

/// Any report of a fault may have these, so sharing them makes no two faults alike.
static GENERAL_WORDS: LazyLock<FxHashSet<Stem>> = LazyLock::new(|| {
    let list = "error exception issue problem wrong incorrect correct correctly properly broken \
        break fail failure work use using get got make made add new now only all more after before \
        again still sometimes something thing happen try please help thanks expected actual \
        unexpected cannot instead case code change update handle avoid prevent ensure value \
        return like see need want way one out up about without other same time";
    stems(list).into_iter().collect()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SearchWord {
    /// A hash of the word without its ending.
    pub stem: Stem,
    pub kind: SearchWordKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchWordKind {
    /// A word of prose, a part of an identifier, or a name such as `TypeError`, which unrelated
    /// faults share.
    Plain,
    /// A whole identifier of several parts.
    Identifier,
    /// A word that starts with a digit, such as `404` or `0x7f3a`.
    Number,
    /// Two neighbouring words, spelled as the identifier that they would make.
    Pair,
}

/// The words of a text, in order and with repetitions.
pub fn search_words(text: &str) -> Vec<SearchWord> {
    let mut words = Vec::new();
    for identifier in identifiers(text) {
        add_identifier(&mut words, identifier);
    }
    words
}

/// Each two neighbouring words as one, so that "line length" finds `LineLength`.
pub fn word_pairs(text: &str) -> Vec<SearchWord> {
    let identifiers: Vec<&str> = identifiers(text).collect();
    let mut words = Vec::new();
    for pair in identifiers.windows(2) {
        let joined = pair.concat().replace('_', "");
        add_word(&mut words, &joined, SearchWordKind::Pair);
    }
    words.retain(|word| word.kind == SearchWordKind::Pair);
    words
}

impl SearchWord {
    /// Whether a report of any fault may have this word.
    pub fn is_general(&self) -> bool {
        GENERAL_WORDS.contains(&self.stem)
    }
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|identifier| !identifier.is_empty())
}

fn add_identifier(words: &mut Vec<SearchWord>, identifier: &str) {
    if !identifier.is_ascii() && identifier.contains(is_unspaced) {
        add_unspaced(words, identifier);
        return;
    }
    if identifier.len() > MAX_IDENTIFIER_BYTES {
        return;
    }
    let parts = parts_of(identifier);
    for part in &parts {
        add_word(words, part, SearchWordKind::Plain);
    }
    if let [_, .., last] = parts[..] {
        let kind = match last {
            "Error" | "Exception" => SearchWordKind::Plain,
            _ => SearchWordKind::Identifier,
        };
        add_word(words, &parts.concat(), kind);
    }
}

fn is_unspaced(letter: char) -> bool {
    letter >= FIRST_UNSPACED_LETTER
}

/// Where words are not marked, each two neighbouring letters stand for one.
fn add_unspaced(words: &mut Vec<SearchWord>, run: &str) {
    for identifier in run.split(is_unspaced) {
        add_identifier(words, identifier);
    }
    let letters: Vec<char> = run.chars().collect();
    for pair in letters.windows(2) {
        if pair.iter().copied().all(is_unspaced) {
            add_word(words, &String::from_iter(pair), SearchWordKind::Plain);
        }
    }
}

/// `parse`, `HTTP` and `Header` for `parse_HTTPHeader`.
fn parts_of(identifier: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in identifier.split('_').filter(|piece| !piece.is_empty()) {
        let mut start = 0;
        let mut follows_capital = false;
        for (offset, letter) in piece.char_indices() {
            let is_capital = letter.is_uppercase();
            let rest = &piece[offset + letter.len_utf8()..];
            if is_capital && offset > 0 && (!follows_capital || continues_word(rest)) {
                parts.push(&piece[start..offset]);
                start = offset;
            }
            follows_capital = is_capital;
        }
        parts.push(&piece[start..]);
    }
    parts
}

/// Whether the capital before `rest` starts a word. In `URLs` it does not.
fn continues_word(rest: &str) -> bool {
    rest != "s" && rest.starts_with(char::is_lowercase)
}

fn add_word(words: &mut Vec<SearchWord>, word: &str, kind: SearchWordKind) {
    let is_single_letter = word.len() < 2;
    if is_single_letter {
        return;
    }
    let stem = stem(&word.to_lowercase());
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        let kind = SearchWordKind::Number;
        words.push(SearchWord { stem, kind });
    } else if !STOP_WORDS.contains(&stem) {
        words.push(SearchWord { stem, kind });
    }
}
