//! Tells a fix of shipped code from a repair of lines that the same branch added.
//!
//! A pull request adds a function, and its next commit is "fix the off-by-one". No user ever met
//! that bug, so it does not count. To see this, the branch's earlier changes to the file are
//! replayed, marking the lines that they added.

use super::branch_lines::{BranchLines, FixedCode, LineOrigin, overlaps};
use super::candidates::Candidates;
use crate::history::{FileEdit, History, Node};
use crate::model::{Change, Symbol, SyntaxLimit};
use crate::store::{Keep, Key};

/// Each fix replays all earlier changes of its branch to the file, so the work grows with the
/// square of their number. After this many, the contents are not read.
const MAX_REPLAYED_CHANGES: usize = 100;

/// What an earlier commit of the branch did to the file.
struct BranchChange {
    node: Node,
    change: Change,
    is_candidate: bool,
}

/// Leaves in a fix's edit only the symbols in which it changed shipped code. `None` when it changed
/// no shipped code in this file.
pub(super) fn narrow_to_shipped_code(
    candidates: &Candidates<'_>,
    mut fix: FileEdit,
) -> Option<FileEdit> {
    let history = candidates.history();
    let earlier = earlier_changes_on_branch(candidates, &fix);
    let Some(first) = earlier.first() else {
        return Some(fix);
    };
    let shipped_version = first.change.old;
    if shipped_version == fix.change.new {
        return None; // It puts the file back as it shipped.
    }
    let replayed = if earlier.len() > MAX_REPLAYED_CHANGES {
        Err(SyntaxLimit::Size)
    } else {
        let key = replay_key(history, &earlier, &fix);
        history
            .facts()
            .memo(&key, Keep::Always, || replay(history, &earlier, &fix))
    };
    match replayed {
        Ok(FixedCode::BranchOnly) => None,
        Ok(FixedCode::Shipped(changed)) => {
            fix.symbols
                .retain(|symbol| changed.iter().any(|lines| overlaps(&symbol.old, lines)));
            Some(fix)
        }
        // Without the contents, only a file that the branch created is known to be its own.
        Err(_unreadable) if shipped_version.is_none() => None,
        Err(_unreadable) => Some(fix),
    }
}

/// What the branch did to the file before the fix, through renames, oldest first.
fn earlier_changes_on_branch(candidates: &Candidates<'_>, fix: &FileEdit) -> Vec<BranchChange> {
    let history = candidates.history();
    let Some(branch) = history.branch(fix.node) else {
        return Vec::new();
    };
    let mut changes = Vec::new();
    let mut path = fix.change.old_path().to_owned();
    for &node in branch.unshipped.iter().rev() {
        if node == fix.node || !history.graph.reaches(fix.node, node) {
            continue;
        }
        if let Some(change) = history.change_of(node, &path)
            && change.path == path
        {
            path = change.old_path().to_owned();
            changes.push(BranchChange {
                node,
                change,
                is_candidate: candidates.contains(node),
            });
        }
    }
    changes.reverse();
    changes
}

fn replay_key(history: &History<'_>, earlier: &[BranchChange], fix: &FileEdit) -> Key {
    let mut steps = Vec::new();
    for step in earlier {
        steps.push((
            history.commit(step.node).id,
            &step.change,
            step.is_candidate,
        ));
    }
    Key::new("shipped", &(steps, &fix.change, fix.delta.edits.len()))
}

/// Replays the `earlier` changes, then judges the fix. It fails when a version cannot be read.
fn replay(
    history: &History<'_>,
    earlier: &[BranchChange],
    fix: &FileEdit,
) -> Result<FixedCode, SyntaxLimit> {
    let facts = history.facts();
    let mut lines = BranchLines::default();
    for step in earlier {
        let (old, new) = facts.texts(&step.change)?;
        // Whatever changed between two of the branch's commits was merged in from the base.
        lines.advance_by_others(old);
        let mut fixed = Vec::new();
        if step.is_candidate && step.change.old.is_some() {
            let delta = history.scope.delta(&step.change);
            if let FixedCode::Shipped(changed) = lines.code_fixed_by(&new, &delta) {
                fixed = changed;
            }
        }
        lines.advance_by_branch(new, &fixed);
        mark_created_functions(history, step, fix, &mut lines);
    }
    let (old, new) = facts.texts(&fix.change)?;
    lines.advance_by_others(old);
    Ok(lines.code_fixed_by(&new, &fix.delta))
}

/// Lines alone mislead about a function that is new to the file: one that was moved in has shipped
/// although its lines are new, and a fresh one has not although it may reuse old lines. This
/// corrects the marks of those that `step` created and `fix` goes on to change.
fn mark_created_functions(
    history: &History<'_>,
    step: &BranchChange,
    fix: &FileEdit,
    lines: &mut BranchLines,
) {
    if !adds_declaration_of_fixed_symbol(history, &step.change, fix) {
        return; // It is not worth parsing.
    }
    for edit in &history.scope.delta(&step.change).edits {
        let (None, Some(created)) = (&edit.old, &edit.new) else {
            continue;
        };
        if created.kind.is_callable() && changes_namesake(fix, created) {
            let change = history.as_committed(step.node, &step.change);
            let moves = history
                .facts()
                .moves_into(history.commit(step.node), &change);
            let was_moved_in = moves.iter().any(|moved| moved.new == *created);
            let origin = if was_moved_in {
                LineOrigin::Shipped
            } else {
                LineOrigin::AddedByBranch
            };
            lines.mark_symbol(created, origin);
        }
    }
}

fn adds_declaration_of_fixed_symbol(
    history: &History<'_>,
    change: &Change,
    fix: &FileEdit,
) -> bool {
    let Some(changed) = history.facts().changed_lines(change) else {
        return false;
    };
    fix.symbols
        .iter()
        .any(|symbol| changed.added.binary_search(&symbol.old.declaration).is_ok())
}

fn changes_namesake(fix: &FileEdit, symbol: &Symbol) -> bool {
    fix.symbols
        .iter()
        .any(|changed| changed.old.name == symbol.name)
}
