//! Repository paths: relative to the root, `/`-separated, with bytes that are not UTF-8 spelled `\xNN`.

mod by_name;

pub use by_name::shape_by_name;

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text.into()
}

/// The inverse of [`decode`].
pub fn encode(path: &str) -> Cow<'_, [u8]> {
    if !path.contains("\\x") {
        return path.as_bytes().into();
    }
    let mut parts = path.split("\\x");
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok())
        {
            Some(byte @ 0x80..) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            _ => bytes.extend(b"\\x".iter().chain(part.as_bytes())),
        }
    }
    bytes.into()
}

/// The repository path of a file-system path that is relative to the root.
pub fn from_relative(relative: &Path) -> String {
    let names = relative
        .components()
        .filter_map(|component| match component {
            Component::Normal(name) => Some(decode(name.as_encoded_bytes())),
            _ => None,
        });
    names.collect::<Vec<_>>().join("/")
}

/// Where a repository path lies on disk.
pub fn on_disk(root: &Path, path: &str) -> PathBuf {
    #[cfg(unix)]
    return root.join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&encode(path)));
    #[cfg(not(unix))]
    return root.join(path);
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The text after the last dot of the file's name; empty when there is none.
pub fn extension(path: &str) -> &str {
    file_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// Whether `path` is `folder` or lies below it. The empty folder is the root.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path
            .strip_prefix(folder)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
