//! The Hints of a document, which are diagnostics of the lowest severity. They mark a bug magnet (a
//! file fixed often and lately), give the numbers of fixes in editors without lenses, and carry the
//! fix guard's warnings about edits that undo a fix.

use tower_lsp_server::ls_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Range,
    Uri,
};

use crate::lsp::jobs::fix_guard::GuardWarning;
use crate::lsp::jobs::layout::FileLayout;
use crate::lsp::protocol::buffer::Buffer;
use crate::lsp::protocol::settings::{CountStyle, EditorSettings};
use crate::lsp::state::snapshot::DocumentSnapshot;
use crate::model::text::printable;

pub fn hints(document: &DocumentSnapshot) -> Vec<Diagnostic> {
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
    for warning in document.guard_warnings.iter() {
        hints.push(guard_hint(&document.buffer, warning));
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
