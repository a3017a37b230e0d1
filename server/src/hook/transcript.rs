//! Finds the tool calls in an agent's transcript that read history or run tests.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::Value;

use super::event::command_text;

/// Matches what can stand before a program's name. With it, `cd x && pytest` runs tests and
/// `grep -r pytest .` does not.
const COMMAND_START: &str = r#"(?mx)
    ( ^                          # the start of a line,
    | [;&|("]                    # an operator, or a quote within JSON arguments,
    | \b(run|exec|npx|time)\s    # a runner,
    | \s-(m|l?c)\s               # python -m or bash -lc,
    | =\S*\s                     # a variable,
    | \btimeout\s+\S+\s          # or a time limit;
    )
    \s*(\S*/)?                   # then the program's folder
"#;
const TEST_COMMAND: &str = r"
    ( pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|pest|ctest|bats|prove|nextest
    | node\s+--test
    | make\s+check
    | ( cargo|go|npm|pnpm|yarn|bun|deno|dotnet|swift|mvnw?|gradlew?|make|just|rake|rails|mix
      | composer|bazel|playwright
      )
      (\s+[-+]\S+)* (\s+run)? \s+(\S*:)?(test|tests|nextest)
    )\b
";
const HISTORY_COMMAND: &str = r"
    ( git(\s+(-C\s+\S+|--\S+))*\s+(log|show|blame)
    | fixlens(\s+\S+)*?\s+(history|show|explain)
    )\b
";
/// The values of `type` that mark a tool call, in Claude Code's transcripts and in Codex's.
const TOOL_CALL_TYPES: [&str; 4] = [
    "tool_use",
    "function_call",
    "custom_tool_call",
    "local_shell_call",
];

static RUNS_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("{COMMAND_START}{TEST_COMMAND}")).expect("TEST_COMMAND is valid")
});
static READS_HISTORY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("{COMMAND_START}{HISTORY_COMMAND}")).expect("HISTORY_COMMAND is valid")
});

/// What an agent did in one conversation. A position is the byte at which a call's line starts.
#[derive(Default)]
pub struct Transcript {
    history_reads: Vec<HistoryRead>,
    last_test_run: Option<u64>,
}

struct HistoryRead {
    position: u64,
    /// The command, or the arguments of the MCP tool.
    request: String,
}

impl Transcript {
    /// Reads a file with one JSON object on each line.
    pub fn read(file: &Path) -> Result<Transcript> {
        // Opening a named pipe would wait for a writer.
        ensure!(file.is_file(), "it is not a file");
        let mut transcript = Transcript::default();
        let mut position = 0;
        for line in BufReader::new(File::open(file)?).split(b'\n') {
            let line = line?;
            match serde_json::from_slice(&line) {
                Ok(entry) => transcript.add_entry(&entry, position),
                Err(error) => tracing::debug!("skipping a line of {}: {error}", file.display()),
            }
            position += line.len() as u64 + 1;
        }
        Ok(transcript)
    }

    pub fn runs_tests_from(&self, position: u64) -> bool {
        self.last_test_run.is_some_and(|run| run >= position)
    }

    /// Whether a call that reads history mentions `name`, which is a file's or a commit's.
    pub fn reads_history_from(&self, position: u64, name: &str) -> bool {
        let mut reads = self.history_reads.iter();
        reads.any(|read| read.position >= position && read.request.contains(name))
    }

    fn add_entry(&mut self, entry: &Value, position: u64) {
        // Claude Code lists the calls of a message, and Codex gives each call an entry.
        if let Some(items) = entry["message"]["content"].as_array() {
            for item in items {
                self.add_if_tool_call(item, position);
            }
        }
        self.add_if_tool_call(&entry["payload"], position);
    }

    fn add_if_tool_call(&mut self, item: &Value, position: u64) {
        let tool = item["name"].as_str().unwrap_or_default();
        // A patch may hold the text of a command, but runs none.
        if !TOOL_CALL_TYPES.iter().any(|kind| item["type"] == *kind) || tool == "apply_patch" {
            return;
        }
        let input = tool_input(item);
        let is_history_tool = tool.ends_with("get_fix_history");
        let request = if is_history_tool {
            input.to_string()
        } else {
            command_text(&input)
        };
        if RUNS_TESTS.is_match(&request) {
            self.last_test_run = Some(position);
        }
        if is_history_tool || READS_HISTORY.is_match(&request) {
            self.history_reads.push(HistoryRead { position, request });
        }
    }
}

fn tool_input(call: &Value) -> Value {
    let keys = ["input", "arguments", "action"];
    let Some(input) = keys.iter().find_map(|key| call.get(key)) else {
        return Value::Null;
    };
    // Codex writes the arguments of a function as JSON within a string.
    if let Some(text) = input.as_str()
        && let Ok(arguments) = serde_json::from_str(text)
    {
        return arguments;
    }
    input.clone()
}
