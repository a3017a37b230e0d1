//! Applies every rule to the candidates, so that each fix of shipped code counts exactly once.
//!
//! A *candidate* is a commit that claims to be a fix; a rule may still keep it from counting. A
//! *sweep* is a commit too wide to say anything about one file, such as a reformatting.

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::copies::group_copies;
use super::files_to_read::FilesToRead;
use super::repairs::narrow_to_shipped_code;
use super::reverts::{add_unnamed_reverts, reverted_commits};
use super::ruling::{DropReason, Ruling};
use super::sweeps::sweep_reason;
use crate::history::{FileEdit, Node};

/// Rules on each of `nodes`, which are candidates, parents before children. Each is judged by
/// `files` alone.
pub fn rule(candidates: &Candidates<'_>, nodes: &[Node], files: FilesToRead<'_>) -> Vec<Ruling> {
    let history = candidates.history();
    let mut rulings = history.map_parallel(nodes, |node| rule_alone(candidates, node, files));
    let mut reverted = reverted_commits(history);
    add_unnamed_reverts(history, &rulings, &mut reverted);
    for copies in group_copies(history, &rulings) {
        keep_one_copy(candidates, &mut rulings, &copies, &reverted);
    }
    for ruling in &rulings {
        let commit = history.commit(ruling.node).id;
        tracing::trace!(%commit, dropped = ?ruling.dropped, "ruled on a candidate");
    }
    rulings
}

/// The ruling on one candidate, before reverts and copies are looked for.
fn rule_alone(candidates: &Candidates<'_>, node: Node, files: FilesToRead<'_>) -> Ruling {
    match edits_to_shipped_code(candidates, node, files) {
        Ok(edits) => Ruling {
            node,
            edits,
            dropped: None,
        },
        Err(reason) => Ruling {
            node,
            edits: Vec::new(),
            dropped: Some(reason),
        },
    }
}

/// A candidate's edits to code from before its own branch, or the reason why it does not count.
fn edits_to_shipped_code(
    candidates: &Candidates<'_>,
    node: Node,
    files: FilesToRead<'_>,
) -> Result<Vec<FileEdit>, DropReason> {
    let history = candidates.history();
    let commit = history.commit(node);
    let changes = history
        .changes_with_renames(node)
        .ok_or(DropReason::ChangesMissing)?;
    let is_forced = candidates.is_forced(node);
    if !is_forced && let Some(sweep) = sweep_reason(history.scope, commit, &changes) {
        return Err(DropReason::Sweep(sweep));
    }
    let mut edits = history.code_edits(node, &changes, files.only_paths());
    if edits.is_empty() {
        return Err(DropReason::NoExistingCode);
    }
    if !is_forced {
        edits = edits
            .into_iter()
            .filter_map(|edit| narrow_to_shipped_code(candidates, edit))
            .collect();
    }
    if edits.is_empty() {
        return Err(DropReason::RepairsOwnBranch);
    }
    Ok(edits)
}

/// Lets the oldest of `copies` count that was not reverted, and drops the others. They are indexes
/// in `rulings`, oldest first. Most fixes are their own only copy.
fn keep_one_copy(
    candidates: &Candidates<'_>,
    rulings: &mut [Ruling],
    copies: &[usize],
    reverted: &FxHashMap<Node, Node>,
) {
    let graph = &candidates.history().graph;
    let mut reverts = Vec::new();
    for &index in copies {
        if let Some(revert) = reverted.get(&rulings[index].node) {
            reverts.push(*revert);
        }
    }
    let mut original = None;
    for &index in copies {
        let ruling = &mut rulings[index];
        if !candidates.is_forced(ruling.node) {
            // Reverting one copy takes out every copy that is in the revert's history.
            if let Some(revert) = reverts
                .iter()
                .find(|revert| graph.reaches(**revert, ruling.node))
            {
                ruling.dropped = Some(DropReason::RevertedBy(*revert));
            } else if let Some(original) = original {
                ruling.dropped = Some(DropReason::CopyOf(original));
            }
        }
        if original.is_none() && ruling.counts() {
            original = Some(ruling.node);
        }
    }
}
