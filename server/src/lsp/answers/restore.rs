//! Turns the line edits that restore a fix into an edit that the editor can apply.

use std::collections::HashMap;

use tower_lsp_server::ls_types::{
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, Position, Range,
    TextDocumentEdit, TextEdit, WorkspaceEdit,
};

use crate::analysis::undo::LineEdit;
use crate::diff::Lines;
use crate::lsp::protocol::buffer::Buffer;
use crate::lsp::state::snapshot::DocumentSnapshot;

/// `None` if the editor has a later text than the snapshot's. Where it can, the edit names its
/// version, so that the editor refuses it after further typing.
pub fn workspace_edit(document: &DocumentSnapshot, edits: &[LineEdit]) -> Option<WorkspaceEdit> {
    let version = document.version?;
    let uri = document.uri.clone();
    let mut text_edits = Vec::new();
    for edit in join_adjacent(edits) {
        text_edits.push(text_edit(&document.buffer, &edit));
    }
    if !document.support.takes_versioned_edits {
        return Some(WorkspaceEdit::new(HashMap::from([(uri, text_edits)])));
    }
    let versioned = TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier::new(uri, version),
        edits: text_edits.into_iter().map(OneOf::Left).collect(),
    };
    Some(WorkspaceEdit {
        document_changes: Some(DocumentChanges::Edits(vec![versioned])),
        ..WorkspaceEdit::default()
    })
}

/// Edits may not overlap, but one at the end of the text can reach back into the line before it.
fn join_adjacent(edits: &[LineEdit]) -> Vec<LineEdit> {
    let mut joined: Vec<LineEdit> = Vec::new();
    for edit in edits {
        if let Some(last) = joined.last_mut()
            && last.lines.end == edit.lines.start
        {
            last.lines.end = edit.lines.end;
            last.new_lines.extend_from_slice(&edit.new_lines);
        } else {
            joined.push(edit.clone());
        }
    }
    joined
}

/// The new lines end as the buffer's do, and a text without a final newline stays without one.
fn text_edit(buffer: &Buffer, edit: &LineEdit) -> TextEdit {
    let text = buffer.text();
    let line_count = Lines::new(text.as_bytes()).count();
    let ending = buffer.line_ending_near(edit.lines.start);
    let mut start = buffer.start_of_line(edit.lines.start);
    let mut new_text = edit.new_lines.join(ending);

    let lacks_final_newline = !text.is_empty() && !text.ends_with('\n');
    if !lacks_final_newline || edit.lines.end < line_count {
        if !edit.new_lines.is_empty() {
            new_text.push_str(ending);
        }
        let end = start.max(Position::new(edit.lines.end, 0));
        return TextEdit::new(Range::new(start, end), new_text);
    }

    let end = buffer.end_of_line(line_count - 1);
    if edit.lines.start >= line_count {
        // The lines are appended, so the last line needs an ending first.
        start = end;
        new_text.insert_str(0, ending);
    } else if edit.new_lines.is_empty() && edit.lines.start > 0 {
        // The last lines are deleted, so the one before them loses its ending.
        start = buffer.end_of_line(edit.lines.start - 1);
    }
    TextEdit::new(Range::new(start, end), new_text)
}
