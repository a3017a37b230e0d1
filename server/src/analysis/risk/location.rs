//! Identifies a file or a function within one commit.

use crate::model::Symbol;

/// A file, or a function of it. Locations sort by path, then by position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CodeLocation<'a> {
    pub path: &'a str,
    /// `None` for the whole file.
    pub function: Option<NamePosition>,
}

/// Where a symbol's name is. Unlike the name, this tells overloaded functions apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NamePosition {
    pub line: u32,
    pub column: u32,
}

impl<'a> CodeLocation<'a> {
    pub fn file(path: &'a str) -> CodeLocation<'a> {
        CodeLocation {
            path,
            function: None,
        }
    }

    pub fn function(path: &'a str, position: NamePosition) -> CodeLocation<'a> {
        CodeLocation {
            path,
            function: Some(position),
        }
    }
}

impl NamePosition {
    pub fn of(symbol: &Symbol) -> NamePosition {
        NamePosition {
            line: symbol.line,
            column: symbol.column,
        }
    }
}
