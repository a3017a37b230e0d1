//! Backtests `fixlens risk` on real repositories, at three cuts half a year apart.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench ranking [-- held-out|tuned|dump]
//!
//! `dump` prints the signals and later fixes of every file and function of the tuning set, to fit weights on.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use fixlens::analysis::backtest::{Backtest, Ranking, Trial, backtest};
use fixlens::analysis::risk::{By, Signal, Survey};
use fixlens::model::{AsOf, DAY};
use fixlens::view::{Options, Scope};
use serde_json::json;

const TUNED: [&str; 8] = [
    "git",
    "vite",
    "helix",
    "pytest",
    "jellyfin",
    "rubocop",
    "fmt",
    "commons-io",
];
/// Set aside before any ranking was looked at.
const HELD_OUT: [&str; 6] = [
    "rust-analyzer",
    "redis",
    "caddy",
    "nginx",
    "composer",
    "okhttp",
];
const PERIODS: i64 = 3;
const PERIOD: i64 = 180 * DAY;

/// The repository at the end of each period, the newest first.
fn period_ends(name: &str) -> Result<Vec<Scope>> {
    let corpus = PathBuf::from(
        std::env::var_os("FIXLENS_CORPUS").context("set FIXLENS_CORPUS to the clones' folder")?,
    );
    let cache_dir = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("ranking"));
    let tip = Scope::open(
        &corpus.join(name),
        &Options {
            as_of: AsOf::Tip,
            cache_dir,
            ..Options::default()
        },
    )?;
    let end = |period: i64| {
        let time = tip.clock.moment - period * PERIOD;
        let mut git = Command::new("git");
        git.current_dir(corpus.join(name)).args([
            "rev-list",
            "-1",
            "--first-parent",
            &format!("--min-age={time}"),
            "HEAD",
        ]);
        let rev = Some(String::from_utf8(git.output()?.stdout)?.trim().to_owned());
        tip.with(&Options {
            rev,
            as_of: AsOf::Date(time),
            ..tip.options.clone()
        })
    };
    (0..PERIODS).map(end).collect()
}

fn dump(name: &str) -> Result<()> {
    for (period, scope) in period_ends(name)?.iter().enumerate() {
        let trial =
            Trial::at(scope, scope.clock.window_start())?.context("the history is too short")?;
        let survey = Survey::of(&trial.before, "", false);
        for by in [By::File, By::Symbol] {
            for unit in survey
                .units(by)
                .iter()
                .filter(|unit| by == By::File || unit.symbol.is_some())
            {
                let row = json!({
                    "repository": name, "period": period, "path": unit.path,
                    "symbol": unit.symbol.map(|symbol| &symbol.qualified_name),
                    "later_fixes": trial.later_fixes(unit), "lines": unit.lines,
                    "strengths": Signal::ALL.map(|signal| signal.strength(unit)),
                    "churn": unit.churn, "complexity": unit.complexity.ok(), "peak": unit.peak,
                    "ownership": unit.ownership, "file": unit.file,
                });
                println!("{row}");
            }
        }
    }
    Ok(())
}

type Measure = (
    &'static str,
    fn(&Backtest) -> usize,
    fn(&Ranking) -> Option<f64>,
);

const MEASURES: [Measure; 3] = [
    (
        "top 10% of files",
        |test| test.later_fixes,
        |ranking| ranking.top_files,
    ),
    (
        "top 20% of lines, by file",
        |test| test.later_fixes,
        |ranking| ranking.top_lines,
    ),
    (
        "top 20% of lines, by function",
        |test| test.later_function_fixes,
        |ranking| ranking.top_function_lines,
    ),
];

/// A row for each repository with its periods' fixes pooled, and the mean of those rows.
fn print_table((title, fixes, share): Measure, results: &[(&str, Vec<Backtest>)]) {
    let names: Vec<&str> = results
        .iter()
        .flat_map(|(_, tests)| &tests[0].rankings)
        .map(|it| it.name)
        .take(Signal::ALL.len() + 2)
        .collect();
    println!(
        "\n| {title} | later fixes | {} |\n|---|--:|{}",
        names.join(" | "),
        "--:|".repeat(names.len())
    );
    let cells = |shares: &[f64]| {
        shares
            .iter()
            .map(|share| format!(" {:.1}% |", 100.0 * share))
            .collect::<String>()
    };
    let mut means = vec![0.0; names.len()];
    for (repository, tests) in results {
        let total: usize = tests.iter().map(fixes).sum();
        let held = |at: usize, test: &Backtest| {
            test.rankings.get(at).and_then(share).unwrap_or(0.0) * fixes(test) as f64
        };
        let pooled = |at| tests.iter().map(|test| held(at, test)).sum::<f64>() / total as f64;
        let shares: Vec<f64> = (0..names.len()).map(pooled).collect();
        means
            .iter_mut()
            .zip(&shares)
            .for_each(|(mean, share)| *mean += share / results.len() as f64);
        println!("| {repository} | {total} |{}", cells(&shares));
    }
    println!("| mean | |{}", cells(&means));
}

fn report(repositories: &[&str]) -> Result<()> {
    let mut results = Vec::new();
    for name in repositories {
        let tests = period_ends(name)?
            .iter()
            .map(|scope| backtest(scope, None))
            .collect::<Result<Vec<_>>>()?;
        results.push((*name, tests));
    }
    MEASURES
        .into_iter()
        .for_each(|measure| print_table(measure, &results));
    Ok(())
}

fn main() -> Result<()> {
    fixlens::threads::start(false);
    // Cargo passes `--bench`.
    match std::env::args()
        .skip(1)
        .find(|part| !part.starts_with("--"))
        .as_deref()
    {
        None | Some("held-out") => report(&HELD_OUT),
        Some("tuned") => report(&TUNED),
        Some("dump") => TUNED.into_iter().try_for_each(dump),
        Some(other) => bail!("{other} is none of held-out, tuned and dump"),
    }
}
