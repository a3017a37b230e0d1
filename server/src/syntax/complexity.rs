//! Estimates how tangled each function is, from the language's query for complexity.
//!
//! [`crate::languages::Language::complexity_query`] says what each capture means.

use std::cmp::Reverse;
use std::ops::Range;

use tree_sitter::{Node, QueryCursor, StreamingIterator};

use super::outline::Outline;
use super::parse::Parsed;
use super::queries::complexity_query;
use crate::diff::Lines;
use crate::languages;
use crate::model::{Complexity, FileMeasures, MeasuredSymbol, Symbol, SyntaxLimit};

/// The complexity of a file and of each of its symbols, tests aside. A closure counts for the
/// function around it.
pub fn measure(path: &str, text: &[u8]) -> Result<FileMeasures, SyntaxLimit> {
    let language = languages::for_text(path, text).ok_or(SyntaxLimit::NoGrammar)?;
    let lines = Lines::new(text);
    let parsed = Parsed::whole(language, &lines)?;
    let outline = Outline::of(&parsed);
    let constructs = find_constructs(&parsed, &outline);
    let counters = count_per_symbol(&constructs, &outline, &lines);
    let whole_file = counters
        .iter()
        .map(ComplexityCounter::complexity)
        .fold(Complexity::STRAIGHT, Complexity::with);
    Ok(FileMeasures {
        lines: lines
            .count()
            .saturating_sub(count_test_lines(&outline, &lines)),
        complexity: whole_file,
        symbols: measured_symbols(outline.symbols, &counters),
    })
}

/// A node that the query marked.
struct Construct {
    bytes: Range<usize>,
    effect: ComplexityEffect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ComplexityEffect {
    AddsPath,
    RemovesPath,
    Nests,
    AddsStatements(u32),
}

/// What the query marks, in order, outer before inner.
fn find_constructs(parsed: &Parsed<'_>, outline: &Outline) -> Vec<Construct> {
    let query = complexity_query(parsed.language);
    let mut constructs = Vec::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, parsed.tree.root_node(), &*parsed.text);
    while let Some(matched) = matches.next() {
        for capture in matched.captures() {
            let effect = match query.capture_names()[capture.index as usize] {
                "decision" => ComplexityEffect::AddsPath,
                "default" => ComplexityEffect::RemovesPath,
                "nests" if outline.values.contains(&capture.node.id()) => continue,
                "nests" if !is_else_if(capture.node, parsed) => ComplexityEffect::Nests,
                "statement" => ComplexityEffect::AddsStatements(1),
                "block" => ComplexityEffect::AddsStatements(count_statements(capture.node)),
                _ => continue,
            };
            constructs.push(Construct {
                bytes: capture.node.byte_range(),
                effect,
            });
        }
    }
    for clause in &outline.later_clauses {
        constructs.push(Construct {
            bytes: clause.clone(),
            effect: ComplexityEffect::AddsPath,
        });
    }
    constructs.sort_by_key(|construct| (construct.bytes.start, Reverse(construct.bytes.end)));
    constructs
}

/// Whether the node is the `if` of `else if`, which continues a chain and does not deepen it.
fn is_else_if(node: Node<'_>, parsed: &Parsed<'_>) -> bool {
    if !parsed.language.nodes.chained_ifs.contains(&node.kind()) {
        return false;
    }
    let mut before = &parsed.text[..node.start_byte()];
    while let [rest @ .., b' ' | b'\t'] = before {
        before = rest;
    }
    before.ends_with(b"else")
}

/// The children of a block, without its comments.
fn count_statements(block: Node<'_>) -> u32 {
    block
        .named_children(&mut block.walk())
        .filter(|child| !child.is_extra())
        .count() as u32
}

