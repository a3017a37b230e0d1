//! One version of a document's text, and the way between the editor's positions and its bytes.
//!
//! Any position is valid: one past an end means that end, and one inside a character its start.

use line_index::{LineIndex, WideEncoding};
use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// What the `character` of a position counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PositionEncoding {
    #[default]
    Utf16,
    Utf8,
}

/// A buffer never changes, so workers and requests can share it.
pub struct Buffer {
    text: String,
    lines: LineIndex,
    encoding: PositionEncoding,
}

impl Buffer {
    pub fn new(text: String, encoding: PositionEncoding) -> Buffer {
        Buffer {
            lines: LineIndex::new(&text),
            text,
            encoding,
        }
    }

    /// The next version: this one with a range replaced or, without a range, the whole text.
    pub fn edited(&self, change: TextDocumentContentChangeEvent) -> Buffer {
        let Some(range) = change.range else {
            return Buffer::new(change.text, self.encoding);
        };
        // Some clients send the end before the start.
        let start = self.offset(range.start.min(range.end));
        let end = self.offset(range.start.max(range.end));
        let text = [&self.text[..start], &change.text, &self.text[end..]].concat();
        Buffer::new(text, self.encoding)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A line without its ending; empty past the end of the text.
    pub fn line(&self, line: u32) -> &str {
        let Some(range) = self.lines.line(line) else {
            return "";
        };
        let text = &self.text[range];
        let text = text.strip_suffix('\n').unwrap_or(text);
        text.strip_suffix('\r').unwrap_or(text)
    }

    /// The ending of a line or, if it has none, of the text's last line that has one.
    pub fn line_ending_near(&self, line: u32) -> &'static str {
        let up_to_line = match self.lines.line(line) {
            Some(range) => &self.text[..usize::from(range.end())],
            None => &self.text,
        };
        match up_to_line.rfind('\n') {
            Some(newline) if up_to_line[..newline].ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    /// On the first line, this is after the byte order mark, which some editors send.
    pub fn start_of_line(&self, line: u32) -> Position {
        if line == 0 && self.text.starts_with(BYTE_ORDER_MARK) {
            return self.position(0, BYTE_ORDER_MARK.len_utf8());
        }
        Position::new(line, 0)
    }

    pub fn end_of_line(&self, line: u32) -> Position {
        self.position(line, usize::MAX)
    }

    /// The range of some bytes of one line.
    pub fn range_in_line(&self, line: u32, columns: std::ops::Range<usize>) -> Range {
        Range::new(
            self.position(line, columns.start),
            self.position(line, columns.end),
        )
    }

    /// From the first of `lines`, without its indentation, to the end of the last.
    pub fn range_of_lines(&self, lines: &std::ops::Range<u32>) -> Range {
        let first = self.line(lines.start);
        let indentation = first.len() - first.trim_start().len();
        let last = lines.end.saturating_sub(1).max(lines.start);
        Range::new(
            self.position(lines.start, indentation),
            self.end_of_line(last),
        )
    }

    /// The position of the byte `column` of a line.
    fn position(&self, line: u32, column: usize) -> Position {
        let text = self.line(line);
        let before = &text[..text.ceil_char_boundary(column)];
        let character = match self.encoding {
            PositionEncoding::Utf16 => WideEncoding::Utf16.measure(before),
            PositionEncoding::Utf8 => before.len(),
        };
        Position::new(line, character as u32)
    }

    /// The byte of the text at a position.
    ///
    /// This counts characters itself, because `LineIndex::to_utf8` takes a position inside a
    /// character, such as between the halves of an emoji, to a byte inside it.
    fn offset(&self, position: Position) -> usize {
        let Some(range) = self.lines.line(position.line) else {
            return self.text.len();
        };
        let line_start = usize::from(range.start());
        let line = self.line(position.line);
        let mut units = 0;
        for (column, character) in line.char_indices() {
            units += match self.encoding {
                PositionEncoding::Utf16 => character.len_utf16(),
                PositionEncoding::Utf8 => character.len_utf8(),
            };
            if units > position.character as usize {
                return line_start + column;
            }
        }
        line_start + line.len()
    }
}

/// Whether a cursor at `position` is in `range` or at its end.
pub fn touches(range: Range, position: Position) -> bool {
    range.start <= position && position <= range.end
}
