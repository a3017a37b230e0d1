//! C's comments. A backslash at the end of a line makes even a `//` comment go on in the next.

use crate::languages::style::Delimiters;

pub const COMMENTS: &[Delimiters] = &[
    Delimiters::fixed("/*", "*/"),
    Delimiters::Custom {
        open: "//",
        length: line_comment_length,
    },
];

fn line_comment_length(text: &[u8]) -> Option<usize> {
    for newline in memchr::memchr_iter(b'\n', text) {
        if !matches!(text[..newline], [.., b'\\'] | [.., b'\\', b'\r']) {
            return Some(newline);
        }
    }
    Some(text.len())
}
