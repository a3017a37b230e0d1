//! Finds the verb with which a sentence opens.

use std::sync::LazyLock;

use crate::message::words::{self, FIX, PhraseMatch, Stem, Word, stem, stems};

/// A verb that comes after more words than this no longer opens its sentence.
const MAX_PREAMBLE_WORDS: usize = 4;

const TRY: Stem = stem("try");
const ATTEMPT: Stem = stem("attempt");
const TO: Stem = stem("to");

/// Words that may come before the verb and change nothing: "this commit also fixes".
static PREAMBLE: LazyLock<Vec<Stem>> = LazyLock::new(|| {
    stems(
        "also now just minor small tiny quick another a an the some more few further finally \
         hopefully maybe we i this it commit patch change pr let's please possible potential \
         partial partially temporary temporarily slightly explicitly automatically simple trivial \
         various several important critical urgent so and then instead two three",
    )
});

/// Verbs that make a statement about the words before them: "the export fails".
const PREDICATES: &[&str] = &[
    "fails", "throws", "does", "doesn't", "is", "should", "ignores", "returns", "breaks", "can't",
    "crashes", "hangs",
];

/// The verb of the sentence that starts at `words[start]`, past words such as "also" and "try to".
pub fn leading_verb(words: &[Word], start: usize) -> Option<PhraseMatch> {
    // Some words of a preamble, such as "patch", may be the verb themselves.
    let verb = words::verb_at(words, end_of_preamble(words, start))
        .or_else(|| words::verb_at(words, start))?;

    // In "Export fails on commas" the first word is a noun.
    let precedes_predicate = words
        .get(verb.words.end)
        .is_some_and(|next| !next.opens_clause && is_predicate(next));
    if precedes_predicate && words[verb.words.start].stem != FIX {
        return None;
    }
    Some(verb)
}

pub fn is_predicate(word: &Word) -> bool {
    PREDICATES.contains(&word.text)
}

fn end_of_preamble(words: &[Word], start: usize) -> usize {
    let mut position = start;
    while position < start + MAX_PREAMBLE_WORDS {
        let Some([word, next]) = words.get(position..position + 2) else {
            break;
        };
        if next.opens_clause {
            break;
        }
        if matches!(word.stem, TRY | ATTEMPT) && next.stem == TO {
            position += 2;
        } else if PREAMBLE.contains(&word.stem) {
            position += 1;
        } else {
            break;
        }
    }
    position
}
