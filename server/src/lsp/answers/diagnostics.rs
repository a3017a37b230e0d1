//! The diagnostics of a document. An edit that undoes a fix gets a Warning. All others are Hints,
//! the lowest severity: they mark a bug magnet (a file fixed often and lately), give the numbers of
//! fixes in editors without lenses, and mark an edit that only rewrites a fix's lines.

use std::ops;

use tower_lsp_server::ls_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Range,
    Uri,
};

use crate::lsp::jobs::fix_guard::GuardWarning;
use crate::lsp::jobs::layout::FileLayout;
use crate::lsp::jobs::undo::UndoWarning;
use crate::lsp::protocol::buffer::Buffer;
use crate::lsp::protocol::settings::{CountStyle, EditorSettings};
use crate::lsp::state::snapshot::DocumentSnapshot;
use crate::model::text::printable;

pub fn all(document: &DocumentSnapshot) -> Vec<Diagnostic> {
    let mut diagnostics = count_hints(document);
    for warning in shown_guard_warnings(document) {
        diagnostics.push(guard_hint(&document.buffer, warning));
    }
    for warning in document.undo_warnings.iter() {
        for lines in &warning.places {
            diagnostics.push(undo_warning(&document.buffer, warning, lines));
        }
    }
    diagnostics
}

fn count_hints(document: &DocumentSnapshot) -> Vec<Diagnostic> {
    let Some(layout) = &document.layout else {
        return Vec::new();
    };
    let mut hints = Vec::new();
    if let Some(range) = magnet_range(layout, &document.settings) {
        let mut magnet = hint("bug-magnet", range, layout.counts.sentence.clone());
        let others = other_fixed_symbols(&document.uri, layout);
        if !others.is_empty() && !document.support.refuses_related_information {
            magnet.related_information = Some(others);
        }
        hints.push(magnet);
    }
    if document.settings.counts == CountStyle::Hint {
        let label = layout.counts.tally.file_label();
        hints.push(hint("fix-count", layout.file_hint_range(), label));
        for symbol in &layout.symbols {
            hints.push(hint("fix-count", symbol.name_range, symbol.label()));
        }
    }
    hints
}

/// Where the Hint of a bug magnet is, if there is one.
pub fn magnet_range(layout: &FileLayout, settings: &EditorSettings) -> Option<Range> {
    if !settings.magnet_hint || layout.counts.tally.magnet().is_none() {
        return None;
    }
    match layout.most_fixed_function() {
        Some(function) => Some(function.name_range),
        None => Some(layout.file_hint_range()),
    }
}

/// All but the most-fixed function, which carries the magnet's Hint itself.
fn other_fixed_symbols(uri: &Uri, layout: &FileLayout) -> Vec<DiagnosticRelatedInformation> {
    let mut others = Vec::new();
    for symbol in &layout.symbols {
        if !symbol.counted.is_most_fixed_function {
            let name = printable(symbol.in_buffer.display_name());
            others.push(DiagnosticRelatedInformation {
                location: Location::new(uri.clone(), symbol.name_range),
                message: format!("{name}: {}", symbol.label()),
            });
        }
    }
    others
}

/// The fix guard's findings, but for those whose place has a Warning.
pub fn shown_guard_warnings(document: &DocumentSnapshot) -> Vec<&GuardWarning> {
    let mut shown = Vec::new();
    for guarded in document.guard_warnings.iter() {
        let mut warnings = document.undo_warnings.iter();
        if !warnings.any(|undone| replaces(undone, guarded)) {
            shown.push(guarded);
        }
    }
    shown
}

/// Removed lines are marked on a line beside the gap, and the two checks need not take the same
/// side. So for one and the same fix, a neighbouring line is the same place.
fn replaces(undone: &UndoWarning, guarded: &GuardWarning) -> bool {
    let margin = u32::from(undone.commit == guarded.commit);
    undone.places.iter().any(|lines| {
        lines.start < guarded.lines.end + margin && guarded.lines.start < lines.end + margin
    })
}

/// The Warning at one of the places of an undone fix.
pub fn undo_warning(buffer: &Buffer, warning: &UndoWarning, lines: &ops::Range<u32>) -> Diagnostic {
    let range = buffer.range_of_lines(lines);
    Diagnostic {
        severity: Some(DiagnosticSeverity::WARNING),
        ..hint("fix-undone", range, warning.sentence.clone())
    }
}

pub fn guard_hint(buffer: &Buffer, warning: &GuardWarning) -> Diagnostic {
    let range = buffer.range_of_lines(&warning.lines);
    hint("fix-guard", range, warning.sentence.clone())
}

fn hint(code: &str, range: Range, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(DiagnosticSeverity::HINT),
        code: Some(NumberOrString::String(code.to_owned())),
        source: Some("fixlens".to_owned()),
        message,
        ..Diagnostic::default()
    }
}
