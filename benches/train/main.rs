//! Fits the classifier's weights to the labels, cross-validates them by repository, and rewrites `weights.txt`.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench train

mod fit;
#[path = "../labelled/mod.rs"]
mod labelled;

use std::path::Path;

use anyhow::{Context, Result};
use fit::{Example, score};
use fixlens::message::model::{self, CLOSE, Input, UNCLEAR};
use fixlens::message::{self, DiffSize};
use labelled::{Set, Tally};

/// How strongly weights keep to their priors.
const PULL: f32 = 14.0;
/// How much more a fix counts than another commit; this gives the best F1 across the repositories left out in turn.
const FIX_WEIGHT: f32 = 1.6;

struct Row {
    repository: String,
    set: Set,
    is_fix: bool,
    changes_code: bool,
    ruling: Option<bool>,
    /// What the message gives, then the changed files, then their lines if they were counted.
    stages: Vec<Vec<Input>>,
}

impl Row {
    fn new(repository: &str, set: Set, commit: &labelled::Commit) -> Result<Row> {
        let size: DiffSize = serde_json::from_value(commit.explained["diff_size"].clone())
            .context("no diff_size")?;
        let reading = message::read(&commit.message);
        let mut stages = vec![reading.inputs(), model::file_inputs(&size).collect()];
        stages.extend(size.lines.map(|lines| model::line_inputs(lines).collect()));
        Ok(Row {
            repository: repository.to_owned(),
            set,
            is_fix: commit.is_fix,
            changes_code: commit.explained["shape"] == "code_fix",
            ruling: reading.ruling(),
            stages,
        })
    }

    /// Each stage is weighed only while the score before it is in doubt.
    fn verdict(&self, weights: &[f32], stages: usize) -> bool {
        let mut total = score(&self.stages[0], weights);
        for (inputs, doubt) in self
            .stages
            .iter()
            .take(stages)
            .skip(1)
            .zip([UNCLEAR, CLOSE])
        {
            if !doubt.contains(&total) {
                break;
            }
            total += score(inputs, weights);
        }
        self.changes_code && self.ruling.unwrap_or(total >= 0.0)
    }
}

/// A commit is an example at every stage, so that the same weights serve however much of its diff is known.
fn train(rows: &[&Row], priors: &[f32]) -> Vec<f32> {
    // A label says nothing about the message where the shape decides anyway.
    let weighed = rows
        .iter()
        .filter(|row| row.changes_code && row.ruling.is_none());
    let examples = weighed.flat_map(|row| {
        (1..=row.stages.len()).map(|known| Example {
            inputs: row.stages[..known].concat(),
            is_fix: row.is_fix,
            weight: if row.is_fix { FIX_WEIGHT } else { 1.0 },
        })
    });
    fit::fit(&examples.collect::<Vec<_>>(), priors, PULL)
}

fn cross_validate(rows: &[Row], priors: &[f32]) -> Result<()> {
    const STAGES: [&str; 3] = ["message", "and files", "and lines"];
    let mut tallies = [[Tally::default(); STAGES.len()]; 2];
    for name in labelled::repositories(Set::Untyped)? {
        let (tested, trained): (Vec<&Row>, Vec<&Row>) =
            rows.iter().partition(|row| row.repository == name);
        let weights = train(&trained, priors);
        for row in tested {
            for (stages, tally) in (1..).zip(&mut tallies[usize::from(row.set == Set::Untyped)]) {
                tally.add(row.is_fix, row.verdict(&weights, stages));
            }
        }
    }
    for (title, tallies) in ["left out in turn", "the same, untyped"]
        .into_iter()
        .zip(tallies)
    {
        Tally::print_header(title);
        STAGES
            .into_iter()
            .zip(tallies)
            .for_each(|(stage, tally)| tally.print(stage));
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut rows = Vec::new();
    for set in [Set::Tuned, Set::Untyped] {
        for name in labelled::repositories(set)? {
            for commit in labelled::commits(set, &name)? {
                rows.push(Row::new(&name, set, &commit)?);
            }
        }
    }
    let parameters = model::parameters();
    let priors: Vec<f32> = parameters.iter().map(|parameter| parameter.prior).collect();
    cross_validate(&rows, &priors)?;

    let weights = train(&rows.iter().collect::<Vec<_>>(), &priors);
    let lines = parameters
        .iter()
        .zip(&weights)
        .map(|(parameter, weight)| format!("{} {weight:.2}\n", parameter.name));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("server/src/message/cues/weights.txt");
    let header = "# Log odds, written by `cargo bench --bench train`.\n";
    std::fs::write(&path, header.to_owned() + &lines.collect::<String>())?;
    println!("wrote {}", path.display());
    Ok(())
}
