//! Scores the functions that `fixlens explain` credits with a fix against Python's own `ast` (Python 3.10 or later).
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench attribution [-- pytest|flask]

#[path = "../labelled/mod.rs"]
mod labelled;

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Context, Result};
use labelled::Tally;
use serde_json::Value;

const PRODUCT: &str = "src/";
const COMMITS: &str = "-500";

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn score(name: &str) -> Result<()> {
    let clone = labelled::clone_of(name)?;
    let log = [
        "log",
        COMMITS,
        "--no-merges",
        "--format=%H",
        "-i",
        "--grep=fix\\(e[sd]\\)\\?\\b",
        "--",
        PRODUCT,
    ];
    let commits = labelled::git(&clone, &log)?;
    let mut oracle = Command::new("python3");
    oracle.arg(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/benches/attribution/oracle.py"
    ));
    let expected = labelled::output(oracle.arg(&clone).arg(PRODUCT).args(commits.lines()), "")?;
    // The oracle marks the files that this Python cannot parse.
    let unread: Vec<&str> = expected
        .lines()
        .filter_map(|line| line.strip_suffix('?'))
        .collect();
    let expected: BTreeSet<String> = expected
        .lines()
        .filter(|line| !line.ends_with('?'))
        .map(str::to_owned)
        .collect();

    let mut found = BTreeSet::new();
    for (commit, answer) in commits
        .lines()
        .zip(labelled::explain(&clone, commits.lines())?)
    {
        for file in items(&answer["files"]) {
            let path = file["path"].as_str().context("explain gave no `path`")?;
            let place = format!("{commit}\t{path}\t");
            if path.starts_with(PRODUCT) && !unread.contains(&&place[..]) {
                found.extend(
                    items(&file["symbols"])
                        .filter_map(Value::as_str)
                        .map(|symbol| place.clone() + symbol),
                );
            }
        }
    }
    let mut tally = Tally::default();
    for pair in expected.union(&found) {
        tally.add(expected.contains(pair), found.contains(pair));
    }
    expected
        .difference(&found)
        .for_each(|pair| eprintln!("  missed  {pair}"));
    found
        .difference(&expected)
        .for_each(|pair| eprintln!("  claimed {pair}"));
    tally.print_shares(
        &format!("{name}, {} commits", commits.lines().count()),
        "pairs",
    );
    Ok(())
}

fn main() -> Result<()> {
    labelled::chosen(&["pytest", "flask"])?
        .into_iter()
        .try_for_each(score)
}
