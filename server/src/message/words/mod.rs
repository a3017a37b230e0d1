//! Cuts text into stemmed words, and finds the phrases of the cue tables among them.

mod family;
mod foreign;
mod lexicon;
mod split;
mod stem;

pub use family::{CueFamily, CueRole};
pub use lexicon::{PhraseMatch, phrases, verb_at};
pub use split::{PARAGRAPH_BREAK, Word, is_hash, split, ticket_length};
pub use stem::{CODE, FIX, HASH, ISSUE, Stem, stem, stems};
