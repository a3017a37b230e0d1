//! Runs a language's query for symbols over a tree, and collects what it marks.
//!
//! [`crate::languages::Language::symbols_query`] says what each capture means.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, QueryCursor, QueryMatch, StreamingIterator};

use super::extent::{self, MarkedAttributes};
use super::parse::Parsed;
use super::queries::symbols_query;
use crate::languages::c::declarator::Declarator;
use crate::languages::found::{FoundName, FoundSymbol};
use crate::languages::lexer::find_word;
use crate::model::SymbolKind;

/// What the query marked. All ranges are offsets in the parsed text.
pub struct Captures {
    /// The declarations in order of their start, outer before inner.
    pub declarations: Vec<Declaration>,
    /// The ids of the nodes that are docstrings.
    pub docstrings: FxHashSet<usize>,
    /// The ids of the nodes that are marked `@value`.
    pub values: FxHashSet<usize>,
    /// The ranges of test code, in order and not nested.
    pub tests: Vec<Range<usize>>,
}

/// A node that is marked as a symbol.
pub struct Declaration {
    pub kind: SymbolKind,
    /// The bytes of the declaration, with its decorators, attributes and `export`.
    pub extent: Range<usize>,
    pub parts: DeclarationParts,
    node_id: usize,
    /// The position in the query of the pattern that marked it.
    pattern_index: usize,
}

#[derive(Default)]
pub struct DeclarationParts {
    pub name: Range<usize>,
    /// Whether the name may hold its owners, as in `A::f` and `a.b`.
    pub is_qualified: bool,
    /// Whether `name` is what a function is passed to, and not its own.
    pub is_callee: bool,
    pub label: Option<Range<usize>>,
    /// The finished name, where the language's own code made it. `name` is then only its place.
    pub composed_name: Option<String>,
    /// Whether it is a symbol only outside all functions.
    is_callback: bool,
    /// The ids of the nodes that are this same symbol.
    values: Vec<usize>,
    pub owner: Option<Range<usize>>,
    /// What the language writes between the owner and the name, if not its usual separator.
    pub separator: Option<&'static str>,
    pub signature: Vec<Range<usize>>,
    /// How many parameters it has, if it is one clause of a function.
    pub clause_arity: Option<usize>,
}

impl Captures {
    pub fn of(parsed: &Parsed<'_>) -> Captures {
        let mut cursor = QueryCursor::new();
        let roots = if parsed.language.quirks.declaration_keywords.is_empty() {
            vec![parsed.tree.root_node()]
        } else {
            cursor.set_max_start_depth(Some(0));
            parents_of_keywords(parsed)
        };
        let query = symbols_query(parsed.language);
        let mut collector = CaptureCollector {
            tests: parsed.tests.clone(),
            ..CaptureCollector::default()
        };
        for root in roots {
            let mut matches = cursor.matches(query, root, &*parsed.text);
            while let Some(matched) = matches.next() {
                collector.add_match(parsed, matched, query.capture_names());
            }
        }
        if let Some(find_symbols) = parsed.language.quirks.find_symbols {
            for symbol in find_symbols(parsed.tree.root_node(), &parsed.text) {
                collector.add_found(parsed, symbol);
            }
        }
        collector.finish()
    }
}

/// The nodes that have one of the language's declaration keywords as a child. Searching the text
/// for `fn` and going straight to its node is several times faster than a search of the tree.
fn parents_of_keywords<'t>(parsed: &'t Parsed<'_>) -> Vec<Node<'t>> {
    let mut offsets = Vec::new();
    for keyword in parsed.language.quirks.declaration_keywords {
        offsets.extend(find_word(&parsed.text, keyword.as_bytes()));
    }
    offsets.sort_unstable();

    let mut parents = Vec::new();
    let mut cursor = parsed.tree.walk();
    let mut ancestors = Vec::new();
    for offset in offsets {
        // Move on and up, to the first node that ends after the offset.
        while cursor.node().end_byte() <= offset {
            if cursor.goto_next_sibling() {
                continue;
            }
            if !cursor.goto_parent() {
                return parents;
            }
            ancestors.pop();
        }
        // Move down to its leaf.
        let mut node = cursor.node();
        while cursor.goto_first_child_for_byte(offset).is_some() {
            ancestors.push(node);
            node = cursor.node();
        }
        // A leaf that starts elsewhere is a comment or a string that mentions the word.
        if node.start_byte() == offset
            && let Some(parent) = ancestors.last()
        {
            parents.push(*parent);
        }
    }
    parents
}

/// The captures so far, in the order in which the query found them.
#[derive(Default)]
struct CaptureCollector {
    declarations: Vec<Declaration>,
    docstrings: FxHashSet<usize>,
    tests: Vec<Range<usize>>,
    /// Each `@parameter`, by the id of its parent.
    parameters: FxHashMap<usize, Vec<Range<usize>>>,
    attributes: MarkedAttributes,
}

impl CaptureCollector {
    fn add_match(&mut self, parsed: &Parsed<'_>, matched: &QueryMatch<'_, '_>, names: &[&str]) {
        let mut symbol = None;
        let mut parts = DeclarationParts::default();
        for capture in matched.captures() {
            let name = names[capture.index as usize];
            if let Some(kind) = symbol_kind(name) {
                symbol = Some((capture.node, kind));
            } else {
                self.add_capture(parsed, name, capture.node, &mut parts);
            }
        }
        if let Some((node, kind)) = symbol
            && !parts.name.is_empty()
        {
            parts.separator = separator_of_pattern(parsed, matched.pattern_index);
            self.declarations.push(Declaration {
                kind,
                extent: extent::of_symbol(parsed, node, kind),
                parts,
                node_id: node.id(),
                pattern_index: matched.pattern_index,
            });
        }
    }

