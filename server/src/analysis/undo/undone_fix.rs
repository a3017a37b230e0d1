//! What the judgement finds.

use std::ops::Range;

use crate::analysis::overlap::name_fix;
use crate::ledger::Fix;
use crate::model::{Change, Clock};

/// One fix that a change undoes in one file.
#[derive(Clone)]
pub struct UndoneFix {
    pub fix: Fix,
    /// What the fix did to the file, with the paths and blobs of that time.
    pub change: Change,
    /// The file's path after the change.
    pub path: String,
    /// The display name of the function of the first place.
    pub function: Option<String>,
    /// In the order of the file. There is at least one.
    pub places: Vec<UndonePlace>,
    /// The edits to the new text that bring the fix back. They are in order and do not overlap.
    pub restore: Vec<LineEdit>,
}

#[derive(Clone)]
pub struct UndonePlace {
    /// The lines to point at in the new text, from 0. The range is never empty: where lines were
    /// deleted, it is the one that follows them.
    pub lines: Range<u32>,
    pub base_lines: Range<u32>,
    /// The base's lines that are gone.
    pub lost: Vec<String>,
    /// The lines that now stand in their place.
    pub came_back: Vec<String>,
}

#[derive(Clone)]
pub struct LineEdit {
    /// The whole lines to replace, from 0. The range is empty for an insertion.
    pub lines: Range<u32>,
    /// Without line endings.
    pub new_lines: Vec<String>,
}

impl UndoneFix {
    /// For example: This undoes the fix "fix: negative totals" (3f2a9c1d07, 7 months ago); it came
    /// without a test.
    pub fn sentence(&self, clock: &Clock) -> String {
        format!("This undoes {}.", name_fix(&self.fix, clock))
    }
}
