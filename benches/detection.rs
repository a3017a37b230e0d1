//! Scores `fixlens explain` against labelled commits, and against the messages that Levin and
//! Yehudai labelled.
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench detection [-- PART…]
//!
//! The parts are `tuned`, `untyped`, `held-out`, `fresh` and `public`, which all run by default,
//! and `mistakes`, which runs only when it is named.

mod labelled;

use anyhow::{Context, Result, ensure};
use labelled::{Set, Tally};
use serde_json::json;

const PARTS: [&str; 6] = [
    "mistakes", "tuned", "untyped", "held-out", "fresh", "public",
];
/// Only the first lines of the public file are Levin and Yehudai's.
const PUBLIC_LINES: usize = 1151;

fn main() -> Result<()> {
    let parts = labelled::chosen(&PARTS)?;
    if std::env::args().any(|argument| argument == "mistakes") {
        list_mistakes()?;
    }
    if parts.contains(&"tuned") {
        score_repositories("tuned on", Set::Tuned)?;
    }
    if parts.contains(&"untyped") {
        score_repositories("tuned on, untyped", Set::Untyped)?;
    }
    if parts.contains(&"held-out") {
        score_repositories("held out", Set::HeldOut)?;
    }
    if parts.contains(&"fresh") {
        score_repositories("fresh", Set::Fresh)?;
    }
    if parts.contains(&"public") {
        score_public_messages()?;
    }
    Ok(())
}

/// Lists only the repositories that were tuned on, since reading the others' would spoil them.
fn list_mistakes() -> Result<()> {
    for name in labelled::repositories(Set::Tuned)? {
        for commit in labelled::commits(Set::Tuned, &name)? {
            let explained = &commit.explained;
            if explained["fix"] == commit.is_fix {
                continue;
            }
            let kind = if commit.is_fix { "missed" } else { "claimed" };
            let subject = commit.message.lines().next().unwrap_or("");
            println!(
                "{kind:<8}{name} {} {} {subject:?}",
                explained["commit"], explained["shape"]
            );
        }
    }
    Ok(())
}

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

fn score_public_messages() -> Result<()> {
    let path =
        labelled::clone_of("fasttext-commit-classification")?.join("data/commits-labeled.txt");
    let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = String::from_utf8_lossy(&bytes);

    let mut labels = Vec::new();
    let mut input = String::new();
    // A line is of the form `__label__corrective MESSAGE`.
    for line in text.lines().take(PUBLIC_LINES) {
        if let Some((_, row)) = line.split_once("__label__")
            && let Some((label, message)) = row.split_once([' ', '\t'])
        {
            labels.push(label);
            input += &format!("{}\n", json!({ "message": message }));
        }
    }

    let mut explain = labelled::fixlens();
    explain.args(["explain", "--stdin", "--json"]);
    let answers = labelled::json_lines(&mut explain, &input)?;
    ensure!(answers.len() == labels.len(), "not one answer a message");

    let mut tally = Tally::default();
    for (label, answer) in labels.into_iter().zip(answers) {
        let verdict = answer["candidate"]
            .as_bool()
            .context("explain gave no `candidate`")?;
        tally.add(label == "corrective", verdict);
    }
    Tally::print_header("messages alone");
    tally.print("Levin and Yehudai");
    Ok(())
}
