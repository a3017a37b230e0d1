//! Finds the fixes that count, but that a newer commit of their own branch stands for.
//!
//! The commits of one branch are one fix, and each file or symbol shows the newest that edited it.
//! So a commit is shown nowhere if newer ones on its branch edit all that it did.

use super::ruling::Ruling;
use crate::history::{FileEdit, History, Node};

/// The last of the newer commits that together stand for all of `ruling`, if there are such.
pub fn superseded_by(history: &History<'_>, rulings: &[Ruling], ruling: &Ruling) -> Option<Node> {
    let members = history.branch_members(ruling.node);
    let mut last_newer = None;
    let mut newer_edits: Vec<&FileEdit> = Vec::new();
    for other in rulings {
        if other.counts()
            && members.contains(&other.node)
            && is_newer(history, other.node, ruling.node)
        {
            last_newer = Some(other.node);
            newer_edits.extend(&other.edits);
        }
    }
    for edit in &ruling.edits {
        if !is_edited_again(edit, &newer_edits) {
            return None;
        }
    }
    last_newer
}

/// Of two commits with the same time, the later one in the graph is newer.
fn is_newer(history: &History<'_>, node: Node, than: Node) -> bool {
    (history.commit(node).time, node) > (history.commit(than).time, than)
}

/// Whether the `newer` edits hold the file of `edit`, and each symbol that it changed there.
fn is_edited_again(edit: &FileEdit, newer: &[&FileEdit]) -> bool {
    let mut has_file = false;
    let mut changed_again = Vec::new();
    for later in newer {
        if later.change.old_path() == edit.change.path {
            has_file = true;
            changed_again.extend(&later.symbols);
        }
    }
    for symbol in &edit.symbols {
        if !changed_again
            .iter()
            .any(|later| later.old.same_name(&symbol.new))
        {
            return false;
        }
    }
    has_file
}
