//! The symbols of a syntax tree, found by the language's query.

use std::cmp::Reverse;
use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashSet, FxHasher};
use serde::Serialize;
use tree_sitter::{Node, QueryCursor, StreamingIterator};

use super::lexer::{Class, Lexer, is_word};
use super::parse::Parsed;
use super::similarity::Fingerprint;
use super::{Language, declarator, fold};
use crate::lines::{self, Lines};
use crate::model::{Kind, Limit, Sketch, Symbol, text};

/// What the query found in a tree. Ranges are offsets in the parsed text.
pub struct Outline {
    /// In order of their start, outer before inner, and without sketches.
    pub symbols: Vec<Symbol>,
    pub ranges: Vec<Range<usize>>,
    pub docstrings: FxHashSet<usize>,
    pub tests: Vec<Range<usize>>,
}

#[derive(Default)]
struct Match<'t> {
    node: Option<(Node<'t>, Kind)>,
    pattern: usize,
    name: Option<Node<'t>>,
    is_qualified: bool,
    owner: Option<Node<'t>>,
    signature: Option<Node<'t>>,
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
    extent(item, language).start.min(node.start_byte())..item.end_byte()
}

/// A declaration with everything that belongs to it: decorators, attributes, `export`.
fn extent(mut node: Node<'_>, language: &Language) -> Range<usize> {
    let wraps = |parent: &Node<'_>, child: &Node<'_>| {
        let mut cursor = parent.walk();
        let alike = |other: &Node<'_>| other.kind_id() == child.kind_id();
        language.wrappers.contains(&parent.kind()) && parent.named_children(&mut cursor).filter(alike).count() == 1
    };
    while !language.wrappers.is_empty()
        && let Some(parent) = node.parent().filter(|parent| wraps(parent, &node))
    {
        node = parent;
    }
    if language.attached.is_empty() {
        return node.byte_range();
    }
    let earlier = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let attached = earlier.filter(|node| !is_comment(node)).take_while(|node| language.attached.contains(&node.kind()));
    attached.last().unwrap_or(node).start_byte()..node.end_byte()
}

impl Outline {
    pub fn of(parsed: &Parsed<'_>) -> Result<Outline, Limit> {
        let query = parsed.language.query().ok_or(Limit::Failed)?;
        let mut outline = Outline {
            symbols: Vec::new(),
            ranges: Vec::new(),
            docstrings: FxHashSet::default(),
            tests: parsed.tests.clone(),
        };
        let (mut found, mut values, mut parameters) = (Vec::new(), FxHashSet::default(), Vec::new());
        let mut cursor = QueryCursor::new();
        let mut matches = cursor.matches(query, parsed.tree.root_node(), &*parsed.text);
        while let Some(matched) = matches.next() {
            let mut symbol = Match { pattern: matched.pattern_index, ..Match::default() };
            for capture in matched.captures() {
                let node = capture.node;
                match query.capture_names()[capture.index as usize] {
                    "name" => symbol.name = Some(node),
                    "declarator" => {
                        let (name, signature) = declarator::unwrap(node);
                        (symbol.name, symbol.signature, symbol.is_qualified) = (Some(name), signature, true);
                    }
                    "owner" => symbol.owner = Some(node),
                    "signature" => symbol.signature = Some(node),
                    "parameter" => parameters.extend(node.parent().map(|parent| (parent.id(), node))),
                    "value" => _ = values.insert(node.id()),
                    "comment" => _ = outline.docstrings.insert(node.id()),
                    "test" => outline.tests.push(node.byte_range()),
                    "test.next" => outline.tests.push(with_next_item(node, parsed.language)),
                    "test.parent" => outline.tests.push(node.parent().unwrap_or(node).byte_range()),
                    other => symbol.node = kind_of(other).map(|kind| (node, kind)).or(symbol.node),
                }
            }
            found.extend(symbol.node.map(|(node, _)| (extent(node, parsed.language), node.id(), symbol)));
        }
        outline.tests.sort_unstable_by_key(|range| (range.start, Reverse(range.end)));
        outline.tests.dedup_by(|inner, outer| inner.end <= outer.end);
        found.sort_by_key(|(range, id, symbol)| (range.start, Reverse(range.end), *id, symbol.pattern));
        found.dedup_by_key(|(_, id, _)| *id);
        let mut open = Vec::new();
        for (range, id, symbol) in found.into_iter().filter(|(_, id, _)| !values.contains(id)) {
            let own = parameters.iter().filter(|parameter| parameter.0 == id).map(|parameter| parameter.1);
            let signature: Vec<Node<'_>> = symbol.signature.into_iter().chain(own).collect();
            outline.add(parsed, &mut open, range, &symbol, &signature);
        }
        Ok(outline)
    }