/// A counter for each symbol of the outline, and a last one for the code between them.
fn count_per_symbol(
    constructs: &[Construct],
    outline: &Outline,
    lines: &Lines<'_>,
) -> Vec<ComplexityCounter> {
    let symbols = &outline.symbols;
    let mut counters = vec![ComplexityCounter::default(); symbols.len() + 1];
    let mut upcoming = (0..symbols.len())
        .filter(|index| symbols[*index].kind.holds_fixes())
        .peekable();
    let mut enclosing: Vec<usize> = Vec::new();
    for construct in constructs {
        let start = construct.bytes.start;
        if outline.is_test(start) {
            continue;
        }
        // A symbol's code starts after its name. The statement that declares it belongs to the
        // code around it.
        while let Some(index) = upcoming.next_if(|next| name_offset(&symbols[*next], lines) < start)
        {
            enclosing.push(index);
        }
        while let Some(&innermost) = enclosing.last()
            && outline.ranges[innermost].end <= start
        {
            enclosing.pop();
        }
        let Some(&owner) = enclosing.last() else {
            counters[symbols.len()].add(construct);
            continue;
        };
        // In `const f = () => …` the closure is the function, and not a level inside it.
        let is_owner_itself = construct.effect == ComplexityEffect::Nests
            && counters[owner].has_no_body_yet()
            && ends_symbol(construct, &outline.ranges[owner], lines.text);
        if !is_owner_itself {
            counters[owner].add(construct);
        }
    }
    counters
}

fn name_offset(symbol: &Symbol, lines: &Lines<'_>) -> usize {
    lines.start(symbol.line) + symbol.column as usize
}

/// Whether nothing but closing punctuation follows the construct in the symbol.
fn ends_symbol(construct: &Construct, symbol: &Range<usize>, text: &[u8]) -> bool {
    match text.get(construct.bytes.end..symbol.end) {
        Some(rest) => rest.iter().all(|byte| b"); ".contains(byte)),
        None => false,
    }
}

/// The running counts of one symbol, or of the code between symbols.
#[derive(Clone, Default)]
struct ComplexityCounter {
    extra_paths: i64,
    statements: u32,
    deepest_nesting: u32,
    /// Where each open level of nesting ends.
    level_ends: Vec<usize>,
}

impl ComplexityCounter {
    fn add(&mut self, construct: &Construct) {
        match construct.effect {
            ComplexityEffect::AddsPath => self.extra_paths += 1,
            ComplexityEffect::RemovesPath => self.extra_paths -= 1,
            ComplexityEffect::AddsStatements(count) => self.statements += count,
            ComplexityEffect::Nests => {
                while let Some(&end) = self.level_ends.last()
                    && end <= construct.bytes.start
                {
                    self.level_ends.pop();
                }
                self.level_ends.push(construct.bytes.end);
                self.deepest_nesting = self.deepest_nesting.max(self.level_ends.len() as u32);
            }
        }
    }

    fn has_no_body_yet(&self) -> bool {
        self.deepest_nesting == 0 && self.statements == 0
    }

    fn complexity(&self) -> Complexity {
        Complexity {
            cyclomatic: self.extra_paths.max(0) as u32 + 1,
            statements: self.statements,
            nesting: self.deepest_nesting,
        }
    }
}

fn count_test_lines(outline: &Outline, lines: &Lines<'_>) -> u32 {
    let mut count = 0;
    for test in &outline.tests {
        if !test.is_empty() {
            count += lines.line_at(test.end - 1) + 1 - lines.line_at(test.start);
        }
    }
    count
}

/// The product symbols, each with its complexity and the lines that no symbol inside it takes.
fn measured_symbols(symbols: Vec<Symbol>, counters: &[ComplexityCounter]) -> Vec<MeasuredSymbol> {
    let mut measured: Vec<MeasuredSymbol> = Vec::new();
    let mut enclosing: Vec<usize> = Vec::new();
    for (symbol, counter) in symbols.into_iter().zip(counters) {
        if symbol.is_test || !symbol.kind.holds_fixes() {
            continue;
        }
        while let Some(&innermost) = enclosing.last()
            && measured[innermost].symbol.bytes.end <= symbol.bytes.start
        {
            enclosing.pop();
        }
        if let Some(&parent) = enclosing.last() {
            let parent = &mut measured[parent];
            parent.lines = parent.lines.saturating_sub(symbol.line_count()).max(1);
        }
        enclosing.push(measured.len());
        measured.push(MeasuredSymbol {
            lines: symbol.line_count(),
            complexity: counter.complexity(),
            symbol,
        });
    }
    measured
}
