//! Finds the constructs that a change added or removed: calls, handlers, awaits, casts and so on.

use std::ops::Range;

use tree_sitter::Node;

use super::changed_code::ChangedCode;
use super::edit::{EditKind, SyntaxEdit};
use super::family::NodeRole;
use super::multiset::{Keyed, surplus};
use super::nodes::rows;
use super::source::SourceTree;

/// For each role of a node, the edit that is reported when such a node is added.
const ADDITIONS: [(NodeRole, EditKind); 7] = [
    (NodeRole::Arm, EditKind::ArmAdded),
    (NodeRole::Handler, EditKind::HandlerAdded),
    (NodeRole::Cleanup, EditKind::CleanupAdded),
    (NodeRole::Await, EditKind::AwaitAdded),
    (NodeRole::Propagate, EditKind::PropagateAdded),
    (NodeRole::Optional, EditKind::OptionalAdded),
    (NodeRole::Cast, EditKind::CastAdded),
];
/// For each role of a node, the edit that is reported when such a node is removed.
const REMOVALS: [(NodeRole, EditKind); 3] = [
    (NodeRole::Handler, EditKind::HandlerRemoved),
    (NodeRole::Cast, EditKind::CastRemoved),
    (NodeRole::Index, EditKind::IndexRemoved),
];

pub(super) fn find<'t>(old: &ChangedCode<'t>, new: &ChangedCode<'t>) -> Vec<SyntaxEdit> {
    let mut edits = Vec::new();
    for (role, kind) in ADDITIONS {
        for added in surplus(&changed_nodes(new, role), &changed_nodes(old, role)) {
            let mut node = added.item;
            if role == NodeRole::Optional {
                // The node is only the `?.`, so show the expression that it is part of.
                node = node.parent().unwrap_or(node);
            }
            edits.push(addition(kind, node, old, new));
        }
    }
    for (role, kind) in REMOVALS {
        for removed in surplus(&changed_nodes(old, role), &changed_nodes(new, role)) {
            edits.push(removal(kind, removed.item, old, new));
        }
    }

    let old_calls = old.calls();
    let new_calls = new.calls();
    for call in surplus(&new_calls, &old_calls) {
        let edit = addition(EditKind::CallAdded, call.item, old, new);
        edits.push(with_call_name(edit, call.key));
    }
    for call in surplus(&old_calls, &new_calls) {
        let edit = removal(EditKind::CallRemoved, call.item, old, new);
        edits.push(with_call_name(edit, call.key));
    }
    edits
}

/// The nodes of a role whose keyword or operator is on a changed line.
fn changed_nodes<'t>(code: &ChangedCode<'t>, role: NodeRole) -> Vec<Keyed<Node<'t>>> {
    // Rust writes `?` and `.await` at the end of an expression.
    let may_be_postfix = matches!(role, NodeRole::Propagate | NodeRole::Await);
    let mut found = Vec::new();
    for &node in &code.nodes {
        if !code.source.has_role(node, role) {
            continue;
        }
        let node_rows = rows(node);
        if code.is_changed(node_rows.start)
            || (may_be_postfix && code.is_changed(node_rows.end - 1))
        {
            found.push(Keyed {
                key: comparison_key(code.source, node, role),
                item: node,
            });
        }
    }
    found
}

/// What makes a node the same one in both versions. For an arm or a handler it is the head, such as
/// `except OSError:`, and for a cast it is the type. Nodes of the other roles are only counted.
fn comparison_key(source: &SourceTree<'_>, node: Node<'_>, role: NodeRole) -> String {
    match role {
        NodeRole::Arm | NodeRole::Handler => {
            let text = source.text(node);
            let first_line = text.lines().next().unwrap_or("");
            let head = first_line.split("=>").next().unwrap_or(first_line);
            head.trim_end_matches([' ', '{']).to_owned()
        }
        NodeRole::Cast => match node.child_by_field_name("type") {
            Some(target_type) => source.text_on_one_line(target_type),
            None => String::new(),
        },
        _ => String::new(),
    }
}

fn addition(
    kind: EditKind,
    new_node: Node<'_>,
    old: &ChangedCode<'_>,
    new: &ChangedCode<'_>,
) -> SyntaxEdit {
    SyntaxEdit {
        kind,
        text: new.source.text_on_one_line(new_node),
        usage: String::new(),
        old_rows: opposite_rows(new_node, new, old),
        new_rows: rows(new_node),
    }
}

fn removal(
    kind: EditKind,
    old_node: Node<'_>,
    old: &ChangedCode<'_>,
    new: &ChangedCode<'_>,
) -> SyntaxEdit {
    SyntaxEdit {
        kind,
        text: old.source.text_on_one_line(old_node),
        usage: String::new(),
        old_rows: rows(old_node),
        new_rows: opposite_rows(old_node, old, new),
    }
}

/// The lines of the node's hunk in the other version. An edit also accounts for the lines that it
/// replaced, or that replaced it.
fn opposite_rows(node: Node<'_>, own: &ChangedCode<'_>, other: &ChangedCode<'_>) -> Range<u32> {
    match own.hunk_at(&rows(node)) {
        Some(hunk) => other.hunk_rows[hunk].clone(),
        None => 0..0,
    }
}

/// The text of a call's edit is the name alone, and the whole call is its usage.
fn with_call_name(mut edit: SyntaxEdit, name: String) -> SyntaxEdit {
    edit.usage = std::mem::replace(&mut edit.text, name);
    edit
}
