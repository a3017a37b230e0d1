//! How often the hook spoke, and what the agent's own transcripts show it doing afterwards.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::Agent;
use super::records::{Firing, Records};
use crate::model::text::count;
use crate::paths;

/// Where a command can start: on a line, after an operator, a runner, a variable, or a quote within JSON arguments.
const COMMAND: &str =
    r#"(?m)(^|[;&|("]|(\b(run|exec|npx|time)|\s-(m|l?c))\s|=\S*\s|\btimeout\s+\S+\s)\s*(\S*/)?"#;
const TESTS: &str = r"(pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|pest|ctest|bats|prove|nextest|node\s+--test|make\s+check|(cargo|go|npm|pnpm|yarn|bun|deno|dotnet|swift|mvnw?|gradlew?|make|just|rake|rails|mix|composer|bazel|playwright)(\s+[-+]\S+)*(\s+run)?\s+(\S*:)?(test|tests|nextest))\b";
const HISTORY: &str =
    r"(git(\s+(-C\s+\S+|--\S+))*\s+(log|show|blame)|fixlens(\s+\S+)*?\s+(history|show|explain))\b";

#[derive(Default, Serialize)]
pub struct Counts {
    pub fired: usize,
    pub conversations: usize,
    /// The firings whose transcript can still be read. The next two are among these.
    pub with_transcript: usize,
    pub read_history: usize,
    pub ran_tests: usize,
}

#[derive(Serialize)]
pub struct Stats {
    #[serde(flatten)]
    pub all: Counts,
    pub agents: BTreeMap<Agent, Counts>,
    /// The folder of the records.
    pub records: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A tool call that reads history or runs tests, with where its line starts in the transcript.
struct Act {
    at: u64,
    /// What it asked for, when it reads history.
    history: Option<String>,
    runs_tests: bool,
}

struct Reader {
    tests: Regex,
    history: Regex,
}

/// The name and the arguments of each tool call on a line of Claude Code's or Codex's transcript.
fn calls(line: &Value) -> impl Iterator<Item = (&str, String)> {
    let items = line["message"]["content"]
        .as_array()
        .into_iter()
        .flatten()
        .chain([&line["payload"]]);
    let kinds = [
        "tool_use",
        "function_call",
        "custom_tool_call",
        "local_shell_call",
    ];
    items
        .filter(move |item| kinds.iter().any(|kind| item["type"] == *kind))
        .map(|call| {
            let given = ["input", "arguments", "action"]
                .iter()
                .find_map(|key| call.get(key))
                .unwrap_or(&Value::Null);
            let parsed: Option<Value> = given
                .as_str()
                .and_then(|text| serde_json::from_str(text).ok());
            let (name, input) = (
                call["name"].as_str().unwrap_or_default(),
                parsed.as_ref().unwrap_or(given),
            );
            (
                name,
                if name.ends_with("get_fix_history") {
                    input.to_string()
                } else {
                    super::event::command_of(input)
                },
            )
        })
}

impl Reader {
    fn acts(&self, transcript: &Path) -> Option<Vec<Act>> {
        let file = transcript.is_file().then(|| File::open(transcript))?.ok()?;
        let (mut acts, mut at) = (Vec::new(), 0);
        for line in BufReader::new(file).split(b'\n').map_while(Result::ok) {
            let entry: Value = serde_json::from_slice(&line).unwrap_or_default();
            for (name, command) in calls(&entry).filter(|(name, _)| *name != "apply_patch") {
                let (runs_tests, reads) = (
                    self.tests.is_match(&command),
                    self.history.is_match(&command),
                );
                acts.push(Act {
                    at,
                    runs_tests,
                    history: (reads || name.ends_with("get_fix_history")).then_some(command),
                });
            }
            at += line.len() as u64 + 1;
        }
        Some(acts)
    }
}

fn tally<'a>(
    firings: impl Iterator<Item = &'a Firing>,
    acts: &BTreeMap<&PathBuf, Option<Vec<Act>>>,
) -> Counts {
    let (mut counts, mut sessions) = (Counts::default(), FxHashSet::default());
    for firing in firings {
        counts.fired += 1;
        counts.conversations += usize::from(sessions.insert(&firing.session));
        let Some(acts) = firing
            .transcript
            .as_ref()
            .and_then(|file| acts.get(file)?.as_ref())
        else {
            continue;
        };
        let after = || acts.iter().filter(|act| act.at >= firing.transcript_bytes);
        let is_about_file = |command: &String| command.contains(paths::file_name(&firing.path));
        counts.with_transcript += 1;
        counts.read_history +=
            usize::from(after().any(|act| act.history.as_ref().is_some_and(is_about_file)));
        counts.ran_tests += usize::from(after().any(|act| act.runs_tests));
    }
    counts
}

pub fn stats() -> Result<Stats> {
    let records =
        Records::open().context("this user has no data folder; name one in FIXLENS_DATA_DIR")?;
    let reader = Reader {
        tests: Regex::new(&format!("{COMMAND}{TESTS}"))?,
        history: Regex::new(&format!("{COMMAND}{HISTORY}"))?,
    };
    let ((firings, others), mut acts) = (records.all(), BTreeMap::new());
    for file in firings
        .iter()
        .filter_map(|firing| firing.transcript.as_ref())
    {
        acts.entry(file).or_insert_with(|| reader.acts(file));
    }
    let of_agent = |agent: Agent| {
        (
            agent,
            tally(firings.iter().filter(|firing| firing.agent == agent), &acts),
        )
    };
    let note = match (firings.len(), others) {
        (0, 0) => Some(
            "The hook has not spoken yet; `fixlens hook install claude` or `codex` sets it up."
                .to_owned(),
        ),
        (_, 0) => None,
        _ => Some(format!(
            "Left out: {}, damaged or from another version.",
            count(others, "record")
        )),
    };
    Ok(Stats {
        all: tally(firings.iter(), &acts),
        agents: [Agent::Claude, Agent::Codex]
            .map(of_agent)
            .into_iter()
            .filter(|(_, counts)| counts.fired > 0)
            .collect(),
        records: records.folder,
        note,
    })
}
