//! Reads a file that the editor asks about without having opened it.

use std::fs;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use crate::git::MAX_FILE_BYTES;
use crate::model::text;

/// What a look at the file on disk has found.
pub enum DiskReading {
    /// The server's copy of the text is up to date.
    Unchanged,
    New(UnopenedFile),
}

#[derive(Default)]
pub struct UnopenedFile {
    /// `None` if the file could not be read.
    pub modified: Option<SystemTime>,
    pub text: String,
}

/// `copy_modified` is the file's modification time when the server took its copy, if it has one.
/// A file that cannot be read counts as empty: it may still have fixes.
pub fn read_if_changed(file: &Path, copy_modified: Option<SystemTime>) -> DiskReading {
    match try_read_if_changed(file, copy_modified) {
        Ok(reading) => reading,
        Err(error) => {
            tracing::debug!("cannot read {}: {error}", file.display());
            DiskReading::New(UnopenedFile::default())
        }
    }
}

fn try_read_if_changed(file: &Path, copy_modified: Option<SystemTime>) -> io::Result<DiskReading> {
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(io::Error::other("it is too large, or not a regular file"));
    }
    let modified = Some(metadata.modified()?);
    if modified == copy_modified {
        return Ok(DiskReading::Unchanged);
    }
    let text = text::decode(&fs::read(file)?).into_owned();
    Ok(DiskReading::New(UnopenedFile { modified, text }))
}
