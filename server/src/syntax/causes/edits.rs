//! Names what a change did: a guard added, a call removed, `<=` turned into `<`.

use std::ops::Range;

use serde::Deserialize;
use tree_sitter::Node;

use super::comparison::{Side, novel};
use super::source::{is_word, rows};
use super::{Comparison, decisions, swaps};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EditKind {
    /// A new branch that leaves the function or loop; the text is its condition.
    GuardAdded,
    /// A new branch with new code.
    BranchAdded,
    /// A new condition around code that was there.
    WrapAdded,
    /// A new branch on the result of a call that was there.
    ResultChecked,
    /// One more operand in a condition.
    TestAdded,
    ConditionChanged,
    ConditionRemoved,
    /// A `case`, a `match` arm or an `else`.
    ArmAdded,
    /// A `catch` or `except`, new or changed.
    HandlerAdded,
    HandlerRemoved,
    /// A `finally`, `defer`, `with` or `delete`.
    CleanupAdded,
    AwaitAdded,
    /// Rust's `?`.
    PropagateAdded,
    /// `?.`
    OptionalAdded,
    CastAdded,
    CastRemoved,
    IndexRemoved,
    CallAdded,
    CallRemoved,
    /// One name for another, not as a rename; the text is `old → new`.
    NameSwapped,
    /// A few tokens for others, separated by spaces; the text is `old → new`.
    TokensSwapped,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub kind: EditKind,
    pub text: String,
    /// For a new test: the old code from there on, with `§` for each name that the test is about.
    pub usage: String,
    pub old: Range<u32>,
    pub new: Range<u32>,
}

impl Edit {
    pub(super) fn new(kind: EditKind, text: String, old: Range<u32>, new: Range<u32>) -> Edit {
        Edit {
            kind,
            text,
            usage: String::new(),
            old,
            new,
        }
    }
}

/// The edits of one file, and the lines of product code that really differ: not those moved or indented anew.
#[derive(Debug, Default)]
pub struct Edits {
    pub list: Vec<Edit>,
    removed: Vec<u32>,
    added: Vec<u32>,
}

impl Edits {
    pub fn size(&self) -> usize {
        self.removed.len() + self.added.len()
    }

    pub fn removed(&self) -> usize {
        self.removed.len()
    }

    /// How many of the changed lines some edits account for.
    pub fn explained_by(&self, edits: &[&Edit]) -> usize {
        let removed = self
            .removed
            .iter()
            .filter(|row| edits.iter().any(|edit| edit.old.contains(row)));
        removed.count()
            + self
                .added
                .iter()
                .filter(|row| edits.iter().any(|edit| edit.new.contains(row)))
                .count()
    }
}

const ADDED: [(&str, EditKind); 7] = [
    ("arm", EditKind::ArmAdded),
    ("handler", EditKind::HandlerAdded),
    ("cleanup", EditKind::CleanupAdded),
    ("await", EditKind::AwaitAdded),
    ("propagate", EditKind::PropagateAdded),
    ("optional", EditKind::OptionalAdded),
    ("cast", EditKind::CastAdded),
];
const REMOVED: [(&str, EditKind); 3] = [
    ("handler", EditKind::HandlerRemoved),
    ("cast", EditKind::CastRemoved),
    ("index", EditKind::IndexRemoved),
];

/// The nodes of a role that start on a changed line, keyed by what makes one the same in both versions.
fn with_role<'t>(side: &Side<'t>, role: &str) -> Vec<(String, Node<'t>)> {
    let key = |node: Node<'t>| match role {
        "arm" | "handler" => {
            let text = side.source.text(node);
            let head = text.lines().next().unwrap_or_default();
            head.split("=>")
                .next()
                .unwrap_or(head)
                .trim_end_matches([' ', '{'])
                .to_owned()
        }
        "cast" => node
            .child_by_field_name("type")
            .map(|to| side.source.line_of(to))
            .unwrap_or_default(),
        _ => String::new(),
    };
    let is_changed = |node: &Node<'t>| {
        // `?` and `.await` come last.
        let ends = [rows(*node).start, rows(*node).end.saturating_sub(1)];
        let ends = &ends[..if matches!(role, "propagate" | "await") {
            2
        } else {
            1
        }];
        ends.iter().any(|row| side.hunk(&(*row..row + 1)).is_some())
    };
    let nodes = side
        .nodes
        .iter()
        .copied()
        .filter(|node| side.source.family.is(*node, role))
        .filter(is_changed);
    nodes.map(|node| (key(node), node)).collect()
}

fn code_lines(side: &Side<'_>) -> Vec<(String, u32)> {
    let mut lines: Vec<(String, u32, bool)> = Vec::new();
    for token in side.tokens() {
        let (text, row) = (side.source.text(token), rows(token).start);
        if lines.last().is_none_or(|line| line.1 != row) {
            lines.push((String::new(), row, false));
        }
        if let Some(line) = lines.last_mut().filter(|_| !matches!(&*text, "{" | "}")) {
            line.0 += &text;
            line.2 |= text.contains(is_word) && !matches!(&*text, "else" | "try");
        }
    }
    lines
        .into_iter()
        .filter(|line| line.2)
        .map(|line| (line.0, line.1))
        .collect()
}

impl Comparison<'_> {
    pub fn edits(&self) -> Edits {
        let (old, new) = self.sides();
        let mut list = decisions::edits(self, &old, &new);
        list.extend(swaps::edits(&old, &new));
        // What was there before is accounted for along with what took its place.
        let across = |ours: &Side<'_>, theirs: &Side<'_>, node| {
            ours.hunk(&rows(node))
                .map_or(0..0, |hunk| theirs.changed[hunk].clone())
        };
        let added = |kind, node| {
            Edit::new(
                kind,
                new.source.line_of(node),
                across(&new, &old, node),
                rows(node),
            )
        };
        let removed = |kind, node| {
            Edit::new(
                kind,
                old.source.line_of(node),
                rows(node),
                across(&old, &new, node),
            )
        };
        for (role, kind) in ADDED {
            let found = novel(&with_role(&new, role), &with_role(&old, role));
            // `?.` alone says nothing: show what it is part of.
            let shown = |node| {
                if role == "optional" {
                    Node::parent(&node).unwrap_or(node)
                } else {
                    node
                }
            };
            list.extend(found.into_iter().map(|(_, node)| added(kind, shown(node))));
        }
        for (role, kind) in REMOVED {
            let found = novel(&with_role(&old, role), &with_role(&new, role));
            list.extend(found.into_iter().map(|(_, node)| removed(kind, node)));
        }
        let (before, after) = (old.calls(), new.calls());
        let named = |edit: Edit, name: String| Edit {
            text: name,
            usage: edit.text.clone(),
            ..edit
        };
        list.extend(
            novel(&after, &before)
                .into_iter()
                .map(|(name, node)| named(added(EditKind::CallAdded, node), name)),
        );
        list.extend(
            novel(&before, &after)
                .into_iter()
                .map(|(name, node)| named(removed(EditKind::CallRemoved, node), name)),
        );
        let (before, after) = (code_lines(&old), code_lines(&new));
        let only = |ours: &[(String, u32)], theirs| {
            novel(ours, theirs).into_iter().map(|line| line.1).collect()
        };
        Edits {
            list,
            removed: only(&before, &after),
            added: only(&after, &before),
        }
    }
}
