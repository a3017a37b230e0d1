//! The names that a build offers, each with its types, and what a later build breaks of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::Value;

/// As text it has a line for each name: `json top .total: integer`, or `flag top --limit`.
#[derive(Default)]
pub struct Interface {
    /// A name has no types if it is no field, or a field that was only ever null.
    types_by_name: BTreeMap<String, BTreeSet<String>>,
}

impl Interface {
    pub fn parse(text: &str) -> Interface {
        let mut interface = Interface::default();
        for line in text.lines() {
            let Some((name, types)) = line.split_once(": ") else {
                interface.add(line);
                continue;
            };
            for kind in types.split(" | ") {
                interface.add_typed(name, kind);
            }
        }
        interface
    }

    pub fn add(&mut self, name: &str) {
        self.types_by_name.entry(name.to_owned()).or_default();
    }

    pub fn add_typed(&mut self, name: &str, kind: &str) {
        let types = self.types_by_name.entry(name.to_owned()).or_default();
        if kind != "null" {
            types.insert(kind.to_owned());
        }
    }

    /// Adds the path and type of every field of a JSON object.
    pub fn add_fields(&mut self, owner: &str, object: &Value) {
        for (key, value) in object.as_object().into_iter().flatten() {
            self.add_value(&format!("{owner} .{key}"), value);
        }
    }

    fn add_value(&mut self, path: &str, value: &Value) {
        self.add_typed(path, type_of(value));
        for (key, field) in value.as_object().into_iter().flatten() {
            self.add_value(&format!("{path}.{key}"), field);
        }
        for item in value.as_array().into_iter().flatten() {
            self.add_value(&format!("{path}[]"), item);
        }
    }

    /// Adds what a JSON Schema accepts: its types, values, items and properties, and which of the
    /// properties may be left out. References are looked up in `root`.
    pub fn add_schema(&mut self, path: &str, schema: &Value, root: &Value) {
        self.add(path);
        if let Some(reference) = schema["$ref"].as_str() {
            self.add_schema(path, root.pointer(&reference[1..]).unwrap(), root);
        }
        for variant in [items(&schema["anyOf"]), items(&schema["oneOf"])].concat() {
            self.add_schema(path, variant, root);
        }
        for kind in items(&schema["type"]) {
            self.add_typed(path, kind.as_str().unwrap());
        }
        for value in [items(&schema["enum"]), items(&schema["const"])].concat() {
            self.add(&format!("{path} = {value}"));
        }
        if let Some(item) = schema.get("items") {
            self.add_schema(&format!("{path}[]"), item, root);
        }
        let required = items(&schema["required"]);
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            self.add_schema(&format!("{path}.{key}"), property, root);
            if !required.iter().any(|name| *name == key) {
                self.add(&format!("{path}.{key} is optional"));
            }
        }
    }

    /// A sentence for each name that `later` lacks or gives another type.
    pub fn broken_by(&self, later: &Interface) -> Vec<String> {
        let mut breaks = Vec::new();
        for (name, types) in &self.types_by_name {
            let Some(later_types) = later.types_by_name.get(name) else {
                breaks.push(format!("removed: {name}"));
                continue;
            };
            if !types.is_empty() && types != later_types {
                breaks.push(format!("changed: {name}, {types:?} to {later_types:?}"));
            }
        }
        breaks
    }

    /// The lists that were always empty, so that the fields of their items are not pinned.
    pub fn lists_without_items(&self) -> Vec<&str> {
        let mut empty = Vec::new();
        for (name, types) in &self.types_by_name {
            if types.contains("array") && !self.types_by_name.contains_key(&format!("{name}[]")) {
                empty.push(name.as_str());
            }
        }
        empty
    }
}

impl fmt::Display for Interface {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, types) in &self.types_by_name {
            if types.is_empty() {
                writeln!(out, "{name}")?;
            } else {
                let types: Vec<&str> = types.iter().map(String::as_str).collect();
                writeln!(out, "{name}: {}", types.join(" | "))?;
            }
        }
        Ok(())
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// The items of a list. Null has none, and any other value is its own only item.
pub fn items(value: &Value) -> Vec<&Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().collect(),
        single => vec![single],
    }
}

#[test]
fn an_addition_passes_and_a_removal_or_another_type_is_named() {
    let pinned = Interface::parse("command top\n.total: integer\n.line: string\n.as_of\n");
    let later = Interface::parse("command new\n.total: string\n.line: string\n.as_of: string\n");
    assert_eq!(
        pinned.broken_by(&later),
        [
            r#"changed: .total, {"integer"} to {"string"}"#,
            "removed: command top"
        ]
    );
}
