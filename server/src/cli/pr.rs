//! `fixlens pr`

use anyhow::Result;

use super::output::{self, blocks};
use super::{Exit, Global};
use crate::analysis::pr::{PullRequest, Request, pull_request};
use crate::model::text::{plain, plain_code};

/// A pull request's description and diff, through gh or from its commit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens pr 1234 --file parser --max-lines 200")]
pub struct Args {
    /// The pull request's number
    #[arg(value_name = "N", value_parser = number)]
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

fn number(typed: &str) -> Result<u32, &'static str> {
    typed
        .trim_start_matches('#')
        .parse()
        .ok()
        .filter(|number| *number > 0)
        .ok_or("expected a number such as 1234")
}

fn for_people(request: &PullRequest) -> String {
    let inert = |text: &str| {
        text.lines()
            .map(|line| plain_code(line) + "\n")
            .collect::<String>()
    };
    let facts = [&request.state, &request.merged_at, &request.url]
        .into_iter()
        .flatten()
        .map(|fact| plain(fact));
    blocks([
        format!(
            "#{} {}\n{}",
            request.number,
            plain(&request.title),
            inert(&facts.collect::<Vec<_>>().join(" · "))
        ),
        inert(request.body.trim()),
        inert(request.diff.as_deref().unwrap_or("")),
        inert(request.note.as_deref().unwrap_or("")),
    ])
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let Args {
            number,
            file,
            max_lines,
            no_diff,
        } = self;
        let answer = pull_request(
            &global.scope()?,
            &Request {
                number,
                file,
                max_lines,
                no_diff,
            },
        )?;
        output::answer(global, &answer, for_people)
    }
}
