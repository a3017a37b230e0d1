//! Scores the shape that `fixlens explain` gives against model-labelled commits whose subject says "fix".
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench shapes

mod labelled;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

fn main() -> Result<()> {
    let mut labels: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
    for line in include_str!("labels/shapes/commits.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let (name, rest) = line.split_once('\t').context("a label has three columns")?;
        labels
            .entry(name)
            .or_default()
            .extend(rest.split_once('\t'));
    }
    let (mut total, mut agreed) = (0, 0);
    for (name, rows) in &labels {
        let answers = labelled::explain(&labelled::clone_of(name)?, rows.iter().map(|row| row.0))?;
        ensure!(
            answers.len() == rows.len(),
            "{name}: not one answer a commit"
        );
        for ((commit, label), answer) in rows.iter().zip(answers) {
            total += 1;
            agreed += u32::from(answer["shape"] == *label);
            if answer["shape"] != *label {
                println!(
                    "{name} {commit:.10}: labelled {label}, found {}",
                    answer["shape"]
                );
            }
        }
    }
    let share = 100.0 * f64::from(agreed) / f64::from(total);
    println!(
        "{agreed} of {total} commits of {} repositories agree: {share:.1}%",
        labels.len()
    );
    Ok(())
}
