//! A change against the fixes that came before it: the files and functions it touches, and the lines it undoes.

mod file;
mod from_diff;
mod source;

use std::cmp::Reverse;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::frame::{Frame, truncate};
use super::risk::{MissingPartner, missing_partners};
use crate::history::Scope;
use crate::ledger::{FixedFile, View, fixed_lines};
use crate::model::text::count;
use crate::model::{Completeness, Id};
pub use file::{ChangedFile, Overlap};
pub use source::Source;

#[derive(Serialize, JsonSchema)]
pub struct Review {
    /// The commit that the change starts from, and whose history is counted.
    pub base: Option<Id>,
    pub files_changed: usize,
    /// Distinct fixes to the changed files.
    pub fix_count: usize,
    /// Lines that the change replaces or deletes, and that a counted fix wrote.
    pub overlap_lines: usize,
    /// How many of the changed files are bug magnets.
    pub magnets: usize,
    /// The totals in one sentence.
    pub summary: String,
    #[serde(flatten)]
    pub frame: Frame,
    /// By overlap, then by count.
    pub files: Vec<ChangedFile>,
    /// Files that usually change with these and are not in the change, the most usual first.
    pub missing_partners: Vec<MissingPartner>,
    pub truncated: bool,
}

impl Review {
    /// Keeps at most `limit` items in each list; the totals stay whole.
    pub fn cut(mut self, limit: usize) -> Review {
        self.truncated |=
            truncate(&mut self.files, limit) | truncate(&mut self.missing_partners, limit);
        for file in &mut self.files {
            self.truncated |= truncate(&mut file.overlaps, limit)
                | truncate(&mut file.symbols, limit)
                | truncate(&mut file.tests, limit);
        }
        self
    }
}

fn summary(view: &View, files: &[ChangedFile], fix_count: usize, overlap_lines: usize) -> String {
    let (clock, fixed) = (
        &view.scope.clock,
        files.iter().filter_map(|file| file.tally),
    );
    let changed = count(files.len(), "changed file");
    let Some(last) = fixed.clone().map(|tally| tally.last_fix()).min() else {
        return format!("{changed}.");
    };
    format!(
        "{} of {changed} had {} in the last {}, last {last}{}. The change replaces or deletes {} that a fix wrote.",
        fixed.count(),
        count(fix_count, "fix"),
        clock.window(),
        clock.as_of_suffix(),
        if overlap_lines == 0 {
            "no line".to_owned()
        } else {
            count(overlap_lines, "line")
        },
    )
}

/// `folder` is the repository path at which the user stands.
pub fn review(scope: &Scope, folder: &str, source: &Source) -> Result<Review> {
    let (base, edited) = source.read(scope, folder)?;
    let view = View::of(base);
    let fixed: Vec<Option<FixedFile<'_>>> = edited
        .iter()
        .map(|file| view.file(file.old_path.as_ref()?))
        .collect();
    let mut found =
        fixed_lines(&view.scope, &fixed.iter().flatten().collect::<Vec<_>>()).into_iter();
    let lines: Vec<_> = fixed
        .iter()
        .map(|file| file.as_ref().and_then(|_| found.next()).unwrap_or_default())
        .collect();
    let mut files: Vec<ChangedFile> = (&edited, &fixed, &lines)
        .into_par_iter()
        .map(|(edited, fixed, lines)| ChangedFile::of(&view.scope, edited, fixed.as_ref(), lines))
        .collect();
    let rank = |file: &ChangedFile| {
        Reverse((
            file.overlap_lines,
            file.tally.map(|tally| (tally.count(), tally.last_fix_at())),
        ))
    };
    files.sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| a.path.cmp(&b.path)));

    let fixes = fixed.iter().flatten().flat_map(|file| &file.fixes);
    let fix_count = fixes.map(|fix| fix.group).collect::<FxHashSet<_>>().len();
    let overlap_lines = files.iter().map(|file| file.overlap_lines).sum();
    let why = match files.first() {
        None => Some(source.why_empty().to_owned()),
        _ if edited.iter().all(|file| file.old_path.is_none()) => {
            Some("A new file has no fixes.".to_owned())
        }
        Some(_) => (fix_count == 0).then(|| view.why_empty("the changed files")),
    };
    let misfits: usize = edited.iter().map(|file| file.misfits).sum();
    let misfit = (misfits > 0).then(|| {
        format!(
            "Left out: {} that did not apply; name the commit that the diff starts from with --rev.",
            count(misfits, "hunk")
        )
    });
    let history = if scope.repo().missing().is_empty() {
        view.completeness()
    } else {
        Completeness::Partial
    };
    let changed: Vec<&str> = edited
        .iter()
        .filter_map(|file| file.old_path.as_deref())
        .collect();
    Ok(Review {
        base: view.scope.head.as_ref().map(|head| head.id),
        files_changed: files.len(),
        fix_count,
        overlap_lines,
        magnets: files.iter().filter_map(|file| file.tally?.magnet()).count(),
        summary: summary(&view, &files, fix_count, overlap_lines),
        frame: Frame::new(&view.scope.clock, history)
            .noting(misfit)
            .noting(why),
        files,
        missing_partners: missing_partners(&view.scope, &changed),
        truncated: false,
    })
}
