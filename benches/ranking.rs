//! Backtests `fixlens risk` on real repositories, at three cuts half a year apart.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench ranking [-- held-out|tuned|dump]
//!
//! `dump` prints the signals and later fixes of every file and function of the tuning set, to fit
//! weights on.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use fixlens::analysis::backtest::{Backtest, RankingResult, Trial, backtest};
use fixlens::analysis::risk::{RankBy, Signal};
use fixlens::history::{Options, Scope};
use fixlens::model::{AsOf, DAY};
use fixlens::threads::{self, Priority};
use serde_json::json;

/// The weights or the bands of the score were chosen on these.
const TUNED: [&str; 10] = [
    "git",
    "vite",
    "helix",
    "pytest",
    "jellyfin",
    "rubocop",
    "fmt",
    "commons-io",
    "redis",
    "caddy",
];
/// Neither the weights nor the bands were chosen on these.
const HELD_OUT: [&str; 2] = ["nginx", "composer"];
const PERIOD_COUNT: i64 = 3;
const PERIOD_SECONDS: i64 = 180 * DAY;

/// One way to measure the top of a ranking. Each gets a table.
struct TopMeasure {
    title: &'static str,
    later_fixes: fn(&Backtest) -> usize,
    share: fn(&RankingResult) -> Option<f64>,
}

const MEASURES: [TopMeasure; 3] = [
    TopMeasure {
        title: "top 10% of files",
        later_fixes: |test| test.later_fixes,
        share: |result| result.top_files,
    },
    TopMeasure {
        title: "top 20% of lines, by file",
        later_fixes: |test| test.later_fixes,
        share: |result| result.top_lines,
    },
    TopMeasure {
        title: "top 20% of lines, by function",
        later_fixes: |test| test.later_function_fixes,
        share: |result| result.top_function_lines,
    },
];

/// A repository with a backtest for each period.
struct TestedRepository<'a> {
    name: &'a str,
    backtests: Vec<Backtest>,
}

fn main() -> Result<()> {
    threads::start_workers(Priority::Normal);
    // Cargo passes `--bench`.
    let mode = std::env::args().skip(1).find(|arg| !arg.starts_with("--"));
    match mode.as_deref() {
        None | Some("held-out") => print_tables(&HELD_OUT),
        Some("tuned") => print_tables(&TUNED),
        Some("dump") => TUNED.into_iter().try_for_each(dump),
        Some(other) => bail!("{other} is none of held-out, tuned and dump"),
    }
}

fn print_tables(names: &[&str]) -> Result<()> {
    let mut repositories = Vec::new();
    for name in names {
        let mut backtests = Vec::new();
        for scope in period_ends(name)? {
            backtests.push(backtest(&scope, None)?);
        }
        repositories.push(TestedRepository { name, backtests });
    }
    for measure in &MEASURES {
        print_table(measure, &repositories)?;
    }
    Ok(())
}

/// The repository at the end of each period, the newest first.
fn period_ends(name: &str) -> Result<Vec<Scope>> {
    let corpus =
        std::env::var_os("FIXLENS_CORPUS").context("set FIXLENS_CORPUS to the clones' folder")?;
    let folder = PathBuf::from(corpus).join(name);
    let options = Options {
        as_of: AsOf::Tip,
        cache_dir: Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("ranking")),
        ..Options::default()
    };
    let tip = Scope::open(&folder, &options)?;

    let mut scopes = Vec::new();
    for period in 0..PERIOD_COUNT {
        let end = tip.clock.moment - period * PERIOD_SECONDS;
        scopes.push(tip.with_options(&Options {
            rev: Some(head_at(&folder, end)?),
            as_of: AsOf::Date(end),
            ..tip.options.clone()
        })?);
    }
    Ok(scopes)
}

/// The hash of the newest first-parent commit that is as old as `time`.
fn head_at(folder: &Path, time: i64) -> Result<String> {
    let output = Command::new("git")
        .current_dir(folder)
        .args(["rev-list", "-1", "--first-parent"])
        .arg(format!("--min-age={time}"))
        .arg("HEAD")
        .output()
        .context("cannot run git")?;
    ensure!(
        output.status.success(),
        "git rev-list failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// Prints a column for each ranking, a row for each repository, and the mean of those rows.
fn print_table(measure: &TopMeasure, repositories: &[TestedRepository<'_>]) -> Result<()> {
    let rankings = repositories
        .iter()
        .map(|repository| &repository.backtests[0].rankings)
        .find(|rankings| !rankings.is_empty())
        .context("every history is too short")?;
    let names: Vec<&str> = rankings.iter().map(|result| result.name).collect();
    println!(
        "\n| {} | later fixes | {} |",
        measure.title,
        names.join(" | ")
    );
    println!("|---|--:|{}", "--:|".repeat(names.len()));

    let mut means = vec![0.0; names.len()];
    for repository in repositories {
        let mut shares = Vec::new();
        for (column, mean) in means.iter_mut().enumerate() {
            let share = pooled_share(measure, &repository.backtests, column);
            *mean += share / repositories.len() as f64;
            shares.push(share);
        }
        let fixes: usize = repository.backtests.iter().map(measure.later_fixes).sum();
        println!("| {} | {fixes} |{}", repository.name, cells(&shares));
    }
    println!("| mean | |{}", cells(&means));
    Ok(())
}

/// The share of the later fixes of all periods that the ranking in `column` had at its top.
fn pooled_share(measure: &TopMeasure, backtests: &[Backtest], column: usize) -> f64 {
    let mut at_top = 0.0;
    let mut total = 0;
    for test in backtests {
        let fixes = (measure.later_fixes)(test);
        if let Some(share) = test.rankings.get(column).and_then(measure.share) {
            at_top += share * fixes as f64;
        }
        total += fixes;
    }
    at_top / total as f64
}

fn cells(shares: &[f64]) -> String {
    shares
        .iter()
        .map(|share| format!(" {:.1}% |", 100.0 * share))
        .collect()
}

/// Prints a line of JSON for each file and function of each period.
fn dump(name: &str) -> Result<()> {
    for (period, scope) in period_ends(name)?.iter().enumerate() {
        let cut = scope.clock.window_start();
        let trial = Trial::at(scope, cut)?.context("the history is too short")?;
        let survey = trial.survey();
        let files = survey.units(RankBy::File);
        let mut functions = survey.units(RankBy::Symbol);
        functions.retain(|unit| unit.symbol.is_some());
        for unit in files.iter().chain(&functions) {
            let row = json!({
                "repository": name,
                "period": period,
                "path": unit.path,
                "symbol": unit.symbol.map(|symbol| &symbol.qualified_name),
                "later_fixes": trial.later_fixes(unit),
                "lines": unit.lines,
                "strengths": Signal::ALL.map(|signal| signal.strength(unit)),
                "churn": unit.churn,
                "complexity": unit.complexity.ok(),
                "peak": unit.peak_cyclomatic,
                "ownership": unit.ownership,
                "file": unit.file,
            });
            println!("{row}");
        }
    }
    Ok(())
}
