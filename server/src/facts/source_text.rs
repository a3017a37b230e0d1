//! Turns a file's bytes into the text that is compared and parsed. All source passes through here.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::git::{DeclaredEncodings, MAX_FILE_BYTES};
use crate::languages::notebook;
use crate::model::text;

/// Most of a notebook is pictures and other output, which is skipped and never parsed as code.
const MAX_NOTEBOOK_BYTES: usize = 32 << 20;

/// The size up to which the file at `path` is read.
pub fn size_limit(path: &str) -> usize {
    if notebook::is_notebook(path) {
        MAX_NOTEBOOK_BYTES
    } else {
        MAX_FILE_BYTES
    }
}

/// A file's text as [`text::decode_source`] gives it, and of a notebook only the code. Each line
/// keeps its number.
pub fn source_text<'a>(
    path: &str,
    bytes: Cow<'a, [u8]>,
    declared: Option<&'static Encoding>,
) -> Cow<'a, [u8]> {
    let decoded = text::decode_source(bytes, declared);
    if notebook::is_notebook(path) {
        return notebook::code_of(&text::decode(&decoded)).into();
    }
    decoded
}

/// The cause and the remedy, if `decoded` is still not UTF-8 and so may be misread. In Shift-JIS,
/// for one, a comment can end in the byte of a backslash, which makes C's next line a comment too.
pub(super) fn encoding_note(
    path: &str,
    decoded: &[u8],
    encodings: &DeclaredEncodings,
) -> Option<String> {
    // ASCII in UTF-16 is valid UTF-8, but has a NUL beside its first character.
    let has_wide_characters = decoded.iter().take(2).any(|byte| *byte == 0);
    if std::str::from_utf8(decoded).is_ok() && !has_wide_characters {
        return None;
    }
    let name = text::printable(path);
    Some(match encodings.name_for(path) {
        Some(declared) => format!(
            "{name} may be misread: fixlens cannot decode it from its declared encoding, \"{}\". \
             Declare another in .gitattributes, or convert the file to UTF-8.",
            text::printable(declared)
        ),
        None => format!(
            "{name} is not UTF-8 and has no declared encoding, so its comments and functions may \
             be misread. Declare one in .gitattributes, with `encoding=NAME` or \
             `working-tree-encoding=NAME`."
        ),
    })
}
