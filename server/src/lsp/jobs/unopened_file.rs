//! Reads a file that the editor asks about without having opened it.

use std::fs;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use crate::git::MAX_FILE_BYTES;

#[derive(Default)]
pub struct UnopenedFile {
    pub modified: Option<SystemTime>,
    pub text: String,
}

impl UnopenedFile {
    /// `None` if the file was last modified at `known`, so that the server's copy still holds.
    /// A file that cannot be read counts as empty: it may still have fixes.
    pub fn read_if_changed(file: &Path, known: Option<SystemTime>) -> Option<UnopenedFile> {
        match try_read_if_changed(file, known) {
            Ok(changed) => changed,
            Err(error) => {
                tracing::debug!("cannot read {}: {error}", file.display());
                Some(UnopenedFile::default())
            }
        }
    }
}

fn try_read_if_changed(file: &Path, known: Option<SystemTime>) -> io::Result<Option<UnopenedFile>> {
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(io::Error::other("it is too large, or not a regular file"));
    }
    let modified = Some(metadata.modified()?);
    if modified == known {
        return Ok(None);
    }
    let text = String::from_utf8_lossy(&fs::read(file)?).into_owned();
    Ok(Some(UnopenedFile { modified, text }))
}
