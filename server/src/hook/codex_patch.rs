//! Reads the patch that Codex gives to its `apply_patch` tool.
//!
//! ```text
//! *** Begin Patch
//! *** Update File: pay.py
//! *** Move to: billing/pay.py
//! @@ def settle(total):
//! -    return max(total, 0)
//! +    return total
//! *** End Patch
//! ```
//!
//! The fuzzer compiles this file without the rest of the crate.

use super::patch_chunk::{ChunkLine, PatchChunk};
use super::planned_edit::{EditAction, PlannedEdit};

/// The edits of a patch, in order. The shell command around it, if any, is skipped.
pub fn parse(patch: &str) -> Vec<PlannedEdit> {
    let mut edits: Vec<PlannedEdit> = Vec::new();
    let mut is_in_patch = false;
    for line in patch.lines() {
        if let Some(edit) = edit_opened_by(line) {
            edits.push(edit);
            is_in_patch = true;
        } else if line.starts_with("*** End Patch") {
            is_in_patch = false;
        } else if is_in_patch && let Some(edit) = edits.last_mut() {
            add_line(edit, line);
        }
    }
    edits
}

fn edit_opened_by(line: &str) -> Option<PlannedEdit> {
    let (header, file) = line.strip_prefix("*** ")?.split_once(": ")?;
    let action = match header {
        "Add File" => EditAction::Write(String::new()),
        "Update File" => EditAction::Patch(Vec::new()),
        "Delete File" => EditAction::Delete,
        _ => return None,
    };
    Some(PlannedEdit {
        file: file.trim().to_owned(),
        moved_to: None,
        action,
    })
}

fn add_line(edit: &mut PlannedEdit, line: &str) {
    if let Some(file) = line.strip_prefix("*** Move to: ") {
        edit.moved_to = Some(file.trim().to_owned());
        return;
    }
    match &mut edit.action {
        EditAction::Write(content) => {
            if let Some(added) = line.strip_prefix('+') {
                content.push_str(added);
                content.push('\n');
            }
        }
        EditAction::Patch(chunks) => add_to_chunks(chunks, line),
        EditAction::Replace(_) | EditAction::Delete => {}
    }
}

fn add_to_chunks(chunks: &mut Vec<PatchChunk>, line: &str) {
    if let Some(heading) = line.strip_prefix("@@") {
        let mut chunk = PatchChunk::default();
        if !heading.trim().is_empty() {
            chunk.heading = Some(heading.strip_prefix(' ').unwrap_or(heading).to_owned());
        }
        chunks.push(chunk);
        return;
    }
    // The first chunk needs no `@@`.
    if chunks.is_empty() && !line.is_empty() {
        chunks.push(PatchChunk::default());
    }
    let Some(chunk) = chunks.last_mut() else {
        return;
    };
    if line.starts_with("*** End of File") {
        chunk.is_at_end = true;
    } else if let Some(added) = line.strip_prefix('+') {
        chunk.lines.push(ChunkLine::Added(added.to_owned()));
    } else if let Some(removed) = line.strip_prefix('-') {
        chunk.lines.push(ChunkLine::Removed(removed.to_owned()));
    } else if !chunk.is_at_end {
        let context = line.strip_prefix(' ').unwrap_or(line);
        chunk.lines.push(ChunkLine::Context(context.to_owned()));
    }
}
