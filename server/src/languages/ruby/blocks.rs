//! Finds the blocks and lambdas outside every method, and names each as a developer would.
//!
//! A query could describe them, but with this grammar it would be slow to compile, at every start.

use std::ops::Range;

use tree_sitter::Node;

use crate::languages::found::{self, FoundName, FoundSymbol};
use crate::model::SymbolKind;

/// Calls whose block only groups the blocks inside it, and lends them its name.
const GROUPING_CALLS: &str = "namespace resource resources group segment route_param";
/// Calls whose block is a loop, or a class body by another name, and so is no function. Those
/// that start with `each` need no mention.
const INLINE_CALLS: &str = "map flat_map collect select reject inject reduce times upto loop tap \
    new open glob draw included extended prepended class_methods concerning with_options refine \
    class_eval module_eval instance_eval class_exec silence_warnings";

pub fn find<'t>(root: Node<'t>, text: &[u8]) -> Vec<FoundSymbol<'t>> {
    let mut symbols = Vec::new();
    let mut cursor = root.walk();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let symbol = match node.kind() {
            "method" | "singleton_method" => continue,
            "call" => named_by_call(node, text),
            "pair" => named_by_key(node, text),
            "assignment" => named_by_constant(node, text),
            _ => None,
        };
        let is_function = symbol.as_ref().is_some_and(|own| own.kind.is_callable());
        symbols.extend(symbol);
        if is_function {
            continue;
        }
        for child in node.named_children(&mut cursor) {
            // A call whose result is used gives a value: `SIZES = rows.sort_by { … }.freeze`.
            if child.kind() == "call" && matches!(node.kind(), "assignment" | "call" | "pair") {
                pending.extend(operands(child));
            } else {
                pending.push(child);
            }
        }
    }
    symbols
}

/// What a chain of calls starts from and is given, without the calls themselves.
fn operands(call: Node<'_>) -> Vec<Node<'_>> {
    let mut operands = Vec::new();
    let mut calls = vec![call];
    while let Some(call) = calls.pop() {
        for child in call.named_children(&mut call.walk()) {
            match child.kind() {
                "call" => calls.push(child),
                _ => operands.push(child),
            }
        }
    }
    operands
}

/// `get "/orders" do … end`, `scope :active, -> { … }` or `before_save { … }`.
fn named_by_call<'t>(call: Node<'t>, text: &[u8]) -> Option<FoundSymbol<'t>> {
    let method = call.child_by_field_name("method")?;
    let method_name = &text[method.byte_range()];
    if method_name.starts_with(b"each") || is_among(method_name, INLINE_CALLS) {
        return None;
    }
    let body = match call.child_by_field_name("block") {
        Some(block) => block,
        None => lambda_among_arguments(call, text)?,
    };
    let label = label_of(call);
    if label.is_some() && is_among(method_name, GROUPING_CALLS) && !holds_definition(body) {
        return Some(scope(call, call_name(call, method, label, text)));
    }
    if method_name == b"define_method"
        && let Some(name) = label.and_then(plain_name)
    {
        let separator = "#";
        return function(call, FoundName::Member { name, separator }, body);
    }
    function(call, call_name(call, method, label, text), body)
}

/// The body of a lambda that is an argument, or an option as in `if: -> { … }`.
fn lambda_among_arguments<'t>(call: Node<'t>, text: &[u8]) -> Option<Node<'t>> {
    let arguments = call.child_by_field_name("arguments")?;
    for argument in arguments.named_children(&mut arguments.walk()) {
        let value = match argument.kind() {
            "pair" => argument.child_by_field_name("value"),
            _ => Some(argument),
        };
        if let Some(body) = value.and_then(|value| lambda_body(value, text)) {
            return Some(body);
        }
    }
    None
}

