//! Reads what an agent says before it runs a tool: the conversation, the files and the edits.
//!
//! The fuzzer compiles this file and those that it uses without the rest of the crate.

use serde_json::Value;

use super::codex_patch;
use super::planned_edit::PlannedEdit;

/// Each file costs a look at its repository while the edit waits, so further ones are ignored.
const MAX_FILES: usize = 50;
const EDITING_TOOLS: [&str; 4] = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
/// The programs with which an agent that has only a shell reads a file.
const READING_PROGRAMS: [&str; 8] = [
    "cat",
    "sed",
    "head",
    "tail",
    "nl",
    "bat",
    "less",
    "Get-Content",
];

/// What an agent must be about to do with a file for the hook to speak.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HookTrigger {
    Edit,
    ReadOrEdit,
}

#[derive(Debug)]
pub struct HookEvent {
    pub session: String,
    /// A subagent has a context of its own, so it is a conversation of its own.
    pub subagent: Option<String>,
    pub transcript: Option<String>,
    pub cwd: Option<String>,
    pub tool: String,
    /// Each is absolute, or relative to `cwd`.
    pub files: Vec<String>,
    /// What is about to be done to them, as far as the event says.
    pub edits: Vec<PlannedEdit>,
}

impl HookEvent {
    /// Gives `None` for JSON that is not the pre-tool event of a known conversation.
    pub fn parse(json: &str, trigger: HookTrigger) -> serde_json::Result<Option<HookEvent>> {
        let event: Value = serde_json::from_str(json)?;
        Ok(HookEvent::from_json(&event, trigger))
    }

    fn from_json(event: &Value, trigger: HookTrigger) -> Option<HookEvent> {
        if text_field(event, "hook_event_name").is_some_and(|name| name != "PreToolUse") {
            return None;
        }
        let tool = text_field(event, "tool_name")?;
        let transcript = text_field(event, "transcript_path");
        let session = text_field(event, "session_id").or_else(|| transcript.clone())?;

        let input = event.get("tool_input")?;
        let mut edits = planned_edits(&tool, input);
        let mut files = files_concerned(&tool, input, &edits, trigger);
        if edits.len() > MAX_FILES {
            // Code that moves into one of the ignored files would be taken for lost.
            edits.clear();
        }
        files.retain(|file| !file.is_empty());
        files.truncate(MAX_FILES);
        Some(HookEvent {
            session,
            subagent: text_field(event, "agent_id"),
            transcript,
            cwd: text_field(event, "cwd"),
            tool,
            files,
            edits,
        })
    }
}

/// A field that is a string and not empty.
fn text_field(event: &Value, key: &str) -> Option<String> {
    match event[key].as_str() {
        None | Some("") => None,
        Some(text) => Some(text.to_owned()),
    }
}

fn planned_edits(tool: &str, input: &Value) -> Vec<PlannedEdit> {
    if let Some(file) = input["file_path"].as_str() {
        if EDITING_TOOLS.contains(&tool)
            && let Some(edit) = PlannedEdit::from_tool_input(file, input)
        {
            return vec![edit];
        }
        return Vec::new();
    }
    let command = command_text(input);
    if tool == "apply_patch" || command.contains("*** Begin Patch") {
        return codex_patch::parse(&command);
    }
    Vec::new()
}

fn files_concerned(
    tool: &str,
    input: &Value,
    edits: &[PlannedEdit],
    trigger: HookTrigger,
) -> Vec<String> {
    let includes_reads = trigger == HookTrigger::ReadOrEdit;
    let named_file = input["file_path"]
        .as_str()
        .or(input["notebook_path"].as_str());
    if let Some(file) = named_file {
        if EDITING_TOOLS.contains(&tool) || (includes_reads && tool == "Read") {
            return vec![file.to_owned()];
        }
        return Vec::new();
    }

    if !edits.is_empty() {
        return files_edited_by(edits);
    }
    if includes_reads {
        return files_read_by(&command_text(input));
    }
    Vec::new()
}

/// The command or patch in a tool's input, whether it is one string or a list of arguments.
pub fn command_text(input: &Value) -> String {
    let keys = ["command", "cmd", "input", "patch"];
    let command = keys.iter().find_map(|key| input.get(key)).unwrap_or(input);
    let Some(arguments) = command.as_array() else {
        return command.as_str().unwrap_or_default().to_owned();
    };
    let words: Vec<&str> = arguments.iter().filter_map(Value::as_str).collect();
    if words.contains(&"apply_patch") {
        // The headers of a patch must start their lines.
        return words.join("\n");
    }
    words.join(" ")
}

fn files_edited_by(edits: &[PlannedEdit]) -> Vec<String> {
    let mut files = Vec::new();
    for edit in edits {
        files.push(edit.file.clone());
        if let Some(file) = &edit.moved_to {
            files.push(file.clone());
        }
    }
    files
}

/// The arguments of each reading program in a shell command, without its flags.
///
/// `ls && sed -n '1,80p' pay.py` gives `1,80p` and `pay.py`. A word that names no file does no
/// harm, so no program's own syntax is needed.
fn files_read_by(command: &str) -> Vec<String> {
    let mut files = Vec::new();
    for simple_command in command.split(['|', ';', '&', '\n']) {
        let words = shell_words(simple_command);
        let Some(program) = words
            .iter()
            .position(|word| READING_PROGRAMS.contains(word))
        else {
            continue;
        };
        for &argument in &words[program + 1..] {
            if !argument.starts_with('-') {
                files.push(argument.to_owned());
            }
        }
    }
    files
}

/// Splits at spaces, but keeps what stands between two quotes as one word.
fn shell_words(command: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, piece) in command.split(['"', '\'']).enumerate() {
        let is_quoted = index % 2 == 1;
        if !is_quoted {
            words.extend(piece.split_whitespace());
        } else if !piece.is_empty() {
            words.push(piece);
        }
    }
    words
}
