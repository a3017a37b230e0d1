//! Tries a structural rule on the functions that a fix touched, before and after the fix.

use std::ops::{AddAssign, Range};

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::ast_grep::RuleNames;
use super::comparison::{FileComparison, with_near_rows};
use super::nodes::{overlaps, rows};
use super::rule::StructuralRule;
use super::source::SourceTree;

/// How often a rule matches in the functions that a fix touched.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RuleTrial {
    /// The matches before the fix.
    pub before: usize,
    /// The matches after the fix.
    pub after: usize,
    /// The matches before the fix that lie on or near a line which it changed.
    pub near_change: usize,
}

impl RuleTrial {
    /// Whether the fix took away something that the rule flags.
    pub fn is_repair(&self) -> bool {
        self.near_change > 0 && self.after < self.before
    }
}

impl AddAssign for RuleTrial {
    fn add_assign(&mut self, other: RuleTrial) {
        self.before += other.before;
        self.after += other.after;
        self.near_change += other.near_change;
    }
}

/// The nodes of the touched functions in both versions, collected once for many trials.
pub struct TouchedFunctions<'t> {
    comparison: &'t FileComparison<'t>,
    old_nodes: Vec<Node<'t>>,
    new_nodes: Vec<Node<'t>>,
}

impl<'t> TouchedFunctions<'t> {
    pub fn of(comparison: &'t FileComparison<'t>) -> TouchedFunctions<'t> {
        let mut old_rows = Vec::new();
        let mut new_rows = Vec::new();
        for hunk in &comparison.hunks {
            // A hunk that only adds lines touches a function in the new version alone, but the
            // function must be searched in both.
            let mut names = function_names(&comparison.old, &hunk.old);
            names.extend(function_names(&comparison.new, &hunk.new));
            names.dedup();
            old_rows.extend(rows_to_search(&comparison.old, &hunk.old, &names));
            new_rows.extend(rows_to_search(&comparison.new, &hunk.new, &names));
        }
        TouchedFunctions {
            comparison,
            old_nodes: nodes_starting_in(&comparison.old, &old_rows),
            new_nodes: nodes_starting_in(&comparison.new, &new_rows),
        }
    }

    /// Only the nodes whose text holds `needle`, which makes each trial quicker.
    pub fn containing(&self, needle: &str) -> TouchedFunctions<'t> {
        TouchedFunctions {
            comparison: self.comparison,
            old_nodes: nodes_containing(&self.comparison.old, &self.old_nodes, needle),
            new_nodes: nodes_containing(&self.comparison.new, &self.new_nodes, needle),
        }
    }

    /// `None` when the rule flags nothing near the change, and so has no bearing on the fix.
    pub fn try_rule(&self, rule: &StructuralRule, names: &RuleNames) -> Option<RuleTrial> {
        let before = rule.matches_among(&self.comparison.old, &self.old_nodes, names);
        let near_change = before
            .iter()
            .filter(|node| self.comparison.is_near_change(**node))
            .count();
        if near_change == 0 {
            return None;
        }
        let after = rule.matches_among(&self.comparison.new, &self.new_nodes, names);
        Some(RuleTrial {
            before: before.len(),
            after: after.len(),
            near_change,
        })
    }
}

/// The qualified name of the function around each of the lines.
fn function_names<'s>(source: &'s SourceTree<'_>, rows: &Range<u32>) -> Vec<&'s str> {
    rows.clone()
        .filter_map(|row| source.function_at(row))
        .map(|function| function.qualified_name.as_str())
        .collect()
}

/// The lines of a hunk and of the named functions. For a hunk outside any function, they are the
/// lines near it.
fn rows_to_search(source: &SourceTree<'_>, hunk: &Range<u32>, names: &[&str]) -> Vec<Range<u32>> {
    if names.is_empty() {
        return vec![with_near_rows(hunk)];
    }
    let mut ranges = vec![hunk.clone()];
    for symbol in &source.outline().symbols {
        if names.contains(&symbol.qualified_name.as_str()) {
            ranges.push(symbol.start_line..symbol.end_line + 1);
        }
    }
    ranges
}

fn nodes_starting_in<'t>(source: &'t SourceTree<'t>, ranges: &[Range<u32>]) -> Vec<Node<'t>> {
    let mut nodes = source.code_nodes(|node| {
        let node_rows = rows(node);
        ranges.iter().any(|range| overlaps(range, &node_rows))
    });
    nodes.retain(|node| {
        let first_row = rows(*node).start;
        ranges.iter().any(|range| range.contains(&first_row))
    });
    nodes
}

fn nodes_containing<'t>(
    source: &SourceTree<'_>,
    nodes: &[Node<'t>],
    needle: &str,
) -> Vec<Node<'t>> {
    // The nodes are in the order of the text, outer before inner. When one lacks the needle, so do
    // all that start before its end.
    let mut skip_until = 0;
    let mut found = Vec::new();
    for &node in nodes {
        if node.start_byte() < skip_until {
            continue;
        }
        if source.text_contains(node, needle) {
            found.push(node);
        } else {
            skip_until = node.end_byte();
        }
    }
    found
}
