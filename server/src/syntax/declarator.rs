//! Digs a name out of the node that holds it: `*A<T>::f(int)`, `a.prototype.b`, `&mut List<T>`.

use std::ops::Range;

use tree_sitter::Node;

/// The node that names a C-like declarator, and its parameter list with the qualifiers after it.
pub fn unwrap(mut node: Node<'_>) -> (Node<'_>, Option<Range<usize>>) {
    let mut parameters = None;
    while node.kind().ends_with("_declarator") {
        parameters = node
            .child_by_field_name("parameters")
            .map(|list| list.start_byte()..node.end_byte())
            .or(parameters);
        let Some(inner) = node
            .child_by_field_name("declarator")
            .or_else(|| node.named_child(0))
        else {
            break;
        };
        node = inner;
    }
    (node, parameters)
}

/// `text` without type arguments, references and pointers: `&'a mut List<T>` is `List`.
pub fn bare(text: &str) -> String {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    if let Some(at) = text.find("operator").filter(|at| {
        (*at == 0 || text[..*at].ends_with("::")) && !text[at + 8..].starts_with(is_letter)
    }) {
        let operator = text[at..].split_whitespace().collect::<Vec<_>>().join(" ");
        let operator = if operator.starts_with("operator()") {
            "operator()"
        } else {
            operator.split('(').next().unwrap_or("")
        };
        return bare(&text[..at]) + operator.trim_end();
    }
    let mut depth = 0;
    let outside = |c: &char| {
        depth += i32::from(matches!(c, '<' | '['));
        let is_outside = depth == 0;
        depth -= i32::from(matches!(c, '>' | ']'));
        is_outside
    };
    let stripped: String = text.chars().filter(outside).collect();
    let last = stripped
        .split_whitespace()
        .last()
        .unwrap_or("")
        .trim_matches(['&', '*', '?', '"', '\'']);
    // An operator or a slice type is nothing but such marks.
    if last.contains(char::is_alphanumeric) {
        last.to_owned()
    } else {
        text.split_whitespace().collect()
    }
}

/// The parts of a qualified name, without those that only mean "here".
pub fn parts(name: &str) -> Vec<String> {
    let is_part = |part: &&str| !matches!(*part, "" | "prototype" | "this" | "module" | "exports");
    let parts: Vec<_> = name
        .split("::")
        .flat_map(|part| part.split('.'))
        .filter(is_part)
        .map(str::to_owned)
        .collect();
    if parts.is_empty() {
        vec![name.to_owned()]
    } else {
        parts
    }
}
