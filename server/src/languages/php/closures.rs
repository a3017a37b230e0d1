//! Finds the closures outside every function, and names each as a developer would.
//!
//! A query could describe them, but would try its patterns on every call inside the functions too.

use tree_sitter::Node;

use crate::languages::found::{self, FoundName, FoundSymbol};
use crate::model::SymbolKind;

/// The starts of the names of functions that run a closure at once, to compute a value.
const INLINE_CALLS: [&str; 5] = ["array_", "preg_", "usort", "uasort", "uksort"];

pub fn find<'t>(root: Node<'t>, text: &[u8]) -> Vec<FoundSymbol<'t>> {
    let mut symbols = Vec::new();
    let mut cursor = root.walk();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let symbol = match node.kind() {
            "function_definition" | "declaration_list" => continue,
            "assignment_expression" | "array_element_initializer" => named_by_binding(node),
            kind if kind.ends_with("_call_expression") => named_by_call(node, text),
            _ => None,
        };
        if !symbol.as_ref().is_some_and(|own| own.kind.is_callable()) {
            pending.extend(node.named_children(&mut cursor));
        }
        symbols.extend(symbol);
    }
    symbols
}

/// `$round = fn () => …` or `'short' => fn () => …`.
fn named_by_binding(binding: Node<'_>) -> Option<FoundSymbol<'_>> {
    let name = binding.named_child(0)?;
    let closure = binding.named_child(1).filter(is_closure)?;
    Some(FoundSymbol {
        kind: SymbolKind::Function,
        node: binding,
        start: None,
        name: FoundName::Bare(name.byte_range()),
        values: vec![closure],
    })
}

/// `Route::get('/orders', function () {…})`. The closure of `Route::prefix('admin')->group(…)` is
/// no function, but only lends that name to the routes inside it.
fn named_by_call<'t>(call: Node<'t>, text: &[u8]) -> Option<FoundSymbol<'t>> {
    let list = call.child_by_field_name("arguments")?;
    let arguments = argument_values(list);
    let closure = arguments.iter().copied().find(is_closure)?;
    let place = call.start_byte()..list.start_byte();
    let mut name = without_spaces(&text[place.clone()]);
    let function_name = name.trim_start_matches('\\');
    if INLINE_CALLS
        .iter()
        .any(|own| function_name.starts_with(own))
    {
        return None;
    }

    let is_group = name.ends_with("->group") || name.ends_with("::group");
    if let "string" | "encapsed_string" | "class_constant_access_expression" = arguments[0].kind() {
        name += &format!("({})", found::label(&text[arguments[0].byte_range()]));
    } else if is_group && name.ends_with(")->group") {
        name.truncate(name.len() - "->group".len());
    } else if is_group {
        name += "()";
    }
    let mut symbol = FoundSymbol {
        kind: SymbolKind::Scope,
        node: call,
        start: None,
        name: FoundName::Composed { name, place },
        values: Vec::new(),
    };
    if !is_group {
        symbol.kind = SymbolKind::Function;
        symbol.values.push(closure);
    }
    Some(symbol)
}

/// The arguments without their names, as in `callback: fn () => …`.
fn argument_values(list: Node<'_>) -> Vec<Node<'_>> {
    let mut values = Vec::new();
    for argument in list.named_children(&mut list.walk()) {
        if let Some(value) = argument.named_children(&mut argument.walk()).last() {
            values.push(value);
        }
    }
    values
}

fn is_closure(node: &Node<'_>) -> bool {
    matches!(node.kind(), "anonymous_function" | "arrow_function")
}

fn without_spaces(text: &[u8]) -> String {
    String::from_utf8_lossy(text).split_whitespace().collect()
}
