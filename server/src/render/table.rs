//! Tables without borders, aligned by the width that text takes in a terminal.

use comfy_table::{CellAlignment, presets};

use crate::model::text::printable;

const SPACES_BETWEEN_COLUMNS: u16 = 2;

/// A column's title, and the side to which its cells are aligned.
#[derive(Clone, Copy)]
pub enum Heading {
    Left(&'static str),
    Right(&'static str),
}

pub struct Table<const COLUMNS: usize> {
    cells: comfy_table::Table,
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub fn new(headings: [Heading; COLUMNS]) -> Self {
        let mut cells = comfy_table::Table::new();
        cells.load_style(presets::NOTHING);
        cells.set_header(headings.map(Heading::title));
        for (column, heading) in cells.column_iter_mut().zip(headings) {
            column.set_padding((0, SPACES_BETWEEN_COLUMNS));
            column.set_cell_alignment(heading.alignment());
        }
        Table { cells }
    }

    /// Each cell is made safe to print, so it may hold repository text.
    pub fn add_row(&mut self, row: [String; COLUMNS]) {
        self.cells.add_row(row.iter().map(|cell| printable(cell)));
    }

    /// A table without rows has no headings either.
    pub fn text(&self) -> String {
        if self.cells.is_empty() {
            return String::new();
        }
        self.cells.trim_fmt() + "\n"
    }
}

impl Heading {
    fn title(self) -> String {
        let (Heading::Left(title) | Heading::Right(title)) = self;
        title.to_uppercase()
    }

    fn alignment(self) -> CellAlignment {
        match self {
            Heading::Left(_) => CellAlignment::Left,
            Heading::Right(_) => CellAlignment::Right,
        }
    }
}
