//! Reduces a word to a hash of its stem, so that "fix", "fixes" and "fixed" compare equal.

/// A hash of a word's stem.
pub type Stem = u64;

pub const FIX: Stem = stem("fix");

// These stand for whole classes of words. Text is stemmed in lower case, so none can equal them.
/// An identifier, a path or quoted code. A name says nothing about the change.
pub const CODE: Stem = stem("CODE");
/// `#12`, `PAY-12` or a link to an issue.
pub const ISSUE: Stem = stem("ISSUE");
/// The hash of a commit.
pub const HASH: Stem = stem("HASH");
/// The name of an exception, such as `KeyError`.
pub const THROWABLE: Stem = stem("THROWABLE");

/// Letters are no longer dropped from a word this short, so that "see" and "off" stay whole.
const SHORT_WORD_LENGTH: usize = 3;

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// Strips an English ending from a word in lower case, and hashes the rest with FNV-1a.
pub const fn stem(word: &str) -> Stem {
    let letters = word.as_bytes();
    let mut end = letters.len() - inflection_length(letters);
    // "handle" must equal "handling", but "note" must not equal "not".
    let is_note = matches!(letters, b"note" | b"notes");
    if end > SHORT_WORD_LENGTH && letters[end - 1] == b'e' && !is_note {
        end -= 1;
    }
    // "stopped" must equal "stop".
    if end > SHORT_WORD_LENGTH && letters[end - 1] == letters[end - 2] {
        end -= 1;
    }

    let mut hash = FNV_OFFSET_BASIS;
    let mut index = 0;
    while index < end {
        let mut letter = letters[index];
        // "retry" must equal "retried".
        if letter == b'y' && index + 1 == end {
            letter = b'i';
        }
        hash = (hash ^ letter as u64).wrapping_mul(FNV_PRIME);
        index += 1;
    }
    hash
}

/// The stems of a space-separated list of words.
pub fn stems(list: &str) -> Vec<Stem> {
    list.split_ascii_whitespace().map(stem).collect()
}

/// The length of the word's "-ing", "-ed" or "-s".
const fn inflection_length(word: &[u8]) -> usize {
    match word {
        // These mean something other than their stems.
        b"does" | b"news" | b"oops" | b"missing" | b"warning" | b"naming" | b"wording"
        | b"typing" | b"noted" | b"noting" => 0,
        b"warnings" | b"typings" | b"freed" | b"use" => 1,
        b"uses" => 2,
        b"using" | [_, _, _, .., b'i', b'n', b'g'] => 3,
        // "speed", "class", "status" and "this" are not inflected.
        [.., b'e', b'e', b'd'] | [.., b's' | b'u' | b'i', b's'] => 0,
        [_, _, .., b'e', b'd'] => 2,
        [_, _, _, .., b's'] => 1,
        _ => 0,
    }
}
