//! Logs each panic and records it in the cache folder, where `doctor` finds those of other runs.

use std::io::{ErrorKind, Write};
use std::panic::{self, PanicHookInfo};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::subject;
use crate::model::{now, text, timestamp};

const FILE_PREFIX: &str = "fixlens-panics-";
/// Older records are dropped, so that a server that panics all day cannot fill the disk.
const MAX_RECORDS: usize = 20;
/// A panic's message can quote a whole file.
const MAX_TEXT_CHARACTERS: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedPanic {
    /// Seconds since 1970.
    pub time: i64,
    /// The file, line and column in the source of fixlens or of a library.
    pub place: String,
    /// The file or commit that was being worked on, if that is known.
    pub subject: Option<String>,
    pub message: String,
}

impl RecordedPanic {
    fn new(info: &PanicHookInfo<'_>) -> RecordedPanic {
        let place = match info.location() {
            Some(location) => location.to_string().replace('\\', "/"),
            None => "an unknown place".to_owned(),
        };
        RecordedPanic {
            time: now(),
            place,
            subject: subject::current().as_deref().map(shortened),
            message: shortened(info.payload_as_str().unwrap_or("no message")),
        }
    }

    /// "panicked at server/src/diff/mod.rs:40:9 while working on src/pay.py: index out of bounds"
    fn sentence(&self) -> String {
        let subject = match &self.subject {
            Some(subject) => format!(" while working on {subject}"),
            None => String::new(),
        };
        format!("panicked at {}{subject}: {}", self.place, self.message)
    }

    fn is_repeat_of(&self, other: &RecordedPanic) -> bool {
        self.place == other.place && self.subject == other.subject
    }
}

/// One inert line, with the time.
impl fmt::Display for RecordedPanic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = self.sentence();
        write!(f, "{} {}", timestamp(self.time), text::printable(&sentence))
    }
}

/// The latest panics of any process of this build, oldest first.
pub fn recorded_panics(cache_dir: &Path) -> Vec<RecordedPanic> {
    let file = record_file(cache_dir);
    read_records(&file).unwrap_or_else(|error| {
        tracing::warn!("cannot read {}: {error:#}", file.display());
        Vec::new()
    })
}

/// Whether a file in the cache folder holds the panics of some build.
pub fn is_panic_record(file: &Path) -> bool {
    file.file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(FILE_PREFIX))
}

pub(super) fn install_hook(cache_dir: Option<PathBuf>) {
    let standard_hook = panic::take_hook();
    let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    panic::set_hook(Box::new(move |info| {
        let panic = RecordedPanic::new(info);
        tracing::error!("{}", panic.sentence());
        if let Some(cache_dir) = &cache_dir
            && let Err(error) = record(cache_dir, panic)
        {
            tracing::warn!("the panic was not recorded: {error:#}");
        }
        if wants_backtrace {
            standard_hook(info);
        }
    }));
}

fn record(cache_dir: &Path, panic: RecordedPanic) -> Result<()> {
    static ONE_THREAD_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_THREAD_AT_A_TIME
        .lock()
        .unwrap_or_else(PoisonError::into_inner);

    let mut records = recorded_panics(cache_dir);
    records.retain(|earlier| !panic.is_repeat_of(earlier));
    records.push(panic);
    let latest = &records[records.len().saturating_sub(MAX_RECORDS)..];

    // A temporary file is private to the user, and renaming it shows no reader half a list.
    fs::create_dir_all(cache_dir).context("cannot create the cache folder")?;
    let mut file = tempfile::NamedTempFile::new_in(cache_dir)?;
    file.write_all(&serde_json::to_vec(latest)?)?;
    file.persist(record_file(cache_dir))?;
    Ok(())
}

fn record_file(cache_dir: &Path) -> PathBuf {
    cache_dir.join(format!("{FILE_PREFIX}{}.json", env!("FIXLENS_BUILD")))
}

fn read_records(file: &Path) -> Result<Vec<RecordedPanic>> {
    match fs::read(file) {
        Ok(bytes) => Ok(serde_json::from_slice(&bytes)?),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Vec::new())
        }
        Err(error) => Err(error.into()),
    }
}

fn shortened(full: &str) -> String {
    text::clip(full, MAX_TEXT_CHARACTERS).into_owned()
}
