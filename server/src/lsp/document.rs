//! One buffer: its text, where it belongs, and its counts placed in that text.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent, Uri};

use super::marks::{Breach, Marks};
use super::position::{Encoding, Grid, touches};
use super::{page, uri};
use crate::model::{Symbol, Tally};

/// A file of a repository.
#[derive(Clone, PartialEq, Eq)]
pub struct Home {
    pub root: PathBuf,
    pub path: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Editor {
        version: i32,
    },
    /// The editor asked about a file that it has not opened.
    Disk {
        modified: Option<SystemTime>,
    },
}

pub struct Document {
    pub uri: Uri,
    pub source: Source,
    /// The file whose repository it needs: its own, or the one that a fix-history page is about.
    pub file: Option<PathBuf>,
    /// For a fix-history page, the file that it is about.
    pub page_of: Option<Uri>,
    pub home: Option<Home>,
    /// Where the text undoes a fix; `None` until the indexer has looked at this text with these marks.
    pub breaches: Option<Vec<Breach>>,
    pub shows_hints: bool,
    text: Arc<String>,
    encoding: Encoding,
    marks: Option<Arc<Marks>>,
    layout: OnceCell<Option<Layout>>,
}

/// A fixed file's counts at their places in the buffer.
pub struct Layout {
    pub marks: Arc<Marks>,
    /// The end of the first line. The file's Hints sit there, which leaves the rest of that line to the hover.
    pub corner: Range,
    pub functions: Vec<Function>,
}

/// A fixed function, method or type in the buffer.
pub struct Function {
    /// Its index in the marks' symbols.
    pub index: usize,
    pub symbol: Symbol,
    pub tally: Tally,
    pub name: Range,
    pub line_end: Position,
}

/// The symbol's name; while that is being retyped, the word in its place.
fn name_range(grid: &Grid<'_>, symbol: &Symbol) -> Range {
    let (line, column) = (grid.line(symbol.line), symbol.column as usize);
    let nearest = line
        .match_indices(&symbol.name)
        .map(|(at, _)| at)
        .min_by_key(|at| at.abs_diff(column));
    let word = || {
        line.get(column..)
            .unwrap_or("")
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
    };
    let (start, length) = nearest.map_or_else(
        || (column, word().map_or(0, str::len)),
        |at| (at, symbol.name.len()),
    );
    grid.range(symbol.line, start..start + length)
}

impl Layout {
    fn of(marks: &Arc<Marks>, text: &str, encoding: Encoding) -> Layout {
        let grid = Grid::new(text, encoding);
        let function = |(index, symbol): (usize, Symbol)| {
            let (name, line_end) = (name_range(&grid, &symbol), grid.end_of(symbol.line));
            Some(Function {
                index,
                tally: marks.symbols.get(index)?.1,
                symbol,
                name,
                line_end,
            })
        };
        let mut functions: Vec<Function> =
            marks.place(text).into_iter().filter_map(function).collect();
        functions.sort_by_key(|function| function.name.start);
        let first = grid.line(0);
        let tail = first
            .char_indices()
            .skip(1)
            .map(|(at, _)| at)
            .find(|at| at + 3 >= first.len());
        Layout {
            marks: marks.clone(),
            corner: grid.range(0, tail.unwrap_or(0)..first.len()),
            functions,
        }
    }

    pub fn named_at(&self, position: Position) -> Option<&Function> {
        self.functions
            .iter()
            .find(|function| touches(function.name, position))
    }

    /// Of those whose name is on the line, the last that starts by `position`, else the first.
    pub fn declared_at(&self, position: Position) -> Option<&Function> {
        let on_line = || {
            self.functions
                .iter()
                .filter(|function| function.symbol.line == position.line)
        };
        on_line()
            .rfind(|function| function.name.start <= position)
            .or(on_line().next())
    }

    /// The one declared at `position`, else the innermost around it.
    pub fn around(&self, position: Position) -> Option<&Function> {
        let holders = self
            .functions
            .iter()
            .filter(|function| function.symbol.contains_line(position.line));
        self.declared_at(position)
            .or(holders.min_by_key(|function| function.symbol.line_count()))
    }

    pub fn most_fixed(&self) -> Option<&Function> {
        self.functions
            .iter()
            .find(|function| Some(function.index) == self.marks.top)
    }
}

impl Document {
    pub fn new(uri: Uri, text: String, source: Source, encoding: Encoding) -> Document {
        let page_of = page::subject(&uri, &text);
        Document {
            file: uri::to_path(page_of.as_ref().unwrap_or(&uri)),
            uri,
            source,
            page_of,
            home: None,
            breaches: None,
            shows_hints: false,
            text: Arc::new(text),
            encoding,
            marks: None,
            layout: OnceCell::new(),
        }
    }

    pub fn text(&self) -> &Arc<String> {
        &self.text
    }

    pub fn grid(&self) -> Grid<'_> {
        Grid::new(&self.text, self.encoding)
    }

    pub fn marks(&self) -> Option<&Arc<Marks>> {
        self.marks.as_ref()
    }

    pub fn set_marks(&mut self, marks: Option<Arc<Marks>>) {
        self.marks = marks.filter(|_| self.page_of.is_none());
        (self.layout, self.breaches) = (OnceCell::new(), None);
    }

    /// `None` for a silent file. Worked out once for each version that is asked about.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout
            .get_or_init(|| Some(Layout::of(self.marks.as_ref()?, &self.text, self.encoding)))
            .as_ref()
    }

    pub fn edit(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        for change in changes {
            let Some(range) = change.range else {
                self.text = Arc::new(change.text);
                continue;
            };
            let grid = self.grid();
            let (start, end) = (grid.offset(range.start), grid.offset(range.end));
            Arc::make_mut(&mut self.text)
                .replace_range(start.min(end)..start.max(end), &change.text);
        }
        (self.source, self.layout, self.breaches) =
            (Source::Editor { version }, OnceCell::new(), None);
    }
}
