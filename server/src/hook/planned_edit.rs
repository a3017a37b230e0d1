//! An edit that an agent is about to make to one file, and the text that it will leave.
//!
//! The fuzzer compiles this file without the rest of the crate.

use serde_json::Value;

use super::patch_chunk::{PatchChunk, apply_chunks};

#[derive(Debug)]
pub struct PlannedEdit {
    /// Like `moved_to`, it is absolute, or relative to the agent's working folder.
    pub file: String,
    pub moved_to: Option<String>,
    pub action: EditAction,
}

#[derive(Debug)]
pub enum EditAction {
    /// The whole new text, whether or not the file exists.
    Write(String),
    /// Each replacement works on the result of the one before it.
    Replace(Vec<TextReplacement>),
    Patch(Vec<PatchChunk>),
    Delete,
}

#[derive(Debug)]
pub struct TextReplacement {
    old: String,
    new: String,
    replaces_all: bool,
}

impl PlannedEdit {
    /// The edit in the input of Claude Code's `Edit`, `MultiEdit` or `Write`, if it holds one.
    pub fn from_tool_input(file: &str, input: &Value) -> Option<PlannedEdit> {
        let action = if let Some(content) = input["content"].as_str() {
            EditAction::Write(content.to_owned())
        } else if let Some(edits) = input["edits"].as_array() {
            let replacements: Option<_> = edits.iter().map(TextReplacement::from_json).collect();
            EditAction::Replace(replacements?)
        } else {
            EditAction::Replace(vec![TextReplacement::from_json(input)?])
        };
        Some(PlannedEdit {
            file: file.to_owned(),
            moved_to: None,
            action,
        })
    }
}

impl EditAction {
    /// What becomes of `text`, or why the agent's tool will refuse the edit.
    ///
    /// Agents write `\n` also for a file that has `\r\n`, so texts are matched without the `\r`.
    pub fn apply(&self, text: &str) -> Result<String, &'static str> {
        let mut text = with_unix_endings(text);
        match self {
            EditAction::Write(content) => Ok(content.clone()),
            EditAction::Replace(replacements) => {
                for replacement in replacements {
                    text = replacement.apply(&text)?;
                }
                Ok(text)
            }
            EditAction::Patch(chunks) => apply_chunks(&text, chunks),
            EditAction::Delete => Ok(String::new()),
        }
    }
}

impl TextReplacement {
    fn from_json(edit: &Value) -> Option<TextReplacement> {
        Some(TextReplacement {
            old: with_unix_endings(edit["old_string"].as_str()?),
            new: with_unix_endings(edit["new_string"].as_str()?),
            replaces_all: edit["replace_all"] == true,
        })
    }

    fn apply(&self, text: &str) -> Result<String, &'static str> {
        if self.old.is_empty() {
            // This is how `Edit` creates a file.
            if !text.trim().is_empty() {
                return Err("the file to create exists");
            }
            return Ok(self.new.clone());
        }
        match text.matches(&self.old).count() {
            0 => Err("the text to replace is not there"),
            2.. if !self.replaces_all => Err("the text to replace is there more than once"),
            _ => Ok(text.replace(&self.old, &self.new)),
        }
    }
}

fn with_unix_endings(text: &str) -> String {
    text.replace("\r\n", "\n")
}
