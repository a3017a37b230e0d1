//! Where a declaration starts and ends, with all that belongs to it but lies outside its node.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::parse::Parsed;
use crate::languages::{Language, c};
use crate::model::SymbolKind;

/// The bytes of the symbol that `node` declares, with its decorators, attributes and `export`.
pub fn of_symbol(parsed: &Parsed<'_>, node: Node<'_>, kind: SymbolKind) -> Range<usize> {
    let mut extent = of_item(node, parsed.language);
    // Annotations and macros were hidden from the parser, so they are in no node.
    let annotations = &parsed.annotations;
    if let Ok(index) = annotations.binary_search_by_key(&extent.start, |hidden| hidden.end) {
        extent.start = annotations[index].start;
    } else if parsed.language.quirks.has_preprocessor && kind == SymbolKind::Function {
        extent.start = c::functions::start_with_macros(&parsed.text, extent.start);
    }
    extent
}

/// The bytes of an attribute such as `#[test]` together with the item that it applies to.
pub fn of_attribute_and_item(attribute: Node<'_>, language: &Language) -> Range<usize> {
    let item = item_after(attribute, language).unwrap_or(attribute);
    let start = of_item(item, language).start.min(attribute.start_byte());
    // The comma after a field or a variant is its sibling.
    match item.next_sibling() {
        Some(next) if next.kind() == "," => start..next.end_byte(),
        _ => start..item.end_byte(),
    }
}

/// The nodes that a query marks `@attribute`, each by the start of the node that follows it.
#[derive(Default)]
pub struct MarkedAttributes(FxHashMap<usize, MarkedAttribute>);

struct MarkedAttribute {
    node_id: usize,
    start: usize,
}

impl MarkedAttributes {
    pub fn add(&mut self, attribute: Node<'_>, language: &Language) {
        let next = attribute.next_named_sibling();
        if let Some(item) = next.and_then(|next| item_after(next, language)) {
            let marked = MarkedAttribute {
                node_id: attribute.id(),
                start: attribute.start_byte(),
            };
            self.0.insert(item.start_byte(), marked);
        }
    }

    /// Where the declaration at `offset` starts, with its attributes. A docstring may lie among
    /// them, but like any comment it is never the start.
    pub fn start_of(&self, mut offset: usize, docstrings: &FxHashSet<usize>) -> usize {
        let mut start = offset;
        while let Some(attribute) = self.0.get(&offset) {
            offset = attribute.start;
            if !docstrings.contains(&attribute.node_id) {
                start = offset;
            }
        }
        start
    }
}

fn item_after<'t>(attribute: Node<'t>, language: &Language) -> Option<Node<'t>> {
    let mut node = attribute;
    while is_comment(node, language) || language.nodes.attributes.contains(&node.kind()) {
        node = node.next_named_sibling()?;
    }
    Some(node)
}

fn of_item(node: Node<'_>, language: &Language) -> Range<usize> {
    let node = outermost_wrapper(node, language);
    let start = first_attribute(node, language).start_byte();
    if language.style.is_indented {
        start..end_of_code(node, language)
    } else {
        start..node.end_byte()
    }
}

/// Climbs from `f = () => {}` to `export const f = () => {};`. A wrapper that holds several such
/// nodes, as `const f = …, g = …` does, belongs to none of them.
fn outermost_wrapper<'t>(mut node: Node<'t>, language: &Language) -> Node<'t> {
    if language.nodes.wrappers.is_empty() {
        return node; // Finding a node's parent takes a descent from the root.
    }
    while let Some(parent) = node.parent()
        && language.nodes.wrappers.contains(&parent.kind())
        && count_children_of_kind(parent, node.kind_id()) == 1
    {
        node = parent;
    }
    node
}

fn count_children_of_kind(parent: Node<'_>, kind_id: u16) -> usize {
    parent
        .named_children(&mut parent.walk())
        .filter(|child| child.kind_id() == kind_id)
        .count()
}

/// The first of the attributes before `node`, or else `node` itself.
fn first_attribute<'t>(node: Node<'t>, language: &Language) -> Node<'t> {
    if language.nodes.attributes.is_empty() {
        return node; // Finding a node's sibling takes a descent from the root.
    }
    let mut first = node;
    let mut current = node;
    while let Some(earlier) = current.prev_named_sibling() {
        if language.nodes.attributes.contains(&earlier.kind()) {
            first = earlier;
        } else if !is_comment(earlier, language) {
            break;
        }
        current = earlier;
    }
    first
}

/// Where the last code in `node` ends. An indented block also takes in the comments below it,
/// which are more often about what follows.
fn end_of_code(mut node: Node<'_>, language: &Language) -> usize {
    let mut cursor = node.walk();
    while !language.nodes.literals.contains(&node.kind()) {
        let children = node.children(&mut cursor);
        match children
            .filter(|child| !is_comment(*child, language))
            .last()
        {
            Some(last) => node = last,
            None => break,
        }
    }
    node.end_byte()
}

fn is_comment(node: Node<'_>, language: &Language) -> bool {
    language.nodes.comments.contains(&node.kind())
}
