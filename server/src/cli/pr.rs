//! The flags of `fixlens pr`, and how it is run.

use anyhow::Result;

use super::global::GlobalArgs;
use super::output::Exit;
use crate::analysis::pr::{PullRequestOptions, pull_request};
use crate::render;

/// A pull request's description and diff, through gh or from its commit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens pr 1234 --file parser --max-lines 200")]
pub struct PrArgs {
    /// The pull request's number
    #[arg(value_name = "N", value_parser = parse_number)]
    number: u32,
    /// Only the diff of files whose path holds TEXT
    #[arg(long, value_name = "TEXT")]
    file: Option<String>,
    /// Cut the diff after N lines; 0 for all
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_lines: usize,
    /// Only the description
    #[arg(long)]
    no_diff: bool,
}

impl PrArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let request = PullRequestOptions {
            number: self.number,
            file: self.file,
            max_lines: self.max_lines,
            no_diff: self.no_diff,
        };
        let answer = pull_request(&global.scope()?, &request)?;
        global.print(&answer, || render::pr::text(&answer))
    }
}

/// Takes `1234` and `#1234`.
fn parse_number(typed: &str) -> Result<u32, &'static str> {
    match typed.trim_start_matches('#').parse() {
        Ok(0) | Err(_) => Err("expected a number such as 1234"),
        Ok(number) => Ok(number),
    }
}
