//! The flags of `fixlens search`, and how it is run.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::global::{GlobalArgs, ScopedPath};
use super::output::Exit;
use super::progress;
use crate::analysis::search::{MAX_QUERY_BYTES, SearchRequest, search};
use crate::model::text;
use crate::render;

/// How much is kept of each end of the input. It is over twice what is searched of an end, since
/// UTF-16 shrinks to half when it is decoded, and even, so that UTF-16 stays in step.
const END_BYTES: usize = MAX_QUERY_BYTES + 16;

/// Past fixes that are like an error, a stack trace or an issue, and where to look first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens search \"timeout when the cart is empty\"\n  \
        pytest 2>&1 | fixlens search -\n  \
        fixlens search -- \"--force is ignored\"")]
pub struct SearchArgs {
    /// Any text; - reads it from standard input
    #[arg(required = true)]
    text: Vec<OsString>,
    /// Search fixes of any age, not only those of the last three years
    #[arg(long)]
    all: bool,
    /// Only fixes to this file or folder
    #[arg(long)]
    path: Option<PathBuf>,
    /// Only fixes to the function with this name, bare or qualified
    #[arg(long, value_name = "NAME")]
    symbol: Option<String>,
    /// How many fixes and how many files to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
}

impl SearchArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let ScopedPath { scope, path } = global.scope_at_or_root(self.path.as_deref())?;
        let request = SearchRequest {
            text: self.read_text()?,
            all: self.all,
            path: Some(path),
            symbol: self.symbol.filter(|name| !name.is_empty()),
            limit: self.limit,
        };
        let answer = progress::during(&scope, || search(&scope, &request))?;
        global.print(&answer, || render::search::text(&answer))
    }

    fn read_text(&self) -> Result<String> {
        if self.text != ["-"] {
            let words: Vec<_> = self
                .text
                .iter()
                .map(|word| word.to_string_lossy())
                .collect();
            return Ok(words.join(" "));
        }
        let bytes = read_both_ends().context("cannot read the text from standard input")?;
        Ok(text::decode(&bytes).into_owned())
    }
}

/// Standard input without the middle of a long one, so that a log of any size fits in memory.
fn read_both_ends() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while io::stdin().take(END_BYTES as u64).read_to_end(&mut bytes)? == END_BYTES {
        if bytes.len() == 3 * END_BYTES {
            bytes.drain(END_BYTES..2 * END_BYTES);
        }
    }
    Ok(bytes)
}
