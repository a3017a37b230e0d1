//! Runs git and fixlens in a scratch clone, and measures whole processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

const RUNS: usize = 7;

pub struct Scratch {
    pub root: PathBuf,
    folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let root = folder.path().join("repository");
        std::fs::create_dir(&root)?;
        Ok(Scratch { root, folder })
    }

    pub fn clone_of(source: &Path) -> Result<Scratch> {
        let scratch = Scratch::new()?;
        output(scratch.git(&["clone", "--quiet"]).arg(source).arg("."))?;
        Ok(scratch)
    }

    pub fn git(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.root).args([
            "-c",
            "user.name=Bench",
            "-c",
            "user.email=bench@example.com",
        ]);
        git.args(["-c", "maintenance.auto=false"]).args(args);
        git
    }

    /// `FIXLENS_BIN` stands in for the binary that cargo built.
    pub fn fixlens(&self, args: &[&str]) -> Command {
        let mut fixlens = Command::new(
            std::env::var_os("FIXLENS_BIN").unwrap_or(env!("CARGO_BIN_EXE_fixlens").into()),
        );
        fixlens
            .current_dir(&self.root)
            .env("FIXLENS_AS_OF", "tip")
            .env("FIXLENS_CACHE_DIR", self.folder.path().join("cache"));
        fixlens
            .env("XDG_STATE_HOME", self.folder.path().join("state"))
            .env("XDG_DATA_HOME", self.folder.path().join("data"));
        fixlens.args(args);
        fixlens
    }

    pub fn empty_cache(&self) {
        let _ = std::fs::remove_dir_all(self.folder.path().join("cache"));
    }

    /// Commits `text` as `path`, a minute after HEAD.
    pub fn commit(&self, message: &str, path: &str, text: &str) -> Result<()> {
        std::fs::write(self.root.join(path), text)?;
        let date = format!("@{} +0000", self.tip()? + 60);
        output(&mut self.git(&["add", "--", path]))?;
        output(
            self.git(&["commit", "--quiet", "-m", message])
                .env("GIT_COMMITTER_DATE", date),
        )
        .map(drop)
    }

    /// The most-fixed file that has a fixed function.
    pub fn most_fixed(&self) -> Result<String> {
        let top: Value = serde_json::from_str(&output(&mut self.fixlens(&["top", "--json"]))?)?;
        let paths = top["files"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|file| file["path"].as_str());
        let has_function = |path: &&str| {
            output(&mut self.fixlens(&["show", path])).is_ok_and(|shown| shown.contains("FUNCTION"))
        };
        paths
            .into_iter()
            .find(has_function)
            .map(str::to_owned)
            .context("no function has a fix")
    }

    pub fn tip(&self) -> Result<i64> {
        Ok(output(&mut self.git(&["log", "-1", "--format=%ct"]))?
            .trim()
            .parse()?)
    }
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The wall time of a whole process, in seconds.
pub fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "{command:?} failed");
    Ok(start.elapsed().as_secs_f64())
}

/// The peak resident memory of a whole process, in MB, by GNU time.
pub fn megabytes(command: &Command) -> Result<f64> {
    let mut time = Command::new("time");
    time.args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args());
    time.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    let ran = time
        .current_dir(command.get_current_dir().context("no folder")?)
        .output()
        .context("cannot run GNU time")?;
    ensure!(ran.status.success(), "{command:?} failed");
    Ok(String::from_utf8_lossy(&ran.stderr).trim().parse::<f64>()? * 1024.0 / 1e6)
}

pub fn middle(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

pub fn median(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    Ok(middle((0..RUNS).map(|_| measure()).collect::<Result<_>>()?))
}
