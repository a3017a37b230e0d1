//! Writing answers. A closed pipe ends a command quietly.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use super::{Exit, Global};
use crate::analysis::frame::{Frame, SCHEMA};
use crate::model::text;

#[derive(Serialize)]
struct Versioned<'a, T> {
    schema: u32,
    #[serde(flatten)]
    answer: &'a T,
}

/// An answer as one line of JSON, with `schema`.
pub fn json(answer: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(&Versioned {
        schema: SCHEMA,
        answer,
    })? + "\n")
}

pub fn print(text: &str) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()?;
    Ok(Exit::Done)
}

/// Prints `answer` as JSON if asked to, else as `for_people` words it.
pub fn answer<T: Serialize>(
    global: &Global,
    answer: &T,
    for_people: impl FnOnce(&T) -> String,
) -> Result<Exit> {
    print(&if global.json {
        json(answer)?
    } else {
        for_people(answer)
    })
}

/// The lines that end an answer for people: what it lacks, and whether a list was cut.
pub fn footer(frame: &Frame, truncated: bool) -> String {
    let cut = truncated.then_some("There are more; --limit 0 lists all.");
    cut.into_iter()
        .chain(frame.note.as_deref())
        .map(|line| format!("{}\n", text::plain(line)))
        .collect()
}

/// Joins blocks of lines with an empty line between them, leaving out empty blocks.
pub fn blocks(blocks: impl IntoIterator<Item = String>) -> String {
    blocks
        .into_iter()
        .filter(|block| !block.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn warn(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
