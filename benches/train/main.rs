//! Fits the classifier's weights to the labels, cross-validates them by repository, and rewrites `weights.txt`.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench train

mod fit;
#[path = "../labelled/mod.rs"]
mod labelled;

use std::path::Path;

use anyhow::{Context, Result};
use fit::{Example, score};
use fixlens::classify::model::{self, Input, UNCLEAR};
use fixlens::classify::{self, DiffSize};
use labelled::Tally;

/// How strongly weights keep to their priors.
const PULL: f32 = 6.0;
/// How much more a fix counts than another commit. A message alone leans towards recall, since the diff and the shape
/// still filter what it lets through.
const FIX_WEIGHT: (f32, f32) = (1.6, 1.1);

struct Row {
    repository: usize,
    is_fix: bool,
    changes_code: bool,
    ruling: Option<bool>,
    message: Vec<Input>,
    diff: Vec<Input>,
}

impl Row {
    fn new(repository: usize, commit: &labelled::Commit) -> Result<Row> {
        let size: DiffSize = serde_json::from_value(commit.explained["diff_size"].clone()).context("no diff_size")?;
        let reading = classify::read(&commit.message);
        Ok(Row {
            repository,
            is_fix: commit.is_fix,
            changes_code: commit.explained["shape"] == "code_fix",
            ruling: reading.ruling(),
            message: reading.inputs(),
            diff: model::diff_inputs(&size).collect(),
        })
    }

    fn verdict(&self, weights: &[f32], with_diff: bool) -> bool {
        let message = score(&self.message, weights);
        let tip = if with_diff && UNCLEAR.contains(&message) { score(&self.diff, weights) } else { 0.0 };
        self.changes_code && self.ruling.unwrap_or(message + tip >= 0.0)
    }
}

/// Fits the message's weights, then the diff's on the messages that stay unclear.
fn train(rows: &[&Row], priors: &[f32]) -> Vec<f32> {
    // A label says nothing about the message where the shape decides anyway.
    let weighed = || rows.iter().filter(|row| row.changes_code && row.ruling.is_none());
    let example = |row: &Row, inputs: &[Input], offset: f32, fix_weight: f32| Example {
        inputs: inputs.to_vec(),
        offset,
        is_fix: row.is_fix,
        weight: if row.is_fix { fix_weight } else { 1.0 },
    };
    let messages: Vec<Example> = weighed().map(|row| example(row, &row.message, 0.0, FIX_WEIGHT.0)).collect();
    let weights = fit::fit(&messages, priors, PULL);
    let diffs = weighed().map(|row| example(row, &row.diff, score(&row.message, &weights), FIX_WEIGHT.1));
    fit::fit(&diffs.filter(|each| UNCLEAR.contains(&each.offset)).collect::<Vec<_>>(), &weights, PULL)
}

fn cross_validate(rows: &[Row], names: &[String], priors: &[f32]) {
    let (mut all, mut message_alone) = (Tally::default(), Tally::default());
    Tally::print_header("left out of training");
    for (repository, name) in names.iter().enumerate() {
        let (tested, trained): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.repository == repository);
        let weights = train(&trained, priors);
        let mut tally = Tally::default();
        for row in tested {
            tally.add(row.is_fix, row.verdict(&weights, true));
            all.add(row.is_fix, row.verdict(&weights, true));
            message_alone.add(row.is_fix, row.verdict(&weights, false));
        }
        tally.print(name);
    }
    all.print("all");
    message_alone.print("all, without the diff");
}

fn main() -> Result<()> {
    let names = labelled::repositories(false)?;
    let mut rows = Vec::new();
    for (repository, name) in names.iter().enumerate() {
        for commit in labelled::commits(name)? {
            rows.push(Row::new(repository, &commit)?);
        }
    }
    let parameters = model::parameters();
    let priors: Vec<f32> = parameters.iter().map(|parameter| parameter.prior).collect();
    cross_validate(&rows, &names, &priors);

    let weights = train(&rows.iter().collect::<Vec<_>>(), &priors);
    let unclear = rows.iter().filter(|row| row.ruling.is_none() && UNCLEAR.contains(&score(&row.message, &weights)));
    println!("\nunclear messages: {} of {}", unclear.count(), rows.len());
    let lines = parameters.iter().zip(&weights).map(|(parameter, weight)| format!("{} {weight:.2}\n", parameter.name));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("server/src/classify/cues/weights.txt");
    let header = "# Log odds, written by `cargo bench --bench train`.\n";
    std::fs::write(&path, header.to_owned() + &lines.collect::<String>())?;
    println!("wrote {}", path.display());
    Ok(())
}
