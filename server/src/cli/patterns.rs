//! The flags of `fixlens patterns`, and how it is run.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::global::GlobalArgs;
use super::output::Exit;
use super::progress;
use crate::patterns::{DEFAULT_COMMITS, DEFAULT_MAX_HITS, PatternsRequest, patterns, try_rules};
use crate::render;
use crate::syntax::rules::{MAX_RULE_FILE_BYTES, RuleSet};

/// Which static check would have prevented these fixes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fixlens patterns --commits 300 --window 730\n  \
    fixlens patterns --try rules/no-unwrap.yml"
)]
pub struct PatternsArgs {
    /// How many of the window's newest fixes to read; 0 for all
    #[arg(long, value_name = "N", default_value_t = DEFAULT_COMMITS)]
    commits: usize,
    /// Drop a check that flags more places than this in today's code
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_HITS)]
    max_hits: usize,
    /// How many fixes to list as evidence, or hits with --try; 0 for all
    #[arg(long, value_name = "N", default_value_t = 0)]
    limit: usize,
    /// Try this ast-grep rule on past fixes and on today's code; - for stdin
    #[arg(long = "try", value_name = "RULE.yml")]
    rule_file: Option<PathBuf>,
}

impl PatternsArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let request = PatternsRequest {
            commits: self.commits,
            max_hits: self.max_hits,
            limit: self.limit,
        };
        if let Some(file) = &self.rule_file {
            return try_rule_file(global, file, &request);
        }
        let view = progress::view_of(global.scope()?);
        let answer = progress::during(&view.scope, || patterns(&view, &request));
        global.print(&answer, || {
            render::patterns::text(&answer, &view.scope.clock)
        })
    }
}

/// The rule is read first, so that a mistake in it is told without waiting for the index.
fn try_rule_file(global: &GlobalArgs, file: &Path, request: &PatternsRequest) -> Result<Exit> {
    let rules = read_rules(&global.folder(), file)
        .with_context(|| format!("cannot use the rule {}", file.display()))?;
    let view = progress::view_of(global.scope()?);
    let answer = progress::during(&view.scope, || try_rules(&view, &rules, request));
    global.print(&answer, || render::tried::text(&answer, &view.scope.clock))
}

fn read_rules(here: &Path, file: &Path) -> Result<RuleSet> {
    let reader: Box<dyn Read> = if file == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(here.join(file))?)
    };
    // One byte more than is allowed is enough to tell that the file is too large.
    let mut bytes = Vec::new();
    reader
        .take(MAX_RULE_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    RuleSet::parse(&bytes)
}
