//! Code actions: from an edit that undoes a fix to that fix, from code to its history, and from an
//! entry of a history to "not a fix".

use tower_lsp_server::ls_types::{
    CodeAction, CodeActionContext, CodeActionKind, CodeActionOrCommand, CodeActionResponse,
    CodeActionTriggerKind, Command, Position, Range,
};

use super::diagnostics;
use crate::lsp::jobs::fix_guard::GuardWarning;
use crate::lsp::protocol::extensions::{CommandArgument, ServerCommand};
use crate::lsp::state::snapshot::DocumentSnapshot;
use crate::model::text::printable;
use crate::render::history_page;

pub fn code_actions(
    document: &DocumentSnapshot,
    range: Range,
    context: &CodeActionContext,
) -> CodeActionResponse {
    let mut actions = show_guarded_fixes(document, range);
    actions.extend(show_histories(document, range.start, context));
    if let Some(action) = mark_as_not_a_fix(document, range.start) {
        actions.push(action);
    }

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

fn show_guarded_fixes(document: &DocumentSnapshot, range: Range) -> Vec<CodeAction> {
    let mut warnings: Vec<&GuardWarning> = document.guard_warnings.iter().collect();
    warnings.retain(|warning| {
        warning.lines.start <= range.end.line && range.start.line < warning.lines.end
    });
    warnings.dedup_by_key(|warning| warning.commit);

    let mut actions = Vec::new();
    for warning in warnings {
        let title = format!("Show the diff of fix {}", warning.commit.short());
        let fix = CommandArgument::fix(&document.uri, &warning.commit.to_string());
        actions.push(CodeAction {
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostics::guard_hint(&document.buffer, warning)]),
            ..action(ServerCommand::ShowFix.titled(title, fix))
        });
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
        let function = CommandArgument::function(&document.uri, symbol.name_range.start);
        actions.push(action(ServerCommand::ShowHistory.titled(title, function)));
    }
    if user_asked || cursor.line == 0 {
        let title = "Show fix history of this file".to_owned();
        let file = CommandArgument::file(&document.uri);
        actions.push(action(ServerCommand::ShowHistory.titled(title, file)));
    }
    actions
}

/// On a fix-history page, for the entry that the cursor is in.
fn mark_as_not_a_fix(document: &DocumentSnapshot, cursor: Position) -> Option<CodeAction> {
    let file = document.page_subject.as_ref()?;
    let entries = history_page::entries(document.buffer.text());
    let entry = entries.iter().rfind(|entry| entry.line <= cursor.line)?;
    let title = format!("Mark {} as not a fix", entry.commit);
    let fix = CommandArgument::fix(file, entry.commit);
    Some(action(ServerCommand::NotAFix.titled(title, fix)))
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
