//! The flags of `fixlens report`, and how it is run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use super::global::GlobalArgs;
use super::output::{self, Exit};
use super::progress;
use crate::analysis::report::Report;
use crate::history::Scope;
use crate::model::text::printable;
use crate::render::dashboard;
use crate::render::layout::{footer, printable_line};
use crate::store;
use crate::user_file;

const SYSTEM_OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};
/// A program that still runs after this long is taken to be the browser itself.
const OPENING_TIME: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Write the dashboard, one HTML file that needs no network
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fixlens report --open\n  fixlens report -o fixes.html")]
pub struct ReportArgs {
    /// Where to write it; - for standard output [default: report.html in the cache folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show it in the browser (the program in BROWSER, else the system's)
    #[arg(long)]
    open: bool,
}

impl ReportArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Exit> {
        let is_piped = self.output.as_deref() == Some(Path::new("-"));
        ensure!(
            !(is_piped && self.open),
            "--open needs a file; name one with -o FILE, or leave -o out"
        );
        let view = progress::view_of(global.scope()?);
        let report = progress::during(&view.scope, || Report::of(&view))?;

        // With --json, the page is written only if -o or --open asks for a file.
        let asks_for_file = !is_piped && (self.output.is_some() || self.open);
        if global.json && !asks_for_file {
            return output::print(&output::json(&report)?);
        }
        if is_piped {
            return output::print(&dashboard::page(report)?);
        }

        let file = self.file(global, &view.scope)?;
        let answer = if global.json {
            output::json(&report)?
        } else {
            printable_line(&file.to_string_lossy()) + &footer(&report.frame)
        };
        write_page(&file, &dashboard::page(report)?)?;
        output::print(&answer)?;

        if self.open
            && let Err(error) = open_in_browser(&file)
        {
            let advice = format!("error: {error:#}; open the file yourself, or set BROWSER");
            output::warn(&printable(&advice));
            return Ok(Exit::Failed);
        }
        Ok(Exit::Done)
    }

    fn file(&self, global: &GlobalArgs, scope: &Scope) -> Result<PathBuf> {
        if let Some(file) = &self.output {
            return Ok(global.folder().join(file));
        }
        let cache_dir = scope.options.cache_dir.as_deref();
        let folder = store::prepare_shared(cache_dir, scope.repo().common_dir()).context(
            "the cache folder cannot be written, so the report has no place; name one with -o FILE",
        )?;
        Ok(std::path::absolute(folder)?.join("report.html"))
    }
}

fn write_page(file: &Path, page: &str) -> Result<()> {
    user_file::write(file, page.as_bytes()).map_err(|error| {
        let file = file.display();
        anyhow!("cannot write {file}: {error}; choose another file with -o")
    })
}

fn open_in_browser(file: &Path) -> Result<()> {
    let program = match std::env::var_os("BROWSER") {
        Some(program) if !program.is_empty() => program,
        _ => OsString::from(SYSTEM_OPENER),
    };
    let mut child = Command::new(&program)
        .arg(file)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .with_context(|| format!("cannot run {}", program.display()))?;

    let started = Instant::now();
    while started.elapsed() < OPENING_TIME {
        if let Some(status) = child.try_wait()? {
            // Explorer exits with 1 whatever happened.
            let has_opened = status.success() || program == "explorer";
            ensure!(has_opened, "{} failed", program.display());
            break;
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    Ok(())
}
