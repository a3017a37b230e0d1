//! How often a file and its functions were fixed, shown as code lenses or as inlay hints.

use tower_lsp_server::ls_types::{
    CodeLens, Command, InlayHint, InlayHintLabel, InlayHintTooltip, Position, Range,
};

use super::page_actions;
use crate::lsp::jobs::layout::FileLayout;
use crate::lsp::protocol::extensions::{CommandArgument, ServerCommand};
use crate::lsp::protocol::settings::CountStyle;
use crate::lsp::state::snapshot::DocumentSnapshot;

pub fn lenses(document: &DocumentSnapshot) -> Vec<CodeLens> {
    if let Some(file) = &document.page_subject {
        return page_actions::lenses(document, file);
    }
    let Some(layout) = layout_if_shown_as(document, CountStyle::Lens) else {
        return Vec::new();
    };
    let title = layout.counts.tally.file_label();
    let file = ServerCommand::ShowHistory.titled(title, CommandArgument::file(&document.uri));
    let mut lenses = vec![lens(Range::default(), file)];
    for symbol in &layout.symbols {
        let function =
            CommandArgument::function(&document.uri, &symbol.counted.key, symbol.name_range.start);
        let command = ServerCommand::ShowHistory.titled(symbol.label(), function);
        lenses.push(lens(symbol.name_range, command));
    }
    lenses
}

fn lens(range: Range, command: Command) -> CodeLens {
    CodeLens {
        range,
        command: Some(command),
        data: None,
    }
}

pub fn inlay_hints(document: &DocumentSnapshot, range: Range) -> Vec<InlayHint> {
    let Some(layout) = layout_if_shown_as(document, CountStyle::Inlay) else {
        return Vec::new();
    };
    let lines = range.start.line..=range.end.line;
    let mut hints = Vec::new();
    for symbol in &layout.symbols {
        if lines.contains(&symbol.in_buffer.line) {
            let position = layout.buffer.end_of_line(symbol.in_buffer.line);
            hints.push(inlay_hint(position, symbol.label(), symbol.sentence()));
        }
    }
    if lines.contains(&0) {
        let position = layout.buffer.end_of_line(0);
        let label = layout.counts.tally.file_label();
        hints.push(inlay_hint(position, label, layout.counts.sentence.clone()));
    }
    hints
}

fn inlay_hint(position: Position, label: String, tooltip: String) -> InlayHint {
    InlayHint {
        position,
        label: InlayHintLabel::String(label),
        kind: None,
        text_edits: None,
        tooltip: Some(InlayHintTooltip::String(tooltip)),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    }
}

fn layout_if_shown_as(document: &DocumentSnapshot, style: CountStyle) -> Option<&FileLayout> {
    if document.settings.counts != style {
        return None;
    }
    document.layout.as_deref()
}
