//! Judges from the branch's code alone whether it has a fix.

use serde::{Deserialize, Serialize};

use super::branch_files::{BranchFile, find_file, find_moved_code};
use super::fork::Fork;
use crate::analysis::undo::presence;
use crate::facts::Facts;
use crate::history::{FileEdit, History};
use crate::model::{Change, Id};
use crate::store::{Keep, Key};
use crate::threads::catch_panic_in;

/// The branch holds the code that a fix repaired if it has the earlier form of one in this many
/// of the changed tokens. A fix to a new feature often touches a line of older code in passing.
const ONE_LACKING_TOKEN_IN: usize = 5;

/// The changed tokens of a fix, by the form that one version of the code has of them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct TokenCounts {
    pub held: usize,
    pub lacking: usize,
    pub absent: usize,
}

/// What the branch's files hold of one commit.
#[derive(Debug, Default)]
pub(super) struct BranchContent {
    at_tip: TokenCounts,
    /// The tokens that have their fixed form at the tip and did not at the merge base. A fix of a
    /// regression often restores what the branch has had all along, which is no backport.
    arrived: usize,
    /// The branch's files that have some of the earlier form.
    pub lacking_paths: Vec<String>,
    /// A file is too large or missing from the clone, or reading it panicked.
    pub is_unreadable: bool,
}

impl BranchContent {
    pub fn of(history: &History<'_>, fork: &Fork, edits: &[FileEdit]) -> BranchContent {
        let mut content = BranchContent::default();
        for edit in edits {
            content.add_edit(history, fork, edit);
        }
        content
    }

    /// Whether more of the fix has come to the branch than is still lacking there.
    pub fn has_arrived(&self) -> bool {
        self.arrived > self.at_tip.lacking
    }

    pub fn has_partly_arrived(&self) -> bool {
        self.arrived > 0
    }

    /// Whether the branch has the code that the fix repaired, in the form from before the fix.
    pub fn is_lacking(&self) -> bool {
        let lacking = self.at_tip.lacking;
        lacking > 0 && !self.has_arrived() && lacking * ONE_LACKING_TOKEN_IN >= self.at_tip.total()
    }

    pub fn has_fixed_form(&self) -> bool {
        self.at_tip.held > self.at_tip.lacking + self.at_tip.absent
    }

    fn add_edit(&mut self, history: &History<'_>, fork: &Fork, edit: &FileEdit) {
        let facts = history.facts();
        let same_file = find_file(history, fork, edit.node, &edit.change);
        let mut counts = match &same_file {
            Some(file) => self.count(facts, &edit.change, &file.path, file.blob),
            None => self.count_as_absent(facts, &edit.change),
        };
        let mut best_file = same_file;
        if counts.absent > counts.held + counts.lacking {
            for file in find_moved_code(history, fork, edit, best_file.as_ref()) {
                let there = self.count(facts, &edit.change, &file.path, file.blob);
                if there.absent < counts.absent {
                    counts = there;
                    best_file = Some(file);
                }
            }
        }
        self.at_tip.add(counts);
        if let Some(file) = best_file {
            self.add_file(facts, &edit.change, file, counts);
        }
    }

    fn add_file(&mut self, facts: &Facts, fix: &Change, file: BranchFile, at_tip: TokenCounts) {
        if at_tip.held > 0 {
            let held_at_base = match file.base_blob {
                Some(blob) => self.count(facts, fix, &file.path, blob).held,
                None => 0,
            };
            self.arrived += at_tip.held.saturating_sub(held_at_base);
        }
        if at_tip.lacking > 0 {
            self.lacking_paths.push(file.path);
        }
    }

    /// The counts for a file that the branch does not have. The fix's own result gives its size.
    fn count_as_absent(&mut self, facts: &Facts, fix: &Change) -> TokenCounts {
        let mut counts = TokenCounts::default();
        if let Some(fixed) = fix.new {
            counts.absent = self.count(facts, fix, &fix.path, fixed).total();
        }
        counts
    }

    fn count(&mut self, facts: &Facts, fix: &Change, path: &str, blob: Id) -> TokenCounts {
        let counts = TokenCounts::of(facts, fix, path, blob);
        self.is_unreadable |= counts.is_none();
        counts.unwrap_or_default()
    }
}

impl TokenCounts {
    /// What the file `blob` has of `fix`. `None` when a text is missing or too large, or after a
    /// panic.
    pub fn of(facts: &Facts, fix: &Change, path: &str, blob: Id) -> Option<TokenCounts> {
        let key = Key::new("presence", &(fix, path, blob));
        facts.memo(&key, Keep::ManyRecent, || {
            let (Ok(text), Ok(_)) = (facts.blob_text(path, blob), facts.texts(fix)) else {
                tracing::debug!("{path} is missing or too large, so a fix is not looked for in it");
                return None;
            };
            let found = catch_panic_in(path, || presence(facts, fix, path, &text))?;
            Some(TokenCounts {
                held: found.held,
                lacking: found.lacking,
                absent: found.absent,
            })
        })
    }

    pub fn add(&mut self, other: TokenCounts) {
        self.held += other.held;
        self.lacking += other.lacking;
        self.absent += other.absent;
    }

    fn total(&self) -> usize {
        self.held + self.lacking + self.absent
    }
}