    fn add_capture(
        &mut self,
        parsed: &Parsed<'_>,
        capture_name: &str,
        node: Node<'_>,
        parts: &mut DeclarationParts,
    ) {
        let range = node.byte_range();
        match capture_name {
            "name" if parts.name.is_empty() => parts.name = range,
            "name" => parts.name.end = range.end,
            "qualified_name" => {
                parts.name = range;
                parts.is_qualified = true;
            }
            "callee" if parts.name.is_empty() => {
                parts.name = range;
                parts.is_callee = true;
            }
            "callee" => parts.name.end = range.end,
            "label" => parts.label = Some(range),
            "callback" => parts.is_callback = true,
            "declarator" => {
                let declarator = Declarator::read(node);
                parts.name = declarator.name;
                parts.is_qualified = true;
                parts.signature.extend(declarator.signature);
            }
            "owner" => parts.owner = Some(range),
            "signature" => parts.signature.push(range),
            "parameter" => {
                let parent = node.parent().unwrap_or(node);
                self.parameters.entry(parent.id()).or_default().push(range);
            }
            "clause" => {
                let mut cursor = node.walk();
                let children = node.named_children(&mut cursor);
                parts.clause_arity = Some(children.filter(|child| !child.is_extra()).count());
            }
            "attribute" => self.attributes.add(node, parsed.language),
            "value" => parts.values.push(node.id()),
            // After a syntax error, the node may have swallowed the code below it.
            "comment" if node.has_error() => {}
            "comment" => {
                self.docstrings.insert(node.id());
            }
            "test" => self.tests.push(range),
            "test.next" => {
                let test = extent::of_attribute_and_item(node, parsed.language);
                self.tests.push(test);
            }
            "test.parent" => self.tests.push(node.parent().unwrap_or(node).byte_range()),
            _ => {} // Only a predicate needs it.
        }
    }

    fn add_found(&mut self, parsed: &Parsed<'_>, symbol: FoundSymbol<'_>) {
        let mut parts = DeclarationParts {
            values: symbol.values.iter().map(Node::id).collect(),
            ..DeclarationParts::default()
        };
        match symbol.name {
            FoundName::Bare(name) => parts.name = name,
            FoundName::Qualified(name) => {
                parts.name = name;
                parts.is_qualified = true;
            }
            FoundName::Member { name, separator } => {
                parts.name = name;
                parts.separator = Some(separator);
            }
            FoundName::Composed { name, place } => {
                parts.name = place;
                parts.composed_name = Some(name);
            }
        }
        let mut extent = extent::of_symbol(parsed, symbol.node, symbol.kind);
        extent.start = symbol.start.unwrap_or(extent.start);
        self.declarations.push(Declaration {
            kind: symbol.kind,
            extent,
            parts,
            node_id: symbol.node.id(),
            pattern_index: usize::MAX,
        });
    }

    fn finish(mut self) -> Captures {
        let mut tests = self.tests;
        tests.sort_unstable_by_key(|test| (test.start, Reverse(test.end)));
        tests.dedup_by(|later, earlier| later.end <= earlier.end);

        let mut declarations = self.declarations;
        for declaration in &mut declarations {
            let extent = &mut declaration.extent;
            extent.start = self.attributes.start_of(extent.start, &self.docstrings);
        }
        // Of the patterns that mark one node, the first in the query wins.
        declarations.sort_by_key(|declaration| {
            let Range { start, end } = declaration.extent;
            (
                start,
                Reverse(end),
                declaration.node_id,
                declaration.pattern_index,
            )
        });
        drop_callbacks_in_functions(&mut declarations);
        let mut values: FxHashSet<usize> = FxHashSet::default();
        for declaration in &declarations {
            values.extend(&declaration.parts.values);
        }
        declarations.dedup_by_key(|declaration| declaration.node_id);
        declarations.retain(|declaration| !values.contains(&declaration.node_id));
        for declaration in &mut declarations {
            if let Some(parameters) = self.parameters.remove(&declaration.node_id) {
                declaration.parts.signature.extend(parameters);
            }
        }
        Captures {
            declarations,
            docstrings: self.docstrings,
            values,
            tests,
        }
    }
}

/// Drops what is marked `@callback` and lies in a function. The `declarations` are in order.
fn drop_callbacks_in_functions(declarations: &mut Vec<Declaration>) {
    let mut function_id = 0;
    let mut function_end = 0;
    declarations.retain(|declaration| {
        if declaration.extent.start < function_end {
            return !declaration.parts.is_callback || declaration.node_id == function_id;
        }
        if declaration.kind.is_callable() {
            function_id = declaration.node_id;
            function_end = declaration.extent.end;
        }
        true
    });
}

/// What a pattern says with `(#set! separator "#")`.
fn separator_of_pattern(parsed: &Parsed<'_>, pattern_index: usize) -> Option<&'static str> {
    let settings = symbols_query(parsed.language).property_settings(pattern_index);
    let setting = settings.iter().find(|own| &*own.key == "separator")?;
    setting.value.as_deref()
}

fn symbol_kind(capture_name: &str) -> Option<SymbolKind> {
    match capture_name {
        "function" => Some(SymbolKind::Function),
        "method" => Some(SymbolKind::Method),
        "macro" => Some(SymbolKind::Macro),
        "class" => Some(SymbolKind::Class),
        "struct" => Some(SymbolKind::Struct),
        "enum" => Some(SymbolKind::Enum),
        "interface" => Some(SymbolKind::Interface),
        "trait" => Some(SymbolKind::Trait),
        "module" => Some(SymbolKind::Module),
        "type" => Some(SymbolKind::Type),
        "extension" => Some(SymbolKind::Extension),
        "scope" => Some(SymbolKind::Scope),
        _ => None,
    }
}
