//! `fixlens top`

use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, blocks, footer};
use super::table::table;
use super::{Exit, Global};
use crate::analysis::top::{TopFile, top};

const LIMIT: usize = 20;

/// The most-fixed files, by mass (the default command)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixlens top src/parser --limit 5")]
pub struct Args {
    /// Only files in this folder
    dir: Option<PathBuf>,
    /// How many files to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = LIMIT)]
    limit: usize,
}

fn row(file: &TopFile) -> [String; 4] {
    let magnet = file.tally.magnet().map_or("", |_| " (bug magnet)");
    let mostly = file
        .mostly_in
        .as_ref()
        .map(|name| format!("; mostly in {name}"))
        .unwrap_or_default();
    let tally = &file.tally;
    [
        tally.count().to_string(),
        format!("{:.1}", tally.mass()),
        tally.last_fix().to_string(),
        format!("{}{magnet}{mostly}", file.path),
    ]
}

impl Args {
    pub fn by_default(limit: Option<usize>) -> Args {
        Args {
            dir: None,
            limit: limit.unwrap_or(LIMIT),
        }
    }

    pub fn run(self, global: &Global) -> Result<Exit> {
        let (view, folder) = match &self.dir {
            Some(dir) => global.view_at(dir)?,
            None => (global.view()?, String::new()),
        };
        output::answer(global, &top(&view, &folder, self.limit)?, |top| {
            let clock = &view.scope.clock;
            let title = top.files.first().map(|_| {
                format!(
                    "The most-fixed files of the last {}{}\n",
                    clock.window(),
                    clock.as_of_suffix()
                )
            });
            let files = table(
                [">fixes", ">mass", "last fix", "file"],
                top.files.iter().map(row),
            );
            blocks([
                title.unwrap_or_default(),
                files,
                footer(&top.frame, top.truncated),
            ])
        })
    }
}
