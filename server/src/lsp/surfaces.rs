//! The hover, code lenses and inlay hints of a buffer.

use tower_lsp_server::ls_types::*;

use super::commands;
use super::diagnostics::magnet_range;
use super::document::Document;
use super::editor::Abilities;
use super::page;
use super::position::touches;
use super::settings::{self, Counts, Settings};
use crate::model::text;

/// The sentence for `position`, and the name that it is about if that is there.
fn sentence_at(
    document: &Document,
    position: Position,
    settings: &Settings,
) -> Option<(String, Option<Range>)> {
    let layout = document
        .layout()
        .filter(|_| settings.hover != settings::Hover::Off)?;
    let function = match (position.line, settings.hover) {
        (0, _) => layout.named_at(position),
        (_, settings::Hover::Body) => layout.around(position),
        _ => layout.declared_at(position),
    };
    if let Some(function) = function {
        let name = Some(function.name).filter(|name| touches(*name, position));
        return Some((function.tally.symbol_line(&function.symbol.name), name));
    }
    // Where the Hint says the same, a popup would show it twice.
    let is_said = magnet_range(layout, settings)
        .is_some_and(|hint| hint.start.line == 0 && touches(hint, position));
    (position.line == 0 && !is_said).then(|| (layout.marks.line.clone(), None))
}

pub fn hover(
    document: &Document,
    position: Position,
    settings: &Settings,
    can: Abilities,
) -> Option<Hover> {
    let (sentence, range) = sentence_at(document, position, settings)?;
    let content = match can.needs_markdown {
        true => MarkupContent {
            kind: MarkupKind::Markdown,
            value: text::markdown(&sentence),
        },
        false => MarkupContent {
            kind: MarkupKind::PlainText,
            value: sentence,
        },
    };
    Some(Hover {
        contents: HoverContents::Markup(content),
        range,
    })
}

pub fn lenses(document: &Document, settings: &Settings) -> Vec<CodeLens> {
    let lens = |range, command| CodeLens {
        range,
        command: Some(command),
        data: None,
    };
    if let Some(file) = &document.page_of {
        let entries = page::entries(document.text()).map(|(line, commit)| {
            let start = Position::new(line, 0);
            lens(
                Range::new(start, start),
                commands::not_a_fix("Not a fix".to_owned(), file, commit),
            )
        });
        return entries.collect();
    }
    let Some(layout) = document
        .layout()
        .filter(|_| settings.counts == Counts::Lens)
    else {
        return Vec::new();
    };
    let file = lens(
        Range::default(),
        commands::show_history(layout.marks.tally.file_label(), &document.uri, None),
    );
    let functions = layout.functions.iter().map(|function| {
        let title = function.tally.symbol_label();
        lens(
            function.name,
            commands::show_history(title, &document.uri, Some(function.name.start)),
        )
    });
    [file].into_iter().chain(functions).collect()
}

pub fn inlay_hints(document: &Document, range: Range, settings: &Settings) -> Vec<InlayHint> {
    let Some(layout) = document
        .layout()
        .filter(|_| settings.counts == Counts::Inlay)
    else {
        return Vec::new();
    };
    let functions = layout.functions.iter().map(|function| {
        (
            function.line_end,
            function.tally.symbol_label(),
            function.tally.symbol_line(&function.symbol.name),
        )
    });
    let file = (
        layout.corner.end,
        layout.marks.tally.file_label(),
        layout.marks.line.clone(),
    );
    let hint = |(position, label, sentence)| InlayHint {
        position,
        label: InlayHintLabel::String(label),
        kind: None,
        text_edits: None,
        tooltip: Some(InlayHintTooltip::String(sentence)),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    let all = functions.chain([file]).map(hint);
    all.filter(|hint| (range.start.line..=range.end.line).contains(&hint.position.line))
        .collect()
}
