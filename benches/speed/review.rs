//! Times the commands that judge a change: `change` on real commits, and `hook` on an agent's edit.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process::{Scratch, median, middle, output, seconds};

const TYPICAL_COMMITS: usize = 15;
/// How many of the newest commits are searched for those that change product code.
const SEARCHED_COMMITS: usize = 100;

/// The median time of `change` over several commits, in seconds.
pub struct ChangeTimes {
    /// The index is built, but has not seen this commit.
    pub first: f64,
    pub warm: f64,
}

pub fn typical_change(scratch: &Scratch) -> Result<ChangeTimes> {
    let commits = newest_product_commits(scratch)?;
    seconds(&mut scratch.fixlens(&["index"]))?;
    let mut first = Vec::new();
    let mut warm = Vec::new();
    for commit in commits.iter().rev() {
        first.push(seconds(&mut scratch.fixlens(&["change", commit]))?);
        warm.push(seconds(&mut scratch.fixlens(&["change", commit]))?);
    }
    Ok(ChangeTimes {
        first: middle(first),
        warm: middle(warm),
    })
}

fn newest_product_commits(scratch: &Scratch) -> Result<Vec<String>> {
    let limit = format!("--max-count={SEARCHED_COMMITS}");
    let ids = output(&mut scratch.git(&["rev-list", "--no-merges", &limit, "HEAD"]))?;
    let verdicts = output(scratch.fixlens(&["explain", "--json"]).args(ids.lines()))?;
    let mut commits = Vec::new();
    for (id, line) in ids.lines().zip(verdicts.lines()) {
        let verdict: Value = serde_json::from_str(line)?;
        if verdict["shape"] == "code_fix" {
            commits.push(id.to_owned());
        }
    }
    ensure!(!commits.is_empty(), "no recent commit changes product code");
    commits.truncate(TYPICAL_COMMITS);
    Ok(commits)
}

/// A hook that speaks, as it does on a conversation's first edit of a file.
pub fn hook(scratch: &Scratch, path: &str) -> Result<f64> {
    let file = scratch.root.join(path);
    let text = std::fs::read_to_string(&file)?;
    let old_line = unique_call(&text).with_context(|| format!("no line to edit in {path}"))?;
    let event_file = scratch.root.join(".git/event.json");
    let mut session = 0;
    median(|| {
        // Each run makes another edit, so that no stored answer about the new text can serve it.
        session += 1;
        let event = json!({
            "hook_event_name": "PreToolUse",
            "session_id": session.to_string(),
            "cwd": scratch.root,
            "tool_name": "Edit",
            "tool_input": {
                "file_path": file,
                "old_string": old_line,
                "new_string": old_line.replacen('(', &format!("(step_{session}, "), 1),
            },
        });
        std::fs::write(&event_file, event.to_string())?;
        let mut command = scratch.fixlens(&["hook", "claude"]);
        command.stdin(std::fs::File::open(&event_file)?);
        let start = Instant::now();
        let said = output(&mut command)?;
        let elapsed = start.elapsed().as_secs_f64();
        ensure!(
            said.contains("[fixlens]"),
            "the hook was silent about {path}"
        );
        Ok(elapsed)
    })
}

/// An indented call in the second half of the text. It occurs once, as an agent's edit requires.
fn unique_call(text: &str) -> Option<&str> {
    for line in text.lines().skip(text.lines().count() / 2) {
        let is_call = line.starts_with([' ', '\t']) && line.contains(" = ") && line.contains('(');
        if is_call && text.matches(line).count() == 1 {
            return Some(line);
        }
    }
    None
}
