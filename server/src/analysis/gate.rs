//! The conditions under which the review of a change fails a commit or a CI run.

use super::change::ChangeReview;
use crate::model::text::count;

// These doc comments are also the help of `--fail-on`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Gate {
    /// The change undoes a fix, and does not acknowledge that
    Undo,
    /// A changed file is a bug magnet
    Magnet,
    /// The change replaces or deletes a line that a fix wrote
    Overlap,
}

impl Gate {
    /// The gate's name and why the change trips it, if it does.
    pub fn why_tripped(self, review: &ChangeReview) -> Option<String> {
        match self {
            Gate::Undo if review.unacknowledged_count > 0 => Some(format!(
                "undo: the change undoes {} ({})",
                count(review.unacknowledged_count, "fix"),
                review.unacknowledged_hashes().join(", ")
            )),
            Gate::Magnet if review.magnets > 0 => Some(format!(
                "magnet: the change touches {}",
                count(review.magnets, "bug magnet")
            )),
            Gate::Overlap if review.overlap_lines > 0 => Some(format!(
                "overlap: the change replaces or deletes {} that a fix wrote",
                count(review.overlap_lines, "line")
            )),
            Gate::Undo | Gate::Magnet | Gate::Overlap => None,
        }
    }
}
