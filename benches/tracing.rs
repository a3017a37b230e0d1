//! Scores `fixlens history --all --changes` against CodeTracker's oracle of Java methods (Jodavi and Tsantalis).
//!
//!     FIXLENS_CORPUS=~/corpus cargo bench --bench tracing [-- commons-io|junit4|okhttp]

mod labelled;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use labelled::Tally;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Method {
    start_commit_id: String,
    file_path: String,
    function_start_line: u32,
    expected_changes: Vec<Change>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Change {
    commit_id: String,
    change_type: String,
}

fn traced(clone: &Path, method: &Method) -> Result<BTreeSet<String>> {
    let mut history = labelled::fixlens();
    history.arg("-C").arg(clone).args([
        "history",
        &method.file_path,
        "--rev",
        &method.start_commit_id,
    ]);
    history.args([
        "--line",
        &method.function_start_line.to_string(),
        "--all",
        "--changes",
        "--limit",
        "0",
        "--json",
    ]);
    let answer: Value = serde_json::from_str(&labelled::output(&mut history, "")?)?;
    let commits = answer["commits"]
        .as_array()
        .context("history gave no `commits`")?;
    Ok(commits
        .iter()
        .filter_map(|entry| entry["commit"].as_str())
        .map(str::to_owned)
        .collect())
}

fn main() -> Result<()> {
    let oracle = labelled::clone_of("code-tracker")?;
    let files = labelled::git(
        &oracle,
        &[
            "ls-tree",
            "-r",
            "--name-only",
            "HEAD",
            "src/main/resources/oracle/method",
        ],
    )?;
    let mut all = Tally::default();
    for name in labelled::chosen(&["commons-io", "junit4", "okhttp"])? {
        let (clone, mut tally) = (labelled::clone_of(name)?, Tally::default());
        for (file, title) in files
            .lines()
            .filter_map(|file| Some((file, file.split_once(&format!("/{name}-"))?.1)))
        {
            let method: Method =
                serde_json::from_str(&labelled::git(&oracle, &["show", &format!("HEAD:{file}")])?)?;
            let ids = |in_comments: bool| -> BTreeSet<String> {
                let changes = method.expected_changes.iter();
                let changes = changes
                    .filter(|change| (change.change_type == "documentation change") == in_comments);
                changes.map(|change| change.commit_id.clone()).collect()
            };
            let (expected, ignored, found) = (ids(false), ids(true), traced(&clone, &method)?);
            for commit in expected
                .union(&found)
                .filter(|id| expected.contains(*id) || !ignored.contains(*id))
            {
                let (is_expected, is_found) = (expected.contains(commit), found.contains(commit));
                tally.add(is_expected, is_found);
                all.add(is_expected, is_found);
                if is_expected != is_found {
                    eprintln!(
                        "  {} {commit:.10} {title}",
                        if is_found { "claimed" } else { "missed " }
                    );
                }
            }
        }
        tally.print_shares(name, "changes");
    }
    all.print_shares("all", "changes");
    Ok(())
}
