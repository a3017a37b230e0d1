//! Compares cyclomatic complexity with lizard's (`pip install lizard`) on functions of real repositories.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench complexity [-- differences]

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fixlens::model::MeasuredSymbol;

/// Language, repository and the files to draw from.
const SOURCES: [(&str, &str, &str); 10] = [
    ("C", "redis", "src/*.c"),
    ("Python", "pytest", "src/*.py"),
    ("Go", "caddy", "modules/*.go"),
    ("Java", "commons-io", "src/main/*.java"),
    ("C#", "jellyfin", "Emby.Server.Implementations/*.cs"),
    ("PHP", "composer", "src/*.php"),
    ("Ruby", "rubocop", "lib/*.rb"),
    ("Rust", "helix", "helix-core/src/*.rs"),
    ("TypeScript", "vite", "packages/vite/src/*.ts"),
    ("Kotlin", "okhttp", "okhttp/src/commonJvmAndroid/*.kt"),
];
const FILES: usize = 40;
const FUNCTIONS: usize = 250;

struct Pair {
    place: String,
    ours: u32,
    lizard: u32,
}

fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(!output.stdout.is_empty(), "{command:?} printed nothing");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// At most `count` items, evenly spaced.
fn spread<T>(items: Vec<T>, count: usize) -> Vec<T> {
    let total = items.len();
    items
        .into_iter()
        .enumerate()
        .filter(|(index, _)| index * count % total < count)
        .map(|(_, item)| item)
        .collect()
}

/// The functions of a file that both tools find under one name at one place.
fn pairs(clone: &Path, path: &str, csv: &str) -> Result<Vec<Pair>> {
    let Ok(measures) = fixlens::syntax::measure(path, &std::fs::read(clone.join(path))?) else {
        return Ok(Vec::new());
    };
    let pair = |row: &str| {
        let mut fields = row.split(',');
        let lizard = fields.nth(1)?.parse().ok()?;
        let (name, _) = row.split_once('"')?.1.split_once('@')?;
        let line = row.rsplit(',').nth(1)?.parse::<u32>().ok()? - 1;
        let is_same = |own: &&MeasuredSymbol| {
            let symbol = &own.symbol;
            symbol.kind.is_callable()
                && name.ends_with(&symbol.name)
                && (symbol.start_line..=symbol.line).contains(&line)
        };
        let ours = measures.symbols.iter().find(is_same)?.complexity.cyclomatic;
        Some(Pair {
            place: format!("{path}:{} {name}", line + 1),
            ours,
            lizard,
        })
    };
    Ok(csv
        .lines()
        .filter(|row| row.contains(&format!("\"{path}\"")))
        .filter_map(pair)
        .collect())
}

fn sample(clone: &Path, pattern: &str) -> Result<Vec<Pair>> {
    let listed = output(
        Command::new("git")
            .arg("-C")
            .arg(clone)
            .args(["ls-files", pattern]),
    )?;
    let files = spread(
        listed
            .lines()
            .filter(|path| !path.contains("_test") || path.ends_with(".py"))
            .collect(),
        FILES,
    );
    let csv = output(
        Command::new("lizard")
            .current_dir(clone)
            .arg("--csv")
            .args(&files),
    )?;
    let all: Vec<Vec<Pair>> = files
        .iter()
        .map(|path| pairs(clone, path, &csv))
        .collect::<Result<_>>()?;
    Ok(spread(all.into_iter().flatten().collect(), FUNCTIONS))
}

fn main() -> Result<()> {
    let corpus = PathBuf::from(
        std::env::var_os("FIXLENS_CORPUS").context("set FIXLENS_CORPUS to the clones' folder")?,
    );
    let lists_differences = std::env::args().any(|argument| argument == "differences");
    println!(
        "{:<12}{:>10}{:>8}{:>10}{:>20}",
        "language", "functions", "equal", "within 1", "equal, if branched"
    );
    for (language, repository, pattern) in SOURCES {
        let pairs = sample(&corpus.join(repository), pattern)?;
        let percent = |among: fn(&Pair) -> bool, slack: u32| {
            let chosen = || pairs.iter().filter(|pair| among(pair));
            let close = chosen()
                .filter(|pair| pair.ours.abs_diff(pair.lizard) <= slack)
                .count();
            format!("{:.1}%", 100.0 * close as f64 / chosen().count() as f64)
        };
        let (equal, near) = (percent(|_| true, 0), percent(|_| true, 1));
        let branched = percent(|pair| pair.ours.max(pair.lizard) > 1, 0);
        println!(
            "{language:<12}{:>10}{equal:>8}{near:>10}{branched:>20}",
            pairs.len()
        );
        for pair in pairs
            .iter()
            .filter(|pair| lists_differences && pair.ours != pair.lizard)
        {
            println!(
                "    {} here, {} in lizard: {repository}/{}",
                pair.ours, pair.lizard, pair.place
            );
        }
    }
    Ok(())
}
