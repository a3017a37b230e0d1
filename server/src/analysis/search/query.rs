//! Reads the text of a search: its words, and the places of its stack trace.

use std::borrow::Cow;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::corpus::SearchCorpus;
use super::frames::{FramePlace, place_frames};
use crate::history::Scope;
use crate::message::stack_trace::parse_query;
use crate::message::{SearchWord, SearchWordKind, search_words, word_pairs};

/// Of a longer text, the middle is not read: a report starts with its fault, and a log ends with it.
pub const MAX_QUERY_BYTES: usize = 200_000;
/// Each word is one look-up.
const MAX_WORDS: usize = 200;
const MAX_PAIRS: usize = 40;
/// The outer frames of a trace are much the same for every fault, so their names are left out.
const NAMED_FRAMES: usize = 3;
/// One or two numbers may be a status code or an issue. More are times, sizes and addresses.
const MAX_NUMBERS: usize = 2;
/// A line with one of these, in lower case, tells of the failure.
const FAILURE_MARKS: &[&str] = &["error", "exception", "panic", "fatal", "fail", "assert"];

pub(super) struct SearchQuery {
    /// Each word once.
    pub words: Vec<SearchWord>,
    /// Innermost first.
    pub places: Vec<FramePlace>,
    /// What was left out of a long text.
    pub notes: Vec<String>,
}

impl SearchQuery {
    pub fn read(scope: &Scope, corpus: &SearchCorpus, text: &str) -> Result<SearchQuery> {
        let parsed = parse_query(&without_middle(text));
        let places = place_frames(scope, corpus, &parsed.frames)?;
        let prose = failures_first(&parsed.prose);
        let mut words = Vec::new();
        for place in places.iter().take(NAMED_FRAMES) {
            if let Some(name) = &place.function_name {
                words.extend(search_words(name));
            }
        }
        words.extend(search_words(&prose));
        remove_repetitions(&mut words);
        remove_stray_numbers(&mut words);

        let mut notes = Vec::new();
        if words.len() > MAX_WORDS {
            words.truncate(MAX_WORDS);
            notes.push(format!(
                "Only {MAX_WORDS} different words of the text were searched for."
            ));
        }
        if text.len() > MAX_QUERY_BYTES {
            notes.push(format!(
                "Only the first and the last {} kB of the text were read.",
                MAX_QUERY_BYTES / 2 / 1_000
            ));
        }
        if !words.is_empty() {
            words.extend(word_pairs(&prose).into_iter().take(MAX_PAIRS));
        }
        remove_repetitions(&mut words);
        Ok(SearchQuery {
            words,
            places,
            notes,
        })
    }
}

fn without_middle(text: &str) -> Cow<'_, str> {
    if text.len() <= MAX_QUERY_BYTES {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(MAX_QUERY_BYTES / 2)];
    let end = &text[text.floor_char_boundary(text.len() - MAX_QUERY_BYTES / 2)..];
    format!("{start}\n{end}").into()
}

/// Only so many words are searched for, and a log has many lines before those that matter.
fn failures_first(prose: &str) -> String {
    let mut lines: Vec<&str> = prose.lines().collect();
    lines.sort_by_cached_key(|line| !tells_of_failure(line));
    lines.join("\n")
}

fn tells_of_failure(line: &str) -> bool {
    let line = line.to_lowercase();
    FAILURE_MARKS.iter().any(|mark| line.contains(mark))
}

fn remove_stray_numbers(words: &mut Vec<SearchWord>) {
    let numbers = words
        .iter()
        .filter(|word| word.kind == SearchWordKind::Number);
    if numbers.count() > MAX_NUMBERS {
        words.retain(|word| word.kind != SearchWordKind::Number);
    }
}

fn remove_repetitions(words: &mut Vec<SearchWord>) {
    let mut seen = FxHashSet::default();
    words.retain(|word| seen.insert(word.stem));
}
