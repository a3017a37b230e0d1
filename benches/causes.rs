//! Scores the causes that `patterns` gives against model-labelled fixes.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench causes [-- held-out|tuning|mistakes]

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use fixlens::history::{Options, Scope};
use fixlens::model::Id;
use fixlens::patterns::{CauseClass, cause_of};

#[derive(Clone, Copy, Default)]
struct Score {
    given: u32,
    /// The class is one of the label's, or its first.
    right: u32,
    first: u32,
}

fn score(set: &str, list_mistakes: bool) -> Result<()> {
    let corpus = std::env::var_os("FIXLENS_CORPUS")
        .context("set FIXLENS_CORPUS to the folder that holds the clones")?;
    let labels =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/labels/causes/{set}.tsv"));
    let table = std::fs::read_to_string(labels)?;
    let rows: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    let options = Options {
        cache_dir: Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("causes")),
        ..Options::default()
    };
    let mut scores: BTreeMap<String, Score> = BTreeMap::new();
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let scope = Scope::open(&Path::new(&corpus).join(rows[0][0]), &options)?;
        for row in rows {
            let [name, commit, label] = row[..] else {
                bail!("{row:?} is not three columns")
            };
            let cause = Id::from_hex(commit.as_bytes()).and_then(|id| cause_of(&scope, &id));
            let cause = cause.with_context(|| format!("{name} lacks {commit}"))?;
            let class = cause.class.to_string();
            let place = label.split(',').position(|labelled| labelled == class);
            if list_mistakes
                && place.is_none()
                && (cause.class != CauseClass::Unclassified || !label.starts_with("other"))
            {
                println!(
                    "{name} {commit:.9} is {label}, not {class}: {}",
                    cause.reason
                );
            }
            for key in [class, "~ all".to_owned()]
                .into_iter()
                .filter(|_| cause.class != CauseClass::Unclassified)
            {
                let score = scores.entry(key).or_default();
                score.given += 1;
                score.right += u32::from(place.is_some());
                score.first += u32::from(place == Some(0));
            }
        }
    }
    println!(
        "\n{:<24} given  of fixes  right  as first label",
        format!("{set}: {} fixes", rows.len())
    );
    for (
        class,
        Score {
            given,
            right,
            first,
        },
    ) in scores
    {
        let percent = |part: u32, whole: f64| format!("{:.1}%", 100.0 * f64::from(part) / whole);
        let (share, of_given) = (percent(given, rows.len() as f64), f64::from(given));
        println!(
            "{class:<24} {given:>5} {share:>9} {:>6} {:>15}",
            percent(right, of_given),
            percent(first, of_given)
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    // Cargo passes `--bench`. The held-out mistakes are never listed: reading them would spoil the set.
    match std::env::args()
        .skip(1)
        .find(|part| !part.starts_with("--"))
        .as_deref()
    {
        None => score("tuning", false).and_then(|()| score("held-out", false)),
        Some("mistakes") => score("tuning", true),
        Some(set @ ("tuning" | "held-out")) => score(set, false),
        Some(_) => bail!("the parts are held-out, tuning and mistakes"),
    }
}
