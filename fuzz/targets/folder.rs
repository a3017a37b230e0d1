//! A byte that picks a language, and then source text. The lines that hold a `1` must be kept.
#![no_main]

#[path = "../../server/src/syntax/fold/folder.rs"]
mod folder;
mod languages;
#[path = "../../server/src/syntax/fold/runs.rs"]
mod runs;

use std::ops::Range;

use languages::Language;
use languages::lexer::Lexer;
use languages::style::Statements;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, text)) = input.split_first() else {
        return;
    };
    let language = languages::pick(*choice);
    if language.statements == Statements::Keywords {
        return; // Such files are never folded.
    }
    let keep = lines_to_keep(text);
    let cuts = folder::cut_bytes(text, &language, &keep);
    assert!(cuts.windows(2).all(|pair| pair[0].end < pair[1].start));
    for cut in &cuts {
        assert!(!cut.is_empty());
        assert!(is_between_lines(text, cut.start) && is_between_lines(text, cut.end));
        assert!(keep.iter().all(|kept| kept.end <= cut.start || cut.end <= kept.start));
    }
    // The branches of an `#if` may each open the same bracket, and a directive may hold any text.
    if !text.contains(&b'#') {
        check_tokens(text, &language, &cuts);
    }
});

fn lines_to_keep(text: &[u8]) -> Vec<Range<usize>> {
    let mut keep = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        if line.contains(&b'1') {
            keep.push(start..start + line.len());
        }
        start += line.len();
    }
    keep
}

fn is_between_lines(text: &[u8], offset: usize) -> bool {
    offset == 0 || offset == text.len() || text[offset - 1] == b'\n'
}

/// No cut halves a token or a comment, and none takes an opening bracket without its partner.
/// A cut to the end of the text may take any.
fn check_tokens(text: &[u8], language: &Language, cuts: &[Range<usize>]) {
    let mut balances = vec![0; cuts.len()];
    for token in Lexer::new(text, &language.style) {
        let index = cuts.partition_point(|cut| cut.end <= token.start);
        let Some(cut) = cuts.get(index).filter(|cut| cut.start < token.end()) else {
            continue;
        };
        assert!(cut.start <= token.start && token.end() <= cut.end);
        match token.text {
            b"(" | b"[" | b"{" => balances[index] += 1,
            b")" | b"]" | b"}" => balances[index] -= 1,
            _ => {}
        }
    }
    if !closers_match(text, language) {
        return; // An untouched block is cut by its braces alone, whatever else is left open in it.
    }
    for (cut, balance) in cuts.iter().zip(balances) {
        // A stray closing bracket at the top level closes nothing, so it may go.
        assert!(balance <= 0 || cut.end == text.len());
    }
}

/// Whether each closing bracket is of the same kind as the innermost open one, if there is one.
fn closers_match(text: &[u8], language: &Language) -> bool {
    let mut expected: Vec<&[u8]> = Vec::new();
    for token in Lexer::new(text, &language.style) {
        match token.text {
            b"(" => expected.push(b")"),
            b"[" => expected.push(b"]"),
            b"{" => expected.push(b"}"),
            b")" | b"]" | b"}" if expected.pop().is_some_and(|own| own != token.text) => return false,
            _ => {}
        }
    }
    true
}
