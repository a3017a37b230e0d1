//! `fixlens systems`

use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::table::table;
use super::{Exit, Global, progress, systems_files};
use crate::analysis::systems::{Cited, Request, System, Systems, systems};
use crate::config::Count;
use crate::model::text::plain;

/// Which parts are fragile, and which only busy
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fixlens systems --window-hours 24\n  fixlens systems --focus src/net/retry.rs --keywords timeout,retry"
)]
pub struct Args {
    /// How many folders deep a system's name goes [default: 2]
    #[arg(long, value_name = "N", value_parser = count)]
    depth: Option<Count>,
    /// How many days of history are judged [default: the window]
    #[arg(long, value_name = "DAYS", value_parser = count)]
    lookback_days: Option<Count>,
    /// List the systems that changed in this many hours [default: 168, or all if none did]
    #[arg(long, value_name = "HOURS", value_parser = count)]
    window_hours: Option<Count>,
    /// List these files' systems, all their fixes, and the commits that lately touched the files
    #[arg(long, value_name = "FILE,…", value_delimiter = ',')]
    focus: Vec<PathBuf>,
    /// What the focus is about, such as a ticket's title
    #[arg(long, value_name = "TEXT", requires = "focus")]
    label: Option<String>,
    /// Where that ticket is
    #[arg(long, value_name = "URL", requires = "focus")]
    label_url: Option<String>,
    /// How many days back those commits go [default: 14]
    #[arg(long, value_name = "DAYS", value_parser = count)]
    regression_days: Option<Count>,
    /// Also list the fixes anywhere whose messages hold one of these
    #[arg(long, value_name = "WORD,…", value_delimiter = ',')]
    keywords: Vec<String>,
    /// Also write commits.json, analysis.json, analysis.md and targets.json there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many systems and keyword matches to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
}

fn count(typed: &str) -> Result<Count, String> {
    typed
        .parse::<i64>()
        .map_err(|_| "expected a whole number".to_owned())?
        .try_into()
}

fn row(system: &System) -> [String; 4] {
    [
        system.name.clone(),
        system.verdict.name().to_owned(),
        system.percentile.to_string(),
        system.why.clone(),
    ]
}

fn listing((title, commits): (String, &[Cited])) -> String {
    let line = |cited: &Cited| {
        format!(
            "  {}  {:.10}  {}\n",
            cited.commit.short(),
            cited.date,
            plain(&cited.title())
        )
    };
    format!(
        "{}\n{}",
        plain(&title),
        commits.iter().map(line).collect::<String>()
    )
}

fn for_people(answer: &Systems) -> String {
    let title = answer
        .systems
        .first()
        .map(|_| format!("{}\n", plain(&answer.heading())));
    let verdicts = table(
        ["system", "verdict", ">percentile", "why"],
        answer.systems.iter().map(row),
    );
    let listings = answer.listings().into_iter().map(listing);
    blocks(
        [title.unwrap_or_default(), verdicts]
            .into_iter()
            .chain(listings)
            .chain([footer(&answer.frame, answer.truncated)]),
    )
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (scope, here) = (global.scope()?, global.folder());
        let Args {
            depth,
            lookback_days,
            window_hours,
            focus,
            label,
            label_url,
            regression_days,
            keywords,
            out,
            limit,
        } = self;
        let typed = focus.iter().filter(|file| !file.as_os_str().is_empty());
        let focus = typed
            .map(|file| scope.resolve_path(&here, file))
            .collect::<Result<_>>()?;
        let request = Request {
            depth,
            lookback_days,
            window_hours,
            regression_days,
            focus,
            label,
            label_url,
            keywords,
            limit,
        };
        let answer = progress::during(&scope, || systems(&scope, &request))?;
        if let Some(folder) = out {
            systems_files::write(&here.join(folder), &answer)?;
        }
        output::answer(global, &answer, for_people)
    }
}
