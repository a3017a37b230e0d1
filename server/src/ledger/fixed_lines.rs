//! The lines of the head that counted fixes wrote.

use super::fixed_file::FixedFile;
use super::records::{Fix, FixPart};
use crate::history::Scope;
use crate::tracking::{BlameQuery, Suspect, blame};

/// A line of the head's version, and the fix that wrote it.
#[derive(Clone, Copy)]
pub struct FixedLine<'a> {
    /// From 0.
    pub line: u32,
    pub fix: &'a Fix,
    pub part: &'a FixPart,
}

/// For each of `files`, the lines that its fixes wrote, in order. Lines whose history is missing
/// from the clone are left out.
pub fn fixed_lines<'a>(scope: &Scope, files: &[&FixedFile<'a>]) -> Vec<Vec<FixedLine<'a>>> {
    let queries: Vec<BlameQuery<'_>> = files.iter().map(|file| query_for(file)).collect();
    let mut lines_by_file = Vec::new();
    for (file, blamed_lines) in files.iter().zip(blame(scope, &queries)) {
        let mut lines = Vec::new();
        for blamed in blamed_lines {
            let (fix, part) = file.parts[blamed.suspect];
            lines.push(FixedLine {
                line: blamed.line,
                fix,
                part,
            });
        }
        lines_by_file.push(lines);
    }
    lines_by_file
}

/// Asks for the lines of the file's fix commits, the *suspects*, in the order of `file.parts`.
fn query_for<'a>(file: &FixedFile<'a>) -> BlameQuery<'a> {
    let mut suspects = Vec::new();
    for (fix, part) in &file.parts {
        suspects.push(Suspect {
            commit: fix.commit,
            path: &part.change.path,
        });
    }
    BlameQuery {
        path: file.path,
        suspects,
    }
}
