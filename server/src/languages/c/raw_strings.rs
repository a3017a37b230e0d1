//! The raw strings of C++, `R"tag(…)tag"`, which GNU C has as well.

use crate::languages::style::{Delimiters, end_of};

/// The standard allows a tag of up to 16 characters.
const MAX_TAG: usize = 16;

pub const RAW_STRINGS: &[Delimiters] = &[tagged("R\""), tagged("LR\""), tagged("u8R\"")];

const fn tagged(open: &'static str) -> Delimiters {
    Delimiters::Custom { open, length }
}

fn length(text: &[u8]) -> Option<usize> {
    let tag_start = memchr::memchr(b'"', text)? + 1;
    let mut candidates = text[tag_start..].iter().take(MAX_TAG + 1);
    let tag_end = tag_start + candidates.position(|byte| *byte == b'(')?;
    let closer = [b")", &text[tag_start..tag_end], b"\""].concat();
    Some(end_of(&closer, text, tag_end))
}
