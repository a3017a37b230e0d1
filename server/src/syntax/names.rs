//! Makes a symbol's name out of the text that declares it: `A<T>::f`, `a.prototype.b`, `&mut List`.

use super::captures::{Declaration, DeclarationParts};
use super::parse::Parsed;
use crate::languages::{Naming, found};
use crate::model::SymbolKind;

/// A symbol's owners, as far as its own declaration spells them, and last its bare name.
pub fn written_path(parsed: &Parsed<'_>, declaration: &Declaration) -> Vec<String> {
    let parts = &declaration.parts;
    let mut path = Vec::new();
    if let Some(owner) = &parts.owner {
        let owner = String::from_utf8_lossy(&parsed.text[owner.clone()]);
        path.push(bare_name(&owner));
    }
    if let Some(name) = &parts.composed_name {
        path.push(name.clone());
        return path;
    }
    if parts.is_callee {
        path.push(call_name(&parsed.text, parts));
        return path;
    }
    let name = String::from_utf8_lossy(&parsed.text[parts.name.clone()]);
    if parts.is_qualified {
        path.extend(split_qualified(&bare_name(&name), &parsed.language.naming));
        return path;
    }
    path.push(match declaration.kind {
        // A function's name may be a quoted phrase: fun `rounds half up`().
        SymbolKind::Function | SymbolKind::Method => {
            single_spaced(name.trim_matches(['"', '\'', '`']))
        }
        // However a type is imported, its methods are the same ones.
        SymbolKind::Extension => without_module(&bare_name(&name)).to_owned(),
        _ => bare_name(&name),
    });
    path
}

/// The call that a function is passed to: `app.get("/orders")`, or `initializer "mailer"`.
fn call_name(text: &[u8], parts: &DeclarationParts) -> String {
    let callee: String = String::from_utf8_lossy(&text[parts.name.clone()])
        .split_whitespace()
        .collect();
    let Some(label) = &parts.label else {
        return callee;
    };
    let between = text.get(parts.name.end..label.start);
    let label = found::label(&text[label.clone()]);
    if between.is_some_and(|between| between.contains(&b'(')) {
        format!("{callee}({label})")
    } else {
        format!("{callee} {label}")
    }
}

/// `text` without type arguments, references and pointers: `&'a mut List<T>` is `List`.
fn bare_name(text: &str) -> String {
    if let Some(start) = find_operator(text) {
        return bare_name(&text[..start]) + &operator_name(&text[start..]);
    }
    let stripped = without_type_arguments(text);
    let last_word = stripped.split_whitespace().last().unwrap_or("");
    let name = last_word.trim_matches(['&', '*', '?', '"', '\'']);
    if name.contains(char::is_alphanumeric) {
        name.to_owned()
    } else {
        // Nothing would be left of a slice type such as `[u8]`.
        text.split_whitespace().collect()
    }
}

/// Where the keyword starts in `operator<` or `A::operator<`, whose `<` opens no type arguments.
fn find_operator(text: &str) -> Option<usize> {
    let (owners, rest) = text.split_once("operator")?;
    let starts_name = owners.is_empty() || owners.ends_with("::");
    let is_longer_word = rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    if starts_name && !is_longer_word {
        Some(owners.len())
    } else {
        None
    }
}

/// `operator  bool() const` is `operator bool`.
fn operator_name(text: &str) -> String {
    let text = single_spaced(text);
    if text.starts_with("operator()") {
        return "operator()".to_owned();
    }
    let end = text.find('(').unwrap_or(text.len());
    text[..end].trim_end().to_owned()
}

fn without_type_arguments(text: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0;
    for c in text.chars() {
        if matches!(c, '<' | '[') {
            depth += 1;
        }
        if depth == 0 {
            kept.push(c);
        }
        if matches!(c, '>' | ']') {
            depth -= 1;
        }
    }
    kept
}

/// The parts of a qualified name that mean something: `A.prototype.f` is `A` and `f`.
fn split_qualified(name: &str, naming: &Naming) -> Vec<String> {
    let mut parts = vec![name];
    for qualifier in naming.qualifiers {
        parts = parts
            .iter()
            .flat_map(|part| part.split(qualifier))
            .collect();
    }
    parts.retain(|part| !part.is_empty() && !naming.implicit_owners.contains(part));
    if parts.is_empty() {
        return vec![name.to_owned()];
    }
    parts.into_iter().map(str::to_owned).collect()
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without_module(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}
