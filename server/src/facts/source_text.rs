//! Turns a file's bytes into the text that is compared and parsed. All source passes through here.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::{EUC_JP, Encoding, SHIFT_JIS, WINDOWS_1252};
use regex::bytes::Regex;

use crate::git::{DeclaredEncodings, MAX_FILE_BYTES};
use crate::languages::notebook;
use crate::model::text;

/// Most of a notebook is pictures and other output, which is skipped and never parsed as code.
const MAX_NOTEBOOK_BYTES: usize = 32 << 20;

/// What git writes for `$Id$` when it checks out a file that has the `ident` attribute.
static EXPANDED_IDENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$Id: [0-9a-f]{40,64} \$").expect("the pattern of an expanded $Id$")
});

/// The size up to which the file at `path` is read.
pub fn size_limit(path: &str) -> usize {
    if notebook::is_notebook(path) {
        MAX_NOTEBOOK_BYTES
    } else {
        MAX_FILE_BYTES
    }
}

/// A file's text as [`text::decode_source`] gives it, and of a notebook only the code. Each line
/// keeps its number. An `$Id$` that git has expanded is as it was committed.
pub fn source_text<'a>(
    path: &str,
    bytes: Cow<'a, [u8]>,
    declared: Option<&'static Encoding>,
) -> Cow<'a, [u8]> {
    let mut decoded = text::decode_source(bytes, declared);
    if let Cow::Owned(collapsed) = EXPANDED_IDENT.replace_all(&decoded, &b"$$Id$$"[..]) {
        decoded = collapsed.into();
    }
    if notebook::is_notebook(path) {
        return notebook::code_of(&text::decode(&decoded)).into();
    }
    decoded
}

/// Git decodes a working copy with `iconv`, and we do by the web's standard. The two disagree on a
/// few characters: a backslash in Shift-JIS can be a yen sign in the blob. Both become the web's.
pub(super) fn unify_variants<'a>(
    decoded: Cow<'a, [u8]>,
    encoding: &'static Encoding,
) -> Cow<'a, [u8]> {
    let web_variant = if encoding == SHIFT_JIS || encoding == EUC_JP {
        japanese_variant
    } else if encoding == WINDOWS_1252 {
        latin1_variant
    } else {
        return decoded;
    };
    match std::str::from_utf8(&decoded) {
        Ok(text) if !text.is_ascii() => {
            let unified: String = text.chars().map(web_variant).collect();
            unified.into_bytes().into()
        }
        _ => decoded,
    }
}

fn japanese_variant(character: char) -> char {
    match character {
        '¥' => '\\',
        '‾' => '~',
        '¢' => '￠',
        '£' => '￡',
        '¬' => '￢',
        '\u{2014}' => '\u{2015}', // The dash.
        '\u{2016}' => '\u{2225}', // The double bar.
        '\u{2212}' => '\u{ff0d}', // The minus sign.
        '\u{301c}' => '\u{ff5e}', // The wave dash.
        other => other,
    }
}

/// The web reads Latin-1 as Windows-1252, which has quotes and dashes in place of some controls.
fn latin1_variant(character: char) -> char {
    if !('\u{80}'..='\u{9f}').contains(&character) {
        return character;
    }
    let byte = [character as u8];
    let (text, _is_malformed) = WINDOWS_1252.decode_without_bom_handling(&byte);
    text.chars().next().unwrap_or(character)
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
