//! Reads the text of a search: its words, and the places of its stack trace.

use rustc_hash::FxHashSet;

use super::corpus::SearchCorpus;
use super::frames::{FramePlace, place_frames};
use crate::history::Scope;
use crate::message::stack_trace::parse_query;
use crate::message::{SearchWord, search_words, word_pairs};

/// The rest of a longer text is not read.
pub const MAX_QUERY_BYTES: usize = 200_000;
/// Each word is one look-up, and a report says what is wrong near its start.
const MAX_WORDS: usize = 200;
const MAX_PAIRS: usize = 40;
/// The outer frames of a trace are much the same for every fault, so their names are left out.
const NAMED_FRAMES: usize = 3;

pub(super) struct SearchQuery {
    /// Each word once.
    pub words: Vec<SearchWord>,
    /// Innermost first.
    pub places: Vec<FramePlace>,
    /// What was left out of a long text.
    pub note: Option<String>,
}

impl SearchQuery {
    pub fn read(scope: &Scope, corpus: &SearchCorpus, text: &str) -> SearchQuery {
        let parsed = parse_query(&text[..text.floor_char_boundary(MAX_QUERY_BYTES)]);
        let places = place_frames(scope, corpus, &parsed.frames);
        let mut words = Vec::new();
        for place in places.iter().take(NAMED_FRAMES) {
            if let Some(name) = &place.function_name {
                words.extend(search_words(name));
            }
        }
        words.extend(search_words(&parsed.prose));
        remove_repetitions(&mut words);

        let mut note = None;
        if words.len() > MAX_WORDS {
            words.truncate(MAX_WORDS);
            note = Some(format!(
                "Only the first {MAX_WORDS} different words of the text were searched for."
            ));
        } else if text.len() > MAX_QUERY_BYTES {
            note = Some(format!(
                "Only the first {} kB of the text were read.",
                MAX_QUERY_BYTES / 1_000
            ));
        }
        words.extend(word_pairs(&parsed.prose).into_iter().take(MAX_PAIRS));
        remove_repetitions(&mut words);
        SearchQuery {
            words,
            places,
            note,
        }
    }
}

fn remove_repetitions(words: &mut Vec<SearchWord>) {
    let mut seen = FxHashSet::default();
    words.retain(|word| seen.insert(word.stem));
}