    pub fn is_test(&self, offset: usize) -> bool {
        let before = self.tests.partition_point(|range| range.start <= offset);
        self.tests[..before].last().is_some_and(|range| offset < range.end)
    }

    /// Adds a symbol; `open` holds the indexes of those that it may be nested in.
    fn add(
        &mut self,
        parsed: &Parsed<'_>,
        open: &mut Vec<usize>,
        range: Range<usize>,
        found: &Match<'_>,
        signature: &[Node<'_>],
    ) -> Option<()> {
        let (kind, name_node) = (found.node?.1, found.name.filter(|name| !name.byte_range().is_empty())?);
        while open.pop_if(|index| self.ranges[*index].end <= range.start).is_some() {}
        if parsed.language.preprocessed && kind == Kind::Function {
            self.settle_c_function(parsed, open, &range, found)?;
        }
        let parent = open.last().map(|index| &self.symbols[*index]);
        let read = |node: Node<'_>| String::from_utf8_lossy(parsed.source(node));
        let written = match (found.is_qualified, kind) {
            (false, Kind::Function | Kind::Method) => read(name_node).trim_matches(['"', '\'', '`']).to_owned(),
            _ => declarator::bare(&read(name_node)),
        };
        let owner = found.owner.map(|owner| declarator::bare(&read(owner)));
        let mut parts = if found.is_qualified { declarator::parts(&written) } else { vec![&written[..]] };
        parts.splice(..0, owner.as_deref());
        let name = text::clip(parts.last()?, 200).into_owned();
        let is_member =
            parts.len() > 1 || parent.is_some_and(|parent| !parent.kind.is_callable() && parent.kind != Kind::Scope);
        parts.splice(..0, parent.map(|parent| &parent.qualified_name[..]));

        let mut hasher = FxHasher::default();
        hasher.write_u32(parent.filter(|parent| parent.kind == Kind::Extension).map_or(0, |parent| parent.signature));
        let tokens = signature.iter().flat_map(|node| Lexer::new(parsed.source(*node), &parsed.language.style));
        tokens
            .filter(|token| token.class != Class::Comment && token.text != b",")
            .for_each(|token| hasher.write(token.text));

        // A qualified name ends with the bare one.
        let name_at = memchr::memmem::rfind(parsed.source(name_node), name.as_bytes()).unwrap_or(0);
        let name_at = parsed.real(name_node.start_byte() + name_at);
        let (line, length) = (parsed.lines.line_at(name_at), parsed.text[range.clone()].trim_ascii_end().len().max(1));
        let (start, last) = (parsed.real(range.start), parsed.real(range.start + length - 1));
        self.symbols.push(Symbol {
            qualified_name: text::clip(&parts.join(parsed.language.separator), 600).into_owned(),
            name,
            kind: if kind == Kind::Function && is_member { Kind::Method } else { kind },
            signature: hasher.finish() as u32,
            start_line: parsed.lines.line_at(start),
            line,
            column: (name_at - parsed.lines.start(line)) as u32,
            end_line: parsed.lines.line_at(last),
            bytes: start as u32..last as u32 + 1,
            declaration: lines::hash(parsed.lines.get(line)) as u32,
            sketch: Sketch::default(),
            is_test: self.is_test(name_node.start_byte()),
        });
        open.push(self.ranges.len());
        self.ranges.push(range);
        Some(())
    }

    /// C functions do not nest, and have parameters. `for_each(item) {` is a macro, which gives `None`;
    /// a function at the margin means that errors kept the one before from closing, and ends that one.
    fn settle_c_function(
        &mut self,
        parsed: &Parsed<'_>,
        open: &mut Vec<usize>,
        range: &Range<usize>,
        found: &Match<'_>,
    ) -> Option<()> {
        let name = parsed.source(found.name?);
        let is_keyword = matches!(name, b"if" | b"for" | b"while" | b"switch" | b"else" | b"catch");
        if is_keyword
            || (found.signature.is_none()
                && !found.name?.kind().contains("operator")
                && found.name?.kind() != "qualified_identifier")
        {
            return None;
        }
        let Some(&outer) = open.last().filter(|index| self.symbols[**index].kind.is_callable()) else {
            return Some(());
        };
        let before = &parsed.text[..range.start];
        before.ends_with(b"\n").then_some(())?;
        let end = memchr::memrchr(b'}', before).map_or(range.start, |at| at + 1).max(self.ranges[outer].start + 1);
        let last = parsed.real(end - 1);
        self.ranges[outer].end = end;
        (self.symbols[outer].end_line, self.symbols[outer].bytes.end) = (parsed.lines.line_at(last), last as u32 + 1);
        open.pop().map(drop)
    }
}

/// Completes a symbol that leaves this module.
pub fn sketched(symbol: &Symbol, text: &[u8], language: &Language) -> Symbol {
    let sketch = symbol.kind.holds_fixes().then(|| Fingerprint::of(symbol, text, &language.style).sketch());
    Symbol { sketch: sketch.unwrap_or_default(), ..symbol.clone() }
}

fn symbols(
    language: &'static Language,
    lines: &Lines<'_>,
    cuts: &[Range<u32>],
    wanted: impl Fn(&Symbol) -> bool,
) -> Result<Vec<Symbol>, Limit> {
    let mut parsed = Parsed::new(language, lines, cuts)?;
    if parsed.is_suspect() {
        parsed = Parsed::new(language, lines, &[])?;
    }
    let all = Outline::of(&parsed)?.symbols;
    let kept = all.iter().filter(|symbol| symbol.kind.holds_fixes() && wanted(symbol));
    Ok(kept.map(|symbol| sketched(symbol, lines.text, language)).collect())
}

/// Every function, method and type of a file, in order.
pub fn outline(path: &str, text: &[u8]) -> Result<Vec<Symbol>, Limit> {
    symbols(Language::of_text(path, text).ok_or(Limit::NoGrammar)?, &Lines::new(text), &[], |_| true)
}

/// A symbol to look for in another version of its file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Wanted {
    pub name: String,
    pub declaration: u32,
}

