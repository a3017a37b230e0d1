//! Between the editor's positions and bytes. A position past an end means that end; one inside a character, its start.

use std::ops::Range as Bytes;

use tower_lsp_server::ls_types::{Position, Range};

use crate::diff::Lines;

/// What the characters of a position count.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf16,
    Utf8,
}

impl Encoding {
    fn width(self, c: char) -> usize {
        match self {
            Encoding::Utf16 => c.len_utf16(),
            Encoding::Utf8 => c.len_utf8(),
        }
    }
}

/// A buffer with an index of its lines.
pub struct Grid<'a> {
    text: &'a str,
    lines: Lines<'a>,
    encoding: Encoding,
}

impl<'a> Grid<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Grid<'a> {
        Grid {
            text,
            lines: Lines::new(text.as_bytes()),
            encoding,
        }
    }

    /// Without its ending; empty past the end.
    pub fn line(&self, line: u32) -> &'a str {
        let start = self.lines.start(line);
        self.text
            .get(start..start + self.lines.get(line).len())
            .unwrap_or_default()
    }

    pub fn offset(&self, position: Position) -> usize {
        let (line, mut units) = (self.line(position.line), 0);
        let reached = line.char_indices().find(|(_, c)| {
            units += self.encoding.width(*c);
            units > position.character as usize
        });
        self.lines.start(position.line) + reached.map_or(line.len(), |(column, _)| column)
    }

    fn position(&self, line: u32, column: usize) -> Position {
        let before = self
            .line(line)
            .char_indices()
            .take_while(|(at, _)| *at < column);
        Position::new(
            line,
            before.map(|(_, c)| self.encoding.width(c)).sum::<usize>() as u32,
        )
    }

    pub fn end_of(&self, line: u32) -> Position {
        self.position(line, usize::MAX)
    }

    /// The range of some bytes of one line.
    pub fn range(&self, line: u32, columns: Bytes<usize>) -> Range {
        Range::new(
            self.position(line, columns.start),
            self.position(line, columns.end),
        )
    }

    /// From the first of `lines` to the end of the last, without the indentation.
    pub fn span(&self, lines: &Bytes<u32>) -> Range {
        let first = self.line(lines.start);
        let start = self.position(lines.start, first.len() - first.trim_start().len());
        Range::new(
            start,
            self.end_of(lines.end.saturating_sub(1).max(lines.start)),
        )
    }
}

/// Whether a cursor at `position` is in `range`; its end counts.
pub fn touches(range: Range, position: Position) -> bool {
    (range.start..=range.end).contains(&position)
}
