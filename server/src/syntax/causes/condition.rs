//! Finds the conditions on the changed lines, and takes them apart.
//!
//! The field names that are used here, such as `condition` and `consequence`, are a convention that
//! tree-sitter's grammars share.

use tree_sitter::Node;

use super::changed_code::ChangedCode;
use super::family::NodeRole;
use super::multiset::Keyed;
use super::nodes::{descendants, rows};
use super::source::SourceTree;
use super::vocabulary::VOCABULARY;
use super::words::without_layout;

/// A condition on a changed line.
#[derive(Clone, Copy)]
pub(super) struct ChangedCondition<'t> {
    /// The branch or loop that the condition controls. For a free condition, such as the `a && b`
    /// of `return a && b`, it is the expression itself.
    pub owner: Node<'t>,
    pub expression: Node<'t>,
    /// The index of the diff hunk that the condition lies in.
    pub hunk: usize,
}

impl<'t> ChangedCondition<'t> {
    /// The conditions of branches and loops, and the free ones, each keyed by its text.
    pub fn all_in(code: &ChangedCode<'t>) -> Vec<Keyed<ChangedCondition<'t>>> {
        let mut found: Vec<Keyed<ChangedCondition<'t>>> = Vec::new();
        for &owner in &code.nodes {
            let expression = match controlling_expression(code.source, owner) {
                Some(expression) => expression,
                None if is_logical_operation(owner) && !is_inside_any(owner, &found) => owner,
                None => continue,
            };
            if let Some(hunk) = code.hunk_at(&rows(expression)) {
                found.push(Keyed {
                    key: without_layout(&code.source.text(expression)),
                    item: ChangedCondition {
                        owner,
                        expression,
                        hunk,
                    },
                });
            }
        }
        found
    }

    /// Whether the condition controls no branch or loop, like the `a && b` of `return a && b`.
    pub fn is_free(&self) -> bool {
        self.owner == self.expression
    }

    /// The code that the condition decides to run.
    pub fn body(&self) -> Option<Node<'t>> {
        // Rust's `let … else` has only an alternative.
        for field in ["consequence", "body", "alternative"] {
            if let Some(body) = self.owner.child_by_field_name(field) {
                return Some(body);
            }
        }
        // Python's `a if c else b` has no fields, and its body comes first.
        let first = self.owner.named_child(0)?;
        if first == self.expression {
            return None;
        }
        Some(first)
    }

    pub fn has_else(&self) -> bool {
        let alternative = self.owner.child_by_field_name("alternative");
        alternative.is_some() && alternative != self.body()
    }

    /// The single tests of the condition: `a`, `b` and `c > 1` for `(a || b) && c > 1`.
    pub fn operands(&self, source: &SourceTree<'_>) -> Vec<Node<'t>> {
        let mut nodes = descendants(self.expression, |node| {
            node == self.expression || is_in_group(source, node)
        });
        nodes.retain(|node| !is_group(source, *node) && !source.is_comment(*node));
        nodes
    }

    /// The statement whose result the condition may test: the `err := f()` of Go's
    /// `if err := f(); err != nil`, or else the statement before the branch.
    pub fn preceding_statement(&self, source: &SourceTree<'_>) -> Option<Node<'t>> {
        if let Some(initializer) = self.owner.child_by_field_name("initializer") {
            return Some(initializer);
        }
        let mut statement = self.owner;
        if let Some(parent) = statement.parent()
            && parent.child_count() == 1
            && source.has_role(parent, NodeRole::Wrapper)
        {
            statement = parent;
        }
        let mut earlier = statement.prev_named_sibling()?;
        while source.is_comment(earlier) {
            earlier = earlier.prev_named_sibling()?;
        }
        Some(earlier)
    }
}

/// The condition of a branch or loop, or `None` for any other node.
fn controlling_expression<'t>(source: &SourceTree<'_>, node: Node<'t>) -> Option<Node<'t>> {
    if source.has_role(node, NodeRole::Branch) {
        if let Some(condition) = node.child_by_field_name("condition") {
            return Some(condition);
        }
        // Python has no field for the `c` of `a if c else b`, or of `if c` in a comprehension.
        let position = if node.named_child_count() > 1 { 1 } else { 0 };
        return node.named_child(position);
    }
    if source.has_role(node, NodeRole::Loop) {
        return node.child_by_field_name("condition");
    }
    // In Rust's `let Some(a) = b else { … }`, the pattern decides.
    if source.has_role(node, NodeRole::Statement)
        && node.child_by_field_name("alternative").is_some()
    {
        return node.child_by_field_name("pattern");
    }
    None
}

/// Whether the node joins two tests, as `a && b` and `a or b` do.
fn is_logical_operation(node: Node<'_>) -> bool {
    if node.child_count() < 3 {
        return false;
    }
    node.child(1)
        .is_some_and(|operator| VOCABULARY.logical_operators.contains(operator.kind()))
}

fn is_inside_any(node: Node<'_>, conditions: &[Keyed<ChangedCondition<'_>>]) -> bool {
    conditions.iter().any(|outer| {
        let bytes = outer.item.expression.byte_range();
        bytes.contains(&node.start_byte())
    })
}

/// Whether the node only groups tests, with a logical operator or with parentheses.
fn is_group(source: &SourceTree<'_>, node: Node<'_>) -> bool {
    is_logical_operation(node) || source.has_role(node, NodeRole::Parentheses)
}

fn is_in_group(source: &SourceTree<'_>, node: Node<'_>) -> bool {
    node.is_named() && node.parent().is_some_and(|parent| is_group(source, parent))
}

/// The text of a condition on one line, without the parentheses around it.
pub(super) fn condition_text(source: &SourceTree<'_>, expression: Node<'_>) -> String {
    if source.has_role(expression, NodeRole::Parentheses)
        && let Some(inner) = expression.named_child(0)
    {
        return source.text_on_one_line(inner);
    }
    source.text_on_one_line(expression)
}
