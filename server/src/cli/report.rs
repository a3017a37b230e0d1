//! `fixlens report`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use super::output::{self, footer};
use super::{Exit, Global, progress};
use crate::analysis::report::Report;
use crate::model::text;
use crate::view::Scope;

const OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};
/// A program that still runs after this long is taken to be the browser itself.
const OPENING_TIME: Duration = Duration::from_secs(2);

/// Write the dashboard, one HTML file that needs no network
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fixlens report --open\n  fixlens report -o fixes.html")]
pub struct Args {
    /// Where to write it; - for standard output [default: report.html beside the index]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show it in the browser (the program in BROWSER, else the system's)
    #[arg(long)]
    open: bool,
}

fn open(file: &Path) -> Result<()> {
    let chosen = std::env::var_os("BROWSER").filter(|program| !program.is_empty());
    let program = chosen.unwrap_or_else(|| OsString::from(OPENER));
    let mut command = Command::new(&program);
    command
        .arg(file)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot run {}", program.display()))?;
    let started = Instant::now();
    while child.try_wait()?.is_none() && started.elapsed() < OPENING_TIME {
        std::thread::sleep(Duration::from_millis(20));
    }
    // Explorer exits with 1 whatever happened.
    let has_failed =
        child.try_wait()?.is_some_and(|status| !status.success()) && program != "explorer";
    ensure!(!has_failed, "{} failed", program.display());
    Ok(())
}

impl Args {
    fn file(&self, global: &Global, scope: &Scope) -> Result<PathBuf> {
        let beside_index = || {
            Some(
                std::path::absolute(scope.facts.store.folder()?)
                    .ok()?
                    .join("report.html"),
            )
        };
        let file = self
            .output
            .as_ref()
            .map(|file| global.folder().join(file))
            .or_else(beside_index);
        file.context(
            "the cache folder cannot be written, so the report has no place; name one with -o FILE",
        )
    }

    pub fn run(self, global: &Global) -> Result<Exit> {
        let is_piped = self.output.as_deref() == Some(Path::new("-"));
        ensure!(
            !(is_piped && self.open),
            "--open needs a file; name one with -o FILE, or leave -o out"
        );
        let view = global.view()?;
        let report = progress::during(&view.scope, || Report::of(&view))?;
        let json = global.json.then(|| output::json(&report)).transpose()?;
        match &json {
            Some(json) if is_piped || (self.output.is_none() && !self.open) => {
                return output::print(json);
            }
            None if is_piped => return output::print(&report.into_page()?),
            _ => {}
        }
        let (file, notes) = (
            self.file(global, &view.scope)?,
            footer(&report.frame, false),
        );
        std::fs::write(&file, report.into_page()?).map_err(|error| {
            anyhow!(
                "cannot write {}: {error}; choose another file with -o",
                file.display()
            )
        })?;
        output::print(
            &json.unwrap_or_else(|| format!("{}\n{notes}", text::plain(&file.to_string_lossy()))),
        )?;
        if let Some(Err(error)) = self.open.then(|| open(&file)) {
            output::warn(&text::plain(&format!(
                "error: {error:#}; open the file yourself, or set BROWSER"
            )));
            return Ok(Exit::Failed);
        }
        Ok(Exit::Done)
    }
}
