//! What an agent says before it runs a tool: which conversation this is, and which files the tool concerns.

use serde_json::Value;

/// Further files of one event are ignored.
const MAX_FILES: usize = 50;
const EDITING_TOOLS: [&str; 4] = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
/// Programs with which an agent that has only a shell reads a file.
const READERS: [&str; 8] = [
    "cat",
    "sed",
    "head",
    "tail",
    "nl",
    "bat",
    "less",
    "Get-Content",
];

#[derive(Debug)]
pub struct Event {
    pub session: String,
    /// A subagent has a context of its own, so it is a conversation of its own.
    pub subagent: Option<String>,
    pub transcript: Option<String>,
    pub cwd: Option<String>,
    pub tool: String,
    /// Absolute, or relative to `cwd`.
    pub files: Vec<String>,
}

/// The existing files that a Codex patch changes.
fn patched(patch: &str) -> Vec<&str> {
    let marks = [
        "*** Update File: ",
        "*** Delete File: ",
        "*** Add File: ",
        "*** Move to: ",
    ];
    patch
        .lines()
        .filter_map(|line| marks.iter().find_map(|mark| line.strip_prefix(mark)))
        .map(str::trim)
        .collect()
}

/// The words after each reading program of a shell command; those that name no file do no harm.
fn read_by(command: &str) -> Vec<&str> {
    let mut files = Vec::new();
    for part in command.split(['|', ';', '&', '\n']) {
        let words = part.split(['"', '\'']).enumerate().flat_map(|(at, piece)| {
            let is_quoted = at % 2 == 1;
            piece
                .split(move |c: char| !is_quoted && c.is_whitespace())
                .filter(|word| !word.is_empty())
        });
        files.extend(
            words
                .skip_while(|word| !READERS.contains(word))
                .skip(1)
                .filter(|word| !word.starts_with('-')),
        );
    }
    files
}

/// A command, whether it is given as one string or as a list of arguments.
pub fn command_of(input: &Value) -> String {
    let given = ["command", "cmd", "input", "patch"]
        .iter()
        .find_map(|key| input.get(key))
        .unwrap_or(input);
    match given.as_array() {
        Some(words) => {
            let words: Vec<&str> = words.iter().filter_map(Value::as_str).collect();
            words.join(if words.contains(&"apply_patch") {
                "\n"
            } else {
                " "
            })
        }
        None => given.as_str().unwrap_or_default().to_owned(),
    }
}

impl Event {
    /// `None` for anything but a pre-tool event of a known conversation. Reads count only with `on_read`.
    pub fn parse(bytes: &[u8], on_read: bool) -> Option<Event> {
        let event: Value =
            serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).ok()?;
        let text = |key: &str| {
            event
                .get(key)?
                .as_str()
                .filter(|text| !text.is_empty())
                .map(str::to_owned)
        };
        if text("hook_event_name").is_some_and(|name| name != "PreToolUse") {
            return None;
        }
        let (tool, input) = (text("tool_name")?, event.get("tool_input")?);
        let named = ["file_path", "notebook_path"]
            .iter()
            .find_map(|key| input.get(key)?.as_str());
        let command = command_of(input);
        let files = match named {
            Some(file) if EDITING_TOOLS.contains(&&tool[..]) || (on_read && tool == "Read") => {
                vec![file]
            }
            Some(_) => Vec::new(),
            None if tool == "apply_patch" || command.contains("*** Begin Patch") => {
                patched(&command)
            }
            None if on_read => read_by(&command),
            None => Vec::new(),
        };
        Some(Event {
            session: text("session_id").or_else(|| text("transcript_path"))?,
            subagent: text("agent_id"),
            transcript: text("transcript_path"),
            cwd: text("cwd"),
            files: files
                .into_iter()
                .filter(|file| !file.is_empty())
                .take(MAX_FILES)
                .map(str::to_owned)
                .collect(),
            tool,
        })
    }
}
