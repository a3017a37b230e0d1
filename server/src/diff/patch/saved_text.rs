//! Undoes what shells, terminals and editors do to a diff when it is saved.

use std::borrow::Cow;

use crate::model::text;

/// Starts a terminal's colour code, such as `ESC[31m`.
const ESCAPE: u8 = 0x1b;

/// The diff without a byte order mark or colours, and with `\n` in each line ending.
pub(super) fn restore(saved: &[u8]) -> Cow<'_, [u8]> {
    let mut diff = decode_if_marked(saved);
    if !diff.contains(&b'\n') {
        diff = returns_to_newlines(&diff).into();
    }
    if split_lines(&diff).into_iter().any(is_coloured_hunk_header) {
        diff = without_colours(&diff).into();
    }
    diff
}

/// PowerShell's `>` writes UTF-16 with a byte order mark. A diff without a mark stays as it is,
/// because its lines must match the bytes of files in any encoding.
fn decode_if_marked(saved: &[u8]) -> Cow<'_, [u8]> {
    if encoding_rs::Encoding::for_bom(saved).is_none() {
        return saved.into();
    }
    text::decode(saved).into_owned().into_bytes().into()
}

fn returns_to_newlines(diff: &[u8]) -> Vec<u8> {
    diff.iter()
        .map(|&byte| if byte == b'\r' { b'\n' } else { byte })
        .collect()
}

/// Only a coloured header shows that git added the colours. Other lines may hold escapes of the
/// file's own.
fn is_coloured_hunk_header(line: &[u8]) -> bool {
    line.starts_with(&[ESCAPE, b'[']) && memchr::memmem::find(line, b"@@ -").is_some()
}

fn without_colours(diff: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(diff.len());
    let mut in_colour_code = false;
    for &byte in diff {
        if byte == ESCAPE {
            in_colour_code = true;
        } else if !in_colour_code {
            plain.push(byte);
        } else if byte == b'm' {
            in_colour_code = false;
        }
    }
    plain
}

/// The lines of a text, without their endings. An ending may hold several returns: the diff of a
/// CRLF file has two once it is saved with CRLF.
pub(super) fn split_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    for mut line in text.split_inclusive(|&byte| byte == b'\n') {
        while let [rest @ .., b'\r' | b'\n'] = line {
            line = rest;
        }
        lines.push(line);
    }
    lines
}
