//! Converts between repository paths, git's bytes and the paths of the file system.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

/// The repository path of git's bytes: Latin-1's `café` becomes `caf\xe9`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            text.push_str(&format!("\\x{byte:02x}"));
        }
    }
    Cow::Owned(text)
}

/// The inverse of [`decode`].
pub fn encode(path: &str) -> Cow<'_, [u8]> {
    let Some((start, rest)) = path.split_once("\\x") else {
        return Cow::Borrowed(path.as_bytes());
    };
    let mut bytes = start.as_bytes().to_vec();
    for after_escape in rest.split("\\x") {
        if let Some(byte) = escaped_byte(after_escape) {
            bytes.push(byte);
            bytes.extend(&after_escape.as_bytes()[2..]);
        } else {
            bytes.extend(b"\\x");
            bytes.extend(after_escape.as_bytes());
        }
    }
    Cow::Owned(bytes)
}

/// The byte that the text's first two characters spell. ASCII is never escaped, so a `\x41` is
/// really part of the name.
fn escaped_byte(text: &str) -> Option<u8> {
    match u8::from_str_radix(text.get(..2)?, 16) {
        Ok(byte) if !byte.is_ascii() => Some(byte),
        _ => None,
    }
}

/// The repository path of a file-system path that is relative to the root.
pub fn from_relative(relative: &Path) -> String {
    let mut names = Vec::new();
    for component in relative.components() {
        if let Component::Normal(name) = component {
            names.push(decode(name.as_encoded_bytes()));
        }
    }
    names.join("/")
}

/// Where a repository path lies on disk.
#[cfg(unix)]
pub fn on_disk(root: &Path, path: &str) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    root.join(std::ffi::OsStr::from_bytes(&encode(path)))
}

/// Where a repository path lies on disk.
#[cfg(not(unix))]
pub fn on_disk(root: &Path, path: &str) -> PathBuf {
    root.join(path)
}
