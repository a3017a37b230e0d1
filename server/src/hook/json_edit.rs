//! Adds to and removes from a JSON text, and leaves every other byte as the user wrote it.
//!
//! The parser says where each value lies, and an edit replaces one range of the text. The parser's
//! own editing tree is not used, because it also lays out the neighbours anew: it spreads
//! `{"a":1}` over several lines and drops empty lines.

use std::ops::Range;

use anyhow::{Context, Result};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;

/// The indentation that serde_json prints, and that of a text which has none to follow.
const DEFAULT_INDENT: &str = "  ";

pub struct JsonDocument {
    text: String,
    root: JsonNode,
}

/// A value, and where it lies in the text.
pub struct JsonNode {
    /// The name of this value, if it is a property of an object.
    name: Option<String>,
    /// Where its name starts, or else its value.
    start: usize,
    value: Range<usize>,
    children: Vec<JsonNode>,
}

impl JsonDocument {
    pub fn parse(text: String) -> Result<JsonDocument> {
        let parsed = parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default())?;
        let root = JsonNode::of_value(&parsed.value.context("it holds no value")?);
        Ok(JsonDocument { text, root })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> &JsonNode {
        &self.root
    }

    pub fn value(&self, node: &JsonNode) -> Result<Value> {
        Ok(serde_json::from_str(&self.text[node.value.clone()])?)
    }

    /// The document with `value` as the last item of the list `parent`.
    pub fn with_item(&self, parent: &JsonNode, value: &Value) -> Result<JsonDocument> {
        self.with_last_child(parent, &format!("{value:#}"))
    }

    /// The document with `value` as the last property of the object `parent`.
    pub fn with_property(
        &self,
        parent: &JsonNode,
        name: &str,
        value: &Value,
    ) -> Result<JsonDocument> {
        self.with_last_child(parent, &format!("{}: {value:#}", Value::from(name)))
    }

    /// The document with `value` in place of that of `node`.
    pub fn with_value(&self, node: &JsonNode, value: &Value) -> Result<JsonDocument> {
        self.replacing(node.value.clone(), &value.to_string())
    }

    /// The document without `child`, and without the comma and space that part it from a sibling.
    pub fn without(&self, parent: &JsonNode, child: &JsonNode) -> Result<JsonDocument> {
        let siblings = &parent.children;
        let previous = siblings.iter().rfind(|other| other.start < child.start);
        let next = siblings.iter().find(|other| other.start > child.start);
        let range = match (previous, next) {
            (Some(previous), _) => previous.value.end..child.value.end,
            (None, Some(next)) => child.start..next.start,
            (None, None) => parent.between_brackets(),
        };
        self.replacing(range, "")
    }

    /// Adds `child`, which is printed with `DEFAULT_INDENT`, in the style of the rest of the text.
    fn with_last_child(&self, parent: &JsonNode, child: &str) -> Result<JsonDocument> {
        let newline = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let margin = format!("{newline}{}", self.indentation_at(parent.value.start));
        let step = self.indentation_step();
        let mut lines = String::new();
        for line in child.lines() {
            let content = line.trim_start();
            let depth = (line.len() - content.len()) / DEFAULT_INDENT.len();
            lines += &format!("{margin}{}{content}", step.repeat(depth + 1));
        }
        match parent.children.last() {
            Some(last) => self.replacing(last.value.end..last.value.end, &format!(",{lines}")),
            None => self.replacing(parent.between_brackets(), &format!("{lines}{margin}")),
        }
    }

    /// One level of indentation, as the first property shows it.
    fn indentation_step(&self) -> &str {
        let first = self.root.children.first();
        match first.map(|first| self.indentation_at(first.start)) {
            None | Some("") => DEFAULT_INDENT,
            Some(step) => step,
        }
    }

    /// The indentation of the line that holds the byte at `offset`.
    fn indentation_at(&self, offset: usize) -> &str {
        let line_start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line = &self.text[line_start..offset];
        let content = line.trim_start_matches([' ', '\t']);
        &line[..line.len() - content.len()]
    }

    fn replacing(&self, range: Range<usize>, replacement: &str) -> Result<JsonDocument> {
        let mut text = self.text.clone();
        text.replace_range(range, replacement);
        JsonDocument::parse(text)
    }
}

impl JsonNode {
    /// The items of a list, or the properties of an object.
    pub fn children(&self) -> &[JsonNode] {
        &self.children
    }

    /// Of two properties with one name the last counts, as in JavaScript.
    pub fn property(&self, name: &str) -> Option<&JsonNode> {
        let mut children = self.children.iter();
        children.rfind(|child| child.name.as_deref() == Some(name))
    }

    fn of_value(value: &ast::Value<'_>) -> JsonNode {
        let children = match value {
            ast::Value::Object(object) => object.properties.iter().map(Self::of_property).collect(),
            ast::Value::Array(array) => array.elements.iter().map(Self::of_value).collect(),
            _ => Vec::new(),
        };
        JsonNode {
            name: None,
            start: value.start(),
            value: value.start()..value.end(),
            children,
        }
    }

    fn of_property(property: &ast::ObjectProp<'_>) -> JsonNode {
        JsonNode {
            name: Some(property.name.as_str().to_owned()),
            start: property.start(),
            ..JsonNode::of_value(&property.value)
        }
    }

    fn between_brackets(&self) -> Range<usize> {
        self.value.start + 1..self.value.end - 1
    }
}
