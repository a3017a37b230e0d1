//! Runs a language's query over a tree, and collects what it marks.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, QueryCursor, QueryMatch, StreamingIterator};

use super::lexer::find_word;
use super::parse::Parsed;
use super::{Language, declarator};
use crate::model::{Kind, Limit};

/// A node marked as a symbol. Ranges are offsets in the parsed text.
pub struct Declaration {
    pub kind: Kind,
    /// With decorators, attributes and `export`.
    pub extent: Range<usize>,
    pub parts: Parts,
    node: usize,
    pattern: usize,
}

#[derive(Default)]
pub struct Parts {
    pub name: Range<usize>,
    /// The name may hold its owners: `A::f`, `a.b`.
    pub is_qualified: bool,
    pub owner: Option<Range<usize>>,
    pub signature: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Captures {
    /// In order of their start, outer before inner.
    pub declarations: Vec<Declaration>,
    /// Node ids.
    pub docstrings: FxHashSet<usize>,
    /// In order, and not nested.
    pub tests: Vec<Range<usize>>,
}

fn kind_of(capture: &str) -> Option<Kind> {
    Some(match capture {
        "function" => Kind::Function,
        "method" => Kind::Method,
        "macro" => Kind::Macro,
        "class" => Kind::Class,
        "struct" => Kind::Struct,
        "enum" => Kind::Enum,
        "interface" => Kind::Interface,
        "trait" => Kind::Trait,
        "module" => Kind::Module,
        "type" => Kind::Type,
        "extension" => Kind::Extension,
        "scope" => Kind::Scope,
        _ => return None,
    })
}

fn is_comment(node: &Node<'_>) -> bool {
    node.kind().contains("comment")
}

/// The attribute at `node`, with the other attributes and the item that it applies to.
fn with_next_item(node: Node<'_>, language: &Language) -> Range<usize> {
    let is_filler = |node: &Node<'_>| is_comment(node) || language.attached.contains(&node.kind());
    let mut following = std::iter::successors(Some(node), Node::next_named_sibling);
    let item = following.find(|node| !is_filler(node)).unwrap_or(node);
    // A field's or a variant's comma is its sibling.
    let last = item
        .next_sibling()
        .filter(|next| next.kind() == ",")
        .unwrap_or(item);
    extent(item, language).start.min(node.start_byte())..last.end_byte()
}

/// Where the code of `node` ends. An indented block also takes in the comments below it.
fn code_end(mut node: Node<'_>) -> usize {
    let mut cursor = node.walk();
    while let Some(last) = node
        .children(&mut cursor)
        .filter(|child| !is_comment(child))
        .last()
    {
        if last.kind().contains("string") {
            return last.end_byte();
        }
        node = last;
    }
    node.end_byte()
}

/// A declaration with everything that belongs to it: decorators, attributes, `export`.
fn extent(mut node: Node<'_>, language: &Language) -> Range<usize> {
    let wraps = |parent: &Node<'_>, child: &Node<'_>| {
        let mut cursor = parent.walk();
        let alike = |other: &Node<'_>| other.kind_id() == child.kind_id();
        language.wrappers.contains(&parent.kind())
            && parent.named_children(&mut cursor).filter(alike).count() == 1
    };
    while !language.wrappers.is_empty()
        && let Some(parent) = node.parent().filter(|parent| wraps(parent, &node))
    {
        node = parent;
    }
    if language.attached.is_empty() {
        return node.start_byte()..if language.style.indented {
            code_end(node)
        } else {
            node.end_byte()
        };
    }
    let earlier = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let attached = earlier
        .filter(|node| !is_comment(node))
        .take_while(|node| language.attached.contains(&node.kind()));
    attached.last().unwrap_or(node).start_byte()..node.end_byte()
}

/// Where a declaration starts, with the annotations or the macros on its line that the parser did not see.
fn with_hidden(parsed: &Parsed<'_>, kind: Kind, start: usize) -> usize {
    if let Ok(at) = parsed
        .annotations
        .binary_search_by_key(&start, |range| range.end)
    {
        return parsed.annotations[at].start;
    }
    if !parsed.language.preprocessed || kind != Kind::Function {
        return start;
    }
    let line = parsed.text[start.saturating_sub(200)..start]
        .rsplit(|byte| *byte == b'\n')
        .next();
    let before = line.unwrap_or_default().trim_ascii_start();
    if before.iter().any(|byte| b";{}:".contains(byte)) {
        start
    } else {
        start - before.len()
    }
}

/// The parents of the language's keywords. Going straight to them is several times faster than a search of the tree.
fn keyword_parents<'t>(parsed: &'t Parsed<'_>) -> Vec<Node<'t>> {
    let places = parsed
        .language
        .keywords
        .iter()
        .flat_map(|word| find_word(&parsed.text, word.as_bytes()));
    let mut places: Vec<usize> = places.collect();
    places.sort_unstable();
    let (mut cursor, mut path, mut parents) = (parsed.tree.walk(), Vec::new(), Vec::new());
    for at in places {
        while cursor.node().end_byte() <= at {
            let has_moved =
                cursor.goto_next_sibling() || path.pop().is_some() && cursor.goto_parent();
            if !has_moved {
                return parents;
            }
        }
        let mut node = cursor.node();
        while cursor.goto_first_child_for_byte(at).is_some() {
            path.push(std::mem::replace(&mut node, cursor.node()));
        }
        parents.extend(path.last().filter(|_| node.start_byte() == at));
    }
    parents
}

impl Captures {
    pub fn of(parsed: &Parsed<'_>) -> Result<Captures, Limit> {
        let (language, query) = (
            parsed.language,
            parsed.language.query().ok_or(Limit::Failed)?,
        );
        let mut found = Captures {
            tests: parsed.tests.clone(),
            ..Captures::default()
        };
        let (mut values, mut parameters) =
            (FxHashSet::default(), FxHashMap::<usize, Vec<_>>::default());
        let mut cursor = QueryCursor::new();
        let roots = if language.keywords.is_empty() {
            vec![parsed.tree.root_node()]
        } else {
            cursor.set_max_start_depth(Some(0));
            keyword_parents(parsed)
        };
        let mut take = |matched: &QueryMatch<'_, '_>| {
            let (mut symbol, mut parts) = (None, Parts::default());
            for capture in matched.captures() {
                let (node, range) = (capture.node, capture.node.byte_range());
                match query.capture_names()[capture.index as usize] {
                    "name" if parts.name.is_empty() => parts.name = range,
                    "name" => parts.name.end = range.end,
                    "declarator" => {
                        let (name, signature) = declarator::unwrap(node);
                        (parts.name, parts.is_qualified) = (name.byte_range(), true);
                        parts.signature.extend(signature);
                    }
                    "owner" => parts.owner = Some(range),
                    "signature" => parts.signature.push(range),
                    "parameter" => parameters
                        .entry(node.parent().unwrap_or(node).id())
                        .or_default()
                        .push(range),
                    "value" => _ = values.insert(node.id()),
                    "comment" => _ = found.docstrings.insert(node.id()),
                    "test" => found.tests.push(range),
                    "test.next" => found.tests.push(with_next_item(node, language)),
                    "test.parent" => found.tests.push(node.parent().unwrap_or(node).byte_range()),
                    other => symbol = kind_of(other).map(|kind| (node, kind)).or(symbol),
                }
            }
            if let Some((node, kind)) = symbol.filter(|_| !parts.name.is_empty()) {
                let (mut extent, pattern) = (extent(node, language), matched.pattern_index);
                extent.start = with_hidden(parsed, kind, extent.start);
                found.declarations.push(Declaration {
                    kind,
                    extent,
                    parts,
                    node: node.id(),
                    pattern,
                });
            }
        };
        for root in roots {
            cursor
                .matches(query, root, &*parsed.text)
                .for_each(&mut take);
        }
        found
            .tests
            .sort_unstable_by_key(|range| (range.start, Reverse(range.end)));
        found.tests.dedup_by(|inner, outer| inner.end <= outer.end);
        found.declarations.sort_by_key(|one| {
            (
                one.extent.start,
                Reverse(one.extent.end),
                one.node,
                one.pattern,
            )
        });
        found.declarations.dedup_by_key(|one| one.node);
        found.declarations.retain(|one| !values.contains(&one.node));
        for one in &mut found.declarations {
            one.parts
                .signature
                .extend(parameters.remove(&one.node).unwrap_or_default());
        }
        Ok(found)
    }
}
