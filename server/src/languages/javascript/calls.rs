//! Reads a call, and spells the name that it gives to a function that is passed to it.

use tree_sitter::Node;

use crate::languages::found;

/// The start of a longer chain is not looked for, or each of its calls would read all the others.
const MAX_CHAIN_LINKS: usize = 200;

/// The methods with which servers declare a route.
const ROUTE_METHODS: [&str; 8] = [
    "get", "post", "put", "patch", "delete", "head", "options", "all",
];

/// The methods with which tRPC and its like make a procedure of a function.
const PROCEDURE_METHODS: [&str; 3] = ["query", "mutation", "subscription"];

/// A call or a `new` expression.
#[derive(Clone, Copy)]
pub struct ScriptCall<'t, 'a> {
    pub node: Node<'t>,
    callee: Node<'t>,
    text: &'a [u8],
}

impl<'t, 'a> ScriptCall<'t, 'a> {
    pub fn of(node: Node<'t>, text: &'a [u8]) -> Option<ScriptCall<'t, 'a>> {
        let callee = match node.kind() {
            "call_expression" => node.child_by_field_name("function")?,
            "new_expression" => node.child_by_field_name("constructor")?,
            _ => return None,
        };
        Some(ScriptCall { node, callee, text })
    }

    /// The `get` of `app.get(…)`.
    pub fn method(&self) -> Option<Node<'t>> {
        self.callee.child_by_field_name("property")
    }

    /// The callee, if it is only names and dots: `app.get`.
    pub fn plain_callee(&self) -> Option<String> {
        self.dotted_name(self.callee)
    }

    /// Whether it reads like `app.get("/orders", …)`.
    pub fn is_route(&self) -> bool {
        self.has_method_among(&ROUTE_METHODS)
            && self
                .first_string()
                .is_some_and(|path| path.starts_with("\"/"))
    }

    pub fn is_procedure(&self) -> bool {
        self.has_method_among(&PROCEDURE_METHODS)
    }

    /// Whether its function holds a whole module, as in `define([…], …)` and jQuery's `$(…)`.
    pub fn wraps_module(&self) -> bool {
        let callee = &self.text[self.callee.byte_range()];
        matches!(callee, b"define" | b"require" | b"$" | b"jQuery")
            || self.has_method_among(&["ready"])
    }

    fn has_method_among(&self, names: &[&str]) -> bool {
        let Some(method) = self.method() else {
            return false;
        };
        let method = &self.text[method.byte_range()];
        names.iter().any(|name| name.as_bytes() == method)
    }

    /// The call that starts its chain: `cli.command(…)` for `cli.command(…).option(…).action(…)`.
    /// `None` if the chain starts with no name, as `[1, 2].map(…)` does.
    pub fn first_of_chain(&self) -> Option<ScriptCall<'t, 'a>> {
        let mut first = *self;
        let mut node = self.callee;
        for _ in 0..MAX_CHAIN_LINKS {
            if let Some(call) = ScriptCall::of(node, self.text) {
                first = call;
                node = call.callee;
            } else if matches!(node.kind(), "member_expression" | "non_null_expression") {
                node = node.named_child(0)?;
            } else {
                return first.plain_callee().map(|_| first);
            }
        }
        None
    }

    /// The `app` of `app.get(…)`.
    pub fn receiver(&self) -> Option<String> {
        self.dotted_name(self.callee.child_by_field_name("object")?)
    }

    /// `callee` with this call's label, if it has one: `app.get("/orders")`.
    pub fn labelled(&self, callee: &str) -> String {
        match self.label() {
            Some(label) => format!("{callee}({label})"),
            None => callee.to_owned(),
        }
    }

    /// The argument that tells this call from its like: its first string, or else what its first
    /// argument names, as in `watch(total, …)` and `watch(() => props.id, …)`.
    pub fn label(&self) -> Option<String> {
        if let Some(string) = self.first_string() {
            return Some(string);
        }
        let arguments = self.arguments();
        let [first, _, ..] = arguments[..] else {
            return None;
        };
        if first.kind() != "array" {
            return self.source_name(first);
        }
        let mut names = Vec::new();
        for item in without_comments(first) {
            names.push(self.source_name(item)?);
        }
        Some(format!("[{}]", names.join(", ")))
    }

    pub fn first_string(&self) -> Option<String> {
        for argument in self.arguments() {
            if matches!(argument.kind(), "string" | "template_string" | "regex") {
                return Some(found::label(&self.text[argument.byte_range()]));
            }
        }
        None
    }

    fn arguments(&self) -> Vec<Node<'t>> {
        match self.node.child_by_field_name("arguments") {
            Some(arguments) => without_comments(arguments),
            None => Vec::new(),
        }
    }

    /// `props.id`, for that expression and for `() => props.id`.
    fn source_name(&self, source: Node<'_>) -> Option<String> {
        if source.kind() == "arrow_function" {
            return self.dotted_name(source.child_by_field_name("body")?);
        }
        self.dotted_name(source)
    }

    /// `a.b.c` for `a?.b!.c` in any layout, and `None` for what is more than names and dots.
    fn dotted_name(&self, mut node: Node<'_>) -> Option<String> {
        let mut parts = Vec::new();
        while matches!(node.kind(), "member_expression" | "non_null_expression") {
            if let Some(property) = node.child_by_field_name("property") {
                parts.push(String::from_utf8_lossy(&self.text[property.byte_range()]));
            }
            node = node.named_child(0)?;
        }
        if !matches!(
            node.kind(),
            "identifier" | "this" | "import" | "meta_property"
        ) {
            return None;
        }
        parts.push(String::from_utf8_lossy(&self.text[node.byte_range()]));
        parts.reverse();
        Some(parts.join("."))
    }
}

fn without_comments(list: Node<'_>) -> Vec<Node<'_>> {
    list.named_children(&mut list.walk())
        .filter(|item| !item.is_extra())
        .collect()
}
