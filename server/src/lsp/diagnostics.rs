//! The Hints of a buffer: the magnet, counts for editors without lenses, and the fix guard.

use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::*;

use super::document::{Document, Function, Layout, Source};
use super::editor::{Abilities, Editor};
use super::marks::Breach;
use super::position::Grid;
use super::settings::{Counts, Settings};
use crate::model::text::plain;

fn hint(code: &str, range: Range, message: String) -> Diagnostic {
    let (code, source) = (
        Some(NumberOrString::String(code.to_owned())),
        Some("fixlens".to_owned()),
    );
    Diagnostic {
        range,
        severity: Some(DiagnosticSeverity::HINT),
        code,
        source,
        message,
        ..Diagnostic::default()
    }
}

/// Where the magnet's Hint is, if there is one.
pub fn magnet_range(layout: &Layout, settings: &Settings) -> Option<Range> {
    layout
        .marks
        .tally
        .magnet()
        .filter(|_| settings.magnet_hint)?;
    Some(
        layout
            .most_fixed()
            .map_or(layout.corner, |function| function.name),
    )
}

fn magnet(uri: &Uri, layout: &Layout, settings: &Settings, can: Abilities) -> Option<Diagnostic> {
    let hint = hint(
        "bug-magnet",
        magnet_range(layout, settings)?,
        layout.marks.line.clone(),
    );
    let related = |function: &Function| DiagnosticRelatedInformation {
        location: Location::new(uri.clone(), function.name),
        message: format!(
            "{}: {}",
            plain(&function.symbol.qualified_name),
            function.tally.symbol_label()
        ),
    };
    let others = layout
        .functions
        .iter()
        .filter(|function| Some(function.index) != layout.marks.top);
    let others: Vec<_> = others
        .filter(|_| !can.refuses_related_places)
        .map(related)
        .collect();
    Some(Diagnostic {
        related_information: (!others.is_empty()).then_some(others),
        ..hint
    })
}

pub fn guard(grid: &Grid<'_>, breach: &Breach) -> Diagnostic {
    hint(
        "fix-guard",
        grid.span(&breach.lines),
        breach.sentence.clone(),
    )
}

fn hints(document: &Document, settings: &Settings, can: Abilities) -> Vec<Diagnostic> {
    let Some(layout) = document.layout() else {
        return Vec::new();
    };
    let mut hints = Vec::from_iter(magnet(&document.uri, layout, settings, can));
    if settings.counts == Counts::Hint {
        hints.push(hint(
            "fix-count",
            layout.corner,
            layout.marks.tally.file_label(),
        ));
        let count =
            |function: &Function| hint("fix-count", function.name, function.tally.symbol_label());
        hints.extend(layout.functions.iter().map(count));
    }
    let grid = document.grid();
    hints.extend(
        document
            .breaches
            .iter()
            .flatten()
            .map(|breach| guard(&grid, breach)),
    );
    hints
}

/// Sends an open buffer's Hints, unless it has none and had none.
pub fn publish(document: &mut Document, settings: &Settings, editor: &Editor) {
    let Source::Editor { version } = document.source else {
        return;
    };
    let diagnostics = hints(document, settings, editor.can);
    if std::mem::replace(&mut document.shows_hints, !diagnostics.is_empty())
        || !diagnostics.is_empty()
    {
        let uri = document.uri.clone();
        editor.notify::<PublishDiagnostics>(PublishDiagnosticsParams {
            uri,
            diagnostics,
            version: Some(version),
        });
    }
}

pub fn clear(document: &mut Document, editor: &Editor) {
    if std::mem::take(&mut document.shows_hints) {
        editor.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
            document.uri.clone(),
            Vec::new(),
            None,
        ));
    }
}