/// The first argument, if it is a literal or a constant. In `task build: :lint` it is the key.
fn label_of(call: Node<'_>) -> Option<Node<'_>> {
    let first = call.child_by_field_name("arguments")?.named_child(0)?;
    match first.kind() {
        "string" | "simple_symbol" | "delimited_symbol" | "regex" => Some(first),
        "constant" | "scope_resolution" => Some(first),
        "pair" => first.child_by_field_name("key"),
        _ => None,
    }
}

fn call_name(call: Node<'_>, method: Node<'_>, label: Option<Node<'_>>, text: &[u8]) -> FoundName {
    let place = call.start_byte()..method.end_byte();
    let callee = String::from_utf8_lossy(&text[place.clone()]);
    let mut name: String = callee.split_whitespace().collect();
    if let Some(label) = label {
        let mut argument = found::label(&text[label.byte_range()]);
        if label.kind() == "hash_key_symbol" {
            argument.insert(0, ':');
        }
        if text[place.end..].starts_with(b"(") {
            name += &format!("({argument})");
        } else {
            name += &format!(" {argument}");
        }
    }
    FoundName::Composed { name, place }
}

/// `short: -> { … }`
fn named_by_key<'t>(pair: Node<'t>, text: &[u8]) -> Option<FoundSymbol<'t>> {
    let body = lambda_body(pair.child_by_field_name("value")?, text)?;
    let key = pair.child_by_field_name("key")?;
    let name = plain_name(key).unwrap_or(key.byte_range());
    function(pair, FoundName::Bare(name), body)
}

/// `ROUND = -> { … }`, or a hash, which tells its keys from those of other hashes.
fn named_by_constant<'t>(assignment: Node<'t>, text: &[u8]) -> Option<FoundSymbol<'t>> {
    let constant = assignment.child_by_field_name("left")?;
    if constant.kind() != "constant" {
        return None;
    }
    let name = FoundName::Member {
        name: constant.byte_range(),
        separator: "::",
    };
    let value = assignment.child_by_field_name("right")?;
    if let Some(body) = lambda_body(value, text) {
        return function(assignment, name, body);
    }
    let unfrozen = value.child_by_field_name("receiver").unwrap_or(value);
    if unfrozen.kind() == "hash" && !holds_definition(unfrozen) {
        return Some(scope(assignment, name));
    }
    None
}

/// The block of `-> { … }`, `lambda { … }`, `proc { … }` or `Proc.new { … }`.
fn lambda_body<'t>(node: Node<'t>, text: &[u8]) -> Option<Node<'t>> {
    if node.kind() == "lambda" {
        return node.child_by_field_name("body");
    }
    let block = node.child_by_field_name("block")?;
    match text[node.start_byte()..block.start_byte()].trim_ascii() {
        b"lambda" | b"proc" | b"Proc.new" => Some(block),
        _ => None,
    }
}

/// The word of `:total`, `total:` or `"total"`. An interpolated string has none.
fn plain_name(literal: Node<'_>) -> Option<Range<usize>> {
    match literal.kind() {
        "simple_symbol" => Some(literal.start_byte() + ":".len()..literal.end_byte()),
        "hash_key_symbol" => Some(literal.byte_range()),
        "string" if literal.named_child_count() == 1 => {
            let part = literal.named_child(0)?;
            Some(part.byte_range()).filter(|_| part.kind() == "string_content")
        }
        _ => None,
    }
}

/// A `def` in a block belongs to the class around it, so a block that holds one is no function.
fn function<'t>(node: Node<'t>, name: FoundName, body: Node<'t>) -> Option<FoundSymbol<'t>> {
    if holds_definition(body) {
        return None;
    }
    Some(FoundSymbol {
        kind: SymbolKind::Function,
        values: vec![body],
        ..scope(node, name)
    })
}

fn scope(node: Node<'_>, name: FoundName) -> FoundSymbol<'_> {
    FoundSymbol {
        kind: SymbolKind::Scope,
        node,
        start: None,
        name,
        values: Vec::new(),
    }
}

fn holds_definition(body: Node<'_>) -> bool {
    let mut cursor = body.walk();
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        if let "method" | "singleton_method" | "class" | "module" = node.kind() {
            return true;
        }
        pending.extend(node.named_children(&mut cursor));
    }
    false
}

fn is_among(name: &[u8], names: &str) -> bool {
    names.split(' ').any(|own| own.as_bytes() == name)
}
