//! Corrects what the grammar makes of C functions that have macros in and around them.

use std::ops::Range;

/// How far back the macros before a function are looked for, so that one long line stays cheap.
const MAX_PREFIX_BYTES: usize = 200;

/// Whether a supposed function definition is a statement that macros made look like one, such as
/// `else if (a) {…}` or `for_each(item) {…}`. A real one has a signature, or is an operator.
pub fn is_statement(name: &[u8], signature: &[Range<usize>]) -> bool {
    let is_keyword = matches!(
        name,
        b"if" | b"for" | b"while" | b"switch" | b"else" | b"catch"
    );
    is_keyword || (signature.is_empty() && memchr::memmem::find(name, b"operator").is_none())
}

/// Where a function that the parser found at `start` really starts. The macros before it on its
/// line, such as the `API` of `API int f() {…}`, were hidden from the parser.
pub fn start_with_macros(text: &[u8], start: usize) -> usize {
    let mut before = &text[start.saturating_sub(MAX_PREFIX_BYTES)..start];
    if let Some(line_break) = memchr::memrchr(b'\n', before) {
        before = &before[line_break + 1..];
    }
    let before = before.trim_ascii_start();
    let holds_other_code = before.iter().any(|byte| b";{}:".contains(byte));
    if holds_other_code {
        start
    } else {
        start - before.len()
    }
}
