//! Collects the cuts, and groups the boundaries between statements into runs that can be cut.
//!
//! The text from one boundary to a later one on the same [`Level`] holds whole statements and
//! nothing to keep, so it can go.
//!
//! A *cut* is a range of bytes that is left out before the file is parsed.

use std::ops::Range;

/// Where a statement lies. Two are siblings with nothing to keep between them if all this is equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Level {
    pub indent: usize,
    /// How many brackets are open.
    pub depth: usize,
    /// The number of the innermost `#if` branch, counted from the top of the file; 0 outside all.
    pub branch: u32,
    /// How many of the ranges to keep lie before it.
    pub kept_before: usize,
}

/// The start of a line that follows a statement. Comments belong to the statement below them.
#[derive(Clone, Copy)]
pub struct Boundary {
    pub offset: usize,
    pub level: Level,
}

/// The siblings between the first and the latest boundary on one level.
struct SiblingRun {
    level: Level,
    bytes: Range<usize>,
}

#[derive(Default)]
pub struct CutCollector {
    /// The runs that may yet grow, the innermost last.
    open_runs: Vec<SiblingRun>,
    cuts: Vec<Range<usize>>,
}

impl CutCollector {
    pub fn cut(&mut self, bytes: Range<usize>) {
        if !bytes.is_empty() {
            self.cuts.push(bytes);
        }
    }

    /// Extends the innermost run to the boundary, or starts a run there if its level is another.
    pub fn add_boundary(&mut self, boundary: Boundary) {
        let Boundary { offset, level } = boundary;
        if let Some(run) = self.open_runs.last_mut()
            && run.level == level
        {
            run.bytes.end = offset;
            return;
        }
        self.close_runs(|run| {
            run.indent >= level.indent && run.depth >= level.depth && run.branch >= level.branch
        });
        self.open_runs.push(SiblingRun {
            level,
            bytes: offset..offset,
        });
    }

    /// Cuts the open runs, from the innermost outwards, for as long as their level has ended.
    pub fn close_runs(&mut self, has_ended: impl Fn(&Level) -> bool) {
        while let Some(run) = self.open_runs.pop_if(|run| has_ended(&run.level)) {
            self.cut(run.bytes);
        }
    }

    /// All cuts in order, with those that overlap or touch made one.
    pub fn finish(mut self) -> Vec<Range<usize>> {
        self.close_runs(|_| true);
        self.cuts.sort_unstable_by_key(|cut| cut.start);
        let mut merged: Vec<Range<usize>> = Vec::new();
        for cut in self.cuts {
            match merged.last_mut() {
                Some(last) if cut.start <= last.end => last.end = last.end.max(cut.end),
                _ => merged.push(cut),
            }
        }
        merged
    }
}
