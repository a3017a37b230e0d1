//! Code actions: from a guarded line to its fix, from code to its history, and from an entry to "not a fix".

use tower_lsp_server::ls_types::*;

use super::document::Document;
use super::editor::Abilities;
use super::{commands, diagnostics, page};
use crate::model::text::plain;

fn action(command: Command) -> CodeAction {
    CodeAction {
        title: command.title.clone(),
        command: Some(command),
        ..CodeAction::default()
    }
}

fn to_guarded_fixes(document: &Document, range: Range) -> Vec<CodeAction> {
    let mut breaches = Vec::from_iter(document.breaches.iter().flatten());
    breaches.retain(|breach| {
        breach.lines.start <= range.end.line && range.start.line < breach.lines.end
    });
    breaches.dedup_by_key(|breach| breach.commit);
    let actions = breaches.into_iter().map(|breach| {
        let title = format!("Show the diff of fix {}", breach.commit.short());
        CodeAction {
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostics::guard(&document.grid(), breach)]),
            ..action(commands::show_fix(
                title,
                &document.uri,
                &breach.commit.to_string(),
            ))
        }
    });
    actions.collect()
}

/// Unasked, only on the lines that carry a count: a light bulb on every line would be noise.
fn to_histories(document: &Document, at: Position, is_asked: bool) -> Vec<CodeAction> {
    let Some(layout) = document.layout() else {
        return Vec::new();
    };
    let function = if is_asked {
        layout.around(at)
    } else {
        layout.declared_at(at)
    };
    let function =
        function.map(|function| (plain(&function.symbol.name), Some(function.name.start)));
    let file = (is_asked || at.line == 0).then(|| ("this file".into(), None));
    let history = |(name, at)| {
        action(commands::show_history(
            format!("Show fix history of {name}"),
            &document.uri,
            at,
        ))
    };
    function.into_iter().chain(file).map(history).collect()
}

fn on_page(document: &Document, at: Position) -> Option<CodeAction> {
    let file = document.page_of.as_ref()?;
    let (_, commit) = page::entries(document.text())
        .take_while(|(line, _)| *line <= at.line)
        .last()?;
    Some(action(commands::not_a_fix(
        format!("Mark {commit} as not a fix"),
        file,
        commit,
    )))
}

pub fn actions(
    document: &Document,
    range: Range,
    context: &CodeActionContext,
    can: Abilities,
) -> CodeActionResponse {
    let is_asked = context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let mut actions = to_guarded_fixes(document, range);
    actions.extend(to_histories(document, range.start, is_asked));
    actions.extend(on_page(document, range.start));
    if let Some(only) = context
        .only
        .as_ref()
        .filter(|only| !only.contains(&CodeActionKind::EMPTY))
    {
        actions.retain(|action| action.kind.as_ref().is_some_and(|kind| only.contains(kind)));
    }
    let in_kind = |action: CodeAction| match can.takes_action_literals {
        true => Some(CodeActionOrCommand::CodeAction(action)),
        false => action.command.map(CodeActionOrCommand::Command),
    };
    actions.into_iter().filter_map(in_kind).collect()
}
