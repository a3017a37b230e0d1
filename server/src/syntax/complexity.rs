//! Estimates how tangled each function is, from the language's query in `queries/complexity`.
//!
//! That query marks nodes as:
//!
//! - `@decision`: adds a path through the code
//! - `@default`: takes one back, for the arm that every other arm falls to
//! - `@nests`: what it holds lies one level deeper
//! - `@statement`, or `@block` for a node whose children are statements

use std::cmp::Reverse;
use std::ops::Range;

use tree_sitter::{Node, Query, QueryCursor, StreamingIterator};

use super::Language;
use super::outline::Outline;
use super::parse::Parsed;
use crate::diff::Lines;
use crate::model::{Complexity, Limit, Measured, Measures};

#[derive(Clone, Copy)]
enum Mark {
    Decision,
    Default,
    Nests,
    Statements(u32),
}

/// `else if` continues a chain; it does not deepen it.
fn continues_chain(node: Node<'_>, text: &[u8]) -> bool {
    let before = text.get(..node.start_byte()).unwrap_or_default();
    let gap = before
        .iter()
        .rev()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count();
    node.kind().starts_with("if_") && before[..before.len() - gap].ends_with(b"else")
}

fn statements_in(block: Node<'_>) -> u32 {
    let mut cursor = block.walk();
    block
        .named_children(&mut cursor)
        .filter(|child| !child.is_extra())
        .count() as u32
}

/// What the query marks, outer before inner.
fn marks(query: &Query, parsed: &Parsed<'_>) -> Vec<(Range<usize>, Mark)> {
    let mut marks = Vec::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, parsed.tree.root_node(), &*parsed.text);
    while let Some(matched) = matches.next() {
        for capture in matched.captures() {
            let mark = match query.capture_names()[capture.index as usize] {
                "decision" => Mark::Decision,
                "default" => Mark::Default,
                "nests" if !continues_chain(capture.node, &parsed.text) => Mark::Nests,
                "statement" => Mark::Statements(1),
                "block" => Mark::Statements(statements_in(capture.node)),
                _ => continue,
            };
            marks.push((capture.node.byte_range(), mark));
        }
    }
    marks.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
    marks
}

/// The running counts of one symbol, or of the code between symbols.
#[derive(Default)]
struct Counter {
    branches: i64,
    statements: u32,
    nesting: u32,
    /// Where each open level ends.
    levels: Vec<usize>,
}

impl Counter {
    fn add(&mut self, range: &Range<usize>, mark: Mark) {
        match mark {
            Mark::Decision => self.branches += 1,
            Mark::Default => self.branches -= 1,
            Mark::Statements(count) => self.statements += count,
            Mark::Nests => {
                while self.levels.pop_if(|end| *end <= range.start).is_some() {}
                self.levels.push(range.end);
                self.nesting = self.nesting.max(self.levels.len() as u32);
            }
        }
    }

    fn complexity(&self) -> Complexity {
        Complexity {
            cyclomatic: self.branches.max(0) as u32 + 1,
            statements: self.statements,
            nesting: self.nesting,
        }
    }
}

/// A counter for each symbol of the outline, and a last one for the code between them.
fn count(outline: &Outline, marks: &[(Range<usize>, Mark)], lines: &Lines<'_>) -> Vec<Counter> {
    let loose = outline.symbols.len();
    let mut counters: Vec<Counter> = (0..=loose).map(|_| Counter::default()).collect();
    let mut waiting = (0..loose)
        .filter(|index| outline.symbols[*index].kind.holds_fixes())
        .peekable();
    // A symbol's code starts after its name: the statement that declares it belongs to the code around it.
    let name_at = |index: usize| {
        lines.start(outline.symbols[index].line) + outline.symbols[index].column as usize
    };
    let mut open: Vec<usize> = Vec::new();
    for (range, mark) in marks
        .iter()
        .filter(|(range, _)| !outline.is_test(range.start))
    {
        open.extend(std::iter::from_fn(|| {
            waiting.next_if(|index| name_at(*index) < range.start)
        }));
        while open
            .pop_if(|index| outline.ranges[*index].end <= range.start)
            .is_some()
        {}
        // In `const f = () => …` the closure is the function, not a level inside it.
        let is_itself = |index: &usize| {
            let rest = lines.text.get(range.end..outline.ranges[*index].end);
            let is_last = rest.is_some_and(|rest| rest.iter().all(|byte| b"); ".contains(byte)));
            is_last && counters[*index].nesting == 0 && counters[*index].statements == 0
        };
        if !(matches!(mark, Mark::Nests) && open.last().is_some_and(is_itself)) {
            counters[open.last().copied().unwrap_or(loose)].add(range, *mark);
        }
    }
    counters
}

/// The complexity of a file and of each of its symbols, tests aside. A closure counts for the function around it.
pub fn measure(path: &str, text: &[u8]) -> Result<Measures, Limit> {
    let language = Language::of_text(path, text).ok_or(Limit::NoGrammar)?;
    let lines = Lines::new(text);
    let parsed = Parsed::new(language, &lines, &[])?;
    let outline = Outline::of(&parsed)?;
    let marks = marks(language.complexity_query().ok_or(Limit::Failed)?, &parsed);
    let counters = count(&outline, &marks, &lines);

    let whole = counters
        .iter()
        .map(Counter::complexity)
        .fold(Complexity::STRAIGHT, Complexity::with);
    let span = |range: &Range<usize>| {
        lines.line_at(range.end.saturating_sub(1)) + 1 - lines.line_at(range.start)
    };
    let test_lines: u32 = outline
        .tests
        .iter()
        .filter(|range| !range.is_empty())
        .map(span)
        .sum();
    let mut symbols: Vec<Measured> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (symbol, counter) in outline.symbols.into_iter().zip(&counters) {
        if symbol.is_test || !symbol.kind.holds_fixes() {
            continue;
        }
        while open
            .pop_if(|outer| symbols[*outer].symbol.bytes.end <= symbol.bytes.start)
            .is_some()
        {}
        if let Some(outer) = open.last() {
            symbols[*outer].lines = symbols[*outer]
                .lines
                .saturating_sub(symbol.line_count())
                .max(1);
        }
        open.push(symbols.len());
        symbols.push(Measured {
            lines: symbol.line_count(),
            complexity: counter.complexity(),
            symbol,
        });
    }
    Ok(Measures {
        lines: lines.count().saturating_sub(test_lines),
        complexity: whole,
        symbols,
    })
}
