//! A message's verdict, in a form that can be stored and completed with the diff later.
//!
//! A *candidate* is a commit that is taken for a fix, before other rules look at what it changed.

use serde::{Deserialize, Serialize};

use super::diff_size::DiffSize;
use super::scoring;

/// Whether a commit is a candidate, as far as its message can tell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MessageVerdict {
    /// The commit is a candidate, whatever its diff.
    Candidate,
    /// The commit is no candidate, whatever its diff.
    NoCandidate,
    /// The message has this score, in log odds, and the diff may tip it.
    Unclear(f32),
    /// "Fix the build". That is a candidate unless it edits product code, which it then only
    /// makes compile.
    FixesBuild,
}

impl MessageVerdict {
    /// `Candidate` or `NoCandidate`: the verdict of a message that leaves nothing to the diff.
    pub(crate) fn settled(is_candidate: bool) -> MessageVerdict {
        if is_candidate {
            MessageVerdict::Candidate
        } else {
            MessageVerdict::NoCandidate
        }
    }

    /// Whether the commit is a candidate. Without a diff, the message alone decides.
    pub fn is_candidate(self, diff: Option<&DiffSize>) -> bool {
        match (self, diff) {
            (MessageVerdict::Candidate, _) => true,
            (MessageVerdict::NoCandidate, _) => false,
            (MessageVerdict::FixesBuild, None) => true,
            (MessageVerdict::FixesBuild, Some(diff)) => diff.product_files == 0,
            (MessageVerdict::Unclear(score), None) => score >= 0.0,
            (MessageVerdict::Unclear(score), Some(diff)) => {
                score + scoring::score(scoring::diff_inputs(score, diff)) >= 0.0
            }
        }
    }

    /// Whether no diff could change the verdict.
    pub fn is_clear(self) -> bool {
        matches!(
            self,
            MessageVerdict::Candidate | MessageVerdict::NoCandidate
        )
    }

    /// Whether the commit is a candidate whatever its diff.
    pub fn is_clear_candidate(self) -> bool {
        self == MessageVerdict::Candidate
    }

    /// Whether some diff would make the commit a candidate.
    pub fn may_be_candidate(self) -> bool {
        self != MessageVerdict::NoCandidate
    }

    /// Whether the verdict depends on the diff's lines, beyond which files it changes.
    pub fn needs_lines(self, diff: &DiffSize) -> bool {
        match self {
            MessageVerdict::Unclear(score) => scoring::may_lines_tip(score, diff),
            _ => false,
        }
    }
}
