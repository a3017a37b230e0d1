//! Reads single preprocessor directives.

use crate::languages::lexer::is_word;

/// Where the directive that starts at `start` ends, with the lines that a `\` joins to it.
pub fn directive_end(text: &[u8], start: usize) -> usize {
    for distance in memchr::memchr_iter(b'\n', &text[start..]) {
        let so_far = &text[start..start + distance];
        let is_continued = so_far.trim_ascii_end().ends_with(b"\\");
        let is_empty_line = so_far.ends_with(b"\n");
        if !is_continued || is_empty_line {
            return start + distance;
        }
    }
    text.len()
}

/// Whether the code under a conditional is compiled for tests only. That holds for
/// `ifdef UNIT_TEST`, but not for `ifndef UNIT_TEST` or `if UNIT_TEST || DEBUG`.
pub fn guards_tests(directive: &[u8]) -> bool {
    let mut names_tests = false;
    for word in directive.split(|byte| !is_word(*byte) && !b"!|".contains(byte)) {
        if word == b"ifndef" || word.starts_with(b"!") || word == b"||" {
            return false;
        }
        names_tests |= is_test_switch(word);
    }
    names_tests
}

fn is_test_switch(name: &[u8]) -> bool {
    let last_part = name.rsplit(|byte| *byte == b'_').next().unwrap_or(name);
    let ends_in_test = matches!(
        last_part,
        b"TEST" | b"TESTS" | b"TESTING" | b"UNITTEST" | b"SELFTEST"
    );
    ends_in_test || name.ends_with(b"TEST_MAIN")
}
