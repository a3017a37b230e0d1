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

/// Twice what is searched, since UTF-16 shrinks to half when it is decoded, and a little more, so
/// that the answer can tell that the text was cut.
const MAX_INPUT_BYTES: u64 = 2 * MAX_QUERY_BYTES as u64 + 16;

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
            symbol: self.symbol,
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
        let mut bytes = Vec::new();
        io::stdin()
            .take(MAX_INPUT_BYTES)
            .read_to_end(&mut bytes)
            .context("cannot read the text from standard input")?;
        Ok(text::decode(&bytes).into_owned())
    }
}
