//! Code actions: restoring an undone fix, and going from an edit to the fix that it touches, and
//! from code to its history.

use std::ops;

use tower_lsp_server::ls_types::{
    CodeAction, CodeActionContext, CodeActionKind, CodeActionOrCommand, CodeActionResponse,
    CodeActionTriggerKind, Command, Diagnostic, Position, Range,
};

use super::{diagnostics, page_actions, restore};
use crate::lsp::jobs::undo::{OpenBuffer, RestoreEdits, UndoJob, UndoWarning};
use crate::lsp::protocol::extensions::{CommandArgument, ServerCommand};
use crate::lsp::state::snapshot::DocumentSnapshot;
use crate::model::Id;
use crate::model::text::printable;

pub fn code_actions(
    document: &DocumentSnapshot,
    range: Range,
    context: &CodeActionContext,
) -> CodeActionResponse {
    let mut actions = undone_fix_actions(document, range);
    actions.extend(show_guarded_fixes(document, range));
    actions.extend(show_histories(document, range.start, context));
    let of_entry = page_actions::commands_at(document, range.start);
    actions.extend(of_entry.into_iter().map(action));
    as_response(document, actions, context)
}

/// The code actions of a fix-history page outside its entries. This reads git.
pub fn commits_to_count(
    page: &DocumentSnapshot,
    context: &CodeActionContext,
) -> CodeActionResponse {
    let commands = page_actions::commits_to_count(page);
    as_response(page, commands.into_iter().map(action).collect(), context)
}

fn as_response(
    document: &DocumentSnapshot,
    actions: Vec<CodeAction>,
    context: &CodeActionContext,
) -> CodeActionResponse {
    let mut response = Vec::new();
    for action in actions {
        if !is_wanted(&action, context) {
            continue;
        }
        if document.support.takes_code_action_literals {
            response.push(CodeActionOrCommand::CodeAction(action));
        } else if let Some(command) = action.command {
            response.push(CodeActionOrCommand::Command(command));
        }
    }
    response
}

/// The job that must run first, if `range` has a Warning that was found in an earlier text. It is
/// quick, since the file's history was read for that Warning.
pub fn job_to_refresh_warnings(document: &DocumentSnapshot, range: Range) -> Option<UndoJob> {
    let needs_refresh = document.undo_warnings.iter().any(|warning| {
        matches!(warning.restore, RestoreEdits::Outdated) && place_in(warning, range).is_some()
    });
    if !needs_refresh {
        return None;
    }
    let Ok(history) = &document.history else {
        return None;
    };
    Some(UndoJob {
        scope: history.view.scope.clone(),
        judged: OpenBuffer {
            path: history.file.path.clone(),
            buffer: document.buffer.clone(),
        },
        others: Vec::new(),
    })
}

fn undone_fix_actions(document: &DocumentSnapshot, range: Range) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for warning in document.undo_warnings.iter() {
        let Some(lines) = place_in(warning, range) else {
            continue;
        };
        let diagnostic = diagnostics::undo_warning(&document.buffer, warning, lines);
        if let RestoreEdits::Ready(edits) = &warning.restore
            && let Some(edit) = restore::workspace_edit(document, edits)
        {
            actions.push(CodeAction {
                title: format!("Restore the fix {}", warning.commit.short()),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic.clone()]),
                edit: Some(edit),
                is_preferred: Some(true),
                ..CodeAction::default()
            });
        }
        actions.push(show_diff(document, warning.commit, diagnostic));
    }
    actions
}

fn place_in(warning: &UndoWarning, range: Range) -> Option<&ops::Range<u32>> {
    warning.places.iter().find(|lines| meets(lines, range))
}

fn meets(lines: &ops::Range<u32>, range: Range) -> bool {
    lines.start <= range.end.line && range.start.line < lines.end
}

fn show_diff(document: &DocumentSnapshot, commit: Id, diagnostic: Diagnostic) -> CodeAction {
    let title = format!("Show the diff of fix {}", commit.short());
    let fix = CommandArgument::fix(&document.uri, &commit.to_string());
    CodeAction {
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostic]),
        ..action(ServerCommand::ShowFix.titled(title, fix))
    }
}

fn show_guarded_fixes(document: &DocumentSnapshot, range: Range) -> Vec<CodeAction> {
    let mut warnings = diagnostics::shown_guard_warnings(document);
    warnings.retain(|warning| meets(&warning.lines, range));
    warnings.dedup_by_key(|warning| warning.commit);

    let mut actions = Vec::new();
    for warning in warnings {
        let hint = diagnostics::guard_hint(&document.buffer, warning);
        actions.push(show_diff(document, warning.commit, hint));
    }
    actions
}

/// Unless the user asked, these are offered only on the lines that show a number of fixes: a light
/// bulb on every line would be noise.
fn show_histories(
    document: &DocumentSnapshot,
    cursor: Position,
    context: &CodeActionContext,
) -> Vec<CodeAction> {
    let Some(layout) = &document.layout else {
        return Vec::new();
    };
    let user_asked = context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let symbol = if user_asked {
        layout.around(cursor)
    } else {
        layout.declared_at(cursor)
    };

    let mut actions = Vec::new();
    if let Some(symbol) = symbol {
        let title = format!("Show fix history of {}", printable(&symbol.in_buffer.name));
        let function =
            CommandArgument::function(&document.uri, &symbol.counted.key, symbol.name_range.start);
        actions.push(action(ServerCommand::ShowHistory.titled(title, function)));
    }
    if user_asked || cursor.line == 0 {
        let title = "Show fix history of this file".to_owned();
        let file = CommandArgument::file(&document.uri);
        actions.push(action(ServerCommand::ShowHistory.titled(title, file)));
    }
    actions
}

fn action(command: Command) -> CodeAction {
    CodeAction {
        title: command.title.clone(),
        command: Some(command),
        ..CodeAction::default()
    }
}

/// The editor may ask for some kinds only. The empty kind stands for all.
fn is_wanted(action: &CodeAction, context: &CodeActionContext) -> bool {
    let Some(kinds) = &context.only else {
        return true;
    };
    kinds.contains(&CodeActionKind::EMPTY)
        || action
            .kind
            .as_ref()
            .is_some_and(|kind| kinds.contains(kind))
}
