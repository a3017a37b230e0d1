//! Model-labelled commits of real repositories, with what the binary says about each.

// Each benchmark uses a part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Set aside before any tuning, and never trained on.
pub const HELD_OUT: [&str; 4] = ["caddy", "composer", "nginx", "okhttp"];

pub struct Commit {
    pub is_fix: bool,
    pub message: String,
    /// Its line of `fixlens explain --json`.
    pub explained: Value,
}

/// The clone `FIXLENS_CORPUS/name`.
pub fn clone_of(name: &str) -> Result<PathBuf> {
    let corpus = std::env::var_os("FIXLENS_CORPUS")
        .context("set FIXLENS_CORPUS to the folder that holds the clones")?;
    let clone = Path::new(&corpus).join(name);
    ensure!(
        clone.is_dir(),
        "{} is missing; docs/accuracy.md lists the repositories to clone",
        clone.display()
    );
    Ok(clone)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Set {
    /// Random commits of the repositories that are tuned on.
    Tuned,
    /// More of theirs: random among those that change product code and have no type such as `fix:`.
    Untyped,
    /// Random commits of the others.
    HeldOut,
    /// Random commits of eight more repositories, labelled after the classifier was trained.
    Fresh,
}

impl Set {
    fn folder(self) -> PathBuf {
        let labels = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/labels");
        match self {
            Set::Untyped => labels.join("untyped"),
            Set::Fresh => labels.join("fresh"),
            Set::Tuned | Set::HeldOut => labels,
        }
    }
}

pub fn repositories(set: Set) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(set.folder())? {
        let file = entry?.file_name();
        let Some(name) = file.to_str().and_then(|file| file.strip_suffix(".tsv")) else {
            continue;
        };
        if HELD_OUT.contains(&name) == (set == Set::HeldOut) {
            names.push(name.to_owned());
        }
    }
    names.sort();
    Ok(names)
}

/// A repository's commits labelled 0 or 1; those labelled `?` are left out.
pub fn commits(set: Set, name: &str) -> Result<Vec<Commit>> {
    let clone = clone_of(name)?;
    let table = std::fs::read_to_string(set.folder().join(format!("{name}.tsv")))?;
    let rows = table
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .filter(|(_, label)| matches!(*label, "0" | "1"));
    let labels: BTreeMap<&str, &str> = rows.collect();
    let log = ["log", "--no-walk=unsorted", "-z", "--format=%B"];
    let messages = git(
        &clone,
        &log.into_iter()
            .chain(labels.keys().copied())
            .collect::<Vec<_>>(),
    )?;
    let messages: Vec<&str> = messages.split_terminator('\0').collect();
    let explained = explain(&clone, labels.keys().copied())?;
    ensure!(
        explained.len() == labels.len() && messages.len() == labels.len(),
        "{name}: not one answer a commit"
    );
    let rows = labels.values().zip(messages).zip(explained);
    Ok(rows
        .map(|((label, text), explained)| Commit {
            is_fix: *label == "1",
            message: text.to_owned(),
            explained,
        })
        .collect())
}

/// The names given on the command line, or all the `known` ones.
pub fn chosen<'a>(known: &[&'a str]) -> Result<Vec<&'a str>> {
    // Cargo passes `--bench`.
    let given: Vec<String> = std::env::args()
        .skip(1)
        .filter(|name| !name.starts_with("--"))
        .collect();
    ensure!(
        given.iter().all(|name| known.contains(&name.as_str())),
        "choose from {}",
        known.join(", ")
    );
    Ok(known
        .iter()
        .copied()
        .filter(|name| given.is_empty() || given.iter().any(|one| one == name))
        .collect())
}

pub fn git(clone: &Path, arguments: &[&str]) -> Result<String> {
    output(Command::new("git").arg("-C").arg(clone).args(arguments), "")
}

/// Each commit's line of `fixlens explain --json`.
pub fn explain<'a>(clone: &Path, commits: impl Iterator<Item = &'a str>) -> Result<Vec<Value>> {
    // Verdicts hold at any age, and a short window spares counting the commits around them.
    json_lines(
        fixlens()
            .arg("-C")
            .arg(clone)
            .args(["explain", "--json", "--window", "1"])
            .args(commits),
        "",
    )
}

/// The binary of this package, with an index of its own. `FIXLENS_BIN` names another to run.
pub fn fixlens() -> Command {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut command;
    if let Some(binary) = std::env::var_os("FIXLENS_BIN") {
        command = Command::new(binary);
    } else if let Some(binary) = option_env!("CARGO_BIN_EXE_fixlens") {
        command = Command::new(binary);
    } else {
        // Cargo builds the binary for a benchmark, but not for an example such as `train`.
        command = Command::new(env!("CARGO"));
        command.args(["run", "--release", "--quiet", "--manifest-path"]);
        command.arg(package.join("Cargo.toml")).arg("--");
    }
    let scratch = match option_env!("CARGO_TARGET_TMPDIR") {
        Some(folder) => PathBuf::from(folder),
        None => package.join("target/tmp"),
    };
    command.env("FIXLENS_CACHE_DIR", scratch.join("labelled"));
    command
}

pub fn json_lines(command: &mut Command, input: &str) -> Result<Vec<Value>> {
    output(command, input)?
        .lines()
        .map(|line| serde_json::from_str(line).context("expected a JSON line"))
        .collect()
}

pub fn output(command: &mut Command, input: &str) -> Result<String> {
    let program = command.get_program().display().to_string();
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = spawned.with_context(|| format!("cannot run {program}"))?;
    let mut stdin = child.stdin.take().context("no pipe to the child")?;
    let output = std::thread::scope(|scope| {
        // A child that stops reading reports that in its exit status.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output()
    })?;
    ensure!(
        output.status.success(),
        "{program} failed: {}",
        output.status
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Verdicts against labels.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    commits: u32,
    fixes: u32,
    claimed: u32,
    found: u32,
}

impl Tally {
    pub fn add(&mut self, is_fix: bool, verdict: bool) {
        self.commits += 1;
        self.fixes += u32::from(is_fix);
        self.claimed += u32::from(verdict);
        self.found += u32::from(is_fix && verdict);
    }

    pub fn print_header(title: &str) {
        println!("\n{title:<24} commits  fixes  precision  recall     F1");
    }

    /// Precision, recall and F1.
    fn shares(&self) -> (f64, f64, f64) {
        let Tally {
            fixes,
            claimed,
            found,
            ..
        } = *self;
        let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole.max(1));
        (
            share(found, claimed),
            share(found, fixes),
            share(2 * found, claimed + fixes),
        )
    }

    pub fn print(&self, name: &str) {
        let (precision, recall, f1) = self.shares();
        println!(
            "{name:<24} {:>7} {:>6} {precision:>10.3} {recall:>7.3} {f1:>6.3}",
            self.commits, self.fixes
        );
    }

    /// For `things` that are only listed when expected or found.
    pub fn print_shares(&self, name: &str, things: &str) {
        let (precision, recall, _) = self.shares();
        println!(
            "{name:<24} {:>5} {things}, precision {precision:.3}, recall {recall:.3}",
            self.fixes
        );
    }
}
