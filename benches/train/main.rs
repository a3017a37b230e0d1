//! Fits the classifier's weights to the labels, cross-validates them by repository, and rewrites
//! `weights.txt`.
//!
//!     FIXLENS_CORPUS=~/corpus cargo run --release --example train

mod fit;
#[path = "../labelled/mod.rs"]
mod labelled;

use std::path::Path;

use anyhow::{Context, Result};
use fit::{Example, score};
use fixlens::message::scoring::{self, FILES_MAY_TIP, LINES_MAY_TIP, ModelInput, ModelParameter};
use fixlens::message::{self, DiffSize};
use labelled::{Set, Tally};

const WEIGHTS_FILE: &str = "server/src/message/cues/weights.txt";
/// How strongly weights keep to their priors.
const PULL: f32 = 14.0;
/// How much more a fix counts than another commit. This gives the best F1 across the repositories
/// when each is left out in turn.
const FIX_IMPORTANCE: f32 = 1.6;
/// The stages of a score. Each adds to the one before it.
const STAGE_NAMES: [&str; 3] = ["message", "and files", "and lines"];

fn main() -> Result<()> {
    let mut commits = Vec::new();
    for set in [Set::Tuned, Set::Untyped] {
        for repository in labelled::repositories(set)? {
            for commit in labelled::commits(set, &repository)? {
                commits.push(TrainingCommit::new(&repository, set, &commit)?);
            }
        }
    }
    let parameters = scoring::parameters();
    let priors: Vec<f32> = parameters.iter().map(|parameter| parameter.prior).collect();

    cross_validate(&commits, &priors)?;
    write_weights(&parameters, &train(commits.iter(), &priors))
}

struct TrainingCommit {
    repository: String,
    set: Set,
    is_fix: bool,
    changes_code: bool,
    /// The verdict of a firm rule, which no weight can change.
    is_candidate_by_rule: Option<bool>,
    /// The inputs of the message, of the changed files, and of their lines if those were counted.
    stages: Vec<Vec<ModelInput>>,
}

impl TrainingCommit {
    fn new(repository: &str, set: Set, commit: &labelled::Commit) -> Result<TrainingCommit> {
        let diff: DiffSize = serde_json::from_value(commit.explained["diff_size"].clone())
            .context("explain gave no `diff_size`")?;
        let classification = message::classify(&commit.message);
        let mut stages = vec![classification.model_inputs(), scoring::file_inputs(&diff)];
        if let Some(lines) = &diff.lines {
            stages.push(scoring::line_inputs(lines));
        }
        Ok(TrainingCommit {
            repository: repository.to_owned(),
            set,
            is_fix: commit.is_fix,
            changes_code: commit.explained["shape"] == "code_fix",
            is_candidate_by_rule: classification.is_candidate_by_rule(),
            stages,
        })
    }

    /// The verdict under these weights, going no further than the stage numbered `last_stage`.
    /// A stage is weighed only while the score before it is in doubt.
    fn is_taken_for_fix(&self, weights: &[f32], last_stage: usize) -> bool {
        let mut total = score(&self.stages[0], weights);
        let later_stages = self.stages[1..].iter().take(last_stage);
        for (inputs, doubtful_scores) in later_stages.zip([FILES_MAY_TIP, LINES_MAY_TIP]) {
            if !doubtful_scores.contains(&total) {
                break;
            }
            total += score(inputs, weights);
        }
        self.changes_code && self.is_candidate_by_rule.unwrap_or(total >= 0.0)
    }
}

/// Prints how each repository is judged by the weights that are fitted to all the others.
fn cross_validate(commits: &[TrainingCommit], priors: &[f32]) -> Result<()> {
    let mut random_sample = [Tally::default(); STAGE_NAMES.len()];
    let mut untyped_sample = [Tally::default(); STAGE_NAMES.len()];
    for left_out in labelled::repositories(Set::Untyped)? {
        let others = commits.iter().filter(|it| it.repository != left_out);
        let weights = train(others, priors);
        for commit in commits.iter().filter(|it| it.repository == left_out) {
            let tallies = match commit.set {
                Set::Untyped => &mut untyped_sample,
                _ => &mut random_sample,
            };
            for (stage, tally) in tallies.iter_mut().enumerate() {
                tally.add(commit.is_fix, commit.is_taken_for_fix(&weights, stage));
            }
        }
    }
    print_stages("left out in turn", &random_sample);
    print_stages("the same, untyped", &untyped_sample);
    Ok(())
}

/// A commit is an example at every stage, so that the same weights serve however much of its diff
/// is known.
fn train<'a>(commits: impl Iterator<Item = &'a TrainingCommit>, priors: &[f32]) -> Vec<f32> {
    let mut examples = Vec::new();
    for commit in commits {
        // A label says nothing about the weights where the shape or a firm rule decides anyway.
        if !commit.changes_code || commit.is_candidate_by_rule.is_some() {
            continue;
        }
        for known_stages in 1..=commit.stages.len() {
            examples.push(Example {
                inputs: commit.stages[..known_stages].concat(),
                is_fix: commit.is_fix,
                importance: if commit.is_fix { FIX_IMPORTANCE } else { 1.0 },
            });
        }
    }
    fit::fit(&examples, priors, PULL)
}

fn print_stages(title: &str, tallies: &[Tally]) {
    Tally::print_header(title);
    for (name, tally) in STAGE_NAMES.iter().zip(tallies) {
        tally.print(name);
    }
}

fn write_weights(parameters: &[ModelParameter], weights: &[f32]) -> Result<()> {
    let mut text = "# Log odds, written by `cargo run --release --example train`.\n".to_owned();
    for (parameter, weight) in parameters.iter().zip(weights) {
        text += &format!("{} {weight:.2}\n", parameter.name);
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(WEIGHTS_FILE);
    std::fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}
