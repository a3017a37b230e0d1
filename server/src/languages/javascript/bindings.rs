//! Reads the nodes that give a value a name.

use tree_sitter::Node;

use super::calls::ScriptCall;
use crate::languages::found::FoundName;
use crate::model::SymbolKind;

/// A variable, a key, a field, an assignment or `export default`.
pub struct ScriptBinding<'t> {
    pub node: Node<'t>,
    target: Node<'t>,
    pub value: Node<'t>,
    pub function_kind: SymbolKind,
}

impl<'t> ScriptBinding<'t> {
    pub fn of(node: Node<'t>, kind: &str) -> Option<ScriptBinding<'t>> {
        let mut value_field = "value";
        let mut function_kind = SymbolKind::Function;
        let target = match kind {
            "variable_declarator" => node.child_by_field_name("name")?,
            "assignment_expression" | "augmented_assignment_expression" => {
                value_field = "right";
                node.child_by_field_name("left")?
            }
            "pair" | "field_definition" | "public_field_definition" => {
                function_kind = SymbolKind::Method;
                let mut fields = ["key", "property", "name"].into_iter();
                fields.find_map(|field| node.child_by_field_name(field))?
            }
            "export_statement" => node
                .children(&mut node.walk())
                .find(|child| child.kind() == "default")?,
            _ => return None,
        };
        if matches!(target.kind(), "object_pattern" | "array_pattern") {
            return None;
        }
        Some(ScriptBinding {
            node,
            target,
            value: node.child_by_field_name(value_field)?,
            function_kind,
        })
    }

    /// Whether it reads like `list: open.query(…)`.
    pub fn is_procedure(&self, text: &[u8]) -> bool {
        self.node.kind() == "pair"
            && ScriptCall::of(self.value, text).is_some_and(|call| call.is_procedure())
    }

    /// Whether the methods of an object need its name, as those of `Hooks.Chart = {…}` do. A file
    /// has only one main export, and those in a field already have the name of the class.
    pub fn names_objects(&self, text: &[u8]) -> bool {
        let target = &text[self.target.byte_range()];
        let is_main_export = self.node.kind() == "export_statement"
            || matches!(target, b"module.exports" | b"exports");
        !is_main_export && !self.node.kind().ends_with("field_definition")
    }

    pub fn name(&self, text: &[u8]) -> FoundName {
        let place = self.target.byte_range();
        match self.target.kind() {
            "member_expression" => FoundName::Qualified(place),
            "string" | "subscript_expression" | "computed_property_name" => {
                let written = String::from_utf8_lossy(&text[place.clone()]).replace('\'', "\"");
                let words: Vec<&str> = written.split_whitespace().collect();
                let mut name = words.join(" ");
                if self.target.kind() == "string" {
                    name = name.trim_matches('"').to_owned();
                }
                FoundName::Composed { name, place }
            }
            _ => FoundName::Bare(place),
        }
    }
}
