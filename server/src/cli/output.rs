//! Writes answers and warnings, and says how a command has ended.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use crate::analysis::frame::SCHEMA;

/// How a command that could run has ended, as its exit code. One that could not returns an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// A check failed, or a condition of `--fail-on` holds.
    Failed = 1,
}

#[derive(Serialize)]
struct VersionedAnswer<'a, T> {
    schema: u32,
    #[serde(flatten)]
    answer: &'a T,
}

/// An answer as one line of JSON, with the field `schema` first.
pub fn json(answer: &impl Serialize) -> Result<String> {
    let versioned = VersionedAnswer {
        schema: SCHEMA,
        answer,
    };
    Ok(serde_json::to_string(&versioned)? + "\n")
}

/// Unlike Rust's own macros, this gives an error instead of a panic when the reader has left.
pub fn print(text: &str) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()?;
    Ok(Exit::Done)
}

/// Writes a line to standard error.
pub fn warn(line: &str) {
    // The log goes to the same stream, so there is nowhere to report a failure.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Whether the reader has left, as in `fixlens | head -1`. That ends a command quietly.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
