//! The decision on one candidate.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting.

use super::sweeps::Sweep;
use crate::history::{FileEdit, Node};

pub struct Ruling {
    pub node: Node,
    /// What it fixed in each file.
    pub edits: Vec<FileEdit>,
    /// `None` when it counts.
    pub dropped: Option<DropReason>,
}

/// Why a candidate does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropReason {
    /// What it changed is not in this clone.
    ChangesMissing,
    /// The commit is too wide to say anything about one file.
    Sweep(Sweep),
    /// It changes no product code that existed before.
    NoExistingCode,
    /// It only repairs lines that its own branch added.
    RepairsOwnBranch,
    RevertedBy(Node),
    CopyOf(Node),
}

impl Ruling {
    pub fn counts(&self) -> bool {
        self.dropped.is_none()
    }
}
