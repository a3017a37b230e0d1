//! The flags of `fixlens systems`, and how it is run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::global::GlobalArgs;
use super::output::{self, Exit};
use super::progress;
use crate::analysis::systems::{FocusItem, SystemsAnswer, SystemsRequest, systems};
use crate::config::Count;
use crate::history::Scope;
use crate::render;
use crate::user_file;

/// Which parts are fragile, and which only busy
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        fixlens systems --window-hours 24\n  \
        fixlens systems --focus src/net/retry.rs:40 --keywords timeout,retry")]
pub struct SystemsArgs {
    /// How many folders deep a system's name goes [default: 2, with large systems split further]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    depth: Option<Count>,
    /// How many days of history are judged [default: the window]
    #[arg(long, value_name = "DAYS", value_parser = parse_count)]
    lookback_days: Option<Count>,
    /// List the systems that changed in this many hours [default: 168, or all if none did]
    #[arg(long, value_name = "HOURS", value_parser = parse_count)]
    window_hours: Option<Count>,
    /// List the commits that lately touched these files or functions, then their systems and fixes
    #[arg(long, value_name = "FILE[:LINE],…", value_delimiter = ',')]
    focus: Vec<PathBuf>,
    /// What the focus is about, such as a ticket's title
    #[arg(long, value_name = "TEXT", requires = "focus")]
    label: Option<String>,
    /// Where that ticket is
    #[arg(long, value_name = "URL", requires = "focus")]
    label_url: Option<String>,
    /// How many days back those commits go [default: 14]
    #[arg(long, value_name = "DAYS", value_parser = parse_count)]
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

impl SystemsArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let scope = global.scope()?;
        let here = global.folder();
        let mut focus = Vec::new();
        for file in &self.focus {
            // A comma at the end of the list gives an empty item.
            if !file.as_os_str().is_empty() {
                focus.push(resolve_focus(&scope, &here, file)?);
            }
        }
        let request = SystemsRequest {
            depth: self.depth,
            lookback_days: self.lookback_days,
            window_hours: self.window_hours,
            regression_days: self.regression_days,
            focus,
            label: self.label,
            label_url: self.label_url,
            keywords: self.keywords,
            limit: self.limit,
        };
        let answer = progress::during(&scope, || systems(&scope, &request))?;
        if let Some(folder) = self.out {
            let folder = here.join(folder);
            write_files(&folder, &answer).with_context(|| {
                let folder = folder.display();
                format!("choose another --out folder; cannot write to {folder}")
            })?;
        }
        global.print(&answer, || render::systems::text(&answer))
    }
}

/// An item of `--focus` with its path as the repository has it.
fn resolve_focus(scope: &Scope, here: &Path, typed: &Path) -> Result<String> {
    let Some(text) = typed.to_str() else {
        return scope.resolve_path(here, typed);
    };
    let mut item = FocusItem::parse(scope, text);
    item.path = scope.resolve_path(here, Path::new(&item.path))?;
    Ok(item.to_string())
}

/// Writes the four files of `--out`.
fn write_files(folder: &Path, answer: &SystemsAnswer) -> Result<()> {
    let commits = json!({"base": answer.base, "commits": answer.changes});
    let mut targets = Vec::new();
    for system in &answer.systems {
        let target = json!({"name": system.name, "verdict": system.verdict, "fixes": system.fixes});
        targets.push(target);
    }
    let targets = json!({"targets": targets});

    fs::create_dir_all(folder)?;
    user_file::write_together(&[
        (folder.join("commits.json"), output::json(&commits)?),
        (folder.join("analysis.json"), output::json(answer)?),
        (
            folder.join("analysis.md"),
            render::systems::markdown(answer),
        ),
        (folder.join("targets.json"), output::json(&targets)?),
    ])?;
    Ok(())
}

fn parse_count(typed: &str) -> Result<Count, String> {
    match typed.parse::<i64>() {
        Ok(number) => Count::try_from(number),
        Err(_) => Err("expected a whole number".to_owned()),
    }
}
