//! Scores `fixlens explain` against labelled commits and against Levin and Yehudai's labelled messages.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench detection [-- tuned|untyped|held-out|public|mistakes]

mod labelled;

use anyhow::{Context, Result, ensure};
use labelled::{Set, Tally};
use serde_json::json;

/// Only the first lines of the public file are Levin and Yehudai's.
const PUBLIC_LINES: usize = 1151;

fn score_repositories(title: &str, set: Set) -> Result<()> {
    Tally::print_header(title);
    let mut all = Tally::default();
    for name in labelled::repositories(set)? {
        let mut tally = Tally::default();
        for commit in labelled::commits(set, &name)? {
            let verdict = commit.explained["fix"]
                .as_bool()
                .context("explain gave no `fix`")?;
            tally.add(commit.is_fix, verdict);
            all.add(commit.is_fix, verdict);
        }
        tally.print(&name);
    }
    all.print("all");
    Ok(())
}

/// Only for the repositories that were tuned on: reading the others' would spoil them.
fn list_mistakes() -> Result<()> {
    for name in labelled::repositories(Set::Tuned)? {
        for commit in labelled::commits(Set::Tuned, &name)?
            .iter()
            .filter(|commit| commit.explained["fix"] != commit.is_fix)
        {
            let kind = if commit.is_fix { "missed" } else { "claimed" };
            let subject = commit.message.lines().next().unwrap_or_default();
            println!(
                "{kind:<8}{name} {} {} {subject:?}",
                commit.explained["commit"], commit.explained["shape"]
            );
        }
    }
    Ok(())
}

fn score_public_messages() -> Result<()> {
    let clone = labelled::clone_of("fasttext-commit-classification")?;
    let bytes = std::fs::read(clone.join("data/commits-labeled.txt"))?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().take(PUBLIC_LINES);
    let rows: Vec<(&str, &str)> = lines
        .filter_map(|line| line.split_once("__label__")?.1.split_once([' ', '\t']))
        .collect();
    let input: String = rows
        .iter()
        .map(|(_, message)| json!({ "message": message }).to_string() + "\n")
        .collect();
    let answers = labelled::json_lines(
        labelled::fixlens().args(["explain", "--stdin", "--json"]),
        &input,
    )?;
    ensure!(answers.len() == rows.len(), "not one answer a message");
    let mut tally = Tally::default();
    for ((label, _), answer) in rows.iter().zip(answers) {
        tally.add(
            *label == "corrective",
            answer["candidate"]
                .as_bool()
                .context("explain gave no `candidate`")?,
        );
    }
    Tally::print_header("messages alone");
    tally.print("Levin and Yehudai");
    Ok(())
}

fn main() -> Result<()> {
    // Cargo passes `--bench`.
    let parts: Vec<String> = std::env::args()
        .skip(1)
        .filter(|part| !part.starts_with("--"))
        .collect();
    let known = ["tuned", "untyped", "held-out", "public", "mistakes"];
    ensure!(
        parts.iter().all(|part| known.contains(&part.as_str())),
        "the parts are {}",
        known.join(", ")
    );
    let wants = |name: &str| parts.is_empty() || parts.iter().any(|part| part == name);
    if parts.iter().any(|part| part == "mistakes") {
        list_mistakes()?;
    }
    if wants("tuned") {
        score_repositories("tuned on", Set::Tuned)?;
    }
    if wants("untyped") {
        score_repositories("tuned on, untyped", Set::Untyped)?;
    }
    if wants("held-out") {
        score_repositories("held out", Set::HeldOut)?;
    }
    if wants("public") {
        score_public_messages()?;
    }
    Ok(())
}
