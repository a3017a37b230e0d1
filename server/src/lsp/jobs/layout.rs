//! Where a file's fix counts show in one version of its text: the position of each fixed function,
//! method or type.

use std::sync::Arc;

use tower_lsp_server::ls_types::{Position, Range};

use super::file_counts::{CountedSymbol, FileCounts};
use crate::lsp::protocol::buffer::{Buffer, touches};
use crate::model::Symbol;
use crate::tracking::shift;

/// The file's Hints cover about this many bytes at the end of its first line, which leaves the
/// rest of that line to the hover.
const FILE_HINT_BYTES: usize = 3;

pub struct FileLayout {
    pub counts: Arc<FileCounts>,
    pub buffer: Arc<Buffer>,
    /// The fixed symbols that the text still holds, in its order.
    pub symbols: Vec<PlacedSymbol>,
}

/// A symbol that has fixes at HEAD, and where it was found in the editor's text.
pub struct PlacedSymbol {
    pub counted: CountedSymbol,
    /// The symbol as it is in the buffer, where it may have moved or have another name.
    pub in_buffer: Symbol,
    pub name_range: Range,
}

impl PlacedSymbol {
    /// "4 fixes · last 2 weeks ago"
    pub fn label(&self) -> String {
        self.counted.tally.symbol_label()
    }

    /// "settle has been bug-fixed 4x in the last 6 months, last 2 weeks ago."
    pub fn sentence(&self) -> String {
        self.counted.tally.symbol_line(&self.in_buffer.name)
    }
}

impl FileLayout {
    /// `found` pairs each symbol with what it is in the buffer, or with `None` if it was deleted.
    pub fn new<'a>(
        counts: Arc<FileCounts>,
        buffer: Arc<Buffer>,
        found: impl Iterator<Item = (&'a CountedSymbol, Option<Symbol>)>,
    ) -> FileLayout {
        let mut symbols = Vec::new();
        for (counted, in_buffer) in found {
            if let Some(in_buffer) = in_buffer {
                symbols.push(PlacedSymbol {
                    counted: counted.clone(),
                    name_range: name_range(&buffer, &in_buffer),
                    in_buffer,
                });
            }
        }
        symbols.sort_by_key(|symbol| symbol.name_range.start);
        FileLayout {
            counts,
            buffer,
            symbols,
        }
    }

    /// The layout of another version, by a line diff alone. Each symbol follows its line, but
    /// only parsing would tell that it has a new name or has moved elsewhere.
    pub fn shifted_to(&self, buffer: Arc<Buffer>) -> FileLayout {
        let before: Vec<&Symbol> = self.symbols.iter().map(|old| &old.in_buffer).collect();
        let old_text = self.buffer.text().as_bytes();
        let after = shift(&before, old_text, buffer.text().as_bytes());
        let counted = self.symbols.iter().map(|old| &old.counted);
        FileLayout::new(self.counts.clone(), buffer, counted.zip(after))
    }

    pub fn is_for(&self, buffer: &Arc<Buffer>) -> bool {
        Arc::ptr_eq(&self.buffer, buffer)
    }

    /// Where the Hints of the file as a whole go: the end of its first line, and never its first
    /// character unless there is no other place.
    pub fn file_hint_range(&self) -> Range {
        let line = self.buffer.line(0);
        let start = line.len().saturating_sub(FILE_HINT_BYTES).max(1);
        let start = line.ceil_char_boundary(start);
        let start = if start < line.len() { start } else { 0 };
        self.buffer.range_in_line(0, start..line.len())
    }

    /// The symbol whose name the cursor touches.
    pub fn named_at(&self, position: Position) -> Option<&PlacedSymbol> {
        self.symbols
            .iter()
            .find(|symbol| touches(symbol.name_range, position))
    }

    /// Of the symbols whose name is on the cursor's line, the last that starts by the cursor, else
    /// the first.
    pub fn declared_at(&self, position: Position) -> Option<&PlacedSymbol> {
        let mut found = None;
        for symbol in &self.symbols {
            let is_on_line = symbol.in_buffer.line == position.line;
            if is_on_line && (found.is_none() || symbol.name_range.start <= position) {
                found = Some(symbol);
            }
        }
        found
    }

    /// The symbol that is declared at the cursor, else the innermost one around it.
    pub fn around(&self, position: Position) -> Option<&PlacedSymbol> {
        if let Some(declared) = self.declared_at(position) {
            return Some(declared);
        }
        self.symbols
            .iter()
            .filter(|symbol| symbol.in_buffer.contains_line(position.line))
            .min_by_key(|symbol| symbol.in_buffer.line_count())
    }

    pub fn most_fixed_function(&self) -> Option<&PlacedSymbol> {
        self.symbols
            .iter()
            .find(|symbol| symbol.counted.is_most_fixed_function)
    }
}

/// The symbol's name on its line. While the name is being retyped, it is the word in its place.
fn name_range(buffer: &Buffer, symbol: &Symbol) -> Range {
    let line = buffer.line(symbol.line);
    let column = symbol.column as usize;
    let nearest = line
        .match_indices(&symbol.name)
        .map(|(start, _)| start)
        .min_by_key(|start| start.abs_diff(column));
    if let Some(start) = nearest {
        return buffer.range_in_line(symbol.line, start..start + symbol.name.len());
    }
    let rest = line.get(column..).unwrap_or("");
    let word_length = rest
        .find(|character: char| !character.is_alphanumeric() && character != '_')
        .unwrap_or(rest.len());
    buffer.range_in_line(symbol.line, column..column + word_length)
}