/// The symbols with the wanted names, parsing only around the lines that could declare them.
pub fn locate(path: &str, text: &[u8], wanted: &[Wanted]) -> Result<Vec<Symbol>, Limit> {
    let language = Language::of_text(path, text).ok_or(Limit::NoGrammar)?;
    let lines = Lines::new(text);
    let mut keep: Vec<u32> = Vec::new();
    for Wanted { name, declaration } in wanted {
        // The spacing in `operator <` varies.
        let word =
            name.as_bytes().split(|byte| !is_word(*byte)).find(|word| !word.is_empty()).unwrap_or(name.as_bytes());
        let is_edge = |at: Option<usize>| at.and_then(|at| text.get(at)).is_none_or(|byte| !is_word(*byte));
        let is_whole = |at: &usize| is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len()));
        let mut mentions: Vec<u32> =
            memchr::memmem::find_iter(text, word).filter(is_whole).map(|at| lines.line_at(at)).collect();
        mentions.dedup();
        let declares = |line: &u32| lines::hash(lines.get(*line)) as u32 == *declaration;
        if mentions.iter().any(declares) {
            mentions.retain(declares);
        }
        keep.append(&mut mentions);
    }
    if keep.is_empty() {
        return Ok(Vec::new());
    }
    keep.sort_unstable();
    keep.dedup();
    let cuts = fold::cuts(&lines, language, keep.iter().map(|line| *line..line + 1));
    let names: FxHashSet<&str> = wanted.iter().map(|wanted| &wanted.name[..]).collect();
    symbols(language, &lines, &cuts, |symbol| names.contains(&symbol.name[..]))
}
