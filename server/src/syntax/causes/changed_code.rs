//! The product code on the changed lines of one version of a file.

use std::ops::Range;

use tree_sitter::Node;

use super::multiset::Keyed;
use super::nodes::{overlaps, rows};
use super::source::SourceTree;
use super::words::last_name;

pub(super) struct ChangedCode<'t> {
    pub source: &'t SourceTree<'t>,
    /// The lines of each hunk in this version. Both versions number their hunks alike.
    pub hunk_rows: Vec<Range<u32>>,
    /// The nodes that overlap a hunk, outer before inner.
    pub nodes: Vec<Node<'t>>,
}

impl<'t> ChangedCode<'t> {
    /// Functions that `other_version` lacks are left out. A new one was never broken, and a deleted
    /// one was not repaired.
    pub fn new(
        source: &'t SourceTree<'t>,
        other_version: &SourceTree<'_>,
        hunk_rows: Vec<Range<u32>>,
    ) -> ChangedCode<'t> {
        let left_out = symbols_only_in(source, other_version, &hunk_rows);
        let nodes = source.code_nodes(|node| {
            let node_rows = rows(node);
            hunk_rows.iter().any(|hunk| overlaps(hunk, &node_rows))
                && !left_out.iter().any(|symbol| holds(symbol, node))
        });
        ChangedCode {
            source,
            hunk_rows,
            nodes,
        }
    }

    /// The index of the first hunk that overlaps the lines.
    pub fn hunk_at(&self, rows: &Range<u32>) -> Option<usize> {
        self.hunk_rows.iter().position(|hunk| overlaps(hunk, rows))
    }

    pub fn is_changed(&self, row: u32) -> bool {
        self.hunk_at(&(row..row + 1)).is_some()
    }

    /// The leaves of the tree on the changed lines.
    pub fn tokens(&self) -> impl Iterator<Item = Node<'t>> + '_ {
        self.nodes
            .iter()
            .copied()
            .filter(|node| node.child_count() == 0)
    }

    /// Each call whose name is on a changed line, keyed by that name: `.close` for `a.b.close()`.
    pub fn calls(&self) -> Vec<Keyed<Node<'t>>> {
        let mut calls = Vec::new();
        for &node in &self.nodes {
            let Some(callee) = self.source.callee(node) else {
                continue;
            };
            // In a chain of calls over several lines, the name is on the callee's last line.
            if self.is_changed(rows(callee).end - 1) {
                calls.push(Keyed {
                    key: last_name(&self.source.text(callee)).to_owned(),
                    item: node,
                });
            }
        }
        calls
    }
}

/// The byte ranges of the symbols that are declared on a changed line, and have no namesake in the
/// other version.
fn symbols_only_in(
    source: &SourceTree<'_>,
    other_version: &SourceTree<'_>,
    hunk_rows: &[Range<u32>],
) -> Vec<Range<usize>> {
    let outline = source.outline();
    let other_symbols = &other_version.outline().symbols;
    let mut ranges = Vec::new();
    for (symbol, range) in outline.symbols.iter().zip(&outline.ranges) {
        let is_changed = hunk_rows.iter().any(|hunk| hunk.contains(&symbol.line));
        if is_changed && other_symbols.iter().all(|other| other.name != symbol.name) {
            ranges.push(range.clone());
        }
    }
    ranges
}

fn holds(bytes: &Range<usize>, node: Node<'_>) -> bool {
    bytes.start <= node.start_byte() && node.end_byte() <= bytes.end
}
