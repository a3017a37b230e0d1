//! `fixlens change`

mod annotations;
mod prose;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::{Exit, Global, output, progress};
use crate::analysis::change::{Review, Source, review};
use crate::model::text::count;

const MAX_DIFF_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Gate {
    /// A changed file is a bug magnet
    Magnet,
    /// The change replaces or deletes a line that a fix wrote
    Overlap,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Sarif,
    Github,
}

/// The earlier fixes that a change touches or undoes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fixlens change\n  fixlens change --staged --fail-on overlap\n  \
    fixlens change origin/main..HEAD --format markdown"
)]
pub struct Args {
    /// A commit, or A..B for what B adds to A [default: the working tree]
    #[arg(group = "source")]
    range: Option<String>,
    /// What is staged
    #[arg(long, alias = "cached", group = "source")]
    staged: bool,
    /// A unified diff that applies to HEAD, or to --rev; - for stdin
    #[arg(long, value_name = "FILE", group = "source")]
    diff: Option<PathBuf>,
    /// Exit 1 when this holds
    #[arg(
        long,
        value_name = "magnet|overlap",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    fail_on: Vec<Gate>,
    /// Markdown for a comment, SARIF 2.1.0, or annotations for GitHub Actions
    #[arg(long)]
    format: Option<Format>,
    /// How many files, and places in each, to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
}

fn read_diff(folder: &Path, file: &Path) -> Result<Vec<u8>> {
    let reader: std::io::Result<Box<dyn Read>> = match file == Path::new("-") {
        true => Ok(Box::new(std::io::stdin())),
        false => std::fs::File::open(folder.join(file)).map(|file| Box::new(file) as _),
    };
    let mut diff = Vec::new();
    let length = reader.and_then(|reader| reader.take(MAX_DIFF_BYTES + 1).read_to_end(&mut diff));
    let length =
        length.map_err(|error| anyhow!("cannot read the diff {}: {error}", file.display()))?;
    ensure!(
        length as u64 <= MAX_DIFF_BYTES,
        "the diff is over {} MiB; name its commits instead",
        MAX_DIFF_BYTES >> 20
    );
    Ok(diff)
}

impl Gate {
    /// Why it trips, if it does.
    fn cause(self, review: &Review) -> Option<String> {
        match self {
            Gate::Magnet => (review.magnets > 0).then(|| {
                format!(
                    "magnet: the change touches {}",
                    count(review.magnets, "bug magnet")
                )
            }),
            Gate::Overlap => (review.overlap_lines > 0).then(|| {
                format!(
                    "overlap: the change replaces or deletes {} that a fix wrote",
                    count(review.overlap_lines, "line")
                )
            }),
        }
    }
}

impl Args {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (scope, here) = (global.scope()?, global.folder());
        let source = match (self.range, self.diff) {
            (Some(range), _) => Source::Range(range),
            (_, Some(file)) => Source::Diff(read_diff(&here, &file)?),
            _ if self.staged => Source::Staged,
            _ => Source::WorkingTree,
        };
        let folder = scope
            .resolve_path(&here, Path::new("."))
            .unwrap_or_default();
        let review = progress::during(&scope, || review(&scope, &folder, &source))?.cut(self.limit);
        let printed = output::print(&match self.format.unwrap_or(if global.json {
            Format::Json
        } else {
            Format::Text
        }) {
            Format::Text => prose::text(&review),
            Format::Json => output::json(&review)?,
            Format::Markdown => prose::markdown(&review),
            Format::Sarif => annotations::sarif(&review, &self.fail_on),
            Format::Github => annotations::github(&review, &self.fail_on),
        });
        // A reader that has left does not open the gate.
        let Some(cause) = self.fail_on.iter().find_map(|gate| gate.cause(&review)) else {
            return printed;
        };
        output::warn(&format!("--fail-on {cause}."));
        Ok(Exit::Failed)
    }
}
