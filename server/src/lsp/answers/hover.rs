//! The hover: one sentence on the fixed function at the cursor or, on the first line, on the file.

use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::diagnostics::magnet_range;
use crate::lsp::protocol::buffer::touches;
use crate::lsp::protocol::settings::HoverArea;
use crate::lsp::state::snapshot::DocumentSnapshot;
use crate::model::text;

pub fn hover(document: &DocumentSnapshot, cursor: Position) -> Option<Hover> {
    let layout = document.layout.as_ref()?;
    let symbol = match document.settings.hover {
        HoverArea::Off => return None,
        // A function on the first line gets only its name, and leaves the rest to the file.
        _ if cursor.line == 0 => layout.named_at(cursor),
        HoverArea::Body => layout.around(cursor),
        HoverArea::Declaration => layout.declared_at(cursor),
    };
    if let Some(symbol) = symbol {
        let is_on_name = touches(symbol.name_range, cursor);
        return Some(Hover {
            contents: contents(document, symbol.sentence()),
            range: if is_on_name {
                Some(symbol.name_range)
            } else {
                None
            },
        });
    }

    // The magnet's Hint has the file's sentence too, and a popup would show it twice.
    let magnet = magnet_range(layout, &document.settings);
    if cursor.line != 0 || magnet.is_some_and(|hint| touches(hint, cursor)) {
        return None;
    }
    Some(Hover {
        contents: contents(document, layout.counts.sentence.clone()),
        range: None,
    })
}

fn contents(document: &DocumentSnapshot, sentence: String) -> HoverContents {
    let content = if document.support.needs_markdown {
        MarkupContent {
            kind: MarkupKind::Markdown,
            value: text::markdown(&sentence),
        }
    } else {
        MarkupContent {
            kind: MarkupKind::PlainText,
            value: sentence,
        }
    };
    HoverContents::Markup(content)
}
