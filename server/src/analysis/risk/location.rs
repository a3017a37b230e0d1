//! Identifies a file or a function within one commit.

use crate::model::NamePosition;

/// A file, or a function of it. Locations sort by path, then by position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CodeLocation<'a> {
    pub path: &'a str,
    /// `None` for the whole file.
    pub function: Option<NamePosition>,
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
